//! A Word document. Word refuses elements that are out of the schema's order, so the order here matters throughout.

mod parts;

use unicode_bidi::{Level, ParagraphBidiInfo};

use super::Typesetter;
use super::chart::svg;
use super::document::{Block, Document, MARGIN};
use super::html::{self, CHART_WIDTH, SHORT_TABLE};
use super::package::{DRAWING, Links, Package, RELATIONSHIPS, emu};
use super::picture::Picture;
use super::table::{Side, Table};
use super::text::{Span, Style, Text, escape};
use crate::Error;

const WORD: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
/// In twentieths of a point, for each level of a list.
const INDENT: usize = 400;
const DEEPEST_LEVEL: usize = 8;

pub(super) fn write(document: &Document, typesetter: &dyn Typesetter) -> Result<Vec<u8>, Error> {
    let mut charts = Vec::new();
    for figure in &document.figures {
        let height = figure.height(CHART_WIDTH);
        let page = html::chart(document, &svg(&figure.chart, CHART_WIDTH, height));
        let (bytes, pixels) =
            (typesetter.png(&page, CHART_WIDTH as u32, height as u32)?, (CHART_WIDTH as u32, height as u32));
        charts.push(Picture { bytes, format: "png", pixels, alt: figure.chart.description() });
    }
    let mut body = Body { document, charts: &charts, room: (0.0, 0.0), out: Output::default() };
    let footer = body.out.links.add("footer", "footer1.xml");
    let sections = document.sections();
    for (at, section) in sections.iter().enumerate() {
        let (width, height) = document.paper(section.landscape);
        body.room = (width - 2.0 * MARGIN, height - 2.0 * MARGIN);
        body.blocks(section.blocks, Place::default());
        let (margin, turned) = (twips(MARGIN), if section.landscape { " w:orient=\"landscape\"" } else { "" });
        let setup = format!(
            "<w:sectPr><w:footerReference w:type=\"default\" r:id=\"{footer}\"/><w:pgSz w:w=\"{}\" w:h=\"{}\"{turned}/>\
             <w:pgMar w:top=\"{margin}\" w:right=\"{margin}\" w:bottom=\"{margin}\" w:left=\"{margin}\" \
             w:header=\"600\" w:footer=\"600\" w:gutter=\"0\"/></w:sectPr>",
            twips(width),
            twips(height)
        );
        let is_last = at + 1 == sections.len();
        body.out.xml +=
            &if is_last { setup } else { format!("<w:p><w:pPr><w:pStyle w:val=\"Gap\"/>{setup}</w:pPr></w:p>") };
    }
    let Output { xml, mut links, mut package, lists, .. } = body.out;
    for (kind, file, root, content) in [
        ("styles", "styles.xml", "styles", parts::styles(document)),
        ("numbering", "numbering.xml", "numbering", parts::numbering(&lists)),
        ("settings", "settings.xml", "settings", parts::SETTINGS.to_owned()),
        ("footer", "footer1.xml", "ftr", parts::footer()),
    ] {
        links.add(kind, file);
        let xml = format!("<w:{root} xmlns:w=\"{WORD}\">{content}</w:{root}>");
        package.xml(&format!("word/{file}"), &format!("wordprocessingml.{kind}"), &xml, Links::default());
    }
    let xml = format!(
        "<w:document xmlns:w=\"{WORD}\" xmlns:r=\"{RELATIONSHIPS}\" xmlns:a=\"{DRAWING}\" \
         xmlns:wp=\"http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing\" \
         xmlns:pic=\"http://schemas.openxmlformats.org/drawingml/2006/picture\"><w:body>{xml}</w:body></w:document>"
    );
    package.xml("word/document.xml", "wordprocessingml.document.main", &xml, links);
    package.finish("word/document.xml", &document.title)
}

fn twips(points: f64) -> i64 {
    (points * 20.0).round() as i64
}

struct Body<'a> {
    document: &'a Document,
    charts: &'a [Picture],
    /// Within the margins, in points.
    room: (f64, f64),
    out: Output,
}

#[derive(Default)]
struct Output {
    xml: String,
    links: Links,
    package: Package,
    /// The level and the first number of each numbered list.
    lists: Vec<(usize, u64)>,
    drawings: usize,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// How many lists it is in.
    depth: usize,
    quoted: bool,
}

#[derive(Default)]
struct Paragraph<'a> {
    style: &'a str,
    with_next: bool,
    /// The level, and the list's id.
    item: Option<(usize, usize)>,
    indent: usize,
    side: Option<Side>,
    /// In points, where it is not the style's.
    size: Option<f64>,
}

