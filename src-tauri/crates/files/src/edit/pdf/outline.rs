//! The bookmarks in a viewer's side panel.

use std::collections::HashSet;

use lopdf::{Dictionary, Document, Object, ObjectId, dictionary};

use super::source::Source;

const DEEPEST_BOOKMARK: usize = 32;

pub(super) struct Bookmark {
    pub title: Object,
    /// In the new file.
    pub place: Option<Object>,
    pub children: Vec<Bookmark>,
}

/// Those whose place `locate` finds in the new file, and the headings above them.
pub(super) fn read(source: &Source, locate: &dyn Fn(&Object) -> Option<Object>) -> Vec<Bookmark> {
    source.root(&["Outlines"]).map_or_else(Vec::new, |root| below(source, root, locate, &mut HashSet::new(), 0))
}

fn below(
    source: &Source,
    parent: &Dictionary,
    locate: &dyn Fn(&Object) -> Option<Object>,
    seen: &mut HashSet<ObjectId>,
    depth: usize,
) -> Vec<Bookmark> {
    let (mut kept, mut next) = (Vec::new(), parent.get(b"First"));
    while let Ok(id) = next.and_then(Object::as_reference)
        && depth < DEEPEST_BOOKMARK
        && seen.insert(id)
        && let Ok(item) = source.document.get_dictionary(id)
    {
        let children = below(source, item, locate, seen, depth + 1);
        let place = source.destination(item).and_then(locate).or_else(|| children.first()?.place.clone());
        let title = source.get(item, "Title").filter(|title| place.is_some() && title.as_str().is_ok());
        kept.extend(title.map(|title| Bookmark { title: title.clone(), place, children }));
        next = item.get(b"Next");
    }
    kept
}

/// Writes `bookmarks` as the children of `parent`, closed, and gives the entries that lead from it to them.
pub(super) fn write(document: &mut Document, parent: ObjectId, bookmarks: Vec<Bookmark>, is_root: bool) -> Dictionary {
    let ids: Vec<_> = bookmarks.iter().map(|_| document.new_object_id()).collect();
    for (index, Bookmark { title, place, children }) in bookmarks.into_iter().enumerate() {
        let mut item = write(document, ids[index], children, false);
        item.set("Title", title);
        item.set("Parent", parent);
        let neighbour = |index: Option<usize>| ids.get(index?).map(|id| Object::Reference(*id));
        for (key, value) in
            [("Dest", place), ("Prev", neighbour(index.checked_sub(1))), ("Next", neighbour(Some(index + 1)))]
        {
            value.into_iter().for_each(|value| item.set(key, value));
        }
        document.set_object(ids[index], item);
    }
    let Some((first, last)) = ids.first().zip(ids.last()) else { return Dictionary::new() };
    dictionary! { "First" => *first, "Last" => *last, "Count" => ids.len() as i64 * if is_root { 1 } else { -1 } }
}
