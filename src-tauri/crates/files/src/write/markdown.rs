//! Reads Markdown, and the files that it includes, into a `Document`.

use std::iter::Peekable;
use std::vec::IntoIter;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream};

use super::document::{Block, Document, EastAsian};
use super::figure::Wanted;
use super::locale::Locale;
use super::picture::Picture;
use super::table::{Side, Table};
use super::text::{Style, Text, link_to, printable};
use super::tidy::tidy;
use super::{include, refused, totals};
use crate::{Error, Workspace, size_in_words};

const DEEPEST_NESTING: usize = 16;
const MOST_CHARTS: usize = 50;
const MOST_CELLS: usize = 5_000_000;
/// Of all the images in one document.
const MOST_IMAGE_BYTES: usize = 50_000_000;

type Events<'a> = Peekable<IntoIter<Event<'a>>>;

pub(super) fn parse(
    markdown: &str,
    slides: bool,
    locale: Locale,
    workspace: &Workspace,
    warnings: &mut Vec<String>,
) -> Result<Document, Error> {
    let document = Document { locale, ..Document::default() };
    let mut reader = Reader { workspace, slides, warnings, document, heading: None, charts: Vec::new() };
    let blocks = reader.read(markdown, 0)?;
    let Reader { mut document, charts, .. } = reader;
    document.blocks = blocks;
    for wanted in charts {
        let figure = wanted.draw(&mut document.tables, warnings)?;
        document.figures.push(figure);
    }
    let mut cells = document.tables.iter().flat_map(|table| table.rows.iter().take(100).flatten());
    let included = || cells.find_map(|cell| EastAsian::of(&cell.plain()));
    document.east_asian = EastAsian::of(markdown).or_else(included).unwrap_or_default();
    Ok(document)
}

struct Reader<'a> {
    workspace: &'a Workspace,
    slides: bool,
    warnings: &'a mut Vec<String>,
    document: Document,
    /// The latest, which names a table.
    heading: Option<String>,
    /// They are drawn last, since a chart's table may come after it.
    charts: Vec<Wanted>,
}

