//! A routine that is run for each row of a file.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Reading, ThreadId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum BatchRequest {
    /// Checks a CSV or XLSX file against the routine's parameters, and runs nothing. The same rows, while a batch of
    /// them is unfinished, give that batch.
    Prepare {
        name: String,
        path: String,
    },
    Read {
        id: String,
    },
    /// Runs those of `rows` that are waiting, by their `number`, and with that approves their consequential steps.
    /// The other waiting rows are skipped. It also resumes.
    Start {
        id: String,
        rows: Vec<u32>,
        at_once: u32,
    },
    /// Lets the rows under way finish, and starts no more.
    Pause {
        id: String,
    },
    /// Answers with the batch as it last was.
    Discard {
        id: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Batch {
    pub id: String,
    pub routine: String,
    /// The file's name.
    pub file: String,
    pub created_at: i64,
    /// The parameters, in the order of each row's `values`.
    pub columns: Vec<String>,
    pub rows: Vec<BatchRow>,
    /// The sentences of the consequential steps that starting it approves.
    pub approves: Vec<String>,
    /// Some Errand process is running it.
    pub running: bool,
    /// The absolute path of the results sheet, once there is one.
    pub results: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct BatchRow {
    /// Counted from 1, below the header.
    pub number: u32,
    pub values: Vec<String>,
    pub state: RowState,
    pub thread: Option<ThreadId>,
    /// Why it failed, or what to check.
    pub note: String,
    pub readings: Vec<Reading>,
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RowState {
    Waiting,
    Running,
    /// A question waits in its thread.
    NeedsPerson,
    Done,
    Failed,
    Skipped,
    /// It was cut off after a consequential step had begun, so it is never run again.
    Unknown,
}
