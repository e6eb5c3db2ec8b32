//! What Errand remembers, as the window shows and changes it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ThreadId;

/// Each is answered with memory as it then stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum MemoryRequest {
    Read,
    /// The same, with the newest `count` diary entries that hold every word of `search`.
    ReadDiary {
        search: String,
        count: u32,
    },
    /// `text` takes the place of the proposed words.
    Approve {
        id: String,
        text: Option<String>,
    },
    Reject {
        id: String,
    },
    /// It is refused unless the file's text is still `base`.
    Save {
        file: String,
        base: String,
        text: String,
    },
    Forget {
        file: String,
        note: MemoryNote,
    },
    DeleteDiaryEntry {
        id: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct MemoryView {
    pub folder: String,
    /// Oldest first.
    pub proposals: Vec<MemoryProposal>,
    /// Why the proposals cannot be read.
    pub problem: Option<crate::Error>,
    pub files: Vec<MemoryFile>,
    /// Empty unless it was asked for.
    pub diary: Vec<DiaryEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct MemoryFile {
    pub name: String,
    pub text: String,
    pub notes: Vec<MemoryNote>,
    /// Why it cannot be read.
    pub problem: Option<crate::Error>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct MemoryNote {
    /// Its site or its section.
    pub heading: String,
    pub text: String,
}

/// A change that waits for the person. One that both adds and removes is a correction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct MemoryProposal {
    pub id: String,
    pub thread: ThreadId,
    pub created_at: i64,
    pub add: Option<MemoryNote>,
    pub remove: Option<MemoryNote>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct DiaryEntry {
    pub id: String,
    /// Such as 2026-03-31.
    pub date: Option<String>,
    pub thread: Option<ThreadId>,
    pub title: String,
    pub details: Vec<String>,
}
