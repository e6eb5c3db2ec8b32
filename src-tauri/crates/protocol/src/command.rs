//! Every command with its response, in one list, so that the two cannot drift apart in Rust or in the UI.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Accounts, Answer, Attachment, Batch, BatchRequest, BrowserDownload, BrowserInput, BrowserSettings, BrowserState,
    Credentials, Discovered, DownloadRequest, Dropdown, Endpoint, Entry, FileInfo, ImportReport, KeySource, Login,
    LoginDraft, MemoryRequest, MemoryView, ModelChoice, Permission, Permit, Preview, RoutineChoices, RoutineDraft,
    RoutineRun, RoutinesRequest, RoutinesView, SchedulesRequest, SchedulesView, Secret, ServersRequest, ServersView,
    Settings, SettingsView, SkillsRequest, SkillsView, TaskMode, ThreadId, ThreadSummary, Todo, Values,
};

macro_rules! commands {
    ($($(#[doc = $doc:literal])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* } -> $response:ty;)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
        #[serde(tag = "type", rename_all = "snake_case")]
        #[allow(clippy::large_enum_variant, reason = "commands come one at a time, at a person's pace")]
        pub enum Command {
            $($(#[doc = $doc])* $name { $($(#[$note])* $field: $kind),* },)*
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
    SendMessage { thread: Option<ThreadId>, text: String, #[serde(default)] options: MessageOptions } -> ThreadId;
    /// Starts a run in a new thread that browses in a persistent profile.
    StartInProfile { profile: String, text: String, #[serde(default)] options: MessageOptions } -> ThreadId;
    /// Rewinds to the person's message `seq`, puts `text` in its place and runs again.
    EditMessage { thread: ThreadId, seq: u64, text: String, #[ts(optional)] model: Option<ModelChoice> } -> ();
    /// Carries on from where a failed, stopped or limited run ended. A `model` becomes the thread's own.
    Continue { thread: ThreadId, #[ts(optional)] model: Option<ModelChoice> } -> ();
    /// Replaces the plan, before or during a run. It does not approve it.
    EditPlan { thread: ThreadId, todos: Vec<Todo> } -> ();
    AnswerQuestion { thread: ThreadId, question: u64, answer: Answer } -> ();
    /// Answers a `Credentials` question. After an error, such as a locked keyring, the question still waits.
    ProvideCredentials { thread: ThreadId, question: u64, credentials: Credentials } -> ();
    Stop { thread: ThreadId } -> ();
    /// In this and the commands below that work a browser, `thread` may be a subagent's: `THREAD/NUMBER`.
    ReadBrowser { thread: ThreadId } -> BrowserState;
    CloseBrowser { thread: ThreadId } -> ();
    /// Gives the browser to the person and pauses the agent.
    TakeOver { thread: ThreadId } -> ();
    /// Send each input once the last has answered, so that they keep their order.
    SendInput { thread: ThreadId, input: BrowserInput } -> Option<Dropdown>;
    /// Takes over in a browser window of its own. Closing that window hands back.
    OpenRealWindow { thread: ThreadId } -> ();
    /// Returns the browser to the agent, with a real window's sign-in, and answers a `Takeover` question.
    HandBack { thread: ThreadId } -> ();
    /// Accepts or declines the browser's `sign_in_offer`.
    AnswerSignInOffer { thread: ThreadId, keep: bool } -> ();
    /// A screenshot named in the log, as a `data:` URL.
    ReadScreenshot { thread: ThreadId, image: String } -> String;
    /// In order of path, without screenshots, hidden folders and installed packages.
    ListFiles { thread: ThreadId } -> Vec<FileInfo>;
    PreviewFile { thread: ThreadId, path: String } -> Preview;
    /// Rows of a sheet that `PreviewFile` has named, counted from 0 below its header.
    ReadRows { thread: ThreadId, path: String, sheet: u32, from: u32, count: u32 } -> Vec<Vec<String>>;
    ExportThread { thread: ThreadId, format: ExportFormat } -> String;
    /// This and the next four answer with how things stand afterwards.
    Memory { request: MemoryRequest } -> MemoryView;
    Skills { request: SkillsRequest } -> SkillsView;
    Servers { request: ServersRequest } -> ServersView;
    Routines { request: RoutinesRequest } -> RoutinesView;
    Schedules { request: SchedulesRequest } -> SchedulesView;
    /// What saving a finished thread would give.
    DraftRoutine { thread: ThreadId, choices: RoutineChoices } -> RoutineDraft;
    /// Starts it in a new thread.
    RunRoutine { name: String, values: Values, dry_run: bool } -> ThreadId;
    /// Serves the practice shop, adds its sample routine if that is missing, and runs it.
    RunSample {} -> ThreadId;
    /// Newest first, and at most 1,000.
    ListRoutineRuns { name: String } -> Vec<RoutineRun>;
    Batch { request: BatchRequest } -> Batch;
    /// Newest first.
    ListBatches { name: String } -> Vec<Batch>;
    /// Stores the key for Brave Search in the keyring.
    SaveSearchKey { key: Secret } -> ();
    ReadSettings {} -> SettingsView;
    /// `key` is stored in the keyring for the endpoint in `settings`.
    SaveSettings { settings: Settings, key: KeySource } -> SettingsView;
    /// Does not touch the keyring.
    ReadAccounts {} -> Accounts;
    SaveLogin { login: LoginDraft } -> Login;
    RemoveLogin { id: String } -> ();
    /// `file` is a password manager's CSV export, in Base64.
    ImportLogins { file: Secret } -> ImportReport;
    /// Erases a site's kept sign-in, here and in every open browser.
    SignOut { site: String } -> ();
    CreateProfile { name: String } -> ();
    DeleteProfile { name: String } -> ();
    ListPermissions {} -> Vec<Permission>;
    RevokePermission { permit: Permit } -> ();
    /// Connects to each browser that these settings name, saved or not, and gives its name and version.
    TestBrowsers { settings: BrowserSettings } -> Vec<String>;
    /// Answers at once, with how the download stands.
    DownloadBrowser { request: DownloadRequest } -> BrowserDownload;
    DiscoverModels {} -> Vec<Discovered>;
    ListModels { endpoint: Endpoint } -> Vec<String>;
    /// Asks the model for a short reply, offering it a tool.
    TestConnection { endpoint: Endpoint, model: String } -> ();
}

/// What goes with a message besides its words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct MessageOptions {
    pub attachments: Vec<Attachment>,
    pub mode: TaskMode,
    /// The thread's model from the next run on. `None` keeps the one that it has.
    #[ts(optional)]
    pub model: Option<ModelChoice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    /// The thread's summary, then an entry a line.
    JsonLines,
    /// One page, with its screenshots in it.
    Html,
}
