//! Files and documents: where a thread may read and write, and how long texts are taken in parts.

mod parts;
mod pdf;
mod table;
mod workspace;

pub use parts::{Heading, Parts, section_start};
pub use pdf::pdf_text;
pub use table::to_csv;
pub use workspace::Workspace;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0:?} is not a plain file name. Give a name with no folder in it.")]
    NotAName(String),
    #[error("There is no file at {0}.")]
    Missing(String),
    #[error("{path} is outside the folders that may be used: {allowed}.")]
    Outside { path: String, allowed: String },
    #[error("The PDF cannot be read: {0}.")]
    Pdf(String),
    #[error("The file could not be written: {0}.")]
    Write(#[from] std::io::Error),
}
