//! The look of a deck: its theme, its master and its layouts. Slides inherit from these, so a person can restyle them.

use super::plan::{BODY, BODY_SIZE, Frame, INDENT, LEFT, Layout, RIGHT};
use super::{fill, part, placed, shape};
use crate::write::chart::COLOURS;
use crate::write::package::{DRAWING, emu};

pub(super) const LAYOUTS: [Layout; 5] =
    [Layout::Title, Layout::Content, Layout::Section, Layout::TwoContent, Layout::TitleOnly];
const NUMBER: Frame = Frame { x: 824.0, y: 502.0, width: 80.0, height: 22.0 };
const SUBTITLE: Frame = Frame { y: 312.0, height: 160.0, ..BODY };
pub(super) const SLIDE_NUMBER: &str = "type=\"sldNum\" sz=\"quarter\" idx=\"12\"";
pub(super) const NO_INSETS: &str = "lIns=\"0\" tIns=\"0\" rIns=\"0\" bIns=\"0\"";
const FONTS: &str = "<a:latin typeface=\"+mn-lt\"/><a:ea typeface=\"+mn-ea\"/><a:cs typeface=\"+mn-cs\"/>";
const COLOUR_MAP: &str = "<p:clrMap bg1=\"lt1\" tx1=\"dk1\" bg2=\"lt2\" tx2=\"dk2\" accent1=\"accent1\" accent2=\"accent2\" \
    accent3=\"accent3\" accent4=\"accent4\" accent5=\"accent5\" accent6=\"accent6\" hlink=\"hlink\" folHlink=\"folHlink\"/>";
pub(super) const INHERITED_COLOURS: &str = "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>";

impl Layout {
    /// Its title's placeholder, frame and size of type.
    pub(super) fn title(self) -> (&'static str, Frame, f64) {
        let large = Frame { y: 110.0, height: 166.0, ..BODY };
        match self {
            Self::Title => ("type=\"ctrTitle\"", large, 42.0),
            Self::Section => ("type=\"title\"", large, 36.0),
            _ => ("type=\"title\"", Frame { y: 24.0, height: 72.0, ..BODY }, 28.0),
        }
    }

    /// The placeholder of its text.
    pub(super) fn body(self) -> &'static str {
        match self {
            Self::Title => "type=\"subTitle\" idx=\"1\"",
            Self::Section => "type=\"body\" idx=\"1\"",
            _ => "idx=\"1\"",
        }
    }
}

pub(super) fn theme(east_asian: &str) -> String {
    let names =
        "dk1 lt1 dk2 lt2 hlink folHlink".split(' ').zip(["1F2933", "FFFFFF", "1D3B5C", "EAF0F6", "1F5FA8", "6B5B95"]);
    let mut colours: Vec<_> = names.map(|(name, colour)| (name.to_owned(), colour)).collect();
    colours.splice(4..4, (1..=6).map(|accent| format!("accent{accent}")).zip(COLOURS));
    let colours: String =
        colours.iter().map(|(name, colour)| format!("<a:{name}><a:srgbClr val=\"{colour}\"/></a:{name}>")).collect();
    let fonts = format!("<a:latin typeface=\"Arial\"/><a:ea typeface=\"{east_asian}\"/><a:cs typeface=\"Arial\"/>");
    let (fills, lines) = (fill("phClr").repeat(3), format!("<a:ln w=\"9525\">{}</a:ln>", fill("phClr")).repeat(3));
    format!(
        "<a:theme xmlns:a=\"{DRAWING}\" name=\"Errand\"><a:themeElements><a:clrScheme name=\"Errand\">{colours}</a:clrScheme>\
         <a:fontScheme name=\"Errand\"><a:majorFont>{fonts}</a:majorFont><a:minorFont>{fonts}</a:minorFont></a:fontScheme>\
         <a:fmtScheme name=\"Errand\"><a:fillStyleLst>{fills}</a:fillStyleLst><a:lnStyleLst>{lines}</a:lnStyleLst>\
         <a:effectStyleLst>{}</a:effectStyleLst><a:bgFillStyleLst>{fills}</a:bgFillStyleLst></a:fmtScheme>\
         </a:themeElements></a:theme>",
        "<a:effectStyle><a:effectLst/></a:effectStyle>".repeat(3)
    )
}

/// The five levels of a list.
pub(super) fn body_levels() -> String {
    let level = |level: usize| {
        format!(
            "<a:lvl{0}pPr marL=\"{1}\" indent=\"-{2}\" algn=\"l\"><a:spcBef><a:spcPts val=\"0\"/></a:spcBef><a:spcAft>\
             <a:spcPts val=\"900\"/></a:spcAft><a:buClr><a:schemeClr val=\"accent1\"/></a:buClr><a:buFont typeface=\"Arial\"/>\
             <a:buChar char=\"{3}\"/><a:defRPr sz=\"{4}\">{5}{FONTS}</a:defRPr></a:lvl{0}pPr>",
            level,
            emu(INDENT * level as f64),
            emu(INDENT),
            ["–", "•"][level % 2],
            (if level == 1 { BODY_SIZE } else { BODY_SIZE - 2.0 }) * 100.0,
            fill("tx1")
        )
    };
    (1..=5).map(level).collect()
}

fn unmarked(align: &str, size: f64, colour: &str) -> String {
    let (size, fill) = (size * 100.0, fill(colour));
    format!(
        "<a:lvl1pPr marL=\"0\" indent=\"0\" algn=\"{align}\"><a:buNone/><a:defRPr sz=\"{size}\">{fill}</a:defRPr></a:lvl1pPr>"
    )
}

