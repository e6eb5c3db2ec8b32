//! Places each thing on a slide: shapes, pictures, groups, and the frames that hold tables and charts.

use quick_xml::escape::escape;

use super::paint::{Paint, Path, fill_in};
use super::scene::{Scene, placeholder};
use super::{freeform, pixels, presets};
use crate::xml::{Element, Node};

const DEEPEST_GROUP: usize = 32;
/// In bytes of HTML, roughly.
const COST_OF_A_BOX: usize = 100;

/// What the groups around a shape do to it. They stretch its box, but not its text or its line.
#[derive(Clone, Copy)]
pub(super) struct Space<'a> {
    origin: (f64, f64),
    scale: (f64, f64),
    mirrored: bool,
    fill: Option<Node<'a>>,
    depth: usize,
}

impl Default for Space<'_> {
    fn default() -> Self {
        Self { origin: (0.0, 0.0), scale: (1.0, 1.0), mirrored: false, fill: None, depth: 0 }
    }
}

/// In pixels and degrees.
struct Frame {
    at: (f64, f64),
    size: (f64, f64),
    turn: f64,
    flipped: (bool, bool),
}

impl Frame {
    fn new(transform: Option<Node>, Space { origin, scale, .. }: Space) -> Self {
        let ((x, y), (width, height)) = (pair(transform.at("off"), "x", "y"), pair(transform.at("ext"), "cx", "cy"));
        Self {
            at: ((x - origin.0) * scale.0, (y - origin.1) * scale.1),
            size: ((width * scale.0).max(0.0), (height * scale.1).max(0.0)),
            turn: transform.number("rot").unwrap_or_default() / 60_000.0,
            flipped: (transform.flag("flipH") == Some(true), transform.flag("flipV") == Some(true)),
        }
    }

    fn mirrors(&self, space: Space) -> bool {
        space.mirrored ^ self.flipped.0 ^ self.flipped.1
    }

