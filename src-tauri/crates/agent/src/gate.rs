//! The one way in for every tool call: parse, describe, verdict, ask, run, truncate, log.

use std::panic::AssertUnwindSafe;

use errand_policy::{Verdict, judge};
use errand_protocol::{Answer, ApproveMode, EntryBody, Error, Outcome, Question, QuestionKind, ToolCall};
use futures::FutureExt;

use crate::any_tool::{Action, Request};
use crate::result::plain_name;
use crate::{CallResult, Cutoff, Intent, Journal, ToolError, Toolbox, questions};

/// In characters, with the options.
const QUESTION_LIMIT: usize = 4_000;

pub struct Gate {
    pub tools: Toolbox,
    pub approve: ApproveMode,
    /// Set when nobody can be asked: a call that needs approval is then refused with this advice.
    pub unattended: Option<String>,
}

impl Gate {
    /// `call` must be in the log already. An error means that the log could not be written. Whoever drops this
    /// future must close the call.
    pub async fn pass(&self, journal: &mut Journal, call: &ToolCall) -> Result<CallResult, Error> {
        let mut result = match self.tools.find(&call.name).and_then(|tool| tool.parse(&call.arguments)) {
            Ok(Request::Action(action)) => self.act(journal, call, action).await?,
            Ok(Request::Question { kind, text, options }) => {
                let question = Question { call_id: call.id.clone(), kind, text, options, grant: None };
                self.relay(journal, call, &question).await?
            }
            Err(fault) => malformed(call, fault),
        };
        result.truncate();
        let image = result.output.image.as_ref().map(|jpeg| journal.log.save_image(jpeg)).transpose()?;
        journal.write(|_| vec![result.to_entry(&call.id, image)])?;
        Ok(result)
    }

    async fn act(&self, journal: &mut Journal, call: &ToolCall, action: Box<dyn Action>) -> Result<CallResult, Error> {
        let intent = match contained(action.describe()).await {
            Ok(intent) => intent,
            Err(error) => return Ok(CallResult::failed(&step_name(call), error)),
        };
        let refusal = match judge(&intent.effect, self.approve, &journal.history.grants) {
            Verdict::Allow => None,
            Verdict::Deny { reason } => Some(refused(&intent, format!("Refused: {reason}"))),
            Verdict::Ask { reason, grant } => {
                let (kind, text) = (QuestionKind::Approval, format!("{}. {reason}", intent.summary));
                let question = Question { call_id: call.id.clone(), kind, text, options: Vec::new(), grant };
                self.seek_approval(journal, call, &question, &intent, &*action).await?
            }
        };
        if let Some(refusal) = refusal {
            return Ok(refusal);
        }
        let started = EntryBody::ActionStarted { call_id: call.id.clone(), summary: intent.summary.clone() };
        journal.write(|_| vec![started])?;
        Ok(match contained(action.run()).await {
            Ok(output) => CallResult { outcome: Outcome::Done, output, fatal: None },
            Err(error) => CallResult::failed(&intent.summary, error),
        })
    }

    /// Returns the call's result if it must not run.
    async fn seek_approval(
        &self,
        journal: &mut Journal,
        call: &ToolCall,
        question: &Question,
        intent: &Intent,
        action: &dyn Action,
    ) -> Result<Option<CallResult>, Error> {
        let automatic = self.automatic_answer(question);
        if let Some(advice) = self.unattended.as_ref().filter(|_| automatic != Some(Answer::Approved)) {
            return Ok(Some(refused(intent, format!("Refused, as it needs approval: {} {advice}", question.text))));
        }
        match self.ask(journal, question).await? {
            None => Ok(Some(CallResult::skipped(&call.name, Cutoff::NewMessage))),
            Some(Answer::Approved) if automatic.is_some() => Ok(None),
            // The page lived on while the person thought, and the approval covers only what they were shown.
            Some(Answer::Approved) => Ok(match contained(action.describe()).await {
                Ok(now) if now.effect == intent.effect && now.summary == intent.summary => None,
                Ok(_) => {
                    let text = "Not run: the page changed while the person was deciding. Look at it again.";
                    Some(CallResult::new(Outcome::Skipped, format!("{} was overtaken", intent.summary), text))
                }
                Err(error) => Some(CallResult::failed(&intent.summary, error)),
            }),
            Some(answer) => Ok(Some(refused(intent, questions::result_of(question, &answer).output.text))),
        }
    }

    /// Puts the model's own question to the person.
    async fn relay(&self, journal: &mut Journal, call: &ToolCall, question: &Question) -> Result<CallResult, Error> {
        let length: usize = question.options.iter().chain([&question.text]).map(|text| text.chars().count()).sum();
        if question.text.trim().is_empty() || length > QUESTION_LIMIT {
            return Ok(malformed(call, format!("Write the question out, in at most {QUESTION_LIMIT} characters.")));
        }
        Ok(match self.ask(journal, question).await? {
            Some(answer) => questions::result_of(question, &answer),
            None => CallResult::skipped(&call.name, Cutoff::NewMessage),
        })
    }

    /// `None` if the person has just sent a message, which may make the question pointless.
    async fn ask(&self, journal: &mut Journal, question: &Question) -> Result<Option<Answer>, Error> {
        journal.write(|history| {
            if history.unread_messages > 0 {
                return Vec::new();
            }
            let answered = |answer| EntryBody::QuestionAnswered { question: history.last_seq + 1, answer };
            let asked = EntryBody::QuestionAsked(question.clone());
            [asked].into_iter().chain(self.automatic_answer(question).map(answered)).collect()
        })?;
        while journal.history.pending_question().is_some() {
            journal.wait().await?;
        }
        Ok(journal.history.answer_to(&question.call_id).cloned())
    }

    fn automatic_answer(&self, question: &Question) -> Option<Answer> {
        match (question.kind, self.approve) {
            (QuestionKind::Text, _) | (_, ApproveMode::Ask | ApproveMode::Every) => None,
            (_, ApproveMode::All) => Some(Answer::Approved),
            (_, ApproveMode::None) => Some(Answer::Denied),
        }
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

fn malformed(call: &ToolCall, fault: String) -> CallResult {
    CallResult::new(Outcome::Failed, format!("{} was not understood", step_name(call)), fault)
}

fn refused(intent: &Intent, text: String) -> CallResult {
    CallResult::new(Outcome::Denied, format!("{} was not allowed", intent.summary), text)
}

#[cfg(test)]
mod tests;
