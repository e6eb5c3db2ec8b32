//! One page of HTML that needs no other file. It is also what a PDF is typeset from.

use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::chart::svg;
use super::document::{Block, Document, MARGIN};
use super::table::{Side, Table};
use super::text::{Span, Style, Text, escape, shorten};

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
/// In pixels.
pub(super) const CHART_WIDTH: f64 = 632.0;
/// A table of no more rows is kept on one page.
pub(super) const SHORT_TABLE: usize = 8;

pub(super) fn write(document: &Document) -> String {
    let mut body = String::new();
    for section in document.sections() {
        let mut page = Page { document, room: document.line_length(section.landscape), html: String::new() };
        page.blocks(section.blocks);
        let class = if section.landscape { " class=\"wide\"" } else { "" };
        body += &format!("<section{class}>\n{}</section>\n", page.html);
    }
    let paper = if document.locale.letter { "letter" } else { "A4" };
    // Written as escapes, no character of the title can end the string or the style sheet.
    let footer: String = shorten(&document.title, 48.0).chars().map(|c| format!("\\{:x}", u32::from(c))).collect();
    let pages = format!(
        "@page {{ size: {paper}; margin: {MARGIN}pt; @bottom-left {{ content: \"{footer}\" }} }}\n\
         @page wide {{ size: {paper} landscape }}\n"
    );
    whole(document, &format!("{pages}{STYLE}"), &body)
}

/// A chart alone, for a picture to be taken of it.
pub(super) fn chart(document: &Document, svg: &str) -> String {
    whole(document, "body { margin: 0; background: #fff } svg { display: block; font-family: inherit }", svg)
}

fn whole(document: &Document, style: &str, body: &str) -> String {
    let language = document.locale.tag.as_ref().map(|tag| format!(" lang=\"{tag}\"")).unwrap_or_default();
    let fonts = format!(
        "Arial, Helvetica, \"Noto Sans Arabic\", \"{}\", sans-serif",
        document.east_asian.fonts().join("\", \"")
    );
    format!(
        "<!doctype html>\n<html{language}>\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{}</title>\n\
         <style>\nhtml {{ font-family: {fonts} }}\n{style}</style>\n</head>\n<body>\n{body}</body>\n</html>\n",
        escape(&document.title)
    )
}

struct Page<'a> {
    document: &'a Document,
    /// The length of a printed line, in points.
    room: f64,
    html: String,
}

impl Page<'_> {
    fn blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            let dir = if block.is_right_to_left() { " dir=\"rtl\"" } else { " dir=\"ltr\"" };
            match block {
                Block::Heading(level, text) => self.html += &format!("<h{level}{dir}>{}</h{level}>\n", inline(text)),
                Block::Paragraph(text) => {
                    let class = if text.plain().ends_with([':', '：']) { " class=\"lead\"" } else { "" };
                    self.html += &format!("<p{dir}{class}>{}</p>\n", inline(text));
                }
                Block::List { start, items } => {
                    self.html +=
                        &start.map_or(format!("<ul{dir}>\n"), |start| format!("<ol{dir} start=\"{start}\">\n"));
                    items.iter().for_each(|item| self.within("li", "", item));
                    self.html += if start.is_some() { "</ol>\n" } else { "</ul>\n" };
                }
                Block::Quote(blocks) => self.within("blockquote", dir, blocks),
                Block::Code(code) => self.html += &format!("<pre><code>{}</code></pre>\n", escape(code)),
                Block::Rule => self.html += "<hr>\n",
                Block::Table(at) => self.table(&self.document.tables[*at]),
                Block::Chart(at) => {
                    let figure = &self.document.figures[*at];
                    let drawing = svg(&figure.chart, CHART_WIDTH, figure.height(CHART_WIDTH));
                    self.html += &format!("<figure>{drawing}</figure>\n");
                }
                Block::Picture(at) => {
                    let picture = &self.document.pictures[*at];
                    let (width, _) = picture.fitted((self.room, 420.0), 0.75);
                    self.html += &format!(
                        "<figure><img alt=\"{}\" style=\"width: {width:.1}pt\" src=\"data:image/{};base64,{}\"></figure>\n",
                        escape(&picture.alt),
                        picture.format,
                        BASE64_STANDARD.encode(&picture.bytes)
                    );
                }
                Block::Notes(_) => {}
            }
        }
    }

    fn within(&mut self, tag: &str, attributes: &str, blocks: &[Block]) {
        self.html += &format!("<{tag}{attributes}>");
        self.blocks(blocks);
        self.html += &format!("</{tag}>\n");
    }

    fn table(&mut self, table: &Table) {
        let size = table.type_size(self.room, 5.5, 9.5);
        self.html += &format!(
            "<div class=\"table{}\"><table dir=\"{}\" style=\"--size: {size}pt; --least: {:.0}em\">\n<colgroup>",
            if table.rows.len() <= SHORT_TABLE { " short" } else { "" },
            if table.right_to_left { "rtl" } else { "ltr" },
            table.comfortable_width() * 0.9
        );
        for width in table.widths(self.room, size) {
            self.html += &format!("<col style=\"width: {:.2}%\">", width / self.room * 100.0);
        }
        self.html += "</colgroup>\n";
        let row = |tag: &str, cells: &[Text]| -> String {
            let cells = cells.iter().zip(&table.columns).map(|(cell, column)| {
                let side = match column.side {
                    Side::Left => "",
                    Side::Centre => " class=\"centre\"",
                    Side::Right => " class=\"right\"",
                };
                let dir = match (cell.is_right_to_left(), table.right_to_left) {
                    (true, false) => " dir=\"rtl\"",
                    (false, true) => " dir=\"ltr\"",
                    _ => "",
                };
                format!("<{tag}{side}{dir}>{}</{tag}>", inline(cell))
            });
            cells.collect()
        };
        if table.has_header() {
            self.html += &format!("<thead><tr>{}</tr></thead>\n", row("th", &table.header));
        }
        self.html += "<tbody>\n";
        let records = table.records();
        for (at, cells) in table.rows.iter().enumerate() {
            self.html +=
                &format!("<tr{}>{}</tr>\n", if at < records { "" } else { " class=\"total\"" }, row("td", cells));
        }
        self.html += "</tbody></table></div>\n";
    }
}

fn inline(text: &Text) -> String {
    let span = |Span { text, style: Style { bold, italic, struck, code, link } }: &Span| {
        let mut html = escape(text).replace('\n', "<br>");
        for (_, tag) in [(code, "code"), (struck, "s"), (italic, "em"), (bold, "strong")].iter().filter(|tag| *tag.0) {
            html = format!("<{tag}>{html}</{tag}>");
        }
        link.iter().fold(html, |html, link| format!("<a href=\"{}\">{html}</a>", escape(link)))
    };
    text.0.iter().map(span).collect()
}
