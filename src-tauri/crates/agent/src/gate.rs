//! The one way in for every tool call: parse, describe, verdict, ask, run, redact, truncate, log.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use errand_policy::{Concern, Effect, Rules, Verdict};
use errand_protocol::{Answer, ApproveMode, EntryBody, Error, Marks, Outcome, Question, QuestionKind, ToolCall};
use futures::FutureExt;

use crate::any_tool::{Action, Request};
use crate::result::plain_name;
use crate::{
    Aftermath, CallResult, Cutoff, Guard, HandedBack, Intent, Journal, Meter, Room, Ruling, ToolError, Toolbox,
    approval, plan, questions,
};

/// In characters, with the options.
const QUESTION_LIMIT: usize = 4_000;

pub struct Gate {
    pub tools: Toolbox,
    pub guard: Arc<dyn Guard>,
    pub audience: Audience,
    pub room: Room,
}

/// Who hears of a question.
pub enum Audience {
    /// Whoever follows the log.
    Log,
    /// They, and this function, which is given the question with its `seq`.
    Caller(Box<dyn Fn(u64, Question) + Send + Sync>),
    /// Nobody can be asked, so a call that needs approval is refused with this advice.
    Nobody(String),
}

impl Gate {
    /// `call` must be in the log already. An error means that the log could not be written. Whoever drops this
    /// future must close the call.
    pub async fn pass(&self, journal: &mut Journal, call: &ToolCall) -> Result<CallResult, Error> {
        let result = self.attempt(journal, call).await?;
        self.conclude(journal, call, result)
    }

    pub(crate) fn parse(&self, call: &ToolCall) -> Result<Request, String> {
        self.tools.find(&call.name)?.parse(&call.arguments)
    }

    /// The first half of `pass`, up to the tool's own result.
    pub(crate) async fn attempt(&self, journal: &mut Journal, call: &ToolCall) -> Result<CallResult, Error> {
        match self.parse(call) {
            Ok(Request::Action(action)) => {
                let result = self.act(journal, call, action).await?;
                Ok(CallResult { aftermath: Some(self.guard.after_action().await), ..result })
            }
            Ok(Request::Question { kind, text, options }) => {
                let length: usize = options.iter().chain([&text]).map(|text| text.chars().count()).sum();
                if text.trim().is_empty() || length > QUESTION_LIMIT {
                    return Ok(malformed(
                        call,
                        format!("Write the question out, in at most {QUESTION_LIMIT} characters."),
                    ));
                }
                let question = Question { call_id: call.id.clone(), kind, text, options, ..Question::default() };
                self.put(journal, call, &question).await
            }
            Ok(Request::Plan(todos)) => self.plan(journal, call, todos).await,
            Ok(Request::Finding(finding)) => self.record(journal, finding).await,
            Ok(Request::Delegation(_)) => Ok(malformed(call, "There are no subagents here.".to_owned())),
            Err(fault) => Ok(malformed(call, fault)),
        }
    }

    /// The second half: redact, truncate, log.
    pub(crate) fn conclude(
        &self,
        journal: &mut Journal,
        call: &ToolCall,
        mut result: CallResult,
    ) -> Result<CallResult, Error> {
        let acted = result.aftermath.is_some();
        let Aftermath { private_sites, notes, advice, tabs } = result.aftermath.take().unwrap_or_default();
        let is_news = |advice: &String| journal.conversation.as_ref().is_some_and(|told| !told.has_advice(advice));
        result.advice.extend(advice.iter().map(|advice| self.guard.redact(advice)).filter(is_news));
        result.output.source.take().into_iter().for_each(|source| self.shelve(journal, source));
        let output = &mut result.output;
        output.text.extend(notes.iter().map(|note| format!("\n{note}")));
        (output.text, output.summary) = (self.guard.redact(&output.text), self.guard.redact(&output.summary));
        result.spill(&*journal.log, self.room, journal.history.last_seq);
        let image = result.output.image.as_ref().map(|jpeg| journal.log.save_image(jpeg)).transpose()?;
        let records = std::mem::take(&mut result.output.records);
        journal.write(|history| {
            let tabs = Some(tabs).filter(|tabs| acted && *tabs != history.me().tabs);
            [history.newly_read(private_sites), vec![result.to_entry(&call.id, image, tabs)], records].concat()
        })?;
        Ok(result)
    }