impl Reader<'_> {
    fn read(&mut self, markdown: &str, depth: usize) -> Result<Vec<Block>, Error> {
        let markdown = tidy(markdown, self.slides);
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_FOOTNOTES;
        let events: Vec<_> = TextMergeStream::new(Parser::new_ext(&markdown, options)).collect();
        self.blocks(&mut events.into_iter().peekable(), depth)
    }

    /// Reads to the end of the container that is open.
    fn blocks(&mut self, events: &mut Events, depth: usize) -> Result<Vec<Block>, Error> {
        if depth > DEEPEST_NESTING {
            return refused(format!("Lists and quotes are nested more than {DEEPEST_NESTING} deep. Flatten them."));
        }
        let mut blocks = Vec::new();
        loop {
            // The text of a tight list's item is in no paragraph.
            self.paragraph(events, &mut blocks)?;
            match events.next() {
                None | Some(Event::End(_)) => return Ok(blocks),
                Some(Event::Start(Tag::Heading { level, .. })) => {
                    let text = self.line(events);
                    if !text.is_blank() {
                        let plain = self.heading.insert(text.plain().replace('\n', " "));
                        if self.document.title.is_empty() {
                            self.document.title = plain.clone();
                        }
                        blocks.push(Block::Heading(level as usize, text));
                    }
                }
                Some(Event::Start(Tag::List(start))) => {
                    let mut items = Vec::new();
                    while let Some(Event::Start(Tag::Item)) = events.next() {
                        items.push(self.blocks(events, depth + 1)?);
                    }
                    blocks.push(Block::List { start, items });
                }
                Some(Event::Start(Tag::BlockQuote(_))) => blocks.push(Block::Quote(self.blocks(events, depth + 1)?)),
                Some(Event::Start(Tag::CodeBlock(kind))) => {
                    let info = if let CodeBlockKind::Fenced(info) = kind { info.to_lowercase() } else { String::new() };
                    let code = events.map_while(|event| if let Event::Text(text) = event { Some(text) } else { None });
                    let code = printable(code.fold(String::new(), |code, text| code + &text).trim_end()).into_owned();
                    match info.split([' ', ':', '-']).next() {
                        Some("chart") => blocks.push(self.chart(&info, &code, depth)?),
                        Some("notes") if self.slides => blocks.push(Block::Notes(code)),
                        _ => blocks.push(Block::Code(code.replace('\t', "    "))),
                    }
                }
                Some(Event::Start(Tag::Table(alignments))) => blocks.push(self.table(events, &alignments)?),
                Some(Event::Start(Tag::FootnoteDefinition(label))) => {
                    let mut note = self.blocks(events, depth + 1)?;
                    if let Some(Block::Paragraph(text)) = note.first_mut() {
                        text.0.splice(..0, Text::new(&format!("[{label}] "), &Style::default()).0);
                    }
                    blocks.extend(note);
                }
                Some(Event::Start(_)) => {
                    self.paragraph(events, &mut blocks)?;
                    events.next();
                }
                Some(_) => blocks.push(Block::Rule),
            }
        }
    }

    /// An image divides its paragraph.
    fn paragraph(&mut self, events: &mut Events, blocks: &mut Vec<Block>) -> Result<(), Error> {
        let mut pen = Pen::default();
        loop {
            let image = pen.write(events);
            if let Some((address, alt)) = image.as_ref().filter(|(address, _)| include::is_remote(address)) {
                self.warn("Images are not fetched from the web, so a link stands for each. Download one to show it.");
                let label = if alt.is_empty() { address } else { alt };
                pen.text.push(label, &Style { link: link_to(address), ..Style::default() });
                continue;
            }
            let text = std::mem::take(&mut pen.text).trimmed();
            let above =
                if let Some(Block::Table(at)) = blocks.last() { self.document.tables.get_mut(*at) } else { None };
            match above.filter(|table| table.included).zip(totals::cells_of(&text.plain())) {
                Some((table, cells)) => totals::close(table, &cells, &self.document.locale)?,
                None => blocks.extend((!text.is_blank()).then(|| Block::Paragraph(text.clone()))),
            }
            let Some((address, alt)) = image else { return Ok(()) };
            self.include(&address, alt, blocks)?;
        }
    }

    /// A heading or a cell, with the event that ends it.
    fn line(&mut self, events: &mut Events) -> Text {
        let mut pen = Pen::default();
        while let Some((_, alt)) = pen.write(events) {
            self.warn("An image in a heading or a cell is shown as its alt text.");
            pen.text.push(&alt, &Style::default());
        }
        events.next();
        pen.text
    }

    fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|given| given == warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    fn table(&mut self, events: &mut Events, alignments: &[Alignment]) -> Result<Block, Error> {
        let mut rows = Vec::new();
        while let Some(Event::Start(_)) = events.next() {
            let mut row = Vec::new();
            while let Some(Event::Start(_)) = events.next() {
                row.push(self.line(events));
            }
            rows.push(row);
        }
        let mut table = Table::new(self.heading.clone(), rows, &self.document.locale);
        for (column, alignment) in table.columns.iter_mut().zip(alignments) {
            match alignment {
                Alignment::Center => column.side = Side::Centre,
                Alignment::Right => column.side = Side::Right,
                // Models mark every column as left-aligned out of habit.
                Alignment::Left | Alignment::None => {}
            }
        }
        self.add(table)
    }

    fn add(&mut self, table: Table) -> Result<Block, Error> {
        let tables = &mut self.document.tables;
        tables.push(table);
        if tables.iter().map(|table| table.rows.len() * table.columns.len()).sum::<usize>() > MOST_CELLS {
            return refused(format!("The tables have more than {MOST_CELLS} cells. Split them between files."));
        }
        Ok(Block::Table(tables.len() - 1))
    }

    fn include(&mut self, address: &str, alt: String, blocks: &mut Vec<Block>) -> Result<(), Error> {
        let (path, sheet) = include::locate(self.workspace, address)?;
        let bytes = self.workspace.read(&path)?;
        if include::is_table(&path) {
            let found = include::tables(&path, &bytes, sheet)?;
            let several = found.len() > 1;
            for include::Included { name, above, rows } in found {
                let own = Some(alt.clone()).filter(|alt| !alt.is_empty());
                let name = self.heading.clone().or(own).filter(|_| !several).unwrap_or(name);
                blocks.extend(several.then(|| Block::Heading(3, Text::new(&name, &Style::default()))));
                blocks.extend(above.into_iter().map(Block::Paragraph));
                let table = Table::new(Some(name), rows, &self.document.locale);
                blocks.push(self.add(Table { included: true, ..table })?);
            }
            return Ok(());
        }
        let pictures = &mut self.document.pictures;
        pictures.push(Picture::new(&path, bytes, alt)?);
        if pictures.iter().map(|picture| picture.bytes.len()).sum::<usize>() > MOST_IMAGE_BYTES {
            let limit = size_in_words(MOST_IMAGE_BYTES as u64);
            return refused(format!("The images come to more than {limit}. Use fewer or smaller ones."));
        }
        blocks.push(Block::Picture(pictures.len() - 1));
        Ok(())
    }

    fn chart(&mut self, info: &str, body: &str, depth: usize) -> Result<Block, Error> {
        if self.charts.len() == MOST_CHARTS {
            return refused(format!("A document may have {MOST_CHARTS} charts. Split it."));
        }
        let (mut wanted, data) = Wanted::parse(info, body, self.document.tables.len(), self.warnings);
        if !data.trim().is_empty() {
            let Some(&Block::Table(own)) = self.read(&data, depth + 1)?.last() else {
                return refused(
                    "A chart block holds the lines `type:`, `title:`, `x:` and `y:`, then a Markdown table or \
                     ![](file.csv), and nothing else.",
                );
            };
            if !wanted.title.is_empty() {
                self.document.tables[own].name = Some(wanted.title.clone());
            }
            wanted.table = own;
        }
        self.charts.push(wanted);
        Ok(Block::Chart(self.charts.len() - 1))
    }
}

