//! The parts beside a Word document's text: styles, numbering, settings and the footer.

use super::{DEEPEST_LEVEL, INDENT};
use crate::write::document::Document;

/// In points.
pub(super) const TABLE_SIZE: f64 = 9.5;
/// Without this, Word opens the file in its compatibility mode.
pub(super) const SETTINGS: &str = "<w:compat><w:compatSetting w:name=\"compatibilityMode\" \
    w:uri=\"http://schemas.microsoft.com/office/word\" w:val=\"15\"/></w:compat>";
const BOLD: &str = "<w:b/><w:bCs/>";
const MONOSPACE: &str = "<w:rFonts w:ascii=\"Courier New\" w:hAnsi=\"Courier New\" w:cs=\"Courier New\"/>";
const SHADED: &str = "<w:shd w:val=\"clear\" w:color=\"auto\" w:fill=\"F3F5F8\"/>";

fn ink(colour: &str, points: f64) -> String {
    format!("<w:color w:val=\"{colour}\"/><w:sz w:val=\"{0}\"/><w:szCs w:val=\"{0}\"/>", points * 2.0)
}

/// Points before and after, and the height of a line as a multiple of the font's.
fn spacing(before: u32, after: u32, line: f64) -> String {
    let (before, after, line) = (before * 20, after * 20, (line * 240.0).round());
    format!("<w:spacing w:before=\"{before}\" w:after=\"{after}\" w:line=\"{line}\" w:lineRule=\"auto\"/>")
}

fn border(side: &str, eighths: u32, gap: u32, colour: &str) -> String {
    format!("<w:{side} w:val=\"single\" w:sz=\"{eighths}\" w:space=\"{gap}\" w:color=\"{colour}\"/>")
}

pub(super) fn styles(document: &Document) -> String {
    let language = document.locale.tag.as_ref().map(|tag| format!(" w:val=\"{tag}\"")).unwrap_or_default();
    let mut xml = format!(
        "<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii=\"Arial\" w:hAnsi=\"Arial\" w:eastAsia=\"{}\" \
         w:cs=\"Arial\"/>{}<w:lang{language} w:eastAsia=\"{}\"/></w:rPr></w:rPrDefault><w:pPrDefault/></w:docDefaults>\
         <w:style w:type=\"paragraph\" w:default=\"1\" w:styleId=\"Normal\"><w:name w:val=\"Normal\"/><w:qFormat/>\
         <w:pPr><w:widowControl/></w:pPr></w:style>",
        document.east_asian.fonts()[0],
        ink("1F2933", 10.5),
        document.east_asian.language()
    );
    let mut style = |id: &str, name: &str, paragraph: &str, run: &str| {
        let next = if id.starts_with("Heading") { "<w:next w:val=\"BodyText\"/>" } else { "" };
        xml += &format!(
            "<w:style w:type=\"paragraph\" w:styleId=\"{id}\"><w:name w:val=\"{name}\"/><w:basedOn w:val=\"Normal\"/>\
             {next}<w:qFormat/><w:pPr>{paragraph}</w:pPr><w:rPr>{run}</w:rPr></w:style>"
        );
    };
    let boxed = |borders: String| format!("<w:pBdr>{borders}</w:pBdr>");
    for (level, size) in [22.0, 15.0, 12.0, 10.5, 10.5, 10.5].into_iter().enumerate() {
        let look = match level {
            0 => boxed(border("bottom", 12, 6, "2F5D8C")) + &spacing(18, 12, 1.0),
            1 => spacing(16, 6, 1.0),
            _ => spacing(12, 4, 1.0),
        };
        let paragraph = format!("<w:keepNext/><w:keepLines/>{look}<w:outlineLvl w:val=\"{level}\"/>");
        let run = format!("{BOLD}{}", ink("1D3B5C", size));
        style(&format!("Heading{}", level + 1), &format!("heading {}", level + 1), &paragraph, &run);
    }
    style("BodyText", "Body Text", &spacing(4, 7, 1.2), "");
    style("ListBullet", "List Bullet", &spacing(0, 3, 1.2), "");
    style("ListNumber", "List Number", &spacing(0, 3, 1.2), "");
    let quote = boxed(border("left", 18, 10, "B8C7D9")) + &spacing(8, 8, 1.2) + "<w:ind w:left=\"240\"/>";
    style("Quote", "Quote", &quote, &ink("52606D", 10.5));
    let padding = ["top", "left", "bottom", "right"].map(|side| border(side, 4, 6, "F3F5F8")).concat();
    let code = boxed(padding) + SHADED + &spacing(10, 10, 1.05) + "<w:ind w:left=\"130\" w:right=\"130\"/>";
    style("Code", "Code", &code, &format!("{MONOSPACE}<w:noProof/>{}", ink("1F2933", 9.0)));
    style("Rule", "Rule", &(boxed(border("bottom", 6, 1, "D5DBE2")) + &spacing(0, 12, 0.7)), "");
    style("Figure", "Figure", &(spacing(8, 12, 1.0) + "<w:jc w:val=\"center\"/>"), "");
    style("Gap", "Gap", "<w:spacing w:line=\"140\" w:lineRule=\"exact\"/>", "");
    style("TableText", "Table Text", &spacing(4, 4, 1.0), &ink("1F2933", TABLE_SIZE));
    style("TableHeading", "Table Heading", &spacing(4, 4, 1.0), &format!("{BOLD}{}", ink("FFFFFF", TABLE_SIZE)));
    style("TableTotal", "Table Total", &spacing(4, 4, 1.0), &format!("{BOLD}{}", ink("1F2933", TABLE_SIZE)));
    style("Footer", "footer", "<w:jc w:val=\"right\"/>", &ink("616E7C", 8.5));
    let rules = border("bottom", 4, 0, "D5DBE2") + &border("insideH", 4, 0, "D5DBE2");
    xml + &format!(
        "<w:style w:type=\"character\" w:styleId=\"Hyperlink\"><w:name w:val=\"Hyperlink\"/>\
         <w:rPr><w:color w:val=\"1F5FA8\"/><w:u w:val=\"single\"/></w:rPr></w:style>\
         <w:style w:type=\"character\" w:styleId=\"InlineCode\"><w:name w:val=\"Inline Code\"/>\
         <w:rPr>{MONOSPACE}<w:noProof/>{SHADED}</w:rPr></w:style>\
         <w:style w:type=\"table\" w:styleId=\"DataTable\"><w:name w:val=\"Data Table\"/>\
         <w:tblPr><w:tblBorders>{rules}</w:tblBorders></w:tblPr></w:style>"
    )
}

