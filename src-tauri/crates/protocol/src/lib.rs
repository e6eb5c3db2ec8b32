//! What the window, the CLI and the MCP server say to the engine, and what they hear back.
//!
//! Only data lives here. The UI's types are generated from it.

mod browser;
mod command;
mod entry;
mod error;
mod event;
mod settings;
mod thread;

pub use browser::{BrowserState, Highlight, Tab};
pub use command::{Command, Response};
pub use entry::{Answer, Entry, EntryBody, ModelReply, Outcome, Question, QuestionKind, RunStatus, ToolCall, Usage};
pub use error::{Error, ErrorCode};
pub use event::{DeltaKind, Event};
pub use settings::{
    ApproveMode, BrowserSettings, Discovered, Endpoint, KeySource, ModelSettings, Preset, SavedKey, Settings,
    SettingsView, Theme, ToolInfo,
};
pub use thread::{Activity, ThreadId, ThreadSummary};
