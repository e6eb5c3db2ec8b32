//! A file as the window shows it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::FileInfo;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Preview {
    /// As it was when it was read.
    pub file: FileInfo,
    pub content: PreviewContent,
}

/// The window draws a PDF, a DOCX and an image by itself, from their bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PreviewContent {
    Pdf,
    Docx,
    Image,
    Table {
        sheets: Vec<SheetPreview>,
        /// Only the start of a large file has been read. Asking again waits for the whole of it.
        partial: bool,
    },
    Slides {
        /// In CSS pixels.
        width: u32,
        height: u32,
        slides: Vec<SlidePreview>,
    },
    /// As written, so it may ask for anything.
    Html {
        html: String,
    },
    Markdown {
        text: String,
    },
    Text {
        text: String,
        /// Why this is not the whole file, or not its usual form.
        note: Option<String>,
    },
    Empty,
    Unsupported,
}

/// A row is its number in the file, and then a text for each column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SheetPreview {
    pub name: String,
    pub hidden: bool,
    /// The lines above the header.
    pub title: Vec<String>,
    pub columns: Vec<ColumnPreview>,
    /// How many more there are than can be shown.
    pub columns_left_out: u32,
    pub row_count: u32,
    pub first_rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ColumnPreview {
    pub name: String,
    pub numeric: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SlidePreview {
    pub html: String,
    pub notes: String,
    pub hidden: bool,
}
