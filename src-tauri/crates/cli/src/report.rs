//! Following one run through its events, and telling it in words or as JSON.

use std::collections::HashMap;

use errand_engine::Engine;
use errand_protocol::{
    CompactionCause, Entry, EntryBody, Error, Event, Outcome, Review, ReviewVerdict, RunStatus, ThreadId,
};
use serde_json::json;

use crate::questions::Pending;
use crate::{Exit, output};

/// In seconds.
const SIGN_OF_LIFE: u64 = 30;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Words,
    Json,
}

/// Where a thread's latest run stands.
#[derive(Default)]
pub(crate) struct Standing {
    pub(crate) pending: Option<Pending>,
    pub(crate) ending: Option<(RunStatus, Option<Error>)>,
    answer: Option<String>,
    /// The files presented since the person's last task: each one's path, and where its copy went.
    files: Vec<(String, Option<String>)>,
    /// It is a routine's, whose files are wanted where they were copied to.
    is_routine: bool,
}

impl Standing {
    pub(crate) fn of(entries: &[Entry]) -> Self {
        let mut standing = Self::default();
        entries.iter().for_each(|entry| standing.apply(entry));
        standing
    }

    pub(crate) fn apply(&mut self, entry: &Entry) {
        match entry.body.unwrapped() {
            (_, EntryBody::ActionFinished { call_id, .. }) => {
                self.pending.take_if(|pending| pending.question.call_id == *call_id);
            }
            (Some(_), _) => {}
            (_, EntryBody::UserMessage { .. }) if self.is_done() || self.is_routine => {
                (self.is_routine, self.files) = (false, Vec::new())
            }
            (_, EntryBody::RunStarted { .. }) => (self.ending, self.answer) = (None, None),
            (_, EntryBody::FilePresented { file, copy }) => {
                self.files.retain(|(path, _)| *path != file.path);
                self.files.push((file.path.clone(), copy.clone().filter(|_| self.is_routine)));
            }
            (_, EntryBody::ModelReplied(reply)) => {
                self.answer = reply.calls.is_empty().then(|| reply.text.trim().to_owned());
            }
            (_, EntryBody::Answered(answer)) => self.answer = Some(answer.whole.clone()),
            (_, EntryBody::RoutineStarted { .. }) => (self.is_routine, self.files) = (true, Vec::new()),
            (_, EntryBody::RoutineFinished(result)) => self.answer = Some(result.answer.replace("\n\n", "\n")),
            (_, EntryBody::QuestionAsked(question)) => {
                self.pending = Some(Pending { seq: entry.seq, question: question.clone() });
            }
            (_, EntryBody::QuestionAnswered { .. } | EntryBody::Rewound { .. }) => self.pending = None,
            (_, EntryBody::RunFinished { status, error }) => self.ending = Some((*status, error.clone())),
            _ => {}
        }
    }

    pub(crate) fn is_done(&self) -> bool {
        matches!(self.ending, Some((RunStatus::Done, _)))
    }
}

pub(crate) struct Report {
    engine: Engine,
    pub(crate) thread: ThreadId,
    pub(crate) standing: Standing,
    format: Format,
    /// The last entry that `standing` has taken in.
    seen: u64,
    /// An entry has come since then. Until one has, `standing` may tell of an earlier run.
    pub(crate) begun: bool,
    /// How long the model must have been silent for that to be said again.
    next_sign_of_life: u64,
    /// The titles of the subagents.
    titles: HashMap<u32, String>,
}

impl Report {
    /// `earlier` is the thread's log from before this command did anything.
    pub(crate) fn start(engine: Engine, thread: ThreadId, earlier: &[Entry], format: Format) -> Self {
        match format {
            Format::Words => output::progress(&format!("Thread {thread}")),
            Format::Json => output::json(&json!({"type": "started", "thread": thread})),
        }
        let (standing, seen) = (Standing::of(earlier), earlier.last().map_or(0, |entry| entry.seq));
        Self { engine, thread, standing, format, seen, begun: false, next_sign_of_life: 0, titles: HashMap::new() }
    }

    pub(crate) fn tell(&mut self, event: &Event) {
        match event {
            Event::Entry { thread, entry } if *thread == self.thread && entry.seq > self.seen => {
                (self.begun, self.next_sign_of_life) = (true, 0);
                self.standing.apply(entry);
            }
            Event::Delta { thread, .. }
            | Event::Working { thread, .. }
            | Event::Output { thread, .. }
            | Event::Retrying { thread, .. }
                if thread.root() == self.thread => {}
            _ => return,
        }
        match (self.format, event) {
            (Format::Json, _) => output::json(&json!(event)),
            (_, Event::Entry { entry, .. }) => self.narrate(&entry.body),
            (_, Event::Output { text, .. }) => text.lines().for_each(|line| output::progress(&format!("  {line}"))),
            (_, Event::Working { seconds, .. }) if *seconds >= self.next_sign_of_life => {
                self.next_sign_of_life = seconds + SIGN_OF_LIFE;
                output::progress(&format!("The model is still working ({seconds} s)."));
            }
            (_, Event::Retrying { error, delay_ms, .. }) => {
                output::progress(&format!("{} Trying again in {} s.", error.cause, delay_ms.div_ceil(1000)));
            }
            _ => {}
        }
    }

