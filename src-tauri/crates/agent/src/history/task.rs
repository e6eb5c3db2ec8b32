//! Where the task stands, across its runs, attempts and subagents.

use errand_protocol::{CompactionCause, EntryBody, Marks, Outcome, TaskMode, Todo, TodoStatus};

use super::Agent;

#[derive(Default)]
pub(crate) struct Task {
    pub(crate) mode: TaskMode,
    /// Which of the main agent's messages began it.
    pub(super) first_told: usize,
    /// Which of them began the thread's first research.
    pub(super) first_researched: Option<usize>,
    /// The latest checked answer, whole.
    pub(crate) answer: Option<String>,
    /// It has recorded some itself, besides those of the thread's earlier tasks.
    pub(crate) has_findings: bool,
    /// How many attempts have been reviewed.
    pub(crate) attempts: u32,
    pub(crate) plan: Vec<Todo>,
    pub(crate) plan_approved: bool,
    /// The paths of the files that it has presented.
    pub(crate) presented: Vec<String>,
    /// The weighty actions that it has done, with their summaries.
    pub(crate) deeds: Vec<(Marks, String)>,
    pub(crate) doubts: Vec<Doubt>,
}

/// An action that is not to be repeated without the person's yes.
pub(crate) struct Doubt {
    keys: Vec<String>,
    /// A whole sentence, for the person and for the model.
    pub(crate) reason: String,
    /// Nobody knows whether it happened, which a new task does not change.
    unknown: bool,
}

impl Doubt {
    fn covers(&self, marks: &Marks) -> bool {
        marks.keys.iter().any(|key| self.keys.contains(key))
    }
}

impl Task {
    pub(crate) fn awaits_plan(&self) -> bool {
        self.mode.plan_first && !self.plan_approved
    }

    pub(crate) fn doubt_about(&self, marks: &Marks) -> Option<&Doubt> {
        self.doubts.iter().rfind(|doubt| doubt.covers(marks))
    }

    /// For a question that the person has said yes to. It counts even if its run has ended, or the next run could
    /// only ask again.
    pub(super) fn lift_doubts_in(&mut self, question: &str) {
        let asked_about = self.doubts.iter().filter(|doubt| question.contains(&doubt.reason));
        let settled = Marks { keys: asked_about.flat_map(|doubt| doubt.keys.clone()).collect(), weighty: false };
        self.doubts.retain(|doubt| !doubt.covers(&settled));
    }

    /// A plan with something left to do outlasts its task, as the next may be only "carry on".
    pub(super) fn begin(&mut self, mode: TaskMode, first_told: usize) {
        let Self { mut plan, mut doubts, first_researched, .. } = std::mem::take(self);
        if plan.iter().all(|todo| todo.status == TodoStatus::Completed) {
            plan.clear();
        }
        doubts.retain(|doubt| doubt.unknown);
        let first_researched = first_researched.or(mode.research.then_some(first_told));
        *self = Self { mode, first_told, first_researched, plan, doubts, ..Self::default() };
    }

    /// `author` has not applied the entry yet.
    pub(super) fn apply(&mut self, body: &EntryBody, author: &Agent) {
        match body {
            EntryBody::PlanWritten { todos, .. } => self.plan.clone_from(todos),
            EntryBody::FindingRecorded { .. } => self.has_findings = true,
            EntryBody::FilePresented { file, .. } if !self.presented.contains(&file.path) => {
                self.presented.push(file.path.clone());
            }
            EntryBody::ActionFinished { call_id, outcome, summary, .. } => {
                let Some(call) = author.open_call(call_id).filter(|call| !call.marks.keys.is_empty()) else { return };
                match (outcome, call.marks.weighty) {
                    (Outcome::Unknown, _) | (Outcome::Stopped, true) => {
                        let doing = call.doing.as_deref().unwrap_or_default();
                        let reason = format!("“{doing}” was cut off earlier, and may have gone through already.");
                        self.doubts.push(Doubt { keys: call.marks.keys.clone(), reason, unknown: true });
                    }
                    (Outcome::Done, true) => self.deeds.push((call.marks.clone(), summary.clone())),
                    _ => {}
                }
            }
            EntryBody::Answered(answer) => self.answer = Some(answer.whole.clone()),
            EntryBody::Reviewed(review) => self.attempts = review.attempt,
            EntryBody::Compacted { cause: CompactionCause::NextAttempt, .. } => {
                let doubt = |(marks, summary): (Marks, String)| {
                    let reason = format!("An earlier attempt has done this already: “{summary}”.");
                    Doubt { keys: marks.keys, reason, unknown: false }
                };
                self.doubts.extend(self.deeds.drain(..).map(doubt));
            }
            _ => {}
        }
    }
}
