//! A thread's files, and those that the person brings to it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FileInfo {
    /// From the thread's folder, with `/` between its parts.
    pub path: String,
    /// In bytes.
    pub size: u64,
    pub modified_at: i64,
}

/// A file to copy into the thread's folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Attachment {
    Path { path: String },
    Bytes { name: String, base64: String },
}
