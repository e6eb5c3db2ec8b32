//! Changes to existing documents, and the drawing of slides.

mod cells;
mod pdfs;
mod replacing;
mod slides;

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use errand_tests::office::convert;
use tokio::sync::OnceCell;

use crate::harness::Bench;

type Parts = BTreeMap<String, Vec<u8>>;

/// Has LibreOffice write a file from the inside of a flat OpenDocument one. `PICTURE` stands for an image.
async fn written(kind: &str, content: &str, format: &str) -> Vec<u8> {
    let standard = ["office", "style", "text", "table", "chart", "presentation"].map(|name| (name, name));
    let renamed =
        [("draw", "drawing"), ("fo", "xsl-fo-compatible"), ("svg", "svg-compatible"), ("number", "datastyle")];
    let declare = |(prefix, name): &(&str, &str)| {
        format!(r#" xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0""#)
    };
    let namespaces: String = standard.iter().chain(&renamed).map(declare).collect();
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(40, 30, image::Rgb([200, 40, 40])).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let picture = format!(
        "<draw:image><office:binary-data>{}</office:binary-data></draw:image>",
        BASE64_STANDARD.encode(png.get_ref())
    );
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join(format!("source.fod{}", &kind[..1]));
    let flat = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?><office:document{namespaces} xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2" office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.{kind}">{}</office:document>"#,
        content.replace("PICTURE", &picture)
    );
    std::fs::write(&source, flat).unwrap();
    std::fs::read(&convert(&[source], format).await[0]).unwrap()
}

async fn deck() -> &'static [u8] {
    static DECK: OnceCell<Vec<u8>> = OnceCell::const_new();
    DECK.get_or_init(|| written("presentation", include_str!("sources/deck.xml"), "pptx")).await
}

fn unzip(bytes: &[u8]) -> Parts {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let part = |index| {
        let (mut entry, mut content) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        (entry.name().unwrap().to_string(), content)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(part).collect()
}

fn zipped(parts: &Parts) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn xml<'a>(parts: &'a Parts, name: &str) -> &'a str {
    str::from_utf8(&parts[name]).unwrap()
}

/// Puts into a part what Microsoft Office writes and LibreOffice does not, in place of the first match.
fn patch(parts: &mut Parts, name: &str, pattern: &str, new: &str) {
    let (pattern, old) = (regex::Regex::new(pattern).unwrap(), xml(parts, name));
    assert!(pattern.is_match(old), "{pattern} is not in {old}");
    parts.insert(name.to_owned(), pattern.replace(old, new).into_owned().into());
}

/// The parts that are not byte for byte the same in both.
fn differing<'a>(before: &'a Parts, after: &'a Parts) -> Vec<&'a str> {
    let names = before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)));
    names.filter(|name| before.get(*name) != after.get(*name)).map(String::as_str).collect()
}

fn stored(bench: &Bench, path: &str) -> Vec<u8> {
    std::fs::read(bench.folder.join(path)).unwrap()
}

#[track_caller]
fn assert_has(text: &str, wanted: &[&str]) {
    for wanted in wanted {
        assert!(text.contains(wanted), "{wanted:?} is not in {text}");
    }
}
