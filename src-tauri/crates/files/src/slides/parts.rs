//! The parts that slides are drawn from, each parsed once, and the links between them.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::io::Cursor;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageDecoder, ImageReader};
use roxmltree::Document;

use crate::Error;
use crate::read::{Package, Relationship, picture};
use crate::xml::{Element, Node};

const NEEDED: [&str; 4] = ["slide", "slideLayout", "slideMaster", "theme"];
/// A slide can be drawn without these.
const OPTIONAL: [&str; 5] = ["notesSlide", "tableStyles", "chart", "diagramData", "diagramDrawing"];
/// In bytes. A picture is repeated on each slide that shows it, so a larger one is shrunk.
const LARGEST_AS_IT_IS: usize = 400_000;
const MOST_PIXELS_AS_IT_IS: u64 = 16_000_000;
/// In bytes, of all the pictures in a deck's HTML.
const ROOM_FOR_PICTURES: usize = 120_000_000;

pub(super) struct Picture {
    /// A `data:` address.
    pub address: String,
    /// In pixels.
    pub size: (f64, f64),
}

pub(super) struct Parts<'a> {
    package: &'a Package,
    documents: HashMap<String, Document<'a>>,
    /// By the address of a part's text, which is all that a node knows of its part.
    links: HashMap<*const u8, Vec<Relationship>>,
    pictures: HashMap<String, OnceCell<Option<Picture>>>,
    room_for_pictures: Cell<usize>,
    /// Files name the default table style without defining it, since every presentation program knows it.
    table_styles: Option<Document<'static>>,
}

impl<'a> Parts<'a> {
    pub(super) fn load(package: &'a Package, main: &str) -> Result<Self, Error> {
        let (mut documents, mut links, mut pictures) = (HashMap::new(), HashMap::new(), HashMap::new());
        let mut waiting = vec![(main.to_owned(), true)];
        while let Some((name, needed)) = waiting.pop() {
            if documents.contains_key(&name) {
                continue;
            }
            let document = match package.xml(&name) {
                Err(_) if !needed => continue,
                parsed => parsed?,
            };
            let mut own = package.relationships(&name);
            own.retain(|link| !link.external);
            for Relationship { kind, target, .. } in &own {
                if kind == "image" {
                    pictures.insert(target.clone(), OnceCell::new());
                } else if NEEDED.contains(&kind.as_str()) || OPTIONAL.contains(&kind.as_str()) {
                    waiting.push((target.clone(), NEEDED.contains(&kind.as_str())));
                }
            }
            links.insert(document.input_text().as_ptr(), own);
            documents.insert(name, document);
        }
        let table_styles = Document::parse(include_str!("table_styles.xml")).ok();
        Ok(Self { package, documents, links, pictures, room_for_pictures: Cell::new(ROOM_FOR_PICTURES), table_styles })
    }

    pub(super) fn root(&self, name: &str) -> Option<Node<'_>> {
        self.documents.get(name).map(Document::root_element)
    }

    pub(super) fn usual_table_styles(&self) -> Option<Node<'_>> {
        self.table_styles.as_ref().map(Document::root_element)
    }

    /// The part of this kind that belongs to the part which `from` is in.
    pub(super) fn related(&self, from: Node, kind: &str) -> Option<Node<'_>> {
        self.root(self.target(from, |link| link.kind == kind)?)
    }

    /// The part that an attribute such as `r:id` leads to.
    pub(super) fn linked(&self, from: Node, attribute: &str) -> Option<Node<'_>> {
        self.root(self.target(from, |link| from.link(attribute) == Some(&link.id))?)
    }

    /// The shapes that a SmartArt diagram was last laid out as.
    pub(super) fn diagram(&self, links: Node) -> Option<Node<'_>> {
        let id = self.linked(links, "dm")?.descendants().find(|node| node.name() == "dataModelExt").get("relId")?;
        self.root(self.target(links, |link| link.id == id)?)
    }

    pub(super) fn picture(&self, blip: Node) -> Option<&Picture> {
        let name = self.target(blip, |link| blip.link("embed") == Some(&link.id))?;
        let picture = self.pictures.get(name)?.get_or_init(|| load(self.package.part(name)?)).as_ref()?;
        self.room_for_pictures.set(self.room_for_pictures.get().checked_sub(picture.address.len())?);
        Some(picture)
    }

    fn target(&self, from: Node, fits: impl Fn(&Relationship) -> bool) -> Option<&str> {
        let links = self.links.get(&from.document().input_text().as_ptr())?;
        links.iter().find(|link| fits(link)).map(|link| link.target.as_str())
    }
}

fn load(bytes: &[u8]) -> Option<Picture> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    let (kind, decoder) = (reader.format()?.to_mime_type(), reader.into_decoder().ok()?);
    let (width, height) = decoder.dimensions();
    let is_heavy = bytes.len() > LARGEST_AS_IT_IS && !decoder.color_type().has_alpha();
    let address = if is_heavy || u64::from(width) * u64::from(height) > MOST_PIXELS_AS_IT_IS {
        format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(picture(bytes).ok()?))
    } else {
        format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
    };
    Some(Picture { address, size: (width.into(), height.into()) })
}
