//! Builds a PDF from pages of others. An object is copied only when something that is kept refers to it.

use std::collections::{HashMap, HashSet};

use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary, text_string};

use super::outline::{self, Bookmark};
use super::resources::used_by;
use super::source::Source;
use crate::Error;

const INHERITED: [&str; 4] = ["Resources", "MediaBox", "CropBox", "Rotate"];
/// These lead to the structure of the whole document, or hold an editor's private copy of it.
const LEFT_BEHIND: [&[u8]; 5] = [b"StructParent", b"StructParents", b"SD", b"PieceInfo", b"DPart"];

pub(super) struct Assembly {
    document: Document,
    tree: ObjectId,
    pages: Vec<Object>,
    bookmarks: Vec<Bookmark>,
    catalogue: Dictionary,
    /// The form's settings, from the first file that has any.
    form: Dictionary,
    fields: Vec<Object>,
    field_names: HashSet<String>,
    layers: Vec<Object>,
    hidden_layers: Vec<Object>,
}

impl Assembly {
    pub(super) fn new() -> Self {
        let mut document = Document::with_version("1.7");
        Self {
            tree: document.new_object_id(),
            document,
            pages: Vec::new(),
            bookmarks: Vec::new(),
            catalogue: dictionary! { "Type" => "Catalog" },
            form: Dictionary::new(),
            fields: Vec::new(),
            field_names: HashSet::new(),
            layers: Vec::new(),
            hidden_layers: Vec::new(),
        }
    }

    /// With a `title`, the pages get a bookmark that holds their own. Without, the file is taken to be theirs alone.
    pub(super) fn add(&mut self, source: &Source, pages: &[ObjectId], title: Option<&str>) {
        let mut copier = Copier::new(source, &mut self.document, pages);
        let ids: Vec<_> = pages.iter().map(|page| copier.page(*page, self.tree)).collect();
        let own = outline::read(source, &|destination| copier.locate(destination));
        let fields: Vec<_> = copier.top_fields.clone().into_iter().map(|field| copier.reference(field)).collect();
        if let Some(form) = source.root(&["AcroForm"]).filter(|_| !fields.is_empty()) {
            copier.fill(&mut self.form, form, &["DA", "DR", "NeedAppearances"]);
        }
        for (path, key, layers) in [
            (&["OCProperties"][..], "OCGs", &mut self.layers),
            (&["OCProperties", "D"], "OFF", &mut self.hidden_layers),
        ] {
            layers.extend(source.root(path).iter().flat_map(|all| source.list(all, key)).map(|it| copier.copy(it)));
        }
        if let Some(title) = title {
            let place = ids.first().map(|first| vec![(*first).into(), "Fit".into()].into());
            self.bookmarks.push(Bookmark { title: text_string(title), place, children: own });
        } else if let Some(catalogue) = source.root(&[]) {
            self.bookmarks.extend(own);
            copier.fill(&mut self.catalogue, catalogue, &["Lang", "OutputIntents"]);
            let mut trailer = Dictionary::new();
            copier.fill(&mut trailer, &source.document.trailer, &["Info"]);
            copier.target.trailer.extend(&trailer);
        }
        copier.finish();
        self.pages.extend(ids.into_iter().map(Object::from));
        self.add_fields(fields);
    }

    /// Fields of one name share one value, so two copies of a form would overwrite each other.
    fn add_fields(&mut self, fields: Vec<Object>) {
        let mut names = Vec::new();
        for id in fields.iter().filter_map(|field| field.as_reference().ok()) {
            let Ok(field) = self.document.get_dictionary_mut(id) else { continue };
            let Ok(mut name) = field.get(b"T").and_then(lopdf::decode_text_string) else { continue };
            if self.field_names.contains(&name) {
                name += &format!(" {}", self.pages.len());
                field.set("T", text_string(&name));
            }
            names.push(name);
        }
        self.field_names.extend(names);
        self.fields.extend(fields);
    }