    fn around(&self, content: &str) -> String {
        let Self { at: (x, y), size: (width, height), turn, flipped } = *self;
        let mut style = format!("position:absolute;left:{x:.2}px;top:{y:.2}px;width:{width:.2}px;height:{height:.2}px");
        if turn != 0.0 || flipped.0 || flipped.1 {
            let sign = |flipped| if flipped { -1 } else { 1 };
            style += &format!(";transform:rotate({turn}deg) scale({},{})", sign(flipped.0), sign(flipped.1));
        }
        if content.is_empty() { String::new() } else { format!(r#"<div style="{style}">{content}</div>"#) }
    }
}

fn pair(node: Option<Node>, first: &str, second: &str) -> (f64, f64) {
    (pixels(node.number(first).unwrap_or_default()), pixels(node.number(second).unwrap_or_default()))
}

/// Fills the place of something that cannot be drawn. Both white and black text can be read on it.
pub(super) fn stand_in(label: &str) -> String {
    let style = "position:absolute;inset:0;overflow:hidden;padding:4px;text-align:center;background:#bbb;\
        border:1px dashed #777;color:#222;font:13px sans-serif";
    format!(r#"<div style="{style}">{} (not shown)</div>"#, escape(label))
}

impl<'a> Scene<'a> {
    pub(super) fn draw(&self, shape: Node<'a>, space: Space<'a>) -> String {
        if shape.first_element_child().at("cNvPr").flag("hidden") == Some(true) || self.room.get() == 0 {
            return String::new();
        }
        let lineage = self.lineage(shape);
        let transform = |shape: &Node<'a>| ["spPr/xfrm", "grpSpPr/xfrm", "xfrm"].iter().find_map(|path| shape.at(path));
        let frame = Frame::new(lineage.iter().find_map(transform), space);
        let content = match shape.name() {
            "grpSp" | "AlternateContent" | "graphicFrame" if space.depth == DEEPEST_GROUP => stand_in("Group"),
            "AlternateContent" => return self.draw_all(shape.at("Fallback"), space),
            "sp" | "cxnSp" | "pic" => self.shape(shape, &lineage, &frame, space),
            "grpSp" => {
                let transform = transform(&shape);
                let (width, height) = pair(transform.at("chExt"), "cx", "cy");
                let ratio = |outer: f64, inner: f64| if inner > 0.0 { outer / inner } else { 1.0 };
                let fill = shape.at("grpSpPr").and_then(fill_in).filter(|fill| fill.name() != "grpFill");
                let inner = Space {
                    origin: pair(transform.at("chOff"), "x", "y"),
                    scale: (ratio(frame.size.0, width), ratio(frame.size.1, height)),
                    mirrored: frame.mirrors(space),
                    fill: fill.or(space.fill),
                    depth: space.depth,
                };
                self.draw_all(Some(shape), inner)
            }
            "graphicFrame" => self.graphic(shape, frame.size),
            "contentPart" => stand_in("Ink"),
            _ => String::new(),
        };
        let cost = if shape.name() == "grpSp" { 0 } else { content.len() };
        self.room.set(self.room.get().saturating_sub(cost + COST_OF_A_BOX));
        frame.around(&content)
    }

    fn draw_all(&self, holder: Option<Node<'a>>, space: Space<'a>) -> String {
        let inner = Space { depth: space.depth + 1, ..space };
        holder.iter().flat_map(Node::children).map(|shape| self.draw(shape, inner)).collect()
    }

    fn shape(&self, shape: Node<'a>, lineage: &[Node<'a>], frame: &Frame, space: Space<'a>) -> String {
        let (width, height) = frame.size;
        let properties = || lineage.iter().filter_map(|shape| shape.at("spPr"));
        let styled = |reference| self.themed(lineage.iter().find_map(|shape| shape.at("style")).at(reference)?);
        let fill = match shape.at("blipFill").or_else(|| properties().find_map(fill_in)) {
            Some(fill) if fill.name() == "grpFill" => space.fill.map(Paint::from),
            Some(fill) => Some(fill.into()),
            None if shape.flag("useBgFill") == Some(true) => self.background(),
            None => styled("fillRef"),
        };
        let own_lines = properties().filter_map(|properties| properties.at("ln")).map(Paint::from);
        let lines: Vec<_> = own_lines.chain(styled("lnRef")).collect();
        let geometry = properties().find_map(|properties| properties.at("prstGeom").or(properties.at("custGeom")));
        let plain = || vec![Path::from(presets::rounded(width, height, 0.0, 0.0))];
        let paths = match geometry {
            Some(own) if own.name() == "custGeom" => Some(freeform::paths(own, width, height)),
            Some(preset) => presets::outline(preset, width, height)
                .map(|data| vec![Path { filled: data.ends_with('Z'), ..data.into() }]),
            None => Some(plain()),
        };
        let paths = paths.or_else(|| (shape.name() == "pic").then(plain));
        let drawn = paths.and_then(|paths| self.paint(&paths, frame.size, fill, &lines));
        let text = self.text_box(shape, lineage, geometry, frame, space);
        // A placeholder that was left empty is not part of the show.
        let is_prompt =
            shape.name() == "sp" && placeholder(shape).is_some() && shape.at("spPr").and_then(fill_in).is_none();
        if is_prompt && text.is_empty() {
            return text;
        }
        drawn.unwrap_or_else(|| stand_in(&label(shape, if shape.name() == "pic" { "Picture" } else { "Shape" })))
            + &text
    }

    fn text_box(
        &self,
        shape: Node<'a>,
        lineage: &[Node<'a>],
        geometry: Option<Node>,
        frame: &Frame,
        space: Space,
    ) -> String {
        let (width, height) = frame.size;
        let margins = match (shape.at("txXfrm"), geometry) {
            (Some(own), _) => {
                let Frame { at, size, .. } = Frame::new(Some(own), space);
                let (left, top) = (at.0 - frame.at.0, at.1 - frame.at.1);
                [left, top, width - left - size.0, height - top - size.1]
            }
            (None, Some(preset)) => presets::text_margins(preset, width, height),
            (None, None) => [0.0; 4],
        };
        self.shape_text(shape, lineage, margins, frame.mirrors(space))
    }

    fn graphic(&self, frame: Node<'a>, size: (f64, f64)) -> String {
        let content = frame.at("graphic/graphicData").and_then(|data| data.first_element_child());
        let (kind, drawn) = match content.map(|content| (content.name(), content)) {
            Some(("tbl", table)) => ("Table", Some(self.table(table))),
            Some(("chart", link)) => ("Chart", self.parts.linked(link, "id").and_then(|chart| self.chart(chart, size))),
            Some(("relIds", links)) => {
                let shapes = self.parts.diagram(links).at("spTree").filter(|tree| tree.at("sp").is_some());
                // At this depth it cannot go on to hold itself.
                let space = Space { depth: DEEPEST_GROUP - 1, ..Space::default() };
                ("Diagram", shapes.map(|tree| self.draw_all(Some(tree), space)))
            }
            _ => ("Embedded object", None),
        };
        drawn.unwrap_or_else(|| stand_in(&label(frame, kind)))
    }
}

fn label(shape: Node, kind: &str) -> String {
    let names = shape.first_element_child().at("cNvPr");
    match ["descr", "name"].iter().find_map(|name| names?.attribute(*name).filter(|name| !name.is_empty())) {
        Some(name) if name.starts_with(kind) => format!("{name:.80}"),
        Some(name) => format!("{kind}: {name:.80}"),
        None => kind.to_owned(),
    }
}