    /// If the person has taken the browser, waits until they hand it back and logs where they left it.
    pub async fn await_hand_back(&self, journal: &mut Journal) -> Result<(), Error> {
        if !self.guard.is_taken_over() {
            return Ok(());
        }
        let _waiting = journal.meter.as_ref().map(Meter::wait_for_person);
        let HandedBack { site, view } = self.guard.hand_back().await;
        let private_sites = self.guard.after_action().await.private_sites;
        let handed_back = EntryBody::HandedBack { site, view: self.guard.redact(&view) };
        journal.write(|history| [history.newly_read(private_sites), vec![handed_back]].concat())
    }

    async fn act(&self, journal: &mut Journal, call: &ToolCall, action: Box<dyn Action>) -> Result<CallResult, Error> {
        let intent = match contained(action.describe()).await {
            Ok(intent) => intent,
            Err(error) => return Ok(CallResult::failed(&step_name(call), error)),
        };
        if journal.history.task.awaits_plan() && intent.effect != Effect::Look {
            return Ok(plan::too_early(&intent.summary));
        }
        if journal.history.task.mode.research
            && let Some(correction) = journal.conduct.correct(call, &intent.effect, &journal.history)
        {
            return Ok(correction);
        }
        let mut rules = self.guard.rules(&journal.history.grants)?;
        let question = match self.question_for(journal, call, &intent, &rules).await {
            Ok(question) => question,
            Err(reason) => return Ok(refused(&intent, format!("Refused: {reason}"))),
        };
        if let Some(question) = question {
            if let Some(refusal) = self.seek_approval(journal, call, question, &intent, &*action).await? {
                return Ok(refusal);
            }
            rules = self.guard.rules(&journal.history.grants)?;
        }
        self.guard.before_action(rules).await;
        let summary = self.guard.redact(&intent.summary);
        let marks = self.marks_of(&intent);
        let weighty = marks.weighty;
        journal.write(|_| vec![EntryBody::ActionStarted { call_id: call.id.clone(), summary, marks }])?;
        let mut trace = None;
        let mut result = match contained(action.run(&mut trace)).await {
            Ok(output) => CallResult::of(Outcome::Done, output),
            Err(ToolError::BrowserLost(cause)) if weighty => CallResult::browser_lost(&intent.summary, &cause),
            Err(error) => CallResult::failed(&intent.summary, error),
        };
        let redacted = |trace| serde_json::from_str(&self.guard.redact(&serde_json::to_string(&trace).ok()?)).ok();
        result.output.trace = trace.and_then(redacted);
        Ok(result)
    }

    fn marks_of(&self, intent: &Intent) -> Marks {
        let Marks { keys, weighty } = intent.effect.marks();
        Marks { keys: keys.iter().map(|key| format!("{:.300}", self.guard.redact(key))).collect(), weighty }
    }

    /// What the person must be asked before the action runs, or why it is denied.
    async fn question_for(
        &self,
        journal: &Journal,
        call: &ToolCall,
        intent: &Intent,
        rules: &Rules,
    ) -> Result<Option<Question>, String> {
        if let Effect::Credentials(request) = &intent.effect {
            return Ok(Some(questions::for_credentials(&call.id, request)));
        }
        let mut concerns = match rules.judge(&intent.effect) {
            Verdict::Deny { reason } => return Err(reason),
            Verdict::Ask(concerns) => concerns,
            Verdict::Allow => Vec::new(),
        };
        let mut personal = matches!(intent.effect, Effect::Lasting { .. });
        if let Some(mandate) = &journal.mandate {
            Ruling { concerns, personal } = mandate.rule(intent, Ruling { concerns, personal })?;
        }
        let doubt = journal.history.task.doubt_about(&self.marks_of(intent));
        concerns.extend(doubt.map(|doubt| Concern::every_time(format!("{} This would do it again.", doubt.reason))));
        let has_model = journal.mandate.is_none() || journal.conversation.is_some();
        if concerns.is_empty() && rules.safety.model_judge && rules.mode != ApproveMode::All && has_model {
            concerns.extend(approval::second_opinion(intent, &*self.guard).await);
        }
        if concerns.is_empty() {
            return Ok(None);
        }
        let mut question = approval::question(&call.id, intent, &concerns, &*self.guard);
        if doubt.is_some() || personal {
            question.kind = QuestionKind::PersonalApproval;
        }
        let on_page =
            intent.effect.place().is_some() && !matches!(intent.effect, Effect::Visit { .. } | Effect::Search { .. });
        let seen = automatic_answer(&question, rules.mode).is_none() && !matches!(self.audience, Audience::Nobody(_));
        if let Some(card) = question.card.as_mut().filter(|_| seen && on_page) {
            card.image = self.guard.picture().await.and_then(|jpeg| journal.log.save_image(&jpeg).ok());
        }
        Ok(Some(question))
    }