fn placeholder(id: usize, name: &str, kind: &str, frame: Frame, anchor: &str, style: &str) -> String {
    let text = if kind.contains("sldNum") {
        number_field("‹#›")
    } else {
        format!("<a:p><a:r><a:t>{name}</a:t></a:r></a:p>")
    };
    let body = format!(
        "<a:bodyPr {NO_INSETS} anchor=\"{anchor}\"><a:normAutofit/></a:bodyPr><a:lstStyle>{style}</a:lstStyle>{text}"
    );
    shape(id, name, Some(kind), &placed(frame), &body)
}

pub(super) fn number_field(number: &str) -> String {
    format!(
        "<a:p><a:fld id=\"{{5B1E0C52-7A34-4D19-9C6E-2F8A41D7B3E0}}\" type=\"slidenum\"><a:t>{number}</a:t></a:fld></a:p>"
    )
}

fn bar(frame: Frame, colour: &str) -> String {
    let look = format!("{}{}<a:ln><a:noFill/></a:ln>", placed(frame), fill(colour));
    format!(
        "<p:sp><p:nvSpPr><p:cNvPr id=\"9\" name=\"Accent\"/><p:cNvSpPr/><p:nvPr userDrawn=\"1\"/></p:nvSpPr><p:spPr>{look}</p:spPr></p:sp>"
    )
}

fn background(colour: &str) -> String {
    format!("<p:bg><p:bgPr>{}<a:effectLst/></p:bgPr></p:bg>", fill(colour))
}

fn slide_number(kind: &str) -> String {
    placeholder(5, "Slide number", kind, NUMBER, "ctr", &unmarked("r", 11.0, "tx2"))
}

/// Its layouts are its first relationships.
pub(super) fn master() -> String {
    let (kind, frame, size) = Layout::Content.title();
    let shapes = bar(Frame { x: 0.0, y: 0.0, width: 960.0, height: 8.0 }, "tx2")
        + &placeholder(2, "Title", kind, frame, "b", "")
        + &placeholder(3, "Text", "type=\"body\" idx=\"1\"", BODY, "t", "")
        + &slide_number("type=\"sldNum\" sz=\"quarter\" idx=\"4\"");
    let layouts: String = (1..=LAYOUTS.len() as u64)
        .map(|at| format!("<p:sldLayoutId id=\"{}\" r:id=\"rId{at}\"/>", (1 << 31) + at))
        .collect();
    let rest = format!(
        "{COLOUR_MAP}<p:sldLayoutIdLst>{layouts}</p:sldLayoutIdLst><p:txStyles><p:titleStyle><a:lvl1pPr algn=\"l\"><a:buNone/>\
         <a:defRPr sz=\"{}\" b=\"1\">{}{}</a:defRPr></a:lvl1pPr></p:titleStyle><p:bodyStyle>{}</p:bodyStyle><p:otherStyle/></p:txStyles>",
        size * 100.0,
        fill("tx2"),
        FONTS.replace("+mn", "+mj"),
        body_levels()
    );
    part("sldMaster", "", ("", &background("bg1")), &shapes, &rest)
}

pub(super) fn layout(layout: Layout) -> String {
    let (kind, frame, size) = layout.title();
    let title = |colour| placeholder(2, "Title", kind, frame, "b", &unmarked("l", size, colour));
    let text = |frame, style: &str| placeholder(3, "Text", layout.body(), frame, "t", style);
    let (accent, number) = (bar(Frame { y: 290.0, height: 3.0, ..BODY }, "accent2"), slide_number(SLIDE_NUMBER));
    let (code, name, colour, shapes) = match layout {
        Layout::Title => (
            "title",
            "Title Slide",
            "tx2",
            [title("bg1"), text(SUBTITLE, &unmarked("l", BODY_SIZE, "bg2")), accent].concat(),
        ),
        Layout::Section => (
            "secHead",
            "Section Header",
            "bg2",
            [title("tx2"), text(SUBTITLE, &unmarked("l", BODY_SIZE, "tx1")), accent, number].concat(),
        ),
        Layout::Content => ("obj", "Title and Content", "", [title("tx2"), text(BODY, ""), number].concat()),
        Layout::TwoContent => (
            "twoObj",
            "Two Content",
            "",
            [title("tx2"), text(LEFT, ""), placeholder(4, "Content", "idx=\"2\"", RIGHT, "t", ""), number].concat(),
        ),
        Layout::TitleOnly => ("titleOnly", "Title Only", "", title("tx2") + &number),
    };
    let background = if colour.is_empty() { String::new() } else { background(colour) };
    let (attributes, name) = (format!(" type=\"{code}\" preserve=\"1\""), format!(" name=\"{name}\""));
    part("sldLayout", &attributes, (&name, &background), &shapes, INHERITED_COLOURS)
}

pub(super) fn notes_master() -> String {
    let slide = Frame { x: 54.0, y: 54.0, width: 432.0, height: 243.0 };
    let text = placeholder(3, "Notes", "type=\"body\" idx=\"1\"", Frame { y: 320.0, height: 346.0, ..slide }, "t", "");
    let shapes = shape(2, "Slide", Some("type=\"sldImg\" idx=\"2\""), &placed(slide), "") + &text;
    let rest = format!("{COLOUR_MAP}<p:notesStyle>{}</p:notesStyle>", unmarked("l", 12.0, "tx1"));
    part("notesMaster", "", ("", &background("bg1")), &shapes, &rest)
}
