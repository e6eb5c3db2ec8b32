//! The entries of a thread's log. They are stored as this JSON, so a change must keep old entries readable.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{
    Answer, CheckedAnswer, CompactionCause, Error, FileInfo, Finding, Launch, Limits, Marks, ModelChoice, Permit,
    Question, Review, RoutineResult, TaskMode, Todo, Trace,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Entry {
    /// The position in its thread, counted from 1 with no gaps.
    pub seq: u64,
    pub created_at: i64,
    pub body: EntryBody,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum EntryBody {
    /// A task, or a message that steers the run under way.
    UserMessage {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<_>", optional)]
        attachments: Vec<FileInfo>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(as = "Option<_>", optional)]
        mode: TaskMode,
    },
    /// `time_zone` is an IANA name. With the entry's time, it gives the model today's date.
    RunStarted {
        model: String,
        time_zone: String,
        /// The thread had no page open, so any that the model saw earlier is gone.
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(skip)]
        browser_closed: bool,
        /// The persistent profile that the thread browses in.
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(optional)]
        profile: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(optional)]
        limits: Option<Limits>,
        /// The thread's own model, if it has one.
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(optional)]
        choice: Option<ModelChoice>,
    },
    ModelReplied(ModelReply),
    /// Written before the tool runs. `summary` is a sentence such as "Clicking Checkout".
    ActionStarted {
        call_id: String,
        summary: String,
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(skip)]
        marks: Marks,
    },
    /// Every call in a reply gets one, including a call that never started.
    ActionFinished {
        call_id: String,
        outcome: Outcome,
        /// A sentence such as "Clicked Checkout".
        summary: String,
        /// What the model is told.
        text: String,
        /// An image that the model asked for, as the name of a file in the thread's screenshots.
        image: Option<String>,
        /// `text` may hold words from a page, so the prompt fences it.
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(skip)]
        untrusted: bool,
        /// Errand's own words to the model, which follow the result outside its fence.
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(as = "Option<_>", optional)]
        advice: Vec<String>,
        /// The addresses of the open tabs, the current one last, if they have changed.
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(skip)]
        tabs: Option<Vec<String>>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(skip)]
        trace: Option<Box<Trace>>,
    },
    /// The page after an action, for the person only. It may arrive well after that action's result.
    ScreenshotTaken {
        call_id: String,
        image: String,
    },
    /// A file for the person, as it was then. `copy` is where the output folder got it.
    FilePresented {
        file: FileInfo,
        copy: Option<String>,
    },
    /// The entry's `seq` identifies the question.
    QuestionAsked(Question),
    QuestionAnswered {
        question: u64,
        answer: Answer,
    },
    /// The model has seen a page of a site that the browser is signed in to. Each site is noted once.
    PrivateSiteRead {
        site: String,
    },
    /// The person has worked the browser. `view` is the page as they left it, on `site`, and nothing of how.
    HandedBack {
        site: Option<String>,
        view: String,
    },
    /// The whole plan, in place of any earlier one.
    PlanWritten {
        todos: Vec<Todo>,
        by_person: bool,
    },
    /// An entry of a subagent's, counted from 1. Its questions and their answers are the thread's own entries.
    Subagent {
        agent: u32,
        body: Box<EntryBody>,
    },
    /// A subagent's task, from the `task` call `call_id`. Unlike the person's words, it grants nothing.
    Delegated {
        call_id: String,
        title: String,
        description: String,
    },
    /// The prompt starts afresh with `opening`, followed by the last reply and its results if `keeps_last`.
    Compacted {
        cause: CompactionCause,
        /// The model's own notes, which `opening` includes.
        summary: String,
        opening: String,
        keeps_last: bool,
        usage: Option<Usage>,
    },
    Reviewed(Review),
    FindingRecorded(Finding),
    /// In research, the reply before this was not accepted as the end. `text` tells the model why.
    SentBack {
        /// The parts of the objective that have no finding. It is empty the first time, when none is matched yet.
        uncovered: Vec<String>,
        text: String,
    },
    /// In research this is the answer, and the reply before it only a draft.
    Answered(CheckedAnswer),
    /// The tabs of an unfinished run were opened again. `view` tells of them.
    Reopened {
        view: String,
    },
    /// In place of a task: a routine runs, with no model. `launch` has a value for every parameter.
    RoutineStarted {
        launch: Launch,
        task: String,
        /// The sites and logins that its own thread was granted.
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(skip)]
        permits: Vec<Permit>,
    },
    /// The calls up to `StepReturned` are a model's. With a `cause`, the step failed and the model is to repair it.
    StepHandedOver {
        number: String,
        sentence: String,
        cause: Option<String>,
        /// What the model's prompt starts afresh with.
        #[ts(skip)]
        brief: String,
    },
    StepReturned {
        done: bool,
    },
    /// What a routine came to. It is logged however the run ends.
    RoutineFinished(RoutineResult),
    /// Edit and retry: the entries from `from` up to this one no longer count.
    Rewound {
        from: u64,
    },
    RunFinished {
        status: RunStatus,
        error: Option<Error>,
    },
}

impl EntryBody {
    /// The subagent whose entry this is, if any, and the entry itself.
    pub fn unwrapped(&self) -> (Option<u32>, &Self) {
        match self {
            Self::Subagent { agent, body } => (Some(*agent), body),
            body => (None, body),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ModelReply {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<ToolCall>,
    pub usage: Option<Usage>,
    /// How many of the person's messages arrived while this was written, and so follow it in the prompt.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(skip)]
    pub unseen_messages: usize,
    /// The provider's own items, such as reasoning signatures, to be sent back unchanged.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[ts(skip)]
    pub opaque: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolCall {
    /// Unique within its thread.
    pub id: String,
    pub name: String,
    /// As the model wrote them, which need not be valid JSON.
    pub arguments: String,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    #[ts(skip)]
    pub opaque: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Usage {
    pub input_tokens: u64,
    /// The part of `input_tokens` that came from the provider's cache.
    pub cached_tokens: u64,
    pub output_tokens: u64,
    /// In US dollars, if the model's price was known.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub cost: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Done,
    Failed,
    /// The policy or the person said no.
    Denied,
    /// Never started: an earlier call failed or changed the page, or the run ended first.
    Skipped,
    /// Stop arrived while it ran.
    Stopped,
    /// The process ended while it ran, so it may or may not have happened.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Done,
    Failed,
    Stopped,
    /// It reached a limit, such as the number of steps.
    Limited,
    /// It needs an answer that nobody was there to give. Answering carries it on.
    Waiting,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
