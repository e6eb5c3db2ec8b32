//! The text of a PDF, as Markdown with a heading for each page.

mod content;
mod font;
mod guard;
mod layout;

use lopdf::{Dictionary, Document, Object};

use super::markdown::{check_length, paragraph};
use crate::Error;

const DEEPEST_TREE: usize = 64;

/// Its page tree is sound, and its streams other than images expand within limits.
pub fn pdf(bytes: &[u8]) -> Result<Document, Error> {
    super::contained(|| guard::open(bytes))
}

pub fn pdf_text(bytes: &[u8]) -> Result<String, Error> {
    super::contained(|| {
        let document = guard::open(bytes)?;
        let mut reader = content::Reader::new(&document, guard::allowance(bytes));
        let (mut pages, mut length, mut has_text, mut has_unknown) = (Vec::new(), 0, false, false);
        for (number, id) in document.get_pages() {
            let page = document.get_dictionary(id).map_err(|_| damaged())?;
            let glyphs = reader.page(id, inherited(&document, page, b"Resources"))?;
            let unknown = glyphs.iter().filter(|glyph| glyph.text.contains(char::REPLACEMENT_CHARACTER)).count();
            let legible = unknown * 2 <= glyphs.len();
            let mut lines = if legible { layout::lines(glyphs) } else { Vec::new() };
            lines.extend(entries(&document, page));
            (has_text, has_unknown) = (has_text || !lines.is_empty(), has_unknown || !legible);
            let text = match lines.is_empty() {
                false => paragraph(&lines.join("\n")),
                true if legible => "(no text: it is blank, or a scan or picture)".to_owned(),
                true => "(its fonts do not say which letters they draw)".to_owned(),
            };
            length += text.len();
            check_length(length)?;
            pages.push(format!("## Page {number}\n\n{text}"));
        }
        match (has_text, has_unknown) {
            (true, _) => Ok(pages.join("\n\n")),
            (_, true) => {
                Err(unreadable("its fonts do not say which letters they draw. Only a picture of it can be read"))
            }
            _ => Err(unreadable("it holds no text. It is probably a scan, or else is blank or damaged")),
        }
    })
}

/// What has been filled into a form, which is kept apart from the page's own text.
fn entries(document: &Document, page: &Dictionary) -> Vec<String> {
    let annotations = page.get_deref(b"Annots", document).and_then(Object::as_array);
    let entry = |annotation: &Object| {
        let field = document.dereference(annotation).ok()?.1.as_dict().ok()?;
        let value = match inherited(document, field, b"V")? {
            Object::Name(choice) => String::from_utf8_lossy(choice).into_owned(),
            text => lopdf::decode_text_string(text).ok()?,
        };
        let name = inherited(document, field, b"TU").or_else(|| inherited(document, field, b"T"))?;
        let name = lopdf::decode_text_string(name).ok()?;
        (!value.trim().is_empty()).then(|| format!("Field {name:.200}: {value:.10000}"))
    };
    let mut entries: Vec<_> = annotations.into_iter().flatten().take(2_000).filter_map(entry).collect();
    entries.dedup();
    entries
}

fn inherited<'a>(document: &'a Document, node: &'a Dictionary, key: &[u8]) -> Option<&'a Object> {
    let parent = |node: &&'a Dictionary| node.get_deref(b"Parent", document).and_then(Object::as_dict).ok();
    std::iter::successors(Some(node), parent).take(DEEPEST_TREE + 1).find_map(|node| node.get_deref(key, document).ok())
}

fn unreadable(reason: &str) -> Error {
    Error::Refused(format!("The PDF cannot be read: {reason}."))
}

fn damaged() -> Error {
    unreadable("it is damaged or cut short. Get a new copy of it")
}

fn endless() -> Error {
    unreadable("it expands far past the limit for a file of its size")
}
