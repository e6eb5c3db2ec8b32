//! Making documents. Each is read back by a program that did not write it.

mod errand;
mod input;
mod pages;
mod workbooks;

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::harness::Bench;

const REPORT: &str = include_str!("report.md");

/// The file, and what the tool said.
async fn create(bench: &Bench, path: &str, content: &str) -> (PathBuf, String) {
    let said = bench.done("create_document", json!({"path": path, "content": content})).await;
    (bench.folder.join(path), said)
}

/// One that has the image of `REPORT`.
async fn bench_with_photo() -> Bench {
    let bench = Bench::open().await;
    let mut png = Cursor::new(Vec::new());
    let photo = image::RgbImage::from_fn(400, 240, |x, y| image::Rgb([(x / 2) as u8, y as u8, 160]));
    photo.write_to(&mut png, image::ImageFormat::Png).unwrap();
    bench.put("photo.png", png.into_inner());
    bench
}

fn part(file: &Path, name: &str) -> String {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(file).unwrap()).unwrap();
    let mut bytes = Vec::new();
    zip.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

#[track_caller]
fn has(text: &str, wanted: &[&str]) {
    for words in wanted {
        assert!(text.contains(words), "{words:?} is not in:\n{text:.6000}");
    }
}
