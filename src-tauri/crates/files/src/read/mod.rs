//! What a file says: its text, its sheets or its picture.

mod html;
mod kind;
mod markdown;
mod package;
mod pdf;
mod picture;
mod sheet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use kind::Kind;
pub use package::{Package, Relationship, package};
pub use pdf::{pdf, pdf_text};
pub use picture::{is_picture, picture};
pub use sheet::{Rows, Sheet};
use sheet::{delimited, excel, ods};

use crate::Error;

/// In bytes. The detector is slow once it is past plain ASCII, and needs far less than this.
const ENCODING_SAMPLE: usize = 200_000;

pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + ENCODING_SAMPLE)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let (text, ..) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    if text.contains('\0') {
        let cause = "The file holds binary data, not text. If it is UTF-16 with no byte-order mark, save it as UTF-8.";
        return Err(Error::Refused(cause.to_owned()));
    }
    Ok(text.into_owned())
}

/// A document as Markdown, or a text file with plain line feeds.
pub fn text(path: &str, bytes: &[u8]) -> Result<String, Error> {
    contained(|| match Kind::of(path, bytes)? {
        Kind::Pdf => pdf_text(bytes),
        Kind::Zip => tables(&workbook(bytes, &Package::unpack(bytes)?, usize::MAX)?),
        Kind::Xls => tables(&excel::xls(bytes)?),
        Kind::Html(page) => html::text(&page),
        Kind::Delimited(text) => tables(&[delimited::sheet("", &text, usize::MAX)?]),
        Kind::Json(text) | Kind::Plain(text) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
    })
}

pub fn sheets(path: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    first_rows(path, bytes, usize::MAX)
}

/// As `sheets`, but sooner: it may stop after `most` rows of each sheet, counting the title and the header.
pub fn first_rows(path: &str, bytes: &[u8], most: usize) -> Result<Vec<Sheet>, Error> {
    let name = std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    contained(|| match Kind::of(path, bytes)? {
        Kind::Pdf => Err(Error::Refused("The file is a PDF, not a table.".to_owned())),
        Kind::Zip => workbook(bytes, &Package::unpack(bytes)?, most),
        Kind::Xls => excel::xls(bytes),
        Kind::Html(page) => html::sheets(&page),
        Kind::Delimited(text) | Kind::Json(text) | Kind::Plain(text) => Ok(vec![delimited::sheet(&name, &text, most)?]),
    })
}

fn workbook(bytes: &[u8], package: &Package, most_rows: usize) -> Result<Vec<Sheet>, Error> {
    if ods::is_ods(package) {
        return ods::sheets(package);
    }
    match package.xml(&package.main_part()?)?.root_element().tag_name().name() {
        "workbook" => excel::xlsx(bytes, package, most_rows),
        _ => Err(Error::Refused("The file is a document or a presentation, not a workbook.".to_owned())),
    }
}

fn tables(sheets: &[Sheet]) -> Result<String, Error> {
    let mut text = String::new();
    sheets.iter().try_for_each(|sheet| sheet.write_markdown(&mut text))?;
    text.truncate(text.trim_end().len());
    Ok(text)
}

/// Libraries panic on some damaged files.
fn contained<T>(read: impl FnOnce() -> Result<T, Error> + std::panic::UnwindSafe) -> Result<T, Error> {
    std::panic::catch_unwind(read).unwrap_or_else(|_| Err(package::damaged("it holds something impossible")))
}
