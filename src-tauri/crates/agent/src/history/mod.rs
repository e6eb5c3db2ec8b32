//! Where a thread stands, kept up to date one entry at a time.
//!
//! The main agent and each subagent read the same log. So they share one set of grants, and each knows whether
//! another's question is waiting.

mod agent;
mod task;

use std::collections::{BTreeMap, HashSet, VecDeque};

use errand_policy::Grants;
use errand_protocol::{
    Answer, Asker, Entry, EntryBody, Finding, Launch, ModelChoice, Permit, Question, QuestionKind, RunStatus, TaskMode,
    ToolCall,
};

pub(crate) use self::agent::Agent;
pub(crate) use self::task::Task;
use crate::Cutoff;
use crate::any_tool::text_argument;

const WRITERS: [&str; 3] = ["write_file", "edit_file", "create_document"];
const TYPISTS: [&str; 2] = ["browser_type", "browser_fill_form"];
const REMEMBERED_TYPING: usize = 100;

#[derive(Default)]
pub struct History {
    pub(crate) last_seq: u64,
    pub(crate) grants: Grants,
    pub(crate) task: Task,
    /// The subagent that reads and writes through this history. `None` is the main agent.
    pub(crate) own: Option<u32>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) finding_times: Vec<i64>,
    /// The paths that a model has written its own words to.
    written: HashSet<String>,
    /// The arguments of the latest calls that typed into a page, in lower case.
    typed: VecDeque<String>,
    choice: Option<ModelChoice>,
    main: Agent,
    subagents: BTreeMap<u32, Agent>,
    call_ids: HashSet<String>,
    model: String,
    profile: Option<String>,
    /// With the number of weighty actions that it has set going.
    routine: Option<(Launch, u32)>,
}

/// The entries that no rewind has struck out.
pub fn in_force(entries: &[Entry]) -> Vec<&Entry> {
    let mut kept: Vec<&Entry> = Vec::new();
    for entry in entries {
        match entry.body {
            EntryBody::Rewound { from } => kept.truncate(kept.partition_point(|earlier| earlier.seq < from)),
            _ => kept.push(entry),
        }
    }
    kept
}

impl History {
    /// `entries` is a whole log.
    pub fn new(entries: &[Entry]) -> Self {
        Self::replay(None, entries, |_, _| ())
    }

    /// `hear` is given each entry that belongs in the prompt of `own`, with its time.
    pub(crate) fn replay(own: Option<u32>, entries: &[Entry], mut hear: impl FnMut(i64, &EntryBody)) -> Self {
        let mut history = Self { own, ..Self::default() };
        for entry in in_force(entries) {
            history.apply(entry).into_iter().for_each(|body| hear(entry.created_at, body));
        }
        // Rewound entries stay in the log, so their ids stay taken.
        for entry in entries {
            history.last_seq = entry.seq;
            // A thread keeps its profile and model, even when its first message is edited.
            if let EntryBody::RunStarted { profile, choice, .. } = &entry.body {
                (history.profile, history.choice) = (profile.clone(), choice.clone());
            }
            if let (_, EntryBody::ModelReplied(reply)) = entry.body.unwrapped() {
                history.call_ids.extend(reply.calls.iter().map(|call| call.id.clone()));
            }
        }
        history
    }

    /// The question that waits for the person, whoever asked it, with the `seq` that identifies it.
    pub fn pending_question(&self) -> Option<(u64, &Question)> {
        [&self.main].into_iter().chain(self.subagents.values()).find_map(Agent::pending_question)
    }

    /// The model of the latest run.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// The persistent profile that the thread browses in.
    pub fn profile(&self) -> Option<&str> {
        self.profile.as_deref()
    }

    /// The thread's own model, if it has one.
    pub fn choice(&self) -> Option<&ModelChoice> {
        self.choice.as_ref()
    }

    /// The routine that the thread ran, unless the person has written since, and how many weighty actions it began.
    pub fn routine(&self) -> Option<(&Launch, u32)> {
        self.routine.as_ref().map(|(launch, deeds)| (launch, *deeds))
    }

