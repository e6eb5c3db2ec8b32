//! Reading files as people save them.

mod documents;
mod pdf;
mod refusals;
mod tables;
mod tools;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use errand_files::read;
use errand_tests::office::convert;
use zip::write::SimpleFileOptions;

/// Has LibreOffice save the body of a flat OpenDocument file in another format.
async fn saved(folder: &Path, kind: &str, styles: &str, body: &str, format: &str) -> PathBuf {
    let open = "urn:oasis:names:tc:opendocument:xmlns";
    let plain = ["office", "text", "table", "style", "presentation", "chart"].map(|name| (name, name));
    let renamed = [("draw", "drawing"), ("number", "datastyle"), ("svg", "svg-compatible"), ("of", "of")];
    let declare =
        |(prefix, name)| format!(" xmlns:{prefix}='{open}:{name}:{}'", if name == "of" { "1.2" } else { "1.0" });
    let namespaces: String = plain.into_iter().chain(renamed).map(declare).collect();
    let source = folder.join(format!("sample.fod{}", if kind == "text" { "t" } else { &kind[..1] }));
    let xml = format!(
        "<?xml version='1.0' encoding='UTF-8'?><office:document{namespaces} xmlns:xlink='http://www.w3.org/1999/xlink' \
         xmlns:dc='http://purl.org/dc/elements/1.1/' office:version='1.3' \
         office:mimetype='application/vnd.oasis.opendocument.{kind}'>{styles}\
         <office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    );
    std::fs::write(&source, xml.replace('\'', "\"")).unwrap();
    convert(&[source], format).await.remove(0)
}

fn text_of(file: &Path) -> String {
    read::text(file.to_str().unwrap(), &std::fs::read(file).unwrap()).unwrap()
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each is an id, a kind and a target.
fn relationships(list: &[(&str, &str, &str)]) -> String {
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let one = |(id, kind, target): &(_, _, _)| {
        format!(r#"<Relationship Id="{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", list.iter().map(one).collect::<String>())
}

/// An Office file whose main part is the first.
fn office_file(parts: &[(&str, &str)]) -> Vec<u8> {
    let root = relationships(&[("main", "officeDocument", parts[0].0)]);
    zipped(&[parts, &[("_rels/.rels", &root)]].concat())
}

#[track_caller]
fn says(text: &str, pieces: &[&str]) {
    pieces.iter().for_each(|piece| assert!(text.contains(piece), "{piece:?} is not in:\n{text}"));
}