    /// Returns the call's result if it must not run.
    async fn seek_approval(
        &self,
        journal: &mut Journal,
        call: &ToolCall,
        question: Question,
        intent: &Intent,
        action: &dyn Action,
    ) -> Result<Option<CallResult>, Error> {
        let automatic = automatic_answer(&question, self.guard.rules(&journal.history.grants)?.mode);
        if let Audience::Nobody(advice) = &self.audience
            && automatic != Some(Answer::Approved)
        {
            return Ok(Some(refused(intent, format!("Refused, as it needs approval: {} {advice}", question.text))));
        }
        Ok(match self.ask(journal, &question).await? {
            None => Some(CallResult::skipped(&call.name, Cutoff::NewMessage)),
            // What was typed into the secure form is bound to its origin by the tool.
            Some(Answer::Approved) if automatic.is_some() || question.kind == QuestionKind::Credentials => None,
            // The page lived on while the person thought, and the approval covers only what they were shown.
            Some(Answer::Approved | Answer::Always) => match contained(action.describe()).await {
                Ok(now) if now == *intent => None,
                Ok(_) => {
                    let text = "Not run: the page changed while the person was deciding. Look at it again.";
                    Some(CallResult::new(Outcome::Skipped, format!("{} was overtaken", intent.summary), text))
                }
                Err(error) => Some(CallResult::failed(&intent.summary, error)),
            },
            Some(answer) => Some(refused(intent, questions::result_of(&question, &answer).output.text)),
        })
    }

    /// For a call whose result is the answer to a question.
    pub(crate) async fn put(
        &self,
        journal: &mut Journal,
        call: &ToolCall,
        question: &Question,
    ) -> Result<CallResult, Error> {
        Ok(match self.ask(journal, question).await? {
            Some(answer) => questions::result_of(question, &answer),
            None => CallResult::skipped(&call.name, Cutoff::NewMessage),
        })
    }

    /// `None` if the person has just sent a message, which may make the question pointless. Subagents take turns,
    /// so that the person has one question at a time.
    async fn ask(&self, journal: &mut Journal, question: &Question) -> Result<Option<Answer>, Error> {
        let automatic = automatic_answer(question, self.guard.rules(&journal.history.grants)?.mode);
        let mut queued = true;
        while queued {
            journal.write(|history| {
                queued = history.pending_question().is_some();
                if queued || history.me().unread_messages > 0 {
                    return Vec::new();
                }
                let answered = |answer| EntryBody::QuestionAnswered { question: history.last_seq + 1, answer };
                [EntryBody::QuestionAsked(question.clone())]
                    .into_iter()
                    .chain(automatic.clone().map(answered))
                    .collect()
            })?;
            if queued {
                journal.wait().await?;
            }
        }
        if let (Audience::Caller(tell), Some((seq, question))) = (&self.audience, journal.history.pending_question()) {
            tell(seq, question.clone());
        }
        let _waiting = journal.meter.as_ref().map(Meter::wait_for_person);
        while journal.history.me().pending_question().is_some() {
            journal.wait().await?;
        }
        Ok(journal.history.me().open_call(&question.call_id).and_then(|call| call.answer.clone()))
    }
}

/// What a mode answers in the person's place.
pub fn automatic_answer(question: &Question, mode: ApproveMode) -> Option<Answer> {
    match (question.kind, mode) {
        (QuestionKind::Text | QuestionKind::Plan, _) => None,
        (_, ApproveMode::None) => Some(Answer::Denied),
        (QuestionKind::Confirmation | QuestionKind::Approval, ApproveMode::All) => Some(Answer::Approved),
        _ => None,
    }
}

/// A tool that panics fails its own call and nothing else.
async fn contained<T>(work: impl Future<Output = Result<T, ToolError>>) -> Result<T, ToolError> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(|_| {
        Err(ToolError::Recoverable("The tool hit a bug in Errand. Check the page, then try another way.".to_owned()))
    })
}

fn step_name(call: &ToolCall) -> String {
    format!("The {} step", plain_name(&call.name))
}

pub(crate) fn malformed(call: &ToolCall, fault: String) -> CallResult {
    CallResult::new(Outcome::Failed, format!("{} was not understood", step_name(call)), fault)
}

fn refused(intent: &Intent, text: String) -> CallResult {
    CallResult::new(Outcome::Denied, format!("{} was not allowed", intent.summary), text)
}

#[cfg(test)]
mod tests;
