//! Every command with its response, in one list, so that the two cannot drift apart in Rust or in the UI.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Answer, BrowserState, Discovered, Endpoint, Entry, KeySource, Settings, SettingsView, ThreadId, ThreadSummary,
};

macro_rules! commands {
    ($($(#[doc = $doc:literal])* $name:ident { $($field:ident: $kind:ty),* } -> $response:ty;)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
        #[serde(tag = "type", rename_all = "snake_case")]
        pub enum Command {
            $($(#[doc = $doc])* $name { $($field: $kind),* },)*
        }

        /// The answer to the command of the same name.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
        #[serde(tag = "type", content = "value", rename_all = "snake_case")]
        pub enum Response {
            $($name($response),)*
        }
    };
}

commands! {
    /// Newest first. `search` looks in titles, messages and answers.
    ListThreads { search: Option<String> } -> Vec<ThreadSummary>;
    /// The whole log, rewound entries included.
    ReadThread { thread: ThreadId } -> Vec<Entry>;
    RenameThread { thread: ThreadId, title: String } -> ();
    /// Stops its run, closes its browser and removes its files.
    DeleteThread { thread: ThreadId } -> ();
    /// Starts a run, in a new thread if none is named, or steers the run under way. While a question waits,
    /// the message answers a text question and declines any other.
    SendMessage { thread: Option<ThreadId>, text: String } -> ThreadId;
    /// Rewinds to the person's message `seq`, puts `text` in its place and runs again.
    EditMessage { thread: ThreadId, seq: u64, text: String } -> ();
    /// Carries on from where a failed, stopped or limited run ended.
    Continue { thread: ThreadId } -> ();
    AnswerQuestion { thread: ThreadId, question: u64, answer: Answer } -> ();
    Stop { thread: ThreadId } -> ();
    ReadBrowser { thread: ThreadId } -> BrowserState;
    CloseBrowser { thread: ThreadId } -> ();
    /// A screenshot named in the log, as a `data:` URL.
    ReadScreenshot { thread: ThreadId, image: String } -> String;
    ReadSettings {} -> SettingsView;
    /// `key` is stored in the keyring for the endpoint in `settings`.
    SaveSettings { settings: Settings, key: KeySource } -> SettingsView;
    DiscoverModels {} -> Vec<Discovered>;
    ListModels { endpoint: Endpoint } -> Vec<String>;
    /// Asks the model for a short reply, offering it a tool.
    TestConnection { endpoint: Endpoint, model: String } -> ();
}
