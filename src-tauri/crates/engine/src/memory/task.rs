//! A thread's latest task, read from its log: what was asked, what was done, and how it ended.

use errand_agent::in_force;
use errand_memory::Report;
use errand_protocol::{Answer, Entry, EntryBody, ModelChoice, Outcome, RunStatus, ThreadId};
use errand_vault::Redactor;
use url::Url;

use super::{local_time, sites};
use crate::session::MCP_CLIENT;

#[derive(Default)]
pub(super) struct Task {
    seq: u64,
    began_at: i64,
    /// The task before it in the thread, which its words may lean on.
    pub(super) earlier: Option<String>,
    /// The first is the task. The rest steered it.
    pub(super) messages: Vec<String>,
    /// What the person wrote in answer to questions.
    pub(super) answers: Vec<String>,
    pub(super) refusals: usize,
    pub(super) steps: Vec<Step>,
    /// For each site that was open, the names that its notes may be kept under.
    pub(super) sites: Vec<Vec<String>>,
    files: Vec<String>,
    pub(super) last_words: String,
    /// `None` while it runs.
    pub(super) status: Option<RunStatus>,
    failure: String,
    /// What its limit of cost has left, in US dollars.
    pub(super) budget: Option<f64>,
    pub(super) choice: Option<ModelChoice>,
    by_client: bool,
}

pub(super) struct Step {
    pub(super) summary: String,
    /// What the model was told, if it failed.
    pub(super) failure: Option<String>,
}

impl Task {
    pub(super) fn latest(log: &[Entry]) -> Self {
        let mut task = Self::default();
        for entry in in_force(log) {
            let goes_on = matches!(task.status, None | Some(RunStatus::Waiting)) && !task.messages.is_empty();
            if matches!(entry.body, EntryBody::UserMessage { .. }) && !goes_on {
                let earlier = task.messages.into_iter().next();
                task = Self { seq: entry.seq, began_at: entry.created_at, earlier, ..Self::default() };
            }
            task.apply(&entry.body);
        }
        task
    }

    /// The task of the run that ended last, unless it may yet go on, never got going, or was an MCP client's.
    pub(super) fn last_finished(log: &[Entry]) -> Option<Self> {
        let end = log.iter().rposition(|entry| matches!(entry.body, EntryBody::RunFinished { .. }))?;
        let task = Self::latest(&log[..=end]);
        let finished = match task.status? {
            RunStatus::Done => true,
            RunStatus::Failed => !task.steps.is_empty(),
            RunStatus::Stopped | RunStatus::Limited | RunStatus::Waiting => false,
        };
        (finished && !task.by_client && !task.messages.is_empty()).then_some(task)
    }

    pub(super) fn site_names(&self) -> Vec<String> {
        self.sites.iter().filter_map(|names| names.first().cloned()).collect()
    }

    pub(super) fn report(&self, thread: &ThreadId, redactor: &Redactor) -> Report {
        let outcome = match self.status {
            Some(RunStatus::Done) => self.last_words.clone(),
            _ => format!("Failed. {}", self.failure),
        };
        let redacted = |texts: &[String]| texts.iter().map(|text| redactor.redact(text)).collect();
        Report {
            began: local_time(self.began_at),
            thread: thread.0.clone(),
            seq: self.seq,
            task: redactor.redact(&self.messages.join(" / ")),
            outcome: redactor.redact(&outcome),
            sites: redacted(&self.site_names()),
            files: redacted(&self.files),
        }
    }

    fn apply(&mut self, body: &EntryBody) {
        match body.unwrapped() {
            (_, EntryBody::UserMessage { text, .. }) => self.messages.push(text.clone()),
            (_, EntryBody::QuestionAnswered { answer: Answer::Text { text }, .. }) => self.answers.push(text.clone()),
            (_, EntryBody::QuestionAnswered { answer: Answer::Denied, .. }) => self.refusals += 1,
            (None, EntryBody::RunStarted { model, limits, choice, .. }) => {
                self.choice.clone_from(choice);
                (self.status, self.by_client) = (None, model == MCP_CLIENT);
                self.budget = limits.and_then(|limits| limits.cost);
            }
            (None, EntryBody::RunFinished { status, error }) => {
                self.status = Some(*status);
                self.failure = error.as_ref().map(|error| error.cause.clone()).unwrap_or_default();
            }
            (None, EntryBody::Answered(answer)) => self.last_words.clone_from(&answer.text),
            (agent, EntryBody::ModelReplied(reply)) => {
                let cost = reply.usage.and_then(|usage| usage.cost).unwrap_or_default();
                self.budget = self.budget.map(|budget| budget - cost);
                if agent.is_none() {
                    self.last_words.clone_from(&reply.text);
                }
            }
            (_, EntryBody::ActionFinished { outcome, summary, text, tabs, .. }) => {
                if *outcome != Outcome::Skipped {
                    let failure = (*outcome == Outcome::Failed).then(|| text.clone());
                    self.steps.push(Step { summary: summary.clone(), failure });
                }
                let page = tabs.iter().flatten().next_back().and_then(|address| Url::parse(address).ok());
                let names = page.map(|page| sites::names_of(&page));
                self.sites.extend(names.filter(|names| !names.is_empty() && !self.sites.contains(names)));
            }
            (_, EntryBody::FilePresented { file, .. }) if !self.files.contains(&file.path) => {
                self.files.push(file.path.clone());
            }
            _ => {}
        }
    }
}
