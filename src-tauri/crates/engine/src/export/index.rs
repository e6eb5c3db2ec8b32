//! What the page must know of later entries when it writes an earlier one.

use std::collections::{HashMap, HashSet};

use errand_agent::in_force;
use errand_protocol::{Answer, Entry, EntryBody, Finding, Outcome, QuestionKind, ReviewVerdict, Todo, ToolCall};

#[derive(Default)]
pub(super) struct Index<'a> {
    /// The entries by the `seq` of the delegation that they belong to. The main agent's, and the delegations, are
    /// under `None`.
    pub(super) entries: HashMap<Option<u64>, Vec<&'a Entry>>,
    pub(super) steps: HashMap<(Option<u32>, &'a str), Step<'a>>,
    pub(super) answers: HashMap<u64, &'a Answer>,
    /// Each task's plan as it ended, by the `seq` at which it was first written.
    pub(super) plans: HashMap<u64, &'a [Todo]>,
    /// The answers that failed their review.
    pub(super) rejected: HashSet<u64>,
    /// The replies of research that ask to finish, none of which is its answer.
    pub(super) drafts: HashSet<u64>,
    /// The drafts that were sent back or answered.
    pub(super) superseded: HashSet<u64>,
    /// By the `seq` of a checked answer, the findings recorded since the one before.
    pub(super) findings: HashMap<u64, Vec<&'a Finding>>,
}

#[derive(Default)]
pub(super) struct Step<'a> {
    pub(super) call: Option<&'a ToolCall>,
    /// The entry in whose place it is shown.
    pub(super) seq: Option<u64>,
    pub(super) summary: &'a str,
    pub(super) outcome: Option<Outcome>,
    pub(super) result: &'a str,
    pub(super) image: Option<&'a str>,
    /// A question, a plan or a subagent stands for it.
    pub(super) has_card: bool,
}

impl<'a> Index<'a> {
    pub(super) fn of(log: &'a [Entry]) -> Self {
        let (mut index, mut delegations) = (Self::default(), HashMap::new());
        let (mut plan_seq, mut reply_seq, mut working) = (None, 0, false);
        let (mut research, mut findings) = (false, Vec::new());
        for entry in in_force(log) {
            let (seq, (agent, body)) = (entry.seq, entry.body.unwrapped());
            let mut holder = agent.and_then(|agent| delegations.get(&agent).copied());
            match (agent, body) {
                (Some(agent), EntryBody::Delegated { call_id, .. }) => {
                    delegations.insert(agent, seq);
                    holder = None;
                    index.step(None, call_id).has_card = true;
                }
                (None, EntryBody::UserMessage { mode, .. }) if !working => (plan_seq, research) = (None, mode.research),
                (None, EntryBody::RunStarted { .. }) => working = true,
                (None, EntryBody::RunFinished { .. }) => working = false,
                (None, EntryBody::PlanWritten { todos, .. }) => {
                    index.plans.insert(*plan_seq.get_or_insert(seq), todos);
                }
                (None, EntryBody::ModelReplied(reply)) => {
                    reply_seq = seq;
                    index.drafts.extend((research && reply.calls.is_empty()).then_some(seq));
                }
                (_, EntryBody::FindingRecorded(finding)) => findings.push(finding),
                (None, EntryBody::SentBack { .. }) => {
                    index.superseded.insert(reply_seq);
                }
                (None, EntryBody::Answered(_)) => {
                    index.superseded.insert(std::mem::replace(&mut reply_seq, seq));
                    index.findings.insert(seq, std::mem::take(&mut findings));
                }
                (_, EntryBody::Reviewed(review)) if review.verdict == ReviewVerdict::Failed => {
                    index.rejected.insert(reply_seq);
                }
                (_, EntryBody::QuestionAnswered { question, answer }) => {
                    index.answers.insert(*question, answer);
                }
                _ => {}
            }
            index.note_step(seq, agent, body);
            index.entries.entry(holder).or_default().push(entry);
        }
        index
    }

    fn step(&mut self, agent: Option<u32>, call_id: &'a str) -> &mut Step<'a> {
        self.steps.entry((agent, call_id)).or_default()
    }

    fn note_step(&mut self, seq: u64, agent: Option<u32>, body: &'a EntryBody) {
        match body {
            EntryBody::ModelReplied(reply) => {
                for call in &reply.calls {
                    let step = self.step(agent, &call.id);
                    (step.call, step.has_card) = (Some(call), call.name == "write_todos");
                }
            }
            EntryBody::ActionStarted { call_id, summary, .. } => {
                let step = self.step(agent, call_id);
                (step.seq, step.summary) = (Some(seq), summary);
            }
            EntryBody::ActionFinished { call_id, outcome, summary, text, image, .. } => {
                let step = self.step(agent, call_id);
                step.seq.get_or_insert(seq);
                (step.summary, step.outcome, step.result) = (summary, Some(*outcome), text);
                step.image = image.as_deref().or(step.image);
            }
            EntryBody::ScreenshotTaken { call_id, image } => {
                self.step(agent, call_id).image.get_or_insert(image);
            }
            EntryBody::QuestionAsked(question) => {
                let only_asks =
                    matches!(question.kind, QuestionKind::Text | QuestionKind::Confirmation | QuestionKind::Takeover);
                self.step(question.asker.as_ref().map(|asker| asker.agent), &question.call_id).has_card |= only_asks;
            }
            _ => {}
        }
    }
}
