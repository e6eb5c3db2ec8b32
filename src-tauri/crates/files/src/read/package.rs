//! An Office file's zip, checked so that whatever goes on to read it cannot run out of memory or stack.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use quick_xml::events::Event;
use roxmltree::{Document, ParsingOptions};
use zip::ZipArchive;

use super::kind::{OLE, Ole};
use crate::{Error, extension, size_in_words};

const MOST_PARTS: usize = 10_000;
/// In bytes, of all the parts together.
const LARGEST_UNPACKED: u64 = 400_000_000;
/// Real files shrink to a twentieth at best. Only a small one may do better than this.
const BEST_COMPRESSION: u64 = 150;
const SMALL_UNPACKED: u64 = 30_000_000;
const DEEPEST_ELEMENT: usize = 100;
const MOST_NODES: u32 = 5_000_000;

pub struct Package {
    /// In the order of the zip.
    parts: Vec<(String, Vec<u8>)>,
    /// By name in lower case.
    places: HashMap<String, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Relationship {
    pub id: String,
    /// The last word of its type, such as `slide`, `image` or `hyperlink`.
    pub kind: String,
    /// The name of a part or, if `external`, an address.
    pub target: String,
    pub external: bool,
}

pub fn package(bytes: &[u8]) -> Result<Package, Error> {
    let package = Package::unpack(bytes)?;
    let is_xml = |name: &str| ["xml", "rels", "vml"].contains(&extension(name).as_str()) || name.ends_with(".rels");
    package.parts.iter().filter(|(name, _)| is_xml(name)).try_for_each(|(_, xml)| check_depth(xml))?;
    Ok(package)
}

impl Package {
    /// Bounds the size alone, which is enough for a reader that streams or that parses through `xml`.
    pub(super) fn unpack(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.starts_with(OLE) {
            return Err(Ole::of(bytes).refusal());
        }
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged("it is cut short or is not a zip"))?;
        if zip.len() > MOST_PARTS {
            return Err(Error::Refused(format!("The file has {} parts, and the limit is {MOST_PARTS}.", zip.len())));
        }
        let limit = (bytes.len() as u64 * BEST_COMPRESSION).clamp(SMALL_UNPACKED, LARGEST_UNPACKED);
        let (mut parts, mut left) = (Vec::new(), limit);
        for index in 0..zip.len() {
            let entry = zip.by_index(index).map_err(|error| match error {
                zip::result::ZipError::UnsupportedArchive(zip::result::ZipError::PASSWORD_REQUIRED) => {
                    Ole::Encrypted.refusal()
                }
                error => damaged(error),
            })?;
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            let mut content = Vec::new();
            entry.take(left + 1).read_to_end(&mut content).map_err(damaged)?;
            left = left.checked_sub(content.len() as u64).ok_or_else(|| {
                let limit = size_in_words(limit);
                Error::Refused(format!("The file expands to more than {limit}, the limit for one of its size."))
            })?;
            if !name.ends_with('/') {
                parts.push((name, content));
            }
        }
        let places = parts.iter().enumerate().map(|(place, (name, _))| (name.to_lowercase(), place)).collect();
        Ok(Self { parts, places })
    }

    /// In the order of the zip.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().map(|(name, _)| name.as_str())
    }

    /// Letter case and a leading `/` make no difference.
    pub fn part(&self, name: &str) -> Option<&[u8]> {
        let place = self.places.get(&name.trim_start_matches('/').to_lowercase())?;
        Some(&self.parts[*place].1)
    }

    pub fn xml(&self, name: &str) -> Result<Document<'_>, Error> {
        let bytes = self.part(name).ok_or_else(|| damaged(format!("its part {name:.80} is missing")))?;
        // A relationship can lead to a part of any name.
        check_depth(bytes)?;
        let text = str::from_utf8(bytes).map_err(|_| damaged(format!("its part {name:.80} is not UTF-8")))?;
        let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
        Document::parse_with_options(text, options).map_err(|error| match error {
            roxmltree::Error::NodesLimitReached => {
                Error::Refused(format!("The file is too large: one part has over {MOST_NODES} elements."))
            }
            error => damaged(format!("{name:.80}: {:.120}", error.to_string())),
        })
    }

    /// The name of a part's outermost element, found without parsing the rest.
    pub(super) fn root_name(&self, part: &str) -> Result<String, Error> {
        if extension(part) == "bin" {
            return Err(Error::Refused(
                "The file is a binary workbook. Ask for a copy that is saved as XLSX.".to_owned(),
            ));
        }
        let mut reader = quick_xml::Reader::from_reader(self.part(part).unwrap_or_default());
        loop {
            match reader.read_event().map_err(damaged)? {
                Event::Start(tag) | Event::Empty(tag) => return Ok(tag.local_name().as_ref().to_owned()),
                Event::Eof => return Err(damaged(format!("its part {part:.80} is missing or empty"))),
                _ => {}
            }
        }
    }

    /// What a part refers to. The package's own relationships are those of `""`.
    pub fn relationships(&self, part: &str) -> Vec<Relationship> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let Ok(list) = self.xml(&format!("{folder}/_rels/{name}.rels")) else { return Vec::new() };
        let relationships = list.root_element().children().filter_map(|node| {
            let (target, external) = (node.attribute("Target")?, node.attribute("TargetMode") == Some("External"));
            Some(Relationship {
                id: node.attribute("Id")?.to_owned(),
                kind: node.attribute("Type")?.rsplit('/').next()?.to_owned(),
                target: if external { target.to_owned() } else { resolve(folder, target) },
                external,
            })
        });
        relationships.collect()
    }

    /// The name of the document, workbook or presentation itself.
    pub fn main_part(&self) -> Result<String, Error> {
        let main = self.relationships("").into_iter().find(|relationship| relationship.kind == "officeDocument");
        main.map(|main| main.target).ok_or_else(|| {
            Error::Refused(
                "The file is a zip archive, but not of a DOCX, XLSX or PPTX. Unpack it, or ask for a copy in one of those formats."
                    .to_owned(),
            )
        })
    }
}

fn resolve(folder: &str, target: &str) -> String {
    let mut steps = Vec::new();
    for step in (if target.starts_with('/') { "" } else { folder }).split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            step => steps.push(step),
        }
    }
    steps.join("/")
}

/// A parser that builds a tree calls itself for each level.
fn check_depth(xml: &[u8]) -> Result<(), Error> {
    let (mut reader, mut depth) = (quick_xml::Reader::from_reader(xml), 0_usize);
    loop {
        match reader.read_event() {
            Ok(Event::Start(_)) if depth == DEEPEST_ELEMENT => {
                return Err(damaged(format!("its XML is nested more than {DEEPEST_ELEMENT} levels deep")));
            }
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            // Any other parser stops at the same fault, and names it if the part is one that matters.
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Refused(format!("The file is damaged ({cause}). Get a new copy of it."))
}
