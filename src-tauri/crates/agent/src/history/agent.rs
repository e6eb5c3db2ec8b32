//! Where one agent stands: what it was told, what it has done, and which of its calls are open.

use std::collections::{HashSet, VecDeque};

use errand_protocol::{Answer, EntryBody, Marks, Outcome, Question, QuestionKind, RunStatus, ToolCall};

use crate::any_tool::text_argument;
use crate::conversation::with_attachments;
use crate::{CallResult, Cutoff, crew, questions, research, toolbox};

const REMEMBERED_STEPS: usize = 200;

#[derive(Default)]
pub(crate) struct Agent {
    /// The person's messages that no reply has taken into account.
    pub(crate) unread_messages: usize,
    /// The tools and groups that the model has asked for, in order of first use.
    pub(crate) wanted: Vec<String>,
    pub(crate) status: Option<RunStatus>,
    /// Its task, and each later message and answer.
    pub(crate) told: Vec<String>,
    /// The summaries of its latest steps.
    pub(crate) steps: VecDeque<String>,
    /// Its own notes from the last compaction.
    pub(crate) notes: String,
    /// Of a subagent: its name, and the call that it works for.
    pub(crate) title: String,
    pub(crate) call_id: String,
    /// The text of its latest reply.
    pub(crate) last_words: String,
    /// The current one is last.
    pub(crate) tabs: Vec<String>,
    /// Each address that it has arrived at, and each search that was answered, in order.
    pub(crate) visits: Vec<String>,
    pub(crate) searches: Vec<String>,
    /// Addresses that a weighty action led to. Loading one again might repeat that action.
    pub(crate) hazards: HashSet<String>,
    /// This run carries on an unfinished one, whose browser is gone.
    pub(crate) lost_browser: bool,
    /// The highest ref that it has been shown.
    pub(crate) last_ref: u64,
    started: bool,
    /// A subagent that has its task, and waits for its turn.
    queued: bool,
    last_wanted: Vec<String>,
    open_calls: Vec<OpenCall>,
}

/// A call of the latest reply that has no result yet.
pub(crate) struct OpenCall {
    id: String,
    tool: String,
    query: Option<String>,
    /// The summary of its action, once that has started.
    pub(super) doing: Option<String>,
    pub(super) marks: Marks,
    question: Option<(u64, Question)>,
    pub(crate) answer: Option<Answer>,
}

impl Agent {
    pub(crate) fn is_running(&self) -> bool {
        self.started && self.status.is_none()
    }

    pub(super) fn hears_the_person(&self) -> bool {
        self.queued || self.is_running()
    }

    pub(crate) fn pending_question(&self) -> Option<(u64, &Question)> {
        let mut unanswered = self.open_calls.iter().filter(|call| call.answer.is_none());
        unanswered.find_map(|call| call.question.as_ref()).map(|(seq, question)| (*seq, question))
    }

    pub(crate) fn open_call(&self, call_id: &str) -> Option<&OpenCall> {
        self.open_calls.iter().find(|call| call.id == call_id)
    }