    fn narrate(&mut self, body: &EntryBody) {
        let (agent, body) = body.unwrapped();
        if let (Some(agent), EntryBody::Delegated { title, .. }) = (agent, body) {
            self.titles.insert(agent, title.clone());
        }
        let label = agent.and_then(|agent| self.titles.get(&agent)).map(|title| format!("  [{title}] "));
        if let Some(words) = in_words(body) {
            output::progress(&(label.unwrap_or_default() + &words));
        }
    }

    pub(crate) fn finish(self, status: RunStatus, error: Option<Error>) -> Exit {
        let Self { engine, thread, standing, format, .. } = self;
        let own = |path| Some(engine.locate_file(&thread, path).ok()?.to_string_lossy().into_owned());
        let files: Vec<_> =
            standing.files.iter().filter_map(|(path, copy)| copy.clone().or_else(|| own(path))).collect();
        let answer = standing.answer.filter(|_| status == RunStatus::Done);
        let pending = standing.pending.filter(|_| status == RunStatus::Waiting);
        if let Some(error) = &error {
            output::failure(error);
        }
        match (&pending, status) {
            (Some(pending), _) => output::progress(&pending.advice(&thread)),
            (None, RunStatus::Done) => {}
            (None, _) if standing.is_routine => {}
            (None, _) => {
                let stopped = if status == RunStatus::Stopped { "Stopped. " } else { "" };
                output::progress(&format!("{stopped}To go on: errand resume {thread}"));
            }
        }
        match format {
            Format::Words => {
                files.iter().for_each(|file| output::progress(&format!("File: {file}")));
                answer.iter().for_each(|answer| output::result(answer));
            }
            Format::Json => output::json(&json!({
                "type": "finished", "thread": thread, "status": status, "answer": answer, "files": files,
                "error": error, "question": pending.map(|pending| pending.question),
            })),
        }
        match status {
            RunStatus::Done => Exit::Done,
            RunStatus::Failed => Exit::Failed,
            RunStatus::Stopped | RunStatus::Limited | RunStatus::Waiting => Exit::Unfinished,
        }
    }
}

fn in_words(body: &EntryBody) -> Option<String> {
    Some(match body {
        EntryBody::ModelReplied(reply) if !reply.calls.is_empty() && !reply.text.trim().is_empty() => {
            reply.text.trim().to_owned()
        }
        EntryBody::ActionFinished { outcome: Outcome::Failed, summary, text, .. } => {
            format!("- {summary}: {:.200}", text.lines().next().unwrap_or_default())
        }
        EntryBody::ActionFinished { summary, .. } => format!("- {summary}"),
        EntryBody::Delegated { .. } => "- Got its task".to_owned(),
        EntryBody::SentBack { uncovered, .. } if !uncovered.is_empty() => {
            format!("- Went back for: {}", uncovered.join("; "))
        }
        EntryBody::RoutineStarted { launch, .. } => format!("Running the routine {}.", launch.name),
        EntryBody::StepHandedOver { number, cause: Some(cause), .. } => {
            format!("Step {number} stopped. {cause} The model is repairing it.")
        }
        EntryBody::StepHandedOver { number, .. } => format!("Step {number} is the model's."),
        EntryBody::StepReturned { done: true } => "The routine goes on.".to_owned(),
        EntryBody::Reopened { .. } => "- Opened the tabs again".to_owned(),
        EntryBody::Compacted { cause, .. } if *cause != CompactionCause::NextAttempt => {
            "- Summarised the steps so far, to make room".to_owned()
        }
        EntryBody::Reviewed(Review { attempt, of, verdict, parts, .. }) => {
            let verdict = match verdict {
                ReviewVerdict::Passed => "passed its review",
                ReviewVerdict::Failed => "failed its review",
                ReviewVerdict::Unclear => "got no clear review",
            };
            let missing = parts.iter().filter(|part| !part.met).map(|part| format!("\n  Missing: {}", part.text));
            format!("Attempt {attempt} of {of} {verdict}.{}", missing.collect::<String>())
        }
        _ => return None,
    })
}
