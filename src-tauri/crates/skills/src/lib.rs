//! Skills in the Agent Skills format: finding and reading them, and saving the person's own.

mod bundle;
mod changes;
mod files;
mod library;
mod manifest;

pub use bundle::Bundle;
pub use library::{Broken, Catalogue, Library, Skill, Source};
pub use manifest::{Fault, Manifest};

/// Both are whole sentences.
#[derive(Debug, thiserror::Error)]
#[error("{cause} {next_step}")]
pub struct Error {
    pub cause: String,
    pub next_step: &'static str,
}

impl Error {
    fn new(cause: impl Into<String>, next_step: &'static str) -> Self {
        Self { cause: cause.into(), next_step }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let cause = format!("The skill could not be read or saved: {error}.");
        Self::new(cause, "Check its files, and that the disk has room.")
    }
}

impl From<Fault> for Error {
    fn from(Fault { line, message }: Fault) -> Self {
        Self::new(format!("SKILL.md, line {line}: {message}"), "Correct it and try again.")
    }
}
