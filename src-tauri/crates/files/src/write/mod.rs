//! New documents, from Markdown. It is read once into a `Document`, which each format has a writer for.

pub mod chart;
mod csv;
mod dates;
mod document;
mod docx;
mod figure;
mod formulas;
mod html;
mod include;
mod locale;
mod markdown;
mod numbers;
mod package;
mod picture;
mod plain;
mod pptx;
mod records;
mod table;
mod text;
mod tidy;
mod totals;
mod xlsx;

pub use csv::to_csv;
use document::{Block, Document};
use locale::Locale;
pub use plain::{Doubt, plain_dates, plain_numbers};
pub use records::to_xlsx;
use text::{count, printable};
pub use totals::is_row_of_sums;

use crate::{Error, Workspace, extension, size_in_words};

const LONGEST_MARKDOWN: usize = 20_000_000;
/// For each format, the most rows in all its tables and the most columns in one.
const FORMATS: [(&str, usize, usize); 6] = [
    ("pdf", 10_000, 40),
    ("docx", 10_000, 40),
    ("pptx", 3_000, 20),
    ("xlsx", 1_000_000, 16_000),
    ("csv", 1_000_000, 16_000),
    ("html", 100_000, 200),
];

/// A browser, which is given pages that need no other file.
pub trait Typesetter {
    fn pdf(&self, html: &str) -> Result<Vec<u8>, Error>;
    /// A sharp picture of the page's top left, whose size is given in CSS pixels.
    fn png(&self, html: &str, width: u32, height: u32) -> Result<Vec<u8>, Error>;
}

pub struct Request<'a> {
    /// Its extension picks the format.
    pub path: &'a str,
    pub markdown: &'a str,
    /// The cells and columns of a workbook in which `=` starts a formula.
    pub formulas: &'a [String],
    pub locale: Option<&'a str>,
}

pub struct Made {
    pub bytes: Vec<u8>,
    /// Such as "3 pages".
    pub contents: String,
}

/// Also returns what the author should know about the result.
pub fn create(
    request: &Request,
    workspace: &Workspace,
    typesetter: &dyn Typesetter,
) -> Result<(Made, Vec<String>), Error> {
    let Request { path, markdown, formulas, locale } = *request;
    let (format, mut warnings) = (extension(path.trim()), Vec::new());
    if markdown.trim().is_empty() {
        return refused("`content` is empty. Give the document as Markdown.");
    } else if markdown.len() > LONGEST_MARKDOWN {
        let limit = size_in_words(LONGEST_MARKDOWN as u64);
        return refused(format!("`content` is over {limit}. Include long tables from files, as ![](file.csv)."));
    } else if ["md", "markdown", "txt"].contains(&format.as_str()) {
        return Ok((Made { bytes: markdown.into(), contents: count(markdown.lines().count(), "line") }, warnings));
    }
    let Some(&limits) = FORMATS.iter().find(|known| known.0 == format || (known.0, &*format) == ("html", "htm")) else {
        return refused(
            "The name must end in .pdf, .docx, .pptx, .xlsx, .csv, .html, .md or .txt. For other text, use write_file.",
        );
    };
    let mut document = markdown::parse(markdown, format == "pptx", Locale::new(locale)?, workspace, &mut warnings)?;
    if document.title.is_empty() {
        document.title =
            printable(&std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy()).into();
    }
    check(&document, limits)?;
    if !formulas.is_empty() && format != "xlsx" {
        warnings.push("Only an XLSX has formulas, so they are shown as text.".to_owned());
    }
    let made = match format.as_str() {
        "pdf" => {
            let bytes = typesetter.pdf(&html::write(&document))?;
            let pages = lopdf::Document::load_mem(&bytes).map(|pdf| count(pdf.get_pages().len(), "page"));
            Made { bytes, contents: pages.unwrap_or_else(|_| inventory(&document)) }
        }
        "docx" => Made { bytes: docx::write(&document, typesetter)?, contents: inventory(&document) },
        "pptx" => pptx::write(&document)?,
        "xlsx" => xlsx::write(&document, formulas, &mut warnings)?,
        "csv" => first_table(&document, &mut warnings)?,
        _ => Made { bytes: html::write(&document).into_bytes(), contents: inventory(&document) },
    };
    Ok((made, warnings))
}

fn check(document: &Document, (format, most_rows, most_columns): (&str, usize, usize)) -> Result<(), Error> {
    let rows: usize = document.tables.iter().map(|table| table.rows.len()).sum();
    let columns = document.tables.iter().map(|table| table.columns.len()).max().unwrap_or(0);
    let is_sheet = matches!(format, "xlsx" | "csv");
    let remedy = if is_sheet { "Split them between files." } else { "Put them in an XLSX, and summarise them here." };
    if is_sheet && columns == 0 {
        refused("`content` has no table. Write one with | between its cells and a |---| row, or include ![](file.csv).")
    } else if document.blocks.is_empty() {
        refused("`content` has nothing to show. Give the document as Markdown.")
    } else if rows > most_rows {
        refused(format!("The tables have {rows} rows, and the limit for .{format} is {most_rows}. {remedy}"))
    } else if columns > most_columns {
        refused(format!("A table has {columns} columns, and the limit for .{format} is {most_columns}. {remedy}"))
    } else {
        Ok(())
    }
}

fn first_table(document: &Document, warnings: &mut Vec<String>) -> Result<Made, Error> {
    if document.blocks.iter().filter(|block| !matches!(block, Block::Heading(..))).count() > 1 {
        warnings.push(
            "A CSV holds one table, so all but the first table is left out. An XLSX keeps everything.".to_owned(),
        );
    }
    let table = &document.tables[0];
    let plain = |row: &Vec<text::Text>| row.iter().map(|cell| cell.plain().into_owned()).collect();
    let rows: Vec<_> = table.has_header().then_some(&table.header).into_iter().chain(&table.rows).map(plain).collect();
    Ok(Made { bytes: to_csv(&rows)?, contents: count(table.rows.len(), "row") })
}

fn inventory(document: &Document) -> String {
    let headings = document.blocks.iter().filter(|block| matches!(block, Block::Heading(..))).count();
    let kinds = [
        (headings, "heading"),
        (document.tables.len(), "table"),
        (document.figures.len(), "chart"),
        (document.pictures.len(), "image"),
    ];
    let held: Vec<_> = kinds.into_iter().filter(|kind| kind.0 > 0).map(|(number, noun)| count(number, noun)).collect();
    if held.is_empty() { "text only".to_owned() } else { held.join(", ") }
}

fn refused<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::Refused(message.into()))
}