    pub(super) fn finish(self) -> Result<Vec<u8>, Error> {
        let Self { mut document, mut catalogue, mut form, tree, pages, .. } = self;
        document.set_object(tree, dictionary! { "Type" => "Pages", "Count" => pages.len() as i64, "Kids" => pages });
        catalogue.set("Pages", tree);
        if !self.bookmarks.is_empty() {
            let root = document.new_object_id();
            let outline = outline::write(&mut document, root, self.bookmarks, true);
            document.set_object(root, outline);
            catalogue.set("Outlines", root);
        }
        if !self.fields.is_empty() {
            form.set("Fields", self.fields);
            catalogue.set("AcroForm", form);
        }
        if !self.layers.is_empty() {
            let shown = dictionary! { "Order" => self.layers.clone(), "OFF" => self.hidden_layers };
            catalogue.set("OCProperties", dictionary! { "OCGs" => self.layers, "D" => shown });
        }
        let root = document.add_object(catalogue);
        document.trailer.set("Root", root);
        let mut bytes = Vec::new();
        document.save_to(&mut bytes)?;
        Ok(bytes)
    }
}

struct Copier<'a> {
    source: &'a Source,
    target: &'a mut Document,
    /// From old ids to new.
    pages: HashMap<ObjectId, ObjectId>,
    others: HashMap<ObjectId, ObjectId>,
    waiting: Vec<(ObjectId, ObjectId)>,
    /// The form fields on the pages and above them, and those of them with no parent.
    fields: HashSet<ObjectId>,
    top_fields: Vec<ObjectId>,
    /// The other pages, and their annotations.
    barred: HashSet<ObjectId>,
}

impl<'a> Copier<'a> {
    fn new(source: &'a Source, target: &'a mut Document, kept: &[ObjectId]) -> Self {
        let pages: HashMap<_, _> = kept.iter().map(|page| (*page, target.new_object_id())).collect();
        let annotations = |page: &ObjectId| {
            let all = source.document.get_dictionary(*page).map(|page| source.list(page, "Annots")).unwrap_or_default();
            all.iter().filter_map(|annotation| annotation.as_reference().ok())
        };
        let others = source.pages.iter().filter(|page| !pages.contains_key(page));
        let mut barred: HashSet<_> = others.flat_map(|page| annotations(page).chain([*page])).collect();
        let (mut fields, mut top_fields) = (HashSet::new(), Vec::new());
        for annotation in kept.iter().flat_map(annotations) {
            barred.remove(&annotation);
            let lineage: Vec<_> = source.lineage(annotation).collect();
            if lineage.first().is_some_and(|(_, own)| source.is(own, "Subtype", "Widget")) {
                top_fields.extend(lineage.last().map(|(top, _)| *top).filter(|top| !fields.contains(top)));
                fields.extend(lineage.iter().map(|(id, _)| *id));
            }
        }
        Self { source, target, pages, others: HashMap::new(), waiting: Vec::new(), fields, top_fields, barred }
    }

    fn page(&mut self, id: ObjectId, tree: ObjectId) -> ObjectId {
        let source = self.source;
        let mut page = source.document.get_dictionary(id).cloned().unwrap_or_default();
        for key in INHERITED {
            let nearest = source.lineage(id).find_map(|(_, above)| above.get(key.as_bytes()).ok());
            nearest.into_iter().for_each(|value| page.set(key, value.clone()));
        }
        let leads_somewhere = |annotation: &&Object| {
            let destination = source.dictionary(annotation).and_then(|link| source.destination(link));
            destination.is_none_or(|destination| self.locate(destination).is_some())
        };
        let annotations: Vec<_> = source.list(&page, "Annots").iter().filter(leads_somewhere).cloned().collect();
        page.set("Annots", annotations);
        page.remove(b"Parent");
        // The beads of an article thread through the other pages.
        page.remove(b"B");
        let contents = source.document.get_page_contents(id).into_iter();
        let contents = contents.filter_map(|id| source.document.get_object(id).ok()?.as_stream().ok());
        let mut page = self.drawing(page, contents.collect());
        page.set("Parent", tree);
        self.target.set_object(self.pages[&id], page);
        self.pages[&id]
    }

