//! Where a thread stands, kept up to date one entry at a time.

use std::collections::HashSet;

use errand_policy::Grants;
use errand_protocol::{Answer, Entry, EntryBody, Permit, Question, RunStatus, ToolCall};

use crate::{CallResult, Cutoff, questions, toolbox};

#[derive(Default)]
pub struct History {
    pub(crate) last_seq: u64,
    /// The person's messages that no reply has taken into account.
    pub(crate) unread_messages: usize,
    pub(crate) grants: Grants,
    /// The tools and groups that the model has asked for, in order of first use.
    pub(crate) wanted: Vec<String>,
    call_ids: HashSet<String>,
    open_calls: Vec<OpenCall>,
    model: String,
    profile: Option<String>,
    status: Option<RunStatus>,
}

/// A call of the latest reply that has no result yet.
struct OpenCall {
    id: String,
    tool: String,
    /// The summary of its action, once that has started.
    doing: Option<String>,
    question: Option<(u64, Question)>,
    answer: Option<Answer>,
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
        let mut history = Self::default();
        in_force(entries).into_iter().for_each(|entry| history.apply(entry));
        // Rewound entries stay in the log, so their ids stay taken.
        for entry in entries {
            history.last_seq = entry.seq;
            // A thread keeps its profile, even when its first message is edited.
            if let EntryBody::RunStarted { profile, .. } = &entry.body {
                history.profile.clone_from(profile);
            }
            if let EntryBody::ModelReplied(reply) = &entry.body {
                history.call_ids.extend(reply.calls.iter().map(|call| call.id.clone()));
            }
        }
        history
    }

    /// The question that waits for the person, with the `seq` that identifies it.
    pub fn pending_question(&self) -> Option<(u64, &Question)> {
        let unanswered = self.open_calls.iter().filter(|call| call.answer.is_none());
        unanswered.filter_map(|call| call.question.as_ref()).map(|(seq, question)| (*seq, question)).next()
    }

    /// The model of the latest run.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// The persistent profile that the thread browses in.
    pub fn profile(&self) -> Option<&str> {
        self.profile.as_deref()
    }

    pub fn grants(&self) -> &Grants {
        &self.grants
    }

    /// An entry for each of these signed-in sites that is not noted yet.
    pub(crate) fn newly_read(&self, sites: Vec<String>) -> Vec<EntryBody> {
        let unnoted = sites.into_iter().filter(|site| !self.grants.private_sites().contains(site));
        unnoted.map(|site| EntryBody::PrivateSiteRead { site }).collect()
    }

    /// How the latest run ended, if it has.
    pub fn status(&self) -> Option<RunStatus> {
        self.status
    }

    /// A result for every open call, without which no model service accepts the history.
    pub fn close_calls(&self, cutoff: Cutoff) -> Vec<EntryBody> {
        let result = |call: &OpenCall| match (&call.doing, &call.question, &call.answer) {
            (Some(doing), ..) => CallResult::interrupted(doing, cutoff),
            (None, Some((_, question)), Some(answer)) => questions::result_of(question, answer),
            _ => CallResult::skipped(&call.tool, cutoff),
        };
        self.open_calls.iter().map(|call| result(call).to_entry(&call.id, None)).collect()
    }

    pub(crate) fn answer_to(&self, call_id: &str) -> Option<&Answer> {
        self.open_calls.iter().find(|call| call.id == call_id)?.answer.as_ref()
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

    pub(crate) fn apply(&mut self, entry: &Entry) {
        self.last_seq = entry.seq;
        match &entry.body {
            EntryBody::UserMessage { text, .. } => {
                self.unread_messages += 1;
                self.grants.add_named_in(text);
            }
            EntryBody::RunStarted { model, .. } => (self.model, self.status) = (model.clone(), None),
            EntryBody::PrivateSiteRead { site } => self.grants.add_private_site(site.clone()),
            EntryBody::HandedBack { site, .. } => {
                site.iter().cloned().for_each(|site| self.grants.add(Permit::Site { site }))
            }
            EntryBody::ModelReplied(reply) => {
                self.unread_messages = reply.unseen_messages;
                reply.calls.iter().for_each(|call| self.open(call));
            }
            EntryBody::ActionStarted { call_id, summary } => {
                if let Some(call) = self.open_calls.iter_mut().find(|call| call.id == *call_id) {
                    call.doing = Some(summary.clone());
                }
            }
            EntryBody::ActionFinished { call_id, .. } => self.open_calls.retain(|call| call.id != *call_id),
            EntryBody::QuestionAsked(question) => {
                if let Some(call) = self.open_calls.iter_mut().find(|call| call.id == question.call_id) {
                    call.question = Some((entry.seq, question.clone()));
                }
            }
            EntryBody::QuestionAnswered { question, answer } => self.record_answer(*question, answer),
            EntryBody::RunFinished { status, .. } => self.status = Some(*status),
            // A thread is rewound only between runs, and `new` deals with that.
            EntryBody::ScreenshotTaken { .. } | EntryBody::FilePresented { .. } | EntryBody::Rewound { .. } => {}
        }
    }

    fn open(&mut self, call: &ToolCall) {
        let wanted = toolbox::wanted_by(&call.name, &call.arguments).filter(|name| !self.wanted.contains(name));
        self.wanted.extend(wanted);
        let (id, tool) = (call.id.clone(), call.name.clone());
        self.open_calls.push(OpenCall { id, tool, doing: None, question: None, answer: None });
    }

    fn record_answer(&mut self, answered: u64, answer: &Answer) {
        for call in &mut self.open_calls {
            let Some((_, question)) = call.question.as_ref().filter(|(seq, _)| *seq == answered) else { continue };
            match answer {
                Answer::Text { text } => self.grants.add_named_in(text),
                // A yes to an action serves once. A lasting permit is not copied here, so that it can be revoked.
                Answer::Approved => {
                    let kept = |permit: &&Permit| !matches!(permit, Permit::Action { .. } | Permit::LoginAt { .. });
                    question.permits.iter().filter(kept).for_each(|permit| self.grants.add(permit.clone()));
                }
                Answer::Always | Answer::Denied => {}
            }
            call.answer = Some(answer.clone());
        }
    }
}
