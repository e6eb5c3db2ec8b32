//! One slide with all that it inherits from: its layout, its master and its theme.

use std::cell::Cell;

use super::paint::{Paint, fill_in};
use super::parts::Parts;
use super::presets::rounded;
use super::shapes::Space;
use crate::xml::{Element, Node};

pub(super) struct Scene<'a> {
    pub parts: &'a Parts<'a>,
    pub presentation: Node<'a>,
    pub slide: Node<'a>,
    pub layout: Option<Node<'a>>,
    pub master: Option<Node<'a>>,
    /// Its `themeElements`.
    pub theme: Option<Node<'a>>,
    /// As it is printed on the slide.
    pub number: usize,
    /// How many more bytes the deck may take. A small file can repeat one part on every slide, many times.
    pub room: &'a Cell<usize>,
    ids: Cell<usize>,
}

pub(super) fn placeholder(shape: Node) -> Option<Node> {
    shape.first_element_child()?.at("nvPr/ph")
}

/// The kind of placeholder on a master that this one descends from.
pub(super) fn family(placeholder: Node<'_>) -> &str {
    match placeholder.attribute("type") {
        Some("title" | "ctrTitle") => "title",
        Some(kind @ ("dt" | "ftr" | "hdr" | "sldNum" | "sldImg")) => kind,
        _ => "body",
    }
}

impl<'a> Scene<'a> {
    pub(super) fn new(
        parts: &'a Parts<'a>,
        presentation: Node<'a>,
        slide: Node<'a>,
        number: usize,
        room: &'a Cell<usize>,
    ) -> Self {
        let layout = parts.related(slide, "slideLayout");
        let master = layout.and_then(|layout| parts.related(layout, "slideMaster"));
        let theme = master.and_then(|master| parts.related(master, "theme")).at("themeElements");
        Self { parts, presentation, slide, layout, master, theme, number, room, ids: Cell::new(0) }
    }

    pub(super) fn html(&self, width: u32, height: u32) -> String {
        let size = (f64::from(width), f64::from(height));
        let mut html = format!(
            r#"<div dir="ltr" style="position:relative;overflow:hidden;width:{width}px;height:{height}px;background:#fff;color:#000">"#
        );
        let background = self.paint(&[rounded(size.0, size.1, 0.0, 0.0).into()], size, self.background(), &[]);
        html += &background.unwrap_or_else(|| super::shapes::stand_in("Background picture"));
        let shows_inherited = |sheet: Option<Node>| sheet.flag("showMasterSp") != Some(false);
        let layout = self.layout.filter(|_| shows_inherited(Some(self.slide)));
        let master = self.master.filter(|_| layout.is_some() && shows_inherited(layout));
        // A layout's placeholders are only prompts for the author.
        let decorations = [master, layout].into_iter().filter_map(|sheet| sheet.at("cSld/spTree"));
        let decorations = decorations.flat_map(|tree| tree.children()).filter(|shape| placeholder(*shape).is_none());
        let own = self.slide.at("cSld/spTree").into_iter().flat_map(|tree| tree.children());
        html.extend(decorations.chain(own).map(|shape| self.draw(shape, Space::default())));
        html + "</div>"
    }

    pub(super) fn background(&self) -> Option<Paint<'a>> {
        let background = [Some(self.slide), self.layout, self.master].iter().find_map(|sheet| sheet.at("cSld/bg"));
        match background.at("bgPr") {
            Some(own) => fill_in(own).map(Paint::from),
            None => self.themed(background.at("bgRef")?),
        }
    }

    /// A shape, then the placeholders on the layout and the master that supply what it leaves unsaid.
    pub(super) fn lineage(&self, shape: Node<'a>) -> Vec<Node<'a>> {
        let Some(own) = placeholder(shape) else { return vec![shape] };
        let find = |sheet: Option<Node<'a>>, fits: &dyn Fn(Node) -> bool| {
            sheet.at("cSld/spTree").all("sp").find(|other| placeholder(*other).is_some_and(fits))
        };
        let related = |other: Node| family(other) == family(own);
        let same = |other: Node| related(other) && other.attribute("idx") == own.attribute("idx");
        let on_layout = find(self.layout, &same).or_else(|| find(self.layout, &related));
        [Some(shape), on_layout, find(self.master, &related)].into_iter().flatten().collect()
    }

    /// Unique in the deck, whose slides may share a page.
    pub(super) fn new_id(&self) -> String {
        format!("slide{}-{}", self.number, self.ids.replace(self.ids.get() + 1))
    }
}