    pub fn mode(&self) -> TaskMode {
        self.task.mode
    }

    /// What the person has said since the task began.
    pub(crate) fn objective(&self) -> String {
        self.main.told[self.task.first_told..].join("\n")
    }

    /// The first task that was researched, and all that the person has said since.
    pub(crate) fn inquiry(&self) -> String {
        self.main.told[self.task.first_researched.unwrap_or(self.task.first_told)..].join("\n")
    }

    /// Whether a file holds a model's own words, which are no evidence.
    pub(crate) fn has_written(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_errands = ["subagents/", "results/", "research_report.md"].iter().any(|start| path.starts_with(start));
        is_errands || (!path.contains("://") && self.written.contains(name))
    }

    /// Whether a model put these words into a page, which may since have echoed them.
    pub(crate) fn has_typed(&self, words: &str) -> bool {
        let words = words.to_lowercase();
        self.typed.iter().any(|typed| typed.contains(&words))
    }

    pub fn grants(&self) -> &Grants {
        &self.grants
    }

    /// How the latest run ended, if it has.
    pub fn status(&self) -> Option<RunStatus> {
        self.me().status
    }

    /// A result for every open call, without which no model service accepts the history. The main agent's calls
    /// cannot end while its subagents go on, so it ends those too.
    pub fn close_calls(&self, cutoff: Cutoff) -> Vec<EntryBody> {
        let mut bodies = Vec::new();
        let at_work = self.subagents.iter().filter(|(_, agent)| self.own.is_none() && agent.is_running());
        for (number, agent) in at_work {
            let status = if cutoff == Cutoff::Stopped { RunStatus::Stopped } else { RunStatus::Failed };
            let closing = agent.close_calls(cutoff, |_| None).chain([EntryBody::RunFinished { status, error: None }]);
            bodies.extend(closing.map(|body| EntryBody::Subagent { agent: *number, body: Box::new(body) }));
        }
        let delegate_of = |call_id: &str| self.subagents.iter().find(|(_, agent)| agent.call_id == call_id);
        bodies.extend(self.me().close_calls(cutoff, |call_id| delegate_of(call_id).map(|(n, agent)| (*n, agent))));
        bodies
    }

    pub(crate) fn me(&self) -> &Agent {
        self.own.and_then(|own| self.subagents.get(&own)).unwrap_or(&self.main)
    }

    pub(crate) fn subagents(&self) -> &BTreeMap<u32, Agent> {
        &self.subagents
    }

    /// An entry for each of these signed-in sites that is not noted yet.
    pub(crate) fn newly_read(&self, sites: Vec<String>) -> Vec<EntryBody> {
        let unnoted = sites.into_iter().filter(|site| !self.grants.private_sites().contains(site));
        unnoted.map(|site| EntryBody::PrivateSiteRead { site }).collect()
    }

    /// Some servers send no ids, or the same ones in every reply.
    pub(crate) fn make_ids_unique(&mut self, calls: &mut [ToolCall]) {
        for call in calls {
            let mut number = self.call_ids.len();
            while call.id.is_empty() || !self.call_ids.insert(call.id.clone()) {
                number += 1;
                // Nine letters and digits, the only form that every service accepts.
                call.id = format!("call{number:05}");
            }
        }
    }

    /// An entry as it is logged. What concerns the person or the whole thread is not kept apart as a subagent's.
    pub(crate) fn signed(&self, body: EntryBody) -> EntryBody {
        let Some(agent) = self.own else { return body };
        match body {
            EntryBody::QuestionAsked(question) => EntryBody::QuestionAsked(Question {
                asker: Some(Asker { agent, title: self.me().title.clone() }),
                ..question
            }),
            EntryBody::QuestionAnswered { .. }
            | EntryBody::FindingRecorded(_)
            | EntryBody::PrivateSiteRead { .. }
            | EntryBody::FilePresented { .. } => body,
            body => EntryBody::Subagent { agent, body: Box::new(body) },
        }
    }

