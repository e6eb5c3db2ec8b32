//! Documents and presentations as Markdown, and what their XML has in common.

pub(super) mod chart;
pub(super) mod docx;
mod numbering;
pub(super) mod pptx;

use std::cell::Cell;
use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::markdown::one_line;
use super::{Package, Relationship};
use crate::Error;

/// How many times over a file's parts may be read. One part can be referred to without end.
const MOST_REREADS: usize = 8;

/// A package, and how much more of it may be parsed.
struct Source<'a> {
    package: &'a Package,
    left: Cell<usize>,
}

/// What one part refers to, by id.
struct Related(HashMap<String, Relationship>);

impl<'a> Source<'a> {
    fn new(package: &'a Package) -> Self {
        let size: usize = package.names().filter_map(|name| package.part(name)).map(<[u8]>::len).sum();
        Self { package, left: Cell::new(size * MOST_REREADS) }
    }

    fn open(&self, name: &str) -> Result<(Document<'a>, Related), Error> {
        let left = self.left.get().checked_sub(self.package.part(name).map_or(0, <[u8]>::len));
        self.left.set(left.ok_or_else(|| super::package::damaged("it repeats its own parts without end"))?);
        let related = self.package.relationships(name).into_iter().map(|related| (related.id.clone(), related));
        Ok((self.package.xml(name)?, Related(related.collect())))
    }

    /// The words of a chart, a diagram or a picture.
    fn graphic(&self, node: Node, related: &Related) -> Result<Option<String>, Error> {
        let part = |key| related.of(node, key).and_then(|part| self.package.part(part).map(|_| self.open(part)));
        Ok(match name(node) {
            "chart" => part("id").transpose()?.map(|(chart, _)| chart::text(chart.root_element())),
            "relIds" => part("dm").transpose()?.map(|(diagram, _)| {
                let labels = within(diagram.root_element(), "p").map(words).filter(|label| !label.is_empty());
                format!("Diagram: {}", labels.collect::<Vec<_>>().join("; "))
            }),
            _ => attribute(node, "descr")
                .filter(|text| !text.is_empty())
                .map(|text| format!("[image: {}]", one_line(text))),
        })
    }
}

impl Related {
    /// Where an attribute such as `r:id` leads.
    fn of(&self, node: Node, key: &str) -> Option<&str> {
        let id = node.attributes().find(|attribute| attribute.name() == key && attribute.namespace().is_some())?;
        Some(&self.0.get(id.value())?.target)
    }

    fn all(&self, kind: &str) -> Vec<&str> {
        let fitting = self.0.values().filter(|related| related.kind == kind && !related.external);
        let mut parts: Vec<_> = fitting.map(|related| related.target.as_str()).collect();
        parts.sort_unstable();
        parts.dedup();
        parts
    }
}

/// Names are matched without their namespace, which differs between Office's strict and usual formats.
fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

fn attribute<'a>(node: Node<'a, '_>, key: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == key).map(|attribute| attribute.value())
}

fn children<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| name(*child) == tag)
}

fn within<'a, 'i>(node: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.descendants().filter(move |inner| name(*inner) == tag)
}

/// The element at a path such as `pPr/numPr`.
fn at<'a, 'i>(node: Node<'a, 'i>, path: &'static str) -> Option<Node<'a, 'i>> {
    path.split('/').try_fold(node, |node, tag| children(node, tag).next())
}

fn value<'a>(node: Node<'a, '_>, path: &'static str) -> Option<&'a str> {
    attribute(at(node, path)?, "val")
}

fn words(node: Node) -> String {
    one_line(&within(node, "t").filter_map(|text| text.text()).collect::<String>())
}

/// Content that is given twice, for newer and for older programs, is read once.
fn is_fallback(node: Node) -> bool {
    name(node) == "Fallback" && node.prev_sibling_element().is_some()
}
