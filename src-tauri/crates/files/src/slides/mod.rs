//! A presentation as its slides look.
//!
//! Whatever the file says reaches the HTML only as a parsed number, a word from a fixed list or escaped text.

mod bullets;
mod chart;
mod colour;
mod freeform;
mod paint;
mod parts;
mod presets;
mod scene;
mod shapes;
mod table;
mod text;

use std::cell::Cell;

use crate::xml::{Element, Node};
use parts::Parts;
use scene::{Scene, placeholder};

use crate::{Error, size_in_words};

const EMU_PER_PIXEL: f64 = 9525.0;
const MOST_SLIDES: usize = 2000;
/// In bytes, of the HTML of all the slides.
const LARGEST_DRAWING: usize = 250_000_000;
/// PowerPoint's own limit of 56 inches.
const LONGEST_SIDE: f64 = 5376.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Deck {
    /// In CSS pixels.
    pub width: u32,
    pub height: u32,
    /// In the order of the show.
    pub slides: Vec<Slide>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slide {
    /// One `div` of the deck's size. It has no script and no link, and loads nothing.
    pub html: String,
    /// Plain text.
    pub notes: String,
    /// The show skips it.
    pub hidden: bool,
}

pub fn render(bytes: &[u8]) -> Result<Deck, Error> {
    let package = crate::read::package(bytes)?;
    let main = package.main_part()?;
    let parts = Parts::load(&package, &main)?;
    let presentation = parts.root(&main).filter(|root| root.name() == "presentation");
    let presentation = presentation.ok_or_else(|| Error::Refused("The file is not a presentation.".to_owned()))?;
    let side = |name, usual| presentation.at("sldSz").number(name).map_or(usual, pixels).clamp(1.0, LONGEST_SIDE);
    let (width, height) = (side("cx", 960.0).round() as u32, side("cy", 720.0).round() as u32);
    let shown: Vec<_> = presentation.at("sldIdLst").all("sldId").filter_map(|id| parts.linked(id, "id")).collect();
    if shown.len() > MOST_SLIDES {
        return Err(Error::Refused(format!("The file has {} slides, and the limit is {MOST_SLIDES}.", shown.len())));
    }
    let first = usize::from(presentation.number("firstSlideNum").unwrap_or(1.0) as u16);
    let room = Cell::new(LARGEST_DRAWING);
    let slides = shown.into_iter().zip(first..).map(|(slide, number)| Slide {
        html: Scene::new(&parts, presentation, slide, number, &room).html(width, height),
        notes: notes(parts.related(slide, "notesSlide")),
        hidden: slide.flag("show") == Some(false),
    });
    let slides = slides.collect();
    if room.get() == 0 {
        let limit = size_in_words(LARGEST_DRAWING as u64);
        return Err(Error::Refused(format!("The slides take more than {limit} to draw, which is the limit.")));
    }
    Ok(Deck { width, height, slides })
}

fn notes(page: Option<Node>) -> String {
    let bodies = page.at("cSld/spTree").all("sp").filter(|shape| placeholder(*shape).get("type") == Some("body"));
    let texts: Vec<_> = bodies.filter_map(|shape| shape.at("txBody")).map(text::plain_text).collect();
    texts.join("\n").trim().to_owned()
}

fn pixels(emu: f64) -> f64 {
    (emu / EMU_PER_PIXEL * 100.0).round() / 100.0
}
