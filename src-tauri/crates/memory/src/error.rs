//! Why memory cannot be read or changed.

use std::path::PathBuf;

/// It displays as its cause, in a whole sentence.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("The note is empty.")]
    Empty,
    #[error("The note has {length} characters, and the limit is {limit}.")]
    TooLong { length: usize, limit: usize },
    #[error("The note seems to hold a password, a key, a one-time code or a card number.")]
    Secret,
    #[error("Line {0} seems to hold a password, a key, a one-time code or a card number.")]
    SecretOnLine(usize),
    #[error("{name} is over its limit of {} KB.", limit / 1000)]
    TooLarge { name: String, limit: usize },
    #[error("{0} would be over its limit of {1} KB.")]
    Full(&'static str, usize),
    #[error("{0} is not UTF-8 text.")]
    NotText(String),
    #[error("{0} has a code block or a comment that is never closed.")]
    Unclosed(&'static str),
    #[error("{0} has changed since you opened it.")]
    ChangedMeanwhile(&'static str),
    #[error("No note has those words.")]
    NoSuchNote,
    #[error("{0} notes have those words.")]
    SeveralNotes(usize),
    #[error("That suggestion is no longer waiting.")]
    NoSuchProposal,
    #[error("{0} suggestions are waiting already, which is the limit.")]
    TooManyProposals(usize),
    #[error("{} is damaged: {reason}.", path.display())]
    Damaged { path: PathBuf, reason: String },
    #[error("{} cannot be used: {reason}.", path.display())]
    Disk { path: PathBuf, reason: String },
}

impl Error {
    pub fn next_step(&self) -> &'static str {
        match self {
            Self::Empty => "Write what is to be remembered.",
            Self::TooLong { .. } => "Shorten it, or make two notes of it.",
            Self::Secret | Self::SecretOnLine(_) => {
                "Memory is plain text, so leave that out. A password belongs in Settings, under Logins."
            }
            Self::TooLarge { .. } | Self::Full(..) => "Remove the notes that are no longer needed.",
            Self::NotText(_) => "Open it in your editor and save it as UTF-8.",
            Self::Unclosed(_) => "Close it, then try again.",
            Self::ChangedMeanwhile(_) => "Nothing was saved. Compare your text with the file as it is now.",
            Self::NoSuchNote | Self::SeveralNotes(_) => "Quote the whole note.",
            Self::NoSuchProposal => "Look at the list again.",
            Self::TooManyProposals(_) => "Approve or reject some in Settings, under Memory.",
            Self::Damaged { .. } => "Delete it. Only the suggestions that were waiting will be lost.",
            Self::Disk { .. } => "Check its permissions and the free space on the disk.",
        }
    }
}