    /// Copies the dictionary of a page, a form or a pattern.
    fn drawing(&mut self, mut owner: Dictionary, contents: Vec<&Stream>) -> Dictionary {
        let resources = self.source.get(&owner, "Resources").and_then(|resources| resources.as_dict().ok());
        let is_part = self.pages.len() < self.source.pages.len();
        if let Some(used) = resources.filter(|_| is_part).and_then(|all| used_by(self.source, all, contents)) {
            owner.set("Resources", used);
        }
        self.dictionary(&owner)
    }

    /// A destination in the new file. It is spelt out, since the names in two files may clash.
    fn locate(&self, destination: &Object) -> Option<Object> {
        let (page, view) = self.source.place(destination)?;
        let plain = |part: &Object| match part {
            Object::Name(_) | Object::Integer(_) | Object::Real(_) => part.clone(),
            _ => Object::Null,
        };
        Some(Object::Array([(*self.pages.get(&page)?).into()].into_iter().chain(view.iter().map(plain)).collect()))
    }

    /// Copies those of `keys` that `new` lacks.
    fn fill(&mut self, new: &mut Dictionary, old: &Dictionary, keys: &[&str]) {
        for key in keys {
            if let Ok(value) = old.get(key.as_bytes())
                && !new.has(key.as_bytes())
            {
                new.set(*key, self.copy(value));
            }
        }
    }

    fn copy(&mut self, object: &Object) -> Object {
        match object {
            Object::Reference(id) => self.reference(*id),
            Object::Array(items) => Object::Array(items.iter().map(|item| self.copy(item)).collect()),
            Object::Dictionary(entries) => self.dictionary(entries).into(),
            Object::Stream(stream) => {
                let mut entries = stream.dict.clone();
                entries.remove(b"Length");
                Stream::new(self.drawing(entries, vec![stream]), stream.content.clone()).into()
            }
            plain => plain.clone(),
        }
    }

    fn dictionary(&mut self, old: &Dictionary) -> Dictionary {
        let (source, mut new) = (self.source, Dictionary::new());
        for (key, value) in old.iter().filter(|(key, _)| !LEFT_BEHIND.contains(&key.as_slice())) {
            let copy = match key.as_slice() {
                b"Dest" if source.is(old, "Subtype", "Link") => self.locate(value).unwrap_or(Object::Null),
                b"D" if source.is(old, "S", "GoTo") => self.locate(value).unwrap_or(Object::Null),
                b"Kids" => {
                    let kids = source.list(old, "Kids").iter().filter_map(|kid| kid.as_reference().ok());
                    let kept: Vec<_> = kids.filter(|kid| self.fields.contains(kid)).collect();
                    Object::Array(kept.into_iter().map(|kid| self.reference(kid)).collect())
                }
                _ => self.copy(value),
            };
            new.set(key.clone(), copy);
        }
        new
    }

    fn reference(&mut self, old: ObjectId) -> Object {
        if let Some(new) = self.pages.get(&old).or(self.others.get(&old)) {
            return (*new).into();
        }
        let is_whole = |entries| ["Catalog", "Pages", "Page"].iter().any(|kind| self.source.is(entries, "Type", kind));
        if self.barred.contains(&old) || self.source.document.get_dictionary(old).is_ok_and(is_whole) {
            return Object::Null;
        }
        let new = self.target.new_object_id();
        self.others.insert(old, new);
        self.waiting.push((old, new));
        new.into()
    }

    fn finish(mut self) {
        let source = self.source;
        while let Some((old, new)) = self.waiting.pop() {
            let copy = source.document.get_object(old).map_or(Object::Null, |object| self.copy(object));
            self.target.set_object(new, copy);
        }
    }
}
