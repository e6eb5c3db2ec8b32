//! What a file says: its text, its sheets or its picture.

mod html;
mod kind;
mod markdown;
mod office;
mod package;
mod pdf;
mod picture;
mod sheet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use kind::Kind;
use office::{chart, docx, pptx};
pub use package::{Package, Relationship, package};
pub use pdf::{pdf, pdf_text};
pub use picture::{is_picture, picture};
pub(crate) use sheet::letters;
pub use sheet::{Rows, Sheet};
use sheet::{delimited, excel, ods};

use crate::{Error, extension};

/// In bytes. The detector is slow once it is past plain ASCII, and needs far less than this.
const ENCODING_SAMPLE: usize = 200_000;
/// Room for the deepest nesting that the guards let through. Only what is used of it takes memory.
const STACK: usize = 64 << 20;

pub struct Reading {
    pub text: String,
    /// Otherwise it is the file's own text, line for line.
    pub is_markdown: bool,
}

pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + ENCODING_SAMPLE)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    let start = || text.chars().take(ENCODING_SAMPLE);
    let controls = start().filter(|c| c.is_ascii_control() && !c.is_ascii_whitespace() && *c != '\u{1b}').count();
    // A ninth of random bytes are control codes. Text has a few at most, such as the padding of a field.
    if controls > 1 && controls * 20 > start().count() {
        let cause = "The file holds binary data, not text. If it is UTF-16 with no byte-order mark, save it as UTF-8.";
        return Err(Error::Refused(cause.to_owned()));
    }
    Ok(text.replace('\0', ""))
}

/// A document as Markdown, or a text file with plain line feeds.
pub fn text(path: &str, bytes: &[u8]) -> Result<String, Error> {
    reading(path, bytes).map(|reading| reading.text)
}

pub fn reading(path: &str, bytes: &[u8]) -> Result<Reading, Error> {
    contained(|| {
        let text = match Kind::of(path, bytes)? {
            Kind::Pdf => pdf_text(bytes)?,
            Kind::Zip => zipped(bytes)?,
            Kind::Xls => tables(&excel::xls(bytes)?)?,
            Kind::Html(page) if extension(path).contains("htm") => html::text(&page)?,
            Kind::Html(page) => format!("(despite its name, this file is a web page)\n\n{}", html::text(&page)?),
            Kind::Delimited(text) => tables(&[delimited::sheet("", &text, usize::MAX)?])?,
            Kind::Plain(text) => {
                let is_markdown = ["md", "markdown"].contains(&extension(path).as_str());
                return Ok(Reading { text: text.replace("\r\n", "\n").replace('\r', "\n"), is_markdown });
            }
        };
        Ok(Reading { text, is_markdown: true })
    })
}

pub fn sheets(path: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    first_rows(path, bytes, usize::MAX)
}

/// As `sheets`, but sooner: it may stop after `most` rows of each sheet, counting the title and the header.
pub fn first_rows(path: &str, bytes: &[u8], most: usize) -> Result<Vec<Sheet>, Error> {
    read_sheets(path, bytes, most, true)
}

/// As `first_rows`, but without an XLSX's number formats, so that its dates are written as 2027-01-31.
pub fn unformatted_rows(path: &str, bytes: &[u8], most: usize) -> Result<Vec<Sheet>, Error> {
    read_sheets(path, bytes, most, false)
}

fn read_sheets(path: &str, bytes: &[u8], most: usize, formatted: bool) -> Result<Vec<Sheet>, Error> {
    let name = std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    contained(|| match Kind::of(path, bytes)? {
        Kind::Pdf => Err(Error::Refused("The file is a PDF, not a table.".to_owned())),
        Kind::Zip => workbook(bytes, &Package::unpack(bytes)?, most, formatted),
        Kind::Xls => excel::xls(bytes),
        Kind::Html(page) => html::sheets(&page),
        Kind::Delimited(text) | Kind::Plain(text) => Ok(vec![delimited::sheet(&name, &text, most)?]),
    })
}

fn zipped(bytes: &[u8]) -> Result<String, Error> {
    let package = Package::unpack(bytes)?;
    match contents(&package)?.as_str() {
        "document" => docx::text(&package),
        "presentation" => pptx::text(&package),
        _ => Ok(tables(&workbook(bytes, &package, usize::MAX, true)?)? + &chart::listed(&package)),
    }
}

fn workbook(bytes: &[u8], package: &Package, most_rows: usize, formatted: bool) -> Result<Vec<Sheet>, Error> {
    match contents(package)?.as_str() {
        "ods" => ods::sheets(package),
        "workbook" => excel::xlsx(bytes, package, most_rows, formatted),
        other => Err(Error::Refused(format!("The file is a {other:.40}, not a workbook."))),
    }
}

/// What an Office file's main part calls itself.
fn contents(package: &Package) -> Result<String, Error> {
    if ods::is_ods(package) {
        return Ok("ods".to_owned());
    }
    package.root_name(&package.main_part()?)
}

fn tables(sheets: &[Sheet]) -> Result<String, Error> {
    let mut text = String::new();
    sheets.iter().try_for_each(|sheet| sheet.write_markdown(&mut text))?;
    text.truncate(text.trim_end().len());
    Ok(text)
}

/// Runs on a thread of its own, which has a stack of a known size and survives a library's panic on a damaged file.
fn contained<T: Send>(read: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, read)?;
        thread.join().unwrap_or_else(|_| Err(package::damaged("it breaks the rules of its format")))
    })
}