/// All bullets are list 1. Each numbered list, given by its level and first number, follows with a count of its own.
pub(super) fn numbering(lists: &[(usize, u64)]) -> String {
    let definition = |id: usize, numbered: Option<(usize, u64)>| {
        let levels = (0..=DEEPEST_LEVEL).map(|level| {
            let start = numbered.filter(|list| list.0 == level).map_or(1, |list| list.1);
            let (format, mark) = match numbered {
                Some(_) => ("decimal", format!("%{}.", level + 1)),
                None => ("bullet", ["•", "–"][level % 2].to_owned()),
            };
            format!(
                "<w:lvl w:ilvl=\"{level}\"><w:start w:val=\"{start}\"/><w:numFmt w:val=\"{format}\"/>\
                 <w:lvlText w:val=\"{mark}\"/><w:lvlJc w:val=\"left\"/><w:pPr><w:ind w:left=\"{}\" w:hanging=\"{}\"/>\
                 </w:pPr><w:rPr><w:color w:val=\"2F5D8C\"/></w:rPr></w:lvl>",
                INDENT * (level + 1),
                if numbered.is_some() { INDENT - 20 } else { INDENT - 140 }
            )
        });
        format!(
            "<w:abstractNum w:abstractNumId=\"{id}\"><w:multiLevelType w:val=\"multilevel\"/>{}</w:abstractNum>",
            levels.collect::<String>()
        )
    };
    let all = [None].into_iter().chain(lists.iter().copied().map(Some));
    let definitions = all.zip(1..).map(|(list, id)| definition(id, list));
    let uses =
        (1..=lists.len() + 1).map(|id| format!("<w:num w:numId=\"{id}\"><w:abstractNumId w:val=\"{id}\"/></w:num>"));
    definitions.chain(uses).collect()
}

pub(super) fn footer() -> String {
    let [page, pages] = ["PAGE", "NUMPAGES"].map(|name| {
        let mark = |kind: &str| format!("<w:r><w:fldChar w:fldCharType=\"{kind}\"/></w:r>");
        let (begin, separate, end) = (mark("begin"), mark("separate"), mark("end"));
        format!("{begin}<w:r><w:instrText>{name}</w:instrText></w:r>{separate}<w:r><w:t>1</w:t></w:r>{end}")
    });
    format!(
        "<w:p><w:pPr><w:pStyle w:val=\"Footer\"/></w:pPr>{page}<w:r><w:t xml:space=\"preserve\"> / </w:t></w:r>{pages}</w:p>"
    )
}