    /// Returns what the own agent's prompt is to hear of the entry.
    pub(crate) fn apply<'a>(&mut self, entry: &'a Entry) -> Option<&'a EntryBody> {
        self.last_seq = entry.seq;
        let (mut author, body) = entry.body.unwrapped();
        match body {
            EntryBody::UserMessage { text, mode, .. } => {
                self.grants.add_named_in(text);
                self.routine = None;
                if !self.main.is_running() && self.main.status != Some(RunStatus::Waiting) {
                    self.task.begin(*mode, self.main.told.len());
                }
                // The person cannot wait for a subagent to finish before it learns that they have changed their mind.
                let at_work = self.subagents.values_mut().filter(|agent| agent.hears_the_person());
                at_work.chain([&mut self.main]).for_each(|agent| agent.apply(entry.seq, body));
                let hears = self.own.is_none_or(|own| self.subagents.get(&own).is_some_and(Agent::hears_the_person));
                return hears.then_some(body);
            }
            EntryBody::RunStarted { model, .. } if author.is_none() => self.model.clone_from(model),
            EntryBody::RoutineStarted { launch, permits, .. } => {
                permits.iter().for_each(|permit| self.grants.add(permit.clone()));
                self.routine = Some((launch.clone(), 0));
            }
            EntryBody::ActionStarted { marks, .. } if marks.weighty => {
                self.routine.iter_mut().for_each(|(_, deeds)| *deeds += 1);
            }
            EntryBody::PrivateSiteRead { site } => self.grants.add_private_site(site.clone()),
            EntryBody::HandedBack { site: Some(site), .. } => self.grants.add(Permit::Site { site: site.clone() }),
            EntryBody::ModelReplied(reply) => {
                self.call_ids.extend(reply.calls.iter().map(|call| call.id.clone()));
                let typing = reply.calls.iter().filter(|call| TYPISTS.contains(&call.name.as_str()));
                typing.for_each(|call| self.typed.push_front(call.arguments.to_lowercase()));
                self.typed.truncate(REMEMBERED_TYPING);
                let writing = reply.calls.iter().filter(|call| WRITERS.contains(&call.name.as_str()));
                let paths = writing.filter_map(|call| text_argument(call, "path"));
                self.written.extend(paths.filter_map(|path| path.trim().rsplit('/').next().map(str::to_owned)));
            }
            EntryBody::FindingRecorded(finding) => {
                self.findings.push(finding.clone());
                self.finding_times.push(entry.created_at);
            }
            EntryBody::QuestionAsked(question) => author = question.asker.as_ref().map(|asker| asker.agent),
            EntryBody::QuestionAnswered { question, answer } => author = self.record_answer(*question, answer),
            _ => {}
        }
        let agent = author.map_or(&mut self.main, |number| self.subagents.entry(number).or_default());
        self.task.apply(body, agent);
        agent.apply(entry.seq, body);
        (author == self.own).then_some(body)
    }

    /// Returns the subagent that had asked, if it was one.
    fn record_answer(&mut self, answered: u64, answer: &Answer) -> Option<u32> {
        let question = self.pending_question().filter(|(seq, _)| *seq == answered)?.1.clone();
        match answer {
            Answer::Text { text } => self.grants.add_named_in(text),
            Answer::Approved if question.kind == QuestionKind::Plan => self.task.plan_approved = true,
            // A yes to an action serves once. A lasting permit is not copied here, so that it can be revoked.
            Answer::Approved => {
                if question.kind == QuestionKind::PersonalApproval {
                    self.task.lift_doubts_in(&question.text);
                }
                let kept = |permit: &&Permit| {
                    !matches!(permit, Permit::Action { .. } | Permit::Step { .. } | Permit::LoginAt { .. })
                };
                question.permits.iter().filter(kept).for_each(|permit| self.grants.add(permit.clone()));
            }
            Answer::Always | Answer::Denied => {}
        }
        question.asker.map(|asker| asker.agent)
    }
}
