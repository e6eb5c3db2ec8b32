//! Fills and strokes an outline, as inline SVG.

use super::colour::Colour;
use super::parts::Picture;
use super::scene::Scene;
use super::{EMU_PER_PIXEL, pixels};
use crate::xml::{Element, Node};

pub(super) struct Path {
    pub data: String,
    pub filled: bool,
    pub stroked: bool,
}

impl From<String> for Path {
    fn from(data: String) -> Self {
        Self { data, filled: true, stroked: true }
    }
}

/// A fill or a line, with the colour to put where a theme's style leaves it open.
#[derive(Clone, Copy)]
pub(super) struct Paint<'a> {
    pub node: Node<'a>,
    pub given: Option<Colour>,
}

impl<'a> From<Node<'a>> for Paint<'a> {
    fn from(node: Node<'a>) -> Self {
        Self { node, given: None }
    }
}

pub(super) fn fill_in(properties: Node) -> Option<Node> {
    properties.children().find(|child| child.name().ends_with("Fill"))
}

impl<'a> Scene<'a> {
    /// The fill or line of the theme's that a `fillRef`, `bgRef` or `lnRef` picks.
    pub(super) fn themed(&self, reference: Node) -> Option<Paint<'a>> {
        let (list, index) = match reference.number("idx")? as usize {
            index if reference.name() == "lnRef" => ("lnStyleLst", index),
            index @ 1000.. => ("bgFillStyleLst", index - 1000),
            index => ("fillStyleLst", index),
        };
        let node =
            self.theme.at("fmtScheme").at(list)?.children().filter(Node::is_element).nth(index.checked_sub(1)?)?;
        Some(Paint { node, given: self.colour(reference, None) })
    }

    /// The one colour nearest to a fill, for text, lines and cells.
    pub(super) fn flat(&self, Paint { node, given }: Paint) -> Option<Colour> {
        let holder = match node.name() {
            "solidFill" => node,
            "gradFill" => node.at("gsLst/gs")?,
            "pattFill" => node.at("bgClr")?,
            _ => return None,
        };
        self.colour(holder, given)
    }

    /// `lines` holds the shape's own line, then those that it inherits from. It gives nothing if the fill is a
    /// picture that cannot be shown.
    pub(super) fn paint(
        &self,
        paths: &[Path],
        size: (f64, f64),
        fill: Option<Paint>,
        lines: &[Paint],
    ) -> Option<String> {
        let (id, mut svg) = (self.new_id(), String::new());
        let brush = match fill {
            Some(fill) if fill.node.name() == "pattFill" || fill.node.at("tile").is_some() => {
                let ((width, height), tile) = self.tile(fill)?;
                let size = format!(r#"patternUnits="userSpaceOnUse" width="{width:.2}" height="{height:.2}""#);
                svg += &format!(r#"<pattern id="{id}" {size}>{tile}</pattern>"#);
                Some(format!("url(#{id})"))
            }
            Some(fill) if fill.node.name() == "blipFill" => {
                let outline: String = paths.iter().filter(|path| path.filled).map(|path| &*path.data).collect();
                let image = self.image(fill.node, size)?;
                svg += &format!(r#"<clipPath id="{id}"><path d="{outline}"/></clipPath>"#);
                svg += &format!(r#"<g clip-path="url(#{id})">{image}</g>"#);
                None
            }
            Some(fill) if fill.node.name() == "gradFill" => {
                svg += &self.gradient(fill, &id);
                Some(format!("url(#{id})"))
            }
            _ => fill.and_then(|fill| self.flat(fill)).map(|colour| colour.to_string()),
        };
        let stroke = self.stroke(lines, &mut svg);
        for Path { data, filled, stroked } in paths.iter().filter(|_| brush.is_some() || stroke.is_some()) {
            let brush = brush.as_deref().filter(|_| *filled).unwrap_or("none");
            let stroke = stroke.as_deref().filter(|_| *stroked).unwrap_or_default();
            svg += &format!(r#"<path d="{data}" fill="{brush}" fill-rule="evenodd"{stroke}/>"#);
        }
        if svg.is_empty() {
            return Some(svg);
        }
        // An SVG with no height is not drawn, and a level line has none.
        let (width, height) = (size.0.max(1.0), size.1.max(1.0));
        let style = "position:absolute;left:0;top:0;overflow:visible";
        Some(format!(r#"<svg style="{style}" width="{width:.2}" height="{height:.2}">{svg}</svg>"#))
    }

    fn image(&self, fill: Node, size: (f64, f64)) -> Option<String> {
        // A picture may stay upright in a shape that is turned, and then covers the box around it.
        let upright = fill.parent().filter(|_| fill.flag("rotWithShape") == Some(false));
        let turn = upright.at("xfrm").number("rot").unwrap_or_default() / 60_000.0;
        let (sin, cos) = (turn.to_radians().sin().abs(), turn.to_radians().cos().abs());
        let (width, height) = (size.0 * cos + size.1 * sin, size.0 * sin + size.1 * cos);
        let centred = format!("translate({} {}) rotate({})", size.0 / 2.0, size.1 / 2.0, -turn);
        let edges = |path| ["l", "t", "r", "b"].map(|edge| fill.at(path).fraction(edge).unwrap_or_default());
        let (crop, inset) = (edges("srcRect"), edges("stretch/fillRect"));
        let place = |length: f64, near: usize| {
            let whole = length * (1.0 - inset[near] - inset[near + 2]) / (1.0 - crop[near] - crop[near + 2]).max(0.001);
            (length * inset[near] - whole * crop[near] - length / 2.0, whole)
        };
        let ((x, width), (y, height)) = (place(width, 0), place(height, 1));
        let opacity = fill.at("blip/alphaModFix").fraction("amt").unwrap_or(1.0);
        let address = &self.parts.picture(fill.at("blip")?)?.address;
        let place = format!(r#"transform="{centred}" x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}""#);
        Some(format!(r#"<image {place} opacity="{opacity}" preserveAspectRatio="none" href="{address}"/>"#))
    }

    /// The size and the drawing of what a fill repeats: a picture, or a hatching.
    fn tile(&self, Paint { node, given }: Paint) -> Option<((f64, f64), String)> {
        if let Some(blip) = node.at("blip") {
            let Picture { address, size } = self.parts.picture(blip)?;
            let scale = |name| node.at("tile").fraction(name).unwrap_or(1.0).abs();
            let (width, height) = (size.0 * scale("sx"), size.1 * scale("sy"));
            let image = format!(
                r#"<image width="{width:.2}" height="{height:.2}" preserveAspectRatio="none" href="{address}"/>"#
            );
            return Some(((width, height), image));
        }
        let marks = [
            ("UpDiag", "M0 8 8 0"),
            ("DnDiag", "M0 0 8 8"),
            ("orz", "M0 4H8"),
            ("ert", "M4 0V8"),
            ("Grid", "M0 4H8M4 0V8"),
        ];
        let name = node.get("prst").unwrap_or_default();
        let data = marks.iter().find(|(end, _)| name.ends_with(end)).map_or("M1 2h2M5 6h2", |(_, data)| data);
        let colour =
            |side| node.at(side).and_then(|it| self.colour(it, given)).map_or("none".to_owned(), |it| it.to_string());
        let (behind, before) = (colour("bgClr"), colour("fgClr"));
        Some(((8.0, 8.0), format!(r#"<path d="M0 0H8V8H0Z" fill="{behind}"/><path d="{data}" stroke="{before}"/>"#)))
    }

    fn gradient(&self, Paint { node, given }: Paint, id: &str) -> String {
        let stop = |stop: Node| Some((stop.fraction("pos")?, self.colour(stop, given)?));
        let mut stops: Vec<_> = node.at("gsLst").all("gs").filter_map(stop).collect();
        stops.sort_by(|one, other| one.0.total_cmp(&other.0));
        let stops: String =
            stops.iter().map(|(at, colour)| format!(r#"<stop offset="{at}" stop-color="{colour}"/>"#)).collect();
        if let Some(path) = node.at("path") {
            let edge = |name| path.at("fillToRect").fraction(name).unwrap_or_default();
            let (x, y) = ((edge("l") + 1.0 - edge("r")) / 2.0, (edge("t") + 1.0 - edge("b")) / 2.0);
            let reach = x.max(1.0 - x).hypot(y.max(1.0 - y));
            return format!(r#"<radialGradient id="{id}" cx="{x}" cy="{y}" r="{reach:.3}">{stops}</radialGradient>"#);
        }
        let turn = node.at("lin").number("ang").unwrap_or_default() / 60_000.0;
        format!(r#"<linearGradient id="{id}" gradientTransform="rotate({turn} .5 .5)">{stops}</linearGradient>"#)
    }

    /// Its colour and its width.
    pub(super) fn pen(&self, lines: &[Paint]) -> Option<(Colour, f64)> {
        let fill = lines.iter().find_map(|line| Some(Paint { node: fill_in(line.node)?, ..*line }))?;
        let width = lines.iter().find_map(|line| line.node.number("w")).unwrap_or(EMU_PER_PIXEL);
        Some((self.flat(fill)?, pixels(width).max(1.0)))
    }

    /// The attributes of a stroke. The arrowheads that they name are added to `svg`.
    fn stroke(&self, lines: &[Paint], svg: &mut String) -> Option<String> {
        let (colour, width) = self.pen(lines)?;
        let inherited = |child, name| lines.iter().find_map(|line| line.node.at(child)?.attribute(name));
        let mut stroke = format!(r#" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round""#);
        let custom = lines.iter().find_map(|line| line.node.at("custDash")).map(|_| "dash");
        if let Some(dash) = inherited("prstDash", "val").or(custom).filter(|dash| *dash != "solid") {
            let (on, off) = if matches!(dash, "dot" | "sysDot") { (1.0, 2.0) } else { (4.0, 3.0) };
            stroke += &format!(r#" stroke-dasharray="{} {}""#, on * width, off * width);
        }
        for (end, side) in [("headEnd", "start"), ("tailEnd", "end")] {
            let data = match inherited(end, "type") {
                None | Some("none") => continue,
                Some("oval") => "M2 3A2 2 0 0 1 6 3A2 2 0 0 1 2 3",
                Some("diamond") => "M2 3 4 1 6 3 4 5Z",
                Some(_) => "M0 0 6 3 0 6Z",
            };
            let (id, size) = (self.new_id(), (width * 3.5).max(8.0));
            *svg += &format!(
                r#"<marker id="{id}" viewBox="0 0 6 6" refX="4" refY="3" markerUnits="userSpaceOnUse" markerWidth="{size}" markerHeight="{size}" orient="auto-start-reverse"><path d="{data}" fill="{colour}"/></marker>"#
            );
            stroke += &format!(r#" marker-{side}="url(#{id})""#);
        }
        Some(stroke)
    }
}
