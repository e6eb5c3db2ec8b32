//! What the engine announces to every shell.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{BrowserState, Entry, Error, ThreadId, ThreadSummary};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A thread is new, or its summary differs. Changes made by other processes are announced too.
    ThreadChanged {
        summary: ThreadSummary,
    },
    ThreadDeleted {
        thread: ThreadId,
    },
    /// Sent once for each new entry, in order, whichever process wrote it.
    Entry {
        thread: ThreadId,
        entry: Entry,
    },
    /// A piece of the reply being written. It is not stored: `ModelReplied` replaces the pieces.
    Delta {
        thread: ThreadId,
        kind: DeltaKind,
        text: String,
    },
    /// A piece of what the command under way prints. It is not stored: `ActionFinished` replaces the pieces.
    Output {
        thread: ThreadId,
        text: String,
    },
    /// The model has been silent for a while, but its server is alive and at work on the reply.
    Working {
        thread: ThreadId,
        seconds: u64,
    },
    /// The model call failed and is about to be repeated. The pieces sent so far are void.
    Retrying {
        thread: ThreadId,
        error: Error,
        attempt: u32,
        delay_ms: u64,
    },
    /// A run has ended, and the store would not take its end. That is logged once the store works again.
    RunLost {
        thread: ThreadId,
        error: Error,
    },
    /// What is remembered, or waits for the person's approval, has changed.
    MemoryChanged,
    /// This process has changed a routine or a schedule. A run is announced by its thread.
    RoutinesChanged,
    /// This process has changed the state of a row, or of the whole.
    BatchChanged {
        id: String,
    },
    /// For the desktop to show, such as that a watched value has changed.
    Notice {
        title: String,
        text: String,
        thread: Option<ThreadId>,
    },
    /// `thread` may be a subagent's: `THREAD/NUMBER`.
    Browser {
        thread: ThreadId,
        state: BrowserState,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DeltaKind {
    Text,
    Reasoning,
}