    /// `delegate_of` gives the subagent that a call has started.
    pub(super) fn close_calls<'a>(
        &'a self,
        cutoff: Cutoff,
        delegate_of: impl Fn(&str) -> Option<(u32, &'a Agent)> + 'a,
    ) -> impl Iterator<Item = EntryBody> + 'a {
        self.open_calls.iter().map(move |call| {
            let result = match (delegate_of(&call.id), &call.doing, &call.question, &call.answer) {
                (Some((number, agent)), ..) => crew::cut_short(number, agent, cutoff),
                (_, Some(doing), ..) => CallResult::interrupted(doing, cutoff),
                (_, None, Some((_, question)), Some(answer)) => questions::result_of(question, answer),
                _ => CallResult::skipped(&call.tool, cutoff),
            };
            result.to_entry(&call.id, None, None)
        })
    }

    pub(super) fn apply(&mut self, seq: u64, body: &EntryBody) {
        match body {
            EntryBody::UserMessage { text, attachments, .. } => {
                self.unread_messages += 1;
                self.told.push(with_attachments(text, attachments));
            }
            EntryBody::PlanWritten { by_person, .. } => self.unread_messages += usize::from(*by_person),
            EntryBody::Delegated { call_id, title, description } => {
                (self.call_id, self.title, self.queued) = (call_id.clone(), title.clone(), true);
                self.told.push(description.clone());
            }
            EntryBody::RunStarted { browser_closed, .. } => {
                self.lost_browser = *browser_closed && self.status.is_some_and(|status| status != RunStatus::Done);
                if *browser_closed && !self.lost_browser {
                    self.tabs.clear();
                }
                (self.started, self.queued, self.status) = (true, false, None);
            }
            EntryBody::ModelReplied(reply) => {
                self.unread_messages = reply.unseen_messages;
                self.last_words.clone_from(&reply.text);
                self.last_wanted.clear();
                reply.calls.iter().for_each(|call| self.open(call));
            }
            EntryBody::ActionStarted { call_id, summary, marks } => {
                if let Some(call) = self.open_calls.iter_mut().find(|call| call.id == *call_id) {
                    (call.doing, call.marks) = (Some(summary.clone()), marks.clone());
                }
            }
            EntryBody::ActionFinished { call_id, outcome, summary, text, tabs, .. } => {
                self.note_step(*outcome, summary, text);
                let weighty = self.open_call(call_id).is_some_and(|call| call.marks.weighty);
                let query = self.open_call(call_id).and_then(|call| call.query.clone());
                self.searches.extend(query.filter(|_| *outcome == Outcome::Done));
                if let Some(tabs) = tabs {
                    let page = |tabs: &[String]| tabs.last().and_then(|tab| tab.split('#').next()).map(str::to_owned);
                    self.visits.extend(page(tabs).filter(|there| Some(there) != page(&self.tabs).as_ref()));
                    self.hazards.extend(tabs.iter().filter(|tab| weighty && !self.tabs.contains(tab)).cloned());
                    self.tabs.clone_from(tabs);
                }
                self.open_calls.retain(|call| call.id != *call_id);
            }
            EntryBody::QuestionAsked(question) => {
                if let Some(call) = self.open_calls.iter_mut().find(|call| call.id == question.call_id) {
                    (call.question, call.answer) = (Some((seq, question.clone())), None);
                }
            }
            EntryBody::QuestionAnswered { question, answer } => self.record_answer(*question, answer),
            EntryBody::HandedBack { view, .. } | EntryBody::Reopened { view } => self.note_refs(view),
            EntryBody::Compacted { summary, opening, keeps_last, .. } => {
                self.note_refs(opening);
                self.notes.clone_from(summary);
                // The cache is lost anyway, so the tools that are no longer in use make room too.
                self.wanted = if *keeps_last { self.last_wanted.clone() } else { Vec::new() };
            }
            EntryBody::StepHandedOver { brief, .. } => {
                self.note_refs(brief);
                self.told.push(brief.clone());
                self.wanted.clear();
            }
            EntryBody::Answered(answer) => self.last_words.clone_from(&answer.whole),
            EntryBody::RunFinished { status, .. } => self.status = Some(*status),
            // A thread is rewound only between runs, and `History::replay` deals with that.
            EntryBody::Rewound { .. }
            | EntryBody::ScreenshotTaken { .. }
            | EntryBody::FilePresented { .. }
            | EntryBody::PrivateSiteRead { .. }
            | EntryBody::Reviewed(_)
            | EntryBody::FindingRecorded(_)
            | EntryBody::SentBack { .. }
            | EntryBody::RoutineStarted { .. }
            | EntryBody::StepReturned { .. }
            | EntryBody::RoutineFinished(_)
            | EntryBody::Subagent { .. } => {}
        }
    }

    fn open(&mut self, call: &ToolCall) {
        let wanted = toolbox::wanted_by(call);
        self.last_wanted.extend(wanted.clone());
        self.wanted.extend(wanted.filter(|name| !self.wanted.contains(name)));
        let query = (call.name == research::SEARCH).then(|| text_argument(call, "query")).flatten();
        let (id, tool) = (call.id.clone(), call.name.clone());
        self.open_calls.push(OpenCall {
            id,
            tool,
            query,
            doing: None,
            marks: Marks::default(),
            question: None,
            answer: None,
        });
    }

    fn note_step(&mut self, outcome: Outcome, summary: &str, text: &str) {
        self.note_refs(text);
        if outcome != Outcome::Skipped {
            self.steps.push_back(summary.to_owned());
        }
        if self.steps.len() > REMEMBERED_STEPS {
            self.steps.pop_front();
        }
    }

    fn note_refs(&mut self, text: &str) {
        let refs = text.split("[e").skip(1).filter_map(|rest| rest.split_once(']')?.0.parse::<u32>().ok());
        self.last_ref = refs.map(u64::from).fold(self.last_ref, u64::max);
    }

    fn record_answer(&mut self, answered: u64, answer: &Answer) {
        for call in &mut self.open_calls {
            let Some((_, question)) = call.question.as_ref().filter(|(seq, _)| *seq == answered) else { continue };
            if let (QuestionKind::Text, Answer::Text { text }) = (question.kind, answer) {
                self.told.push(format!("(You asked: {:.300} The person answered:) {text}", question.text));
            }
            call.answer = Some(answer.clone());
        }
    }
}
