//! Changes to an Office file that leave every other byte of a part, and every other part, alone.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::ops::Range;

use roxmltree::Document;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::refuse;
use crate::Error;
use crate::xml::Node;

/// Changes to the text of one part, by where they start and end. None may overlap another.
#[derive(Default)]
pub(super) struct Splices(BTreeMap<(usize, usize), String>);

impl Splices {
    pub(super) fn replace(&mut self, node: Node, xml: &str) {
        self.put(node.range(), xml);
    }

    pub(super) fn insert(&mut self, at: usize, xml: &str) {
        self.put(at..at, xml);
    }

    /// Once for each parent.
    pub(super) fn append(&mut self, parent: Node, xml: &str) {
        let (Range { start, end }, source) = (parent.range(), source(parent));
        match source.rfind("</") {
            _ if xml.is_empty() => {}
            Some(closing) => self.insert(start + closing, xml),
            None => self.put(end - "/>".len()..end, &format!(">{xml}</{}>", tag(parent))),
        }
    }

    /// `value` is escaped already.
    pub(super) fn set(&mut self, node: Node, name: &str, value: &str) {
        match node.attribute_node(name) {
            Some(attribute) => self.put(attribute.range(), &format!(r#"{name}="{value}""#)),
            None => self.insert(node.range().start + 1 + tag(node).len(), &format!(r#" {name}="{value}""#)),
        }
    }

    pub(super) fn unset(&mut self, node: Node, name: &str) {
        if let Some(attribute) = node.attribute_node(name) {
            self.put(attribute.range(), "");
        }
    }

    fn put(&mut self, Range { start, end }: Range<usize>, xml: &str) {
        self.0.entry((start, end)).or_default().push_str(xml);
    }

    /// The text of `node`, in which all the changes must lie, with them made.
    pub(super) fn applied_to(&self, node: Node) -> Option<String> {
        let (text, mut changed, mut done) = (node.document().input_text(), String::new(), node.range().start);
        for ((start, end), xml) in &self.0 {
            changed.extend([text.get(done..*start)?, xml]);
            done = *end;
        }
        Some(changed + text.get(done..node.range().end)?)
    }
}

pub(super) fn source(node: Node<'_>) -> &str {
    &node.document().input_text()[node.range()]
}

fn tag(node: Node<'_>) -> &str {
    source(node)[1..].split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap_or_default()
}

/// What the names of new elements inside `node` start with, such as `w:`.
pub(super) fn prefix(node: Node<'_>) -> &str {
    tag(node).strip_suffix(node.tag_name().name()).unwrap_or_default()
}

/// With plain line feeds, if XML can hold it.
pub(super) fn writable(text: &str) -> Result<String, Error> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.chars().find(|c| matches!(c, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}')) {
        Some(barred) => refuse(format!("A document cannot hold the control character {barred:?}. Leave it out.")),
        None => Ok(text),
    }
}

/// The new text of parts, or nothing for one that goes, by name in lower case.
#[derive(Default)]
pub(super) struct Changes(BTreeMap<String, Option<String>>);

impl Changes {
    pub(super) fn edit(&mut self, name: &str, part: &Document, splices: &Splices) -> Result<(), Error> {
        if !splices.0.is_empty() {
            let Some(xml) = splices.applied_to(part.root()).filter(|xml| Document::parse(xml).is_ok()) else {
                return refuse(format!(
                    "The file's part {name:.80} is laid out in a way that cannot be changed safely."
                ));
            };
            self.0.insert(name.to_lowercase(), Some(xml));
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.0.insert(name.to_lowercase(), None);
    }

    /// The other parts are copied as they are, still compressed.
    pub(super) fn pack(&self, original: &[u8]) -> Result<Vec<u8>, Error> {
        let pack = || -> zip::result::ZipResult<_> {
            let (mut old, mut new) = (ZipArchive::new(Cursor::new(original))?, ZipWriter::new(Cursor::new(Vec::new())));
            for index in 0..old.len() {
                let entry = old.by_index_raw(index)?;
                let name = entry.name()?.replace('\\', "/");
                match self.0.get(&name.to_lowercase()) {
                    None => new.raw_copy_file(entry)?,
                    Some(None) => {}
                    Some(Some(xml)) => {
                        new.start_file(name, SimpleFileOptions::default())?;
                        new.write_all(xml.as_bytes())?;
                    }
                }
            }
            Ok(new.finish()?.into_inner())
        };
        Ok(pack().map_err(std::io::Error::from)?)
    }
}