/// Gathers a line's text in the styles that are open.
#[derive(Default)]
struct Pen {
    text: Text,
    style: Style,
    outer: Vec<Style>,
}

impl Pen {
    /// Writes up to the end of the line, or up to an image, whose address and alt text it returns.
    fn write(&mut self, events: &mut Events) -> Option<(String, String)> {
        while let Some(event) = events.next_if(is_inline) {
            let Self { text, style, outer } = self;
            match event {
                Event::Start(Tag::Image { dest_url, .. }) => return Some((dest_url.into_string(), alt_text(events))),
                Event::Start(tag) => {
                    outer.push(style.clone());
                    match tag {
                        Tag::Strong => style.bold = true,
                        Tag::Emphasis => style.italic = true,
                        Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                            style.link = link_to(&format!("mailto:{dest_url}"));
                        }
                        Tag::Link { dest_url, .. } => style.link = link_to(&dest_url),
                        _ => style.struck = true,
                    }
                }
                Event::End(_) => *style = outer.pop().unwrap_or_default(),
                Event::Text(words) => text.push_linking(&words, style),
                Event::Code(code) => text.push(&code, &Style { code: true, ..style.clone() }),
                Event::Html(tag) | Event::InlineHtml(tag) => {
                    let is_break = tag.trim().replace([' ', '/'], "").eq_ignore_ascii_case("<br>");
                    text.push(if is_break { "\n" } else { &tag }, style);
                }
                Event::FootnoteReference(label) => text.push(&format!("[{label}]"), style),
                Event::TaskListMarker(done) => text.push(if done { "☑ " } else { "☐ " }, style),
                // Models do not wrap their lines, so a new line is meant, as in an address.
                _ if text.0.last().is_some_and(|span| span.text.ends_with('\n')) => {}
                _ => text.push("\n", style),
            }
        }
        None
    }
}

fn is_inline(event: &Event) -> bool {
    let tag = match event {
        Event::Start(tag) => tag.to_end(),
        Event::End(tag) => *tag,
        other => return *other != Event::Rule,
    };
    matches!(tag, TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
}

fn alt_text(events: &mut Events) -> String {
    let (mut alt, mut open) = (String::new(), 1);
    while open > 0 {
        match events.next() {
            Some(Event::Start(_)) => open += 1,
            Some(Event::End(_)) | None => open -= 1,
            Some(Event::Text(text) | Event::Code(text) | Event::InlineHtml(text)) => alt += &printable(&text),
            Some(_) => alt.push(' '),
        }
    }
    alt
}
