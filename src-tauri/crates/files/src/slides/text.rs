//! Paragraphs and their runs, with the styles that they inherit.

use quick_xml::escape::escape;

use super::bullets::Numbering;
use super::colour::Colour;
use super::paint::fill_in;
use super::pixels;
use super::scene::{Scene, family, placeholder};
use crate::xml::{Element, Node};

/// The height of a single-spaced line, in font sizes.
const LINE: f64 = 1.2;
const PIXELS_PER_POINT: f64 = 4.0 / 3.0;
/// Left, top, right and bottom, in EMU.
pub(super) const USUAL_INSETS: [f64; 4] = [91_440.0, 45_720.0, 91_440.0, 45_720.0];

/// What a body of text inherits.
#[derive(Default)]
pub(super) struct TextStyle<'a> {
    /// List styles, nearest first.
    pub lists: Vec<Node<'a>>,
    /// The presentation's, which gives way to `colour`.
    pub fallback: Option<Node<'a>>,
    /// From the style of the shape or the table.
    pub colour: Option<Colour>,
    pub bold: bool,
    /// The `normAutofit` that shrinks the text.
    pub fit: Option<Node<'a>>,
    pub unwrapped: bool,
}

impl<'a> Scene<'a> {
    /// `margins` is what the shape's outline takes from its box.
    pub(super) fn shape_text(
        &self,
        shape: Node<'a>,
        lineage: &[Node<'a>],
        margins: [f64; 4],
        mirrored: bool,
    ) -> String {
        let Some(body) = shape.at("txBody").filter(|body| !plain_text(*body).trim().is_empty()) else {
            return String::new();
        };
        let inherited = |path: &'static str| lineage.iter().filter_map(move |shape| shape.at(path));
        let setting = |name| inherited("txBody/bodyPr").find_map(|body| body.attribute(name));
        let number = |name| inherited("txBody/bodyPr").find_map(|body| body.number(name));
        let on_master = placeholder(shape).and_then(|placeholder| match family(placeholder) {
            "title" => self.master.at("txStyles/titleStyle"),
            "body" => self.master.at("txStyles/bodyStyle"),
            _ => None,
        });
        let style = TextStyle {
            lists: inherited("txBody/lstStyle").chain(on_master).collect(),
            fallback: self.presentation.at("defaultTextStyle"),
            colour: shape.at("style/fontRef").and_then(|font| self.colour(font, None)),
            bold: false,
            fit: body.at("bodyPr/normAutofit"),
            unwrapped: setting("wrap") == Some("none"),
        };
        let names = ["lIns", "tIns", "rIns", "bIns"];
        let [left, top, right, bottom] =
            std::array::from_fn(|side| margins[side] + pixels(number(names[side]).unwrap_or(USUAL_INSETS[side])));
        let anchor = match setting("anchor") {
            Some("ctr") => "center",
            Some("b") => "flex-end",
            _ => "flex-start",
        };
        let mut css = format!("position:absolute;inset:{top:.2}px {right:.2}px {bottom:.2}px {left:.2}px;");
        css += &match number("numCol").filter(|columns| *columns > 1.0) {
            Some(columns) => format!("columns:{columns};column-fill:auto"),
            None => format!("display:flex;flex-direction:column;justify-content:{anchor}"),
        };
        let vertical = setting("vert").filter(|direction| *direction != "horz");
        if vertical.is_some() {
            css += ";writing-mode:vertical-rl";
        }
        let turn = number("rot").unwrap_or_default() / 60_000.0 + if vertical == Some("vert270") { 180.0 } else { 0.0 };
        if mirrored || turn != 0.0 {
            css += &format!(";transform:scaleX({}) rotate({turn}deg)", if mirrored { -1 } else { 1 });
        }
        format!(r#"<div style="{css}">{}</div>"#, self.paragraphs(body, &style))
    }

    pub(super) fn paragraphs(&self, body: Node<'a>, style: &TextStyle<'a>) -> String {
        let mut numbering = Numbering::default();
        body.all("p").map(|paragraph| self.paragraph(paragraph, style, &mut numbering)).collect()
    }

    fn paragraph(&self, paragraph: Node<'a>, style: &TextStyle<'a>, numbering: &mut Numbering) -> String {
        let level = (paragraph.at("pPr").number("lvl").unwrap_or_default() as usize).min(8);
        let of_level = format!("lvl{}pPr", level + 1);
        let levels: Vec<_> = style.lists.iter().filter_map(|list| list.at(&of_level)).collect();
        let fallback = style.fallback.at(&of_level);
        let chain: Vec<_> = paragraph.at("pPr").into_iter().chain(levels.iter().copied()).chain(fallback).collect();
        let font = |own: Option<Node<'a>>| {
            let near = own.into_iter().chain(levels.iter().filter_map(|level| level.at("defRPr"))).collect();
            Font { scene: self, style, near, fallback: fallback.at("defRPr") }
        };
        let runs: Vec<_> = paragraph.children().filter(|run| matches!(run.name(), "r" | "fld" | "br")).collect();
        let first = font(runs.first().map_or(paragraph.at("endParaRPr"), |run| run.at("rPr")));
        let is_blank = runs.iter().all(|run| self.text_of(*run).trim().is_empty());

        let child = |name| chain.iter().find_map(|properties| properties.at(name));
        let length = |name| pixels(chain.iter().find_map(|properties| properties.number(name)).unwrap_or_default());
        let points = |spacing: Option<Node>| Some(spacing.at("spcPts").number("val")? / 100.0 * PIXELS_PER_POINT);
        let lines = |spacing: Option<Node>| spacing.at("spcPct").fraction("val");
        let gap = |spacing| points(spacing).or(lines(spacing).map(|lines| lines * LINE * first.size())).unwrap_or(0.0);
        let squeeze = style.fit.fraction("lnSpcReduction").unwrap_or_default();
        let line = match points(child("lnSpc")) {
            Some(height) => format!("{height:.2}px"),
            None => format!("{:.3}", (lines(child("lnSpc")).unwrap_or(1.0) - squeeze) * LINE),
        };
        let is_first = paragraph.prev_sibling_element().is_none_or(|before| before.name() != "p");
        let (before, after) = (if is_first { 0.0 } else { gap(child("spcBef")) }, gap(child("spcAft")));
        let right_to_left = chain.iter().find_map(|properties| properties.flag("rtl")) == Some(true);
        let (align, place) = match chain.iter().find_map(|properties| properties.attribute("algn")) {
            Some("ctr") => ("center", "center"),
            Some("r") => ("right", "flex-end"),
            Some("just" | "dist") => ("justify", "flex-start"),
            Some(_) => ("left", "flex-start"),
            None => ("start", "flex-start"),
        };
        let wrap = match style.unwrapped {
            true => format!("pre;align-self:{place}"),
            false => "pre-wrap;overflow-wrap:break-word".to_owned(),
        };
        let (margin, indent) = (length("marL"), length("indent").max(-length("marL")));
        let mut html = format!(
            r#"<div dir="{}" style="padding-block:{before:.2}px {after:.2}px;padding-inline-start:{margin}px;text-indent:{indent}px;text-align:{align};line-height:{line};tab-size:96px;white-space:{wrap};{}">"#,
            if right_to_left { "rtl" } else { "ltr" },
            first.face(),
        );
        if !is_blank && let Some(mark) = numbering.mark(level, &chain) {
            let colour = child("buClr").and_then(|own| self.colour(own, None)).or(first.colour());
            let scale = child("buSzPct").fraction("val").unwrap_or(1.0);
            html += &format!(
                r#"<span style="display:inline-block;box-sizing:border-box;min-width:{}px;padding-inline-end:.25em;text-indent:0;line-height:1;font-size:{scale}em;vertical-align:{:.2}px;{}">{}</span>"#,
                (-indent).max(0.0),
                (1.0 - scale) * first.size() * 0.3,
                colour.map(|colour| format!("color:{colour}")).unwrap_or_default(),
                escape(mark),
            );
        }
        for run in &runs {
            html += &format!(r#"<span style="{}">{}</span>"#, font(run.at("rPr")).css(), escape(self.text_of(*run)));
        }
        html + if is_blank || runs.last().is_some_and(|run| run.name() == "br") { "<br></div>" } else { "</div>" }
    }

    fn text_of(&self, run: Node) -> String {
        match run.attribute("type") {
            Some("slidenum") => self.number.to_string(),
            _ => run_text(run).to_owned(),
        }
    }
}

fn run_text(run: Node<'_>) -> &str {
    if run.name() == "br" { "\n" } else { run.at("t").and_then(|text| text.text()).unwrap_or_default() }
}

pub(super) fn plain_text(body: Node) -> String {
    body.all("p").map(|paragraph| paragraph.children().map(run_text).collect()).collect::<Vec<String>>().join("\n")
}

/// The properties of a run, nearest first.
struct Font<'s, 'a> {
    scene: &'s Scene<'a>,
    style: &'s TextStyle<'a>,
    near: Vec<Node<'a>>,
    fallback: Option<Node<'a>>,
}

impl<'a> Font<'_, 'a> {
    fn find<T>(&self, get: impl Fn(Node<'a>) -> Option<T>) -> Option<T> {
        self.near.iter().copied().chain(self.fallback).find_map(get)
    }

    fn size(&self) -> f64 {
        let points = self.find(|font| font.number("sz")).unwrap_or(1800.0) / 100.0;
        points * PIXELS_PER_POINT * self.style.fit.fraction("fontScale").unwrap_or(1.0)
    }

    fn is_link(&self) -> bool {
        self.find(|font| font.at("hlinkClick")).is_some()
    }

    fn colour(&self) -> Option<Colour> {
        let of = |font: Node| self.scene.flat(fill_in(font)?.into());
        let link = self.scene.theme_colour("hlink").filter(|_| self.is_link());
        let inherited = link.or_else(|| self.near.iter().copied().find_map(of)).or(self.style.colour);
        inherited.or_else(|| of(self.fallback?)).or_else(|| self.scene.theme_colour("tx1"))
    }

    fn face(&self) -> String {
        let named = self.find(|font| font.at("latin")?.attribute("typeface")).unwrap_or("+mn");
        let of_theme = |kind| self.scene.theme.at("fontScheme").at(kind).at("latin")?.attribute("typeface");
        let name = match named.get(..3) {
            Some("+mj") => of_theme("majorFont"),
            Some("+mn") => of_theme("minorFont"),
            _ => Some(named),
        };
        let name = name.unwrap_or_default().replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "");
        let is_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let like = match () {
            () if is_any(&["Courier", "Consolas", "Mono"]) => "monospace",
            () if is_any(&["Times", "Georgia", "Cambria", "Garamond", "Palatino", " Serif"]) => "serif",
            // It is the narrowest of the usual faces, so text that fitted still does.
            () => "Arial,sans-serif",
        };
        format!("font-family:'{name}',{like};font-size:{:.2}px", self.size())
    }

    fn css(&self) -> String {
        let setting = |name| self.find(|font| font.attribute(name));
        let raised = self.find(|font| font.fraction("baseline")).unwrap_or_default();
        let underlined = self.is_link() || setting("u").is_some_and(|kind| kind != "none");
        let switches = [
            (self.find(|font| font.flag("b")).unwrap_or(self.style.bold), ";font-weight:bold"),
            (self.find(|font| font.flag("i")) == Some(true), ";font-style:italic"),
            (underlined, ";text-decoration:underline"),
            (setting("strike").is_some_and(|kind| kind != "noStrike"), ";text-decoration:line-through"),
            (setting("cap") == Some("all"), ";text-transform:uppercase"),
            (setting("cap") == Some("small"), ";font-variant:small-caps"),
        ];
        let mut css = self.face();
        css.extend(switches.into_iter().filter_map(|(on, css)| on.then_some(css)));
        css.extend(self.colour().map(|colour| format!(";color:{colour}")));
        let highlight = self.find(|font| self.scene.colour(font.at("highlight")?, None));
        css.extend(highlight.map(|colour| format!(";background:{colour}")));
        let spacing = self.find(|font| font.number("spc")).filter(|spacing| spacing.abs() > 1.0);
        css.extend(spacing.map(|spacing| format!(";letter-spacing:{}pt", spacing / 100.0)));
        if raised != 0.0 {
            let size = self.size();
            css += &format!(";font-size:{:.2}px;line-height:0;vertical-align:{:.2}px", size * 0.66, size * raised);
        }
        css
    }
}
