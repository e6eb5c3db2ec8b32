//! Opens a PDF so that neither loading it nor walking it afterwards runs out of memory or stack.

use std::cell::Cell;
use std::collections::HashSet;

use lopdf::xref::XrefEntry;
use lopdf::{DecompressError, Document, LoadOptions, Object, ObjectId, Stream};
use regex::bytes::Regex;

use super::{DEEPEST_TREE, damaged, endless, unreadable};
use crate::Error;

const MOST_PAGES: i64 = 20_000;
const LARGEST_STREAM: usize = 100_000_000;
/// Streams of objects take some fifty times their size once parsed.
const LARGEST_OBJECT_STREAM: usize = 8_000_000;
const ALL_OBJECT_STREAMS: usize = 40_000_000;
/// Real files need three: a stream, its length, and the stream of objects that holds the length.
const LONGEST_CHAIN: usize = 8;
/// A key that means nothing to the loader.
const UNFOLLOWED: &[u8] = b"Xength";

thread_local! {
    /// The loader's filter is a plain function, with nowhere else to keep count.
    static OBJECT_BYTES: Cell<usize> = const { Cell::new(0) };
}

/// How many bytes a file's streams may expand to between them.
pub(super) fn allowance(bytes: &[u8]) -> usize {
    bytes.len().saturating_mul(150).clamp(30_000_000, 1_000_000_000)
}

pub(super) fn open(bytes: &[u8]) -> Result<Document, Error> {
    check_chains(bytes)?;
    let mut document = load(bytes)?;
    if document.is_encrypted() {
        return Err(locked());
    }
    let mut left = allowance(bytes);
    for stream in document.objects.values().filter_map(|object| object.as_stream().ok()) {
        if stream.dict.get(b"Subtype").and_then(Object::as_name).ok() != Some(b"Image") {
            expand(stream, &mut left)?;
        }
    }
    let root = document.catalog().and_then(|catalog| catalog.get(b"Pages")?.as_reference()).map_err(|_| damaged())?;
    match mend_tree(&mut document, root, None, &mut HashSet::new(), 0)? {
        0 => Err(damaged()),
        1..=MOST_PAGES => Ok(document),
        pages => Err(unreadable(&format!("it has {pages} pages, and the limit is {MOST_PAGES}"))),
    }
}

/// A stream's content, charged to `left`. One that cannot be decoded is empty.
pub(super) fn expand(stream: &Stream, left: &mut usize) -> Result<Vec<u8>, Error> {
    let content = match stream.get_plain_content_with_limit(LARGEST_STREAM.min(*left)) {
        Err(lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. })) => return Err(endless()),
        content => content.unwrap_or_default(),
    };
    *left = left.checked_sub(content.len()).ok_or_else(endless)?;
    Ok(content)
}

fn load(bytes: &[u8]) -> Result<Document, Error> {
    OBJECT_BYTES.set(0);
    let options = LoadOptions { filter: Some(admit), ..LoadOptions::with_max_decompressed_size(LARGEST_OBJECT_STREAM) };
    match Document::load_mem_with_options(bytes, options) {
        _ if OBJECT_BYTES.get() > ALL_OBJECT_STREAMS => Err(endless()),
        Err(lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. })) => Err(endless()),
        Err(lopdf::Error::InvalidPassword | lopdf::Error::Decryption(_)) => Err(locked()),
        loaded => loaded.map_err(|_| damaged()),
    }
}

fn locked() -> Error {
    unreadable("it is encrypted with a password. Ask for a copy that is saved without one")
}

/// The loader limits each stream of objects, but not their sum.
fn admit(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    if let Some(stream) = object.as_stream().ok().filter(|stream| stream.dict.has_type(b"ObjStm")) {
        let mut left = ALL_OBJECT_STREAMS.checked_sub(OBJECT_BYTES.get())?;
        let fits = expand(stream, &mut left).is_ok();
        OBJECT_BYTES.set(if fits { ALL_OBJECT_STREAMS - left } else { usize::MAX });
        fits.then_some(())?;
    }
    Some((id, object.clone()))
}

/// To read one object the loader may need another, such as a stream's length, and calls itself for as long as that
/// goes on. So a copy is loaded first in which such references are not followed, and the chains are measured there.
fn check_chains(bytes: &[u8]) -> Result<(), Error> {
    let spelled = |key: &str| String::from_iter(key.chars().map(|c| format!("(?:{c}|(?i:#{:x}))", u32::from(c))));
    let (keys, gap) = (["Length", "Encrypt"].map(spelled).join("|"), r"(?:[\s\x00]|%[^\r\n]*)");
    let followed = Regex::new(&format!(r"(?-u)/({keys}){gap}+\d+{gap}+\d+{gap}*R")).map_err(|_| damaged())?;
    if !followed.is_match(bytes) {
        return Ok(());
    }
    let mut copy = bytes.to_vec();
    for key in followed.captures_iter(bytes).filter_map(|found| found.get(1)) {
        copy[key.range()].fill(b' ');
        copy[key.range()][..UNFOLLOWED.len()].copy_from_slice(UNFOLLOWED);
    }
    let document = load(&copy)?;
    let needs = |id: &u32| match *document.reference_table.get(*id)? {
        XrefEntry::Compressed { container, .. } => Some(container),
        XrefEntry::Normal { generation, .. } => {
            let stream = document.objects.get(&(*id, generation))?.as_stream().ok()?;
            Some(stream.dict.get(UNFOLLOWED).and_then(Object::as_reference).ok()?.0)
        }
        _ => None,
    };
    let runs_on = |id: &u32| std::iter::successors(Some(*id), needs).nth(LONGEST_CHAIN).is_some();
    if document.reference_table.entries.keys().any(runs_on) { Err(damaged()) } else { Ok(()) }
}

/// Counts the pages below a node. Each parent and count is set to the truth, as other code trusts them.
fn mend_tree(
    document: &mut Document,
    id: ObjectId,
    parent: Option<ObjectId>,
    seen: &mut HashSet<ObjectId>,
    depth: usize,
) -> Result<i64, Error> {
    let Ok(node) = document.get_dictionary(id) else { return Ok(0) };
    let kids = node.get_deref(b"Kids", document).and_then(Object::as_array).ok().filter(|_| !node.has_type(b"Page"));
    if kids.is_some() && (!seen.insert(id) || depth == DEEPEST_TREE) {
        return Err(unreadable("it is damaged, as its list of pages leads back into itself. Get a new copy of it"));
    }
    let kids: Option<Vec<_>> = kids.map(|kids| kids.iter().filter_map(|kid| kid.as_reference().ok()).collect());
    let below = |kids: Vec<_>| kids.into_iter().map(|kid| mend_tree(document, kid, Some(id), seen, depth + 1)).sum();
    let count: Option<i64> = kids.map::<Result<_, Error>, _>(below).transpose()?;
    let node = document.get_dictionary_mut(id).map_err(|_| damaged())?;
    match parent {
        Some(parent) => node.set("Parent", parent),
        None => drop(node.remove(b"Parent")),
    }
    match count {
        Some(count) => {
            node.set("Type", "Pages");
            node.set("Count", count);
        }
        None if node.has_type(b"Pages") => node.set("Count", 0),
        None => node.set("Type", "Page"),
    }
    Ok(count.unwrap_or(i64::from(node.has_type(b"Page"))))
}