impl Body<'_> {
    fn blocks(&mut self, blocks: &[Block], place: Place) {
        let indent = place.depth * INDENT;
        for block in blocks {
            match block {
                Block::Heading(level, text) => {
                    self.paragraph(text, &Paragraph { style: &format!("Heading{level}"), ..Paragraph::default() });
                }
                Block::Paragraph(text) => {
                    let style = if place.quoted { "Quote" } else { "BodyText" };
                    let with_next = text.plain().ends_with([':', '：']);
                    self.paragraph(text, &Paragraph { style, indent, with_next, ..Paragraph::default() });
                }
                Block::List { start, items } => self.list(*start, items, place),
                Block::Quote(blocks) => self.blocks(blocks, Place { quoted: true, ..place }),
                Block::Code(code) => {
                    let text = Text::new(code, &Style::default());
                    self.paragraph(&text, &Paragraph { style: "Code", indent, ..Paragraph::default() });
                }
                Block::Rule => self.paragraph(&Text::default(), &Paragraph { style: "Rule", ..Paragraph::default() }),
                Block::Table(at) => self.table(&self.document.tables[*at]),
                Block::Chart(at) => self.picture(&self.charts[*at]),
                Block::Picture(at) => self.picture(&self.document.pictures[*at]),
                Block::Notes(_) => {}
            }
        }
    }

    fn list(&mut self, start: Option<u64>, items: &[Vec<Block>], place: Place) {
        let level = place.depth.min(DEEPEST_LEVEL);
        self.out.lists.extend(start.map(|start| (level, start)));
        let (style, id) = if start.is_some() { ("ListNumber", self.out.lists.len() + 1) } else { ("ListBullet", 1) };
        for item in items {
            let (first, rest) = match &item[..] {
                [Block::Paragraph(first), rest @ ..] => (first, rest),
                all => (&Text::default(), all),
            };
            self.paragraph(first, &Paragraph { style, item: Some((level, id)), ..Paragraph::default() });
            self.blocks(rest, Place { depth: level + 1, ..place });
        }
    }

    fn paragraph(&mut self, text: &Text, paragraph: &Paragraph) {
        let (xml, turned) = (&mut self.out.xml, text.is_right_to_left() && paragraph.style != "Code");
        *xml += &format!("<w:p><w:pPr><w:pStyle w:val=\"{}\"/>", paragraph.style);
        *xml += if paragraph.with_next { "<w:keepNext/>" } else { "" };
        if let Some((level, id)) = paragraph.item {
            *xml += &format!("<w:numPr><w:ilvl w:val=\"{level}\"/><w:numId w:val=\"{id}\"/></w:numPr>");
        }
        *xml += if turned { "<w:bidi/>" } else { "" };
        if paragraph.indent > 0 {
            *xml += &format!("<w:ind w:left=\"{}\"/>", paragraph.indent);
        }
        // In a right-to-left paragraph, Word means by "left" the side on which it starts.
        *xml += match (paragraph.side, turned) {
            (Some(Side::Centre), _) => "<w:jc w:val=\"center\"/>",
            (Some(Side::Right), false) | (Some(Side::Left), true) => "<w:jc w:val=\"right\"/>",
            _ => "",
        };
        *xml += "</w:pPr>";
        self.runs(text, turned, paragraph.size);
        self.out.xml += "</w:p>";
    }

    /// Word does not find the direction of text by itself, so a run ends where that changes.
    fn runs(&mut self, text: &Text, turned: bool, size: Option<f64>) {
        let plain = text.plain();
        let base = Some(if turned { Level::rtl() } else { Level::ltr() });
        let levels = if plain.is_ascii() { Vec::new() } else { ParagraphBidiInfo::new(&plain, base).levels };
        let mut at = 0;
        for Span { text, style } in &text.0 {
            let (mut runs, mut rest) = (String::new(), text.as_str());
            while !rest.is_empty() {
                let is_turned = |offset: usize| levels.get(at + offset).is_some_and(Level::is_rtl);
                let change = rest.char_indices().find(|(offset, _)| is_turned(*offset) != is_turned(0));
                let (piece, after) = rest.split_at(change.map_or(rest.len(), |(offset, _)| offset));
                runs += &run(piece, style, is_turned(0), size);
                (at, rest) = (at + piece.len(), after);
            }
            self.out.xml += &match &style.link {
                Some(link) => {
                    format!("<w:hyperlink r:id=\"{}\">{runs}</w:hyperlink>", self.out.links.add("hyperlink", link))
                }
                None => runs,
            };
        }
    }

    fn table(&mut self, table: &Table) {
        let size = table.type_size(self.room.0, 5.5, parts::TABLE_SIZE);
        let widths: Vec<_> = table.widths(self.room.0, size).into_iter().map(twips).collect();
        let (records, has_header, padding) = (table.records(), table.has_header(), twips(size * 0.55));
        self.out.xml += &format!(
            "<w:tbl><w:tblPr><w:tblStyle w:val=\"DataTable\"/>{}<w:tblW w:w=\"{}\" w:type=\"dxa\"/>\
             <w:tblLayout w:type=\"fixed\"/><w:tblCellMar><w:left w:w=\"{padding}\" w:type=\"dxa\"/>\
             <w:right w:w=\"{padding}\" w:type=\"dxa\"/></w:tblCellMar><w:tblLook w:val=\"{}\"/></w:tblPr>\
             <w:tblGrid>{}</w:tblGrid>",
            if table.right_to_left { "<w:bidiVisual/>" } else { "" },
            widths.iter().sum::<i64>(),
            if has_header { "0620" } else { "0600" },
            widths.iter().map(|width| format!("<w:gridCol w:w=\"{width}\"/>")).collect::<String>()
        );
        let last = table.rows.len();
        for (at, row) in [&table.header].into_iter().chain(&table.rows).enumerate().skip(usize::from(!has_header)) {
            let (style, repeat, shading) = match at {
                0 => (
                    "TableHeading",
                    "<w:tblHeader/>",
                    "<w:shd w:val=\"clear\" w:color=\"auto\" w:fill=\"1D3B5C\"/><w:vAlign w:val=\"bottom\"/>",
                ),
                _ if at > records => ("TableTotal", "", "<w:shd w:val=\"clear\" w:color=\"auto\" w:fill=\"EAF0F6\"/>"),
                _ => ("TableText", "", ""),
            };
            // A row that may be taller than a page would be cut off if it could not break.
            let is_tall =
                row.iter().zip(&widths).any(|(cell, width)| cell.plain().len() as f64 * size > *width as f64 * 2.0);
            self.out.xml += &format!("<w:tr><w:trPr>{}{repeat}</w:trPr>", if is_tall { "" } else { "<w:cantSplit/>" });
            let with_next = at < last && !is_tall && (last <= SHORT_TABLE || at < 2 || at + 1 == last);
            let size = Some(size).filter(|size| *size < parts::TABLE_SIZE);
            for ((cell, column), width) in row.iter().zip(&table.columns).zip(&widths) {
                self.out.xml += &format!("<w:tc><w:tcPr><w:tcW w:w=\"{width}\" w:type=\"dxa\"/>{shading}</w:tcPr>");
                self.paragraph(
                    cell,
                    &Paragraph { style, with_next, side: Some(column.side), size, ..Paragraph::default() },
                );
                self.out.xml += "</w:tc>";
            }
            self.out.xml += "</w:tr>";
        }
        // Word joins tables that have no paragraph between them.
        self.out.xml += "</w:tbl><w:p><w:pPr><w:pStyle w:val=\"Gap\"/></w:pPr></w:p>";
    }

    fn picture(&mut self, picture: &Picture) {
        let Output { xml, links, package, drawings, .. } = &mut self.out;
        let (width, height) = picture.fitted((self.room.0, (self.room.1 - 60.0).min(430.0)), 0.75);
        let size = format!("cx=\"{}\" cy=\"{}\"", emu(width), emu(height));
        let image = links.add("image", &package.picture("word", picture));
        *drawings += 1;
        let identity = format!("id=\"{drawings}\" name=\"Picture {drawings}\" descr=\"{}\"", escape(&picture.alt));
        *xml += &format!(
            "<w:p><w:pPr><w:pStyle w:val=\"Figure\"/></w:pPr><w:r><w:drawing><wp:inline distT=\"0\" distB=\"0\" distL=\"0\" distR=\"0\"><wp:extent {size}/>\
             <wp:docPr {identity}/><wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect=\"1\"/></wp:cNvGraphicFramePr>\
             <a:graphic><a:graphicData uri=\"http://schemas.openxmlformats.org/drawingml/2006/picture\"><pic:pic>\
             <pic:nvPicPr><pic:cNvPr {identity}/><pic:cNvPicPr/></pic:nvPicPr>\
             <pic:blipFill><a:blip r:embed=\"{image}\"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>\
             <pic:spPr><a:xfrm><a:off x=\"0\" y=\"0\"/><a:ext {size}/></a:xfrm><a:prstGeom prst=\"rect\"><a:avLst/>\
             </a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>"
        );
    }
}

fn run(text: &str, style: &Style, turned: bool, size: Option<f64>) -> String {
    let sized =
        size.map(|size| format!("<w:sz w:val=\"{0}\"/><w:szCs w:val=\"{0}\"/>", size * 2.0)).unwrap_or_default();
    let properties = [
        (style.link.is_some(), "<w:rStyle w:val=\"Hyperlink\"/>"),
        (style.code && style.link.is_none(), "<w:rStyle w:val=\"InlineCode\"/>"),
        (style.bold, "<w:b/><w:bCs/>"),
        (style.italic, "<w:i/><w:iCs/>"),
        (style.struck, "<w:strike/>"),
        (true, &sized),
        (turned, "<w:rtl/>"),
    ];
    let properties: String = properties.iter().filter(|property| property.0).map(|property| property.1).collect();
    let open = "<w:t xml:space=\"preserve\">";
    let text =
        escape(text).replace('\n', &format!("</w:t><w:br/>{open}")).replace('\t', &format!("</w:t><w:tab/>{open}"));
    format!("<w:r><w:rPr>{properties}</w:rPr>{open}{text}</w:t></w:r>")
}
