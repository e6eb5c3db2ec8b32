//! A thread's confined folder, and reading, writing and changing the documents in it.
//!
//! Only `Workspace` touches the disk. All the rest takes bytes and gives bytes, and is slow enough to need a
//! blocking thread.

pub mod edit;
mod parts;
pub mod read;
pub mod slides;
mod workspace;
pub mod write;
mod xml;

pub use parts::{Heading, Parts};
pub use workspace::{LARGEST_FILE, Listed, Workspace, check_size, size_in_words};

/// Each is a whole message, with its cause and, where there is one, the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no file at {0}.")]
    Missing(String),
    #[error("{0} is outside the folders that may be used. Give a path within the thread's folder.")]
    Outside(String),
    /// A file or a request that cannot be used as it is.
    #[error("{0}")]
    Refused(String),
    #[error("The file could not be read or written: {0}.")]
    Io(#[from] std::io::Error),
}

/// The extension of a path, in lower case.
pub fn extension(path: &str) -> String {
    std::path::Path::new(path)
        .extension()
        .map(|extension| extension.to_string_lossy().to_lowercase())
        .unwrap_or_default()
}
