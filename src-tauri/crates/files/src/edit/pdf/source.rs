//! A PDF that pages are taken from, and the places in it that links and bookmarks lead to.

use std::collections::{HashMap, HashSet};

use lopdf::{Dictionary, Document, Object, ObjectId};

use crate::Error;
use crate::edit::refuse;

/// A damaged file's parents can form a circle.
const MOST_ANCESTORS: usize = 64;

pub(super) struct Source {
    pub document: Document,
    pub pages: Vec<ObjectId>,
    named_places: HashMap<Vec<u8>, Object>,
}

impl Source {
    pub(super) fn open(bytes: &[u8]) -> Result<Self, Error> {
        let document = crate::read::pdf(bytes)?;
        let mut source = Self { pages: document.page_iter().collect(), document, named_places: HashMap::new() };
        if source.pages.is_empty() {
            return refuse("The PDF has no pages, so it may be damaged. Get a new copy of it.");
        }
        source.named_places = source.names();
        Ok(source)
    }

    pub(super) fn get<'a>(&'a self, owner: &'a Dictionary, key: &str) -> Option<&'a Object> {
        owner.get_deref(key.as_bytes(), &self.document).ok()
    }

    pub(super) fn dictionary<'a>(&'a self, object: &'a Object) -> Option<&'a Dictionary> {
        self.document.dereference(object).ok()?.1.as_dict().ok()
    }

    pub(super) fn list<'a>(&'a self, owner: &'a Dictionary, key: &str) -> &'a [Object] {
        self.get(owner, key).and_then(|list| list.as_array().ok()).map_or(&[], Vec::as_slice)
    }

    /// The dictionary down a path of keys from the catalogue.
    pub(super) fn root(&self, path: &[&str]) -> Option<&Dictionary> {
        path.iter().try_fold(self.document.catalog().ok()?, |owner, key| self.get(owner, key)?.as_dict().ok())
    }

    /// A page or a form field, then its parent, and so on.
    pub(super) fn lineage(&self, id: ObjectId) -> impl Iterator<Item = (ObjectId, &Dictionary)> {
        let load = |id| Some((id, self.document.get_dictionary(id).ok()?));
        let parent = move |(_, child): &(_, &Dictionary)| load(child.get(b"Parent").ok()?.as_reference().ok()?);
        std::iter::successors(load(id), parent).take(MOST_ANCESTORS)
    }

    /// What a link or a bookmark has for a destination in this file, by name or in full.
    pub(super) fn destination<'a>(&'a self, owner: &'a Dictionary) -> Option<&'a Object> {
        let action = || self.get(owner, "A")?.as_dict().ok().filter(|action| self.is(action, "S", "GoTo"));
        self.get(owner, "Dest").or_else(|| self.get(action()?, "D"))
    }

    /// The page of a destination, and where on it to look.
    pub(super) fn place<'a>(&'a self, destination: &'a Object) -> Option<(ObjectId, &'a [Object])> {
        let full = match self.document.dereference(destination).ok()?.1 {
            Object::Name(name) | Object::String(name, _) => self.named_places.get(name)?,
            full => full,
        };
        let full = self.dictionary(full).map_or(Some(full), |holder| self.get(holder, "D"))?;
        match self.document.dereference(full).ok()?.1.as_array().ok()?.split_first()? {
            (Object::Integer(index), view) => Some((*self.pages.get(usize::try_from(*index).ok()?)?, view)),
            (page, view) => Some((page.as_reference().ok()?, view)),
        }
    }

    pub(super) fn is(&self, owner: &Dictionary, key: &str, name: &str) -> bool {
        self.get(owner, key).and_then(|value| value.as_name().ok()) == Some(name.as_bytes())
    }

    fn names(&self) -> HashMap<Vec<u8>, Object> {
        let listed = self.root(&["Dests"]).into_iter().flat_map(Dictionary::iter);
        let mut names: HashMap<_, _> = listed.map(|(name, place)| (name.clone(), place.clone())).collect();
        let (mut waiting, mut seen) = (Vec::from_iter(self.root(&["Names", "Dests"])), HashSet::new());
        while let Some(node) = waiting.pop() {
            let pairs = self.list(node, "Names").chunks_exact(2);
            names.extend(pairs.filter_map(|pair| Some((pair[0].as_str().ok()?.to_vec(), pair[1].clone()))));
            let new = self.list(node, "Kids").iter().filter(|kid| kid.as_reference().is_ok_and(|id| seen.insert(id)));
            waiting.extend(new.filter_map(|kid| self.dictionary(kid)));
        }
        names
    }
}
