//! What the window, the CLI and the MCP server say to the engine, and what they hear back.
//!
//! Only data lives here. The UI's types are generated from it.

mod batch;
mod browser;
mod command;
mod entry;
mod error;
mod event;
mod file;
mod login;
mod memory;
mod preview;
mod question;
mod remote;
mod research;
mod routine;
mod schedule;
mod search;
mod servers;
mod settings;
mod skills;
mod task;
mod thread;
mod trace;

pub use batch::*;
pub use browser::{
    BrowserInput, BrowserState, Driver, Dropdown, DropdownOption, Highlight, MouseAction, PageDialog, Tab,
};
pub use command::{Command, ExportFormat, MessageOptions, Response};
pub use entry::{Entry, EntryBody, ModelReply, Outcome, RunStatus, ToolCall, Usage};
pub use error::{Error, ErrorCode};
pub use event::{DeltaKind, Event};
pub use file::{Attachment, FileInfo};
pub use login::{Accounts, Credentials, ImportReport, Login, LoginDraft, Secret, SignIn};
pub use memory::*;
pub use preview::*;
pub use question::{
    Answer, Asker, Card, CardValue, Consequence, Permission, Permit, Question, QuestionKind, SignInRequest,
};
pub use remote::*;
pub use research::{CheckedAnswer, Finding, Flag};
pub use routine::*;
pub use schedule::*;
pub use search::{SearchService, SearchSettings};
pub use servers::*;
pub use settings::{
    Api, ApproveMode, AskRule, BrowserSettings, Discovered, Effort, Endpoint, KeySource, ModelSettings, Preset, Price,
    SafetySettings, SavedKey, Settings, SettingsView, Theme, ToolCalls, ToolInfo,
};
pub use skills::*;
pub use task::{
    CompactionCause, Limits, Marks, ModelChoice, Review, ReviewVerdict, ReviewedPart, TaskMode, Todo, TodoStatus,
};
pub use thread::{Activity, ThreadId, ThreadSummary};
pub use trace::{Aftereffect, Element, Row, Trace};
