//! A thread's files, made ready for the window to show.

mod tables;
mod text;

use std::ops::Range;

use errand_files::{extension, read, slides};
use errand_protocol::{Error, Preview, PreviewContent, SlidePreview, ThreadId};
use errand_tools::files::info_of;
pub(crate) use tables::Tables as Previews;

use crate::Engine;
use crate::files::{blocking, to_protocol};

const TABLES: [&str; 6] = ["csv", "tsv", "xlsx", "xlsm", "xls", "ods"];
const PICTURES: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "bmp"];
/// In bytes of XML, which is about 300 pages. Laying out more would freeze the window.
const LONGEST_DOCX: usize = 5_000_000;

impl Engine {
    pub(crate) async fn preview(&self, thread: &ThreadId, path: String) -> Result<Preview, Error> {
        let workspace = self.workspace(thread)?;
        let file = info_of(workspace.describe(&path).map_err(to_protocol)?);
        let content = if file.size == 0 {
            PreviewContent::Empty
        } else if TABLES.contains(&extension(&path).as_str()) {
            self.0.previews.preview(workspace, &file).await?
        } else {
            blocking(move || content_of(&path, &workspace.read(&path)?)).await?
        };
        Ok(Preview { file, content })
    }

    /// The bytes of a PDF, a DOCX or an image, once they are known not to be corrupt, encrypted or without end.
    pub async fn preview_bytes(&self, thread: &ThreadId, path: String) -> Result<Vec<u8>, Error> {
        let workspace = self.workspace(thread)?;
        blocking(move || {
            let bytes = workspace.read(&path)?;
            match extension(&path).as_str() {
                "pdf" => drop(read::pdf(&bytes)?),
                "docx" => drop(read::package(&bytes)?),
                "svg" => text::check_drawing(&bytes)?,
                _ => drop(read::picture(&bytes)?),
            }
            Ok(bytes)
        })
        .await
    }

    pub(crate) async fn read_rows(
        &self,
        thread: &ThreadId,
        path: String,
        sheet: u32,
        rows: Range<u32>,
    ) -> Result<Vec<Vec<String>>, Error> {
        let workspace = self.workspace(thread)?;
        let file = info_of(workspace.describe(&path).map_err(to_protocol)?);
        self.0.previews.rows(workspace, &file, sheet, rows).await
    }
}

fn content_of(path: &str, bytes: &[u8]) -> Result<PreviewContent, errand_files::Error> {
    Ok(match extension(path).as_str() {
        "pdf" => PreviewContent::Pdf,
        "docx" if is_too_long(bytes)? => text::unformatted(read::text(path, bytes)?),
        "docx" => PreviewContent::Docx,
        "pptx" => {
            let slides::Deck { width, height, slides } = slides::render(bytes)?;
            let slides =
                slides.into_iter().map(|slides::Slide { html, notes, hidden }| SlidePreview { html, notes, hidden });
            PreviewContent::Slides { width, height, slides: slides.collect() }
        }
        kind if kind == "svg" || PICTURES.contains(&kind) || read::is_picture(bytes) => PreviewContent::Image,
        kind => read::decode(bytes).map_or(PreviewContent::Unsupported, |decoded| text::preview(kind, decoded)),
    })
}

fn is_too_long(docx: &[u8]) -> Result<bool, errand_files::Error> {
    let package = read::package(docx)?;
    Ok(package.part(&package.main_part()?).is_some_and(|xml| xml.len() > LONGEST_DOCX))
}
