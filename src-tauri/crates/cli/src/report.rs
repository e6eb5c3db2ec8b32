//! Following one run through its events, and telling it in words or as JSON.

use errand_engine::Engine;
use errand_protocol::{Entry, EntryBody, Error, Event, Outcome, RunStatus, ThreadId};
use serde_json::json;

use crate::questions::Pending;
use crate::{Exit, output};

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
    /// The paths of the files presented since the person's last task.
    files: Vec<String>,
}

impl Standing {
    pub(crate) fn apply(&mut self, entry: &Entry) {
        match &entry.body {
            EntryBody::RunStarted { .. } => (self.ending, self.answer) = (None, None),
            EntryBody::FilePresented { file, .. } => {
                self.files.retain(|path| *path != file.path);
                self.files.push(file.path.clone());
            }
            EntryBody::UserMessage { .. } if matches!(self.ending, Some((RunStatus::Done, _))) => self.files.clear(),
            EntryBody::ModelReplied(reply) => {
                self.answer = reply.calls.is_empty().then(|| reply.text.trim().to_owned());
            }
            EntryBody::QuestionAsked(question) => {
                self.pending = Some(Pending { seq: entry.seq, question: question.clone() });
            }
            EntryBody::QuestionAnswered { .. } | EntryBody::ActionFinished { .. } | EntryBody::Rewound { .. } => {
                self.pending = None;
            }
            EntryBody::RunFinished { status, error } => self.ending = Some((*status, error.clone())),
            EntryBody::UserMessage { .. }
            | EntryBody::ActionStarted { .. }
            | EntryBody::ScreenshotTaken { .. }
            | EntryBody::PrivateSiteRead { .. }
            | EntryBody::HandedBack { .. } => {}
        }
    }
}

pub(crate) struct Report {
    engine: Engine,
    pub(crate) thread: ThreadId,
    pub(crate) standing: Standing,
    format: Format,
    /// This command's own message or answer has come back. What precedes it belongs to an earlier run.
    begun: bool,
}

impl Report {
    pub(crate) fn start(engine: Engine, thread: ThreadId, earlier: Standing, format: Format) -> Self {
        match format {
            Format::Words => output::progress(&format!("Thread {thread}")),
            Format::Json => output::json(&json!({"type": "started", "thread": thread})),
        }
        let files = if matches!(earlier.ending, Some((RunStatus::Done, _))) { Vec::new() } else { earlier.files };
        Self { engine, thread, standing: Standing { ending: None, files, ..earlier }, format, begun: false }
    }

    pub(crate) fn tell(&mut self, event: &Event) {
        let (Event::Entry { thread, .. }
        | Event::Delta { thread, .. }
        | Event::Output { thread, .. }
        | Event::Retrying { thread, .. }) = event
        else {
            return;
        };
        if *thread != self.thread {
            return;
        }
        if let Event::Entry { entry, .. } = event {
            self.begun |= matches!(entry.body, EntryBody::UserMessage { .. } | EntryBody::QuestionAnswered { .. });
        }
        if !self.begun {
            return;
        }
        match (self.format, event) {
            (Format::Json, _) => output::json(&json!(event)),
            (_, Event::Entry { entry, .. }) => narrate(&entry.body),
            (_, Event::Output { text, .. }) => text.lines().for_each(|line| output::progress(&format!("  {line}"))),
            (_, Event::Retrying { error, delay_ms, .. }) => {
                output::progress(&format!("{} Trying again in {} s.", error.cause, delay_ms.div_ceil(1000)));
            }
            _ => {}
        }
        if let Event::Entry { entry, .. } = event {
            self.standing.apply(entry);
        }
    }

    pub(crate) fn finish(self, status: RunStatus, error: Option<Error>) -> Exit {
        let Self { engine, thread, standing, format, .. } = self;
        let files = standing.files.iter().filter_map(|path| engine.locate_file(&thread, path).ok());
        let files: Vec<_> = files.map(|path| path.to_string_lossy().into_owned()).collect();
        let answer = standing.answer.filter(|_| status == RunStatus::Done);
        let pending = standing.pending.filter(|_| status == RunStatus::Waiting);
        if let Some(error) = &error {
            output::failure(error);
        }
        match (&pending, status) {
            (Some(pending), _) => output::progress(&pending.advice(&thread)),
            (None, RunStatus::Done) => {}
            (None, _) => {
                let stopped = if status == RunStatus::Stopped { "Stopped. " } else { "" };
                output::progress(&format!("{stopped}To go on: errand run --thread {thread} \"Carry on\""));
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

fn narrate(body: &EntryBody) {
    match body {
        EntryBody::ModelReplied(reply) if !reply.calls.is_empty() && !reply.text.trim().is_empty() => {
            output::progress(reply.text.trim());
        }
        EntryBody::ActionFinished { outcome: Outcome::Failed, summary, text, .. } => {
            output::progress(&format!("- {summary}: {:.200}", text.lines().next().unwrap_or_default()));
        }
        EntryBody::ActionFinished { summary, .. } => output::progress(&format!("- {summary}")),
        _ => {}
    }
}
