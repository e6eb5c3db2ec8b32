//! A presentation as Markdown, slide by slide in the order of the show.

use roxmltree::Node;

use super::{Related, Source, at, attribute, children, is_fallback, name, within};
use crate::Error;
use crate::read::Package;
use crate::read::markdown::{Blocks, link, one_line, paragraph, table};

/// Placeholders that repeat on every slide.
const FURNITURE: [&str; 4] = ["sldNum", "dt", "sldImg", "hdr"];

pub(in crate::read) fn text(package: &Package) -> Result<String, Error> {
    let (source, mut out) = (Source::new(package), Blocks::default());
    let (show, related) = source.open(&package.main_part()?)?;
    let listed = at(show.root_element(), "sldIdLst").into_iter().flat_map(|list| children(list, "sldId"));
    for (number, part) in (1..).zip(listed.filter_map(|slide| related.of(slide, "id"))) {
        let (slide, related) = source.open(part)?;
        let root = slide.root_element();
        let title = within(root, "sp").find(|shape| matches!(placeholder(*shape), Some("title" | "ctrTitle")));
        let words = title.map(|title| one_line(&lines(title, &related))).filter(|words| !words.is_empty());
        let hidden = if matches!(attribute(root, "show"), Some("0" | "false")) { " (hidden)" } else { "" };
        out.push(&format!("## Slide {number}{hidden}{}", words.map(|words| format!(": {words}")).unwrap_or_default()))?;
        if let Some(tree) = at(root, "cSld/spTree") {
            shapes(tree, title, &source, &related, &mut out)?;
        }
        if let Some(part) = related.all("notesSlide").pop() {
            let (notes, related) = source.open(part)?;
            let spoken =
                within(notes.root_element(), "sp").filter(|shape| matches!(placeholder(*shape), None | Some("body")));
            let spoken = paragraph(&spoken.map(|shape| lines(shape, &related)).collect::<Vec<_>>().join("\n"));
            if !spoken.is_empty() {
                out.push(&format!("Notes: {spoken}"))?;
            }
        }
    }
    Ok(out.text)
}

fn shapes(
    parent: Node,
    title: Option<Node>,
    source: &Source,
    related: &Related,
    out: &mut Blocks,
) -> Result<(), Error> {
    for node in parent.children().filter(|node| Some(*node) != title && is_shown(*node)) {
        match name(node) {
            "txBody" => body(node, related, out)?,
            "tbl" => {
                let cells = |row| children(row, "tc").map(|cell| lines(cell, related)).collect();
                out.push(&table(&children(node, "tr").map(cells).collect::<Vec<_>>()))?;
            }
            "cNvPr" | "chart" | "relIds" => out.push(&source.graphic(node, related)?.unwrap_or_default())?,
            _ => shapes(node, title, source, related, out)?,
        }
    }
    Ok(())
}

fn body(node: Node, related: &Related, out: &mut Blocks) -> Result<(), Error> {
    // These take their bullets from the layout.
    let bulleted = matches!(node.parent().and_then(placeholder), Some("body" | "obj"));
    let mut counts = [None::<u32>; 9];
    for line in children(node, "p") {
        let text = runs(line, related);
        let level = at(line, "pPr").and_then(|style| attribute(style, "lvl")?.parse().ok()).unwrap_or(0_usize).min(8);
        let number = at(line, "pPr/buAutoNum").map(|list| {
            let first = attribute(list, "startAt").and_then(|first| first.parse().ok()).unwrap_or(1);
            counts[level].map_or(first, |count| count.saturating_add(1))
        });
        if !text.trim().is_empty() {
            counts[level..].fill(None);
            counts[level] = number;
        }
        match number {
            Some(number) => out.push_item(level, &format!("{number}."), &text)?,
            None if at(line, "pPr/buChar").is_some() || bulleted && at(line, "pPr/buNone").is_none() => {
                out.push_item(level, "-", &text)?;
            }
            None => out.push(&paragraph(&text))?,
        }
    }
    Ok(())
}

fn lines(node: Node, related: &Related) -> String {
    within(node, "p").map(|line| runs(line, related)).collect::<Vec<_>>().join("\n")
}

fn runs(line: Node, related: &Related) -> String {
    let run = |run: Node| {
        let text = if name(run) == "br" { "\n" } else { at(run, "t").and_then(|text| text.text()).unwrap_or_default() };
        let address = at(run, "rPr/hlinkClick").and_then(|click| related.of(click, "id"));
        address.filter(|address| address.contains(':')).map_or_else(|| text.to_owned(), |address| link(text, address))
    };
    line.children().map(run).collect()
}

fn placeholder<'a>(shape: Node<'a, '_>) -> Option<&'a str> {
    at(shape, "nvSpPr/nvPr/ph").map(|placeholder| attribute(placeholder, "type").unwrap_or("obj"))
}

fn is_shown(node: Node) -> bool {
    let properties = node.first_element_child().and_then(|first| at(first, "cNvPr"));
    let hidden = matches!(properties.and_then(|properties| attribute(properties, "hidden")), Some("1" | "true"));
    !hidden && !is_fallback(node) && !placeholder(node).is_some_and(|kind| FURNITURE.contains(&kind))
}
