//! The loop: ask the model, pass its calls through the gate, and go on until it answers or something ends the run.

use std::sync::Arc;
use std::time::Instant;

use errand_protocol::{DeltaKind, Entry, EntryBody, Error, ErrorCode, ModelReply, Outcome, RunStatus, ToolCall};
use futures::future::{Either, select};
use parking_lot::Mutex;

use crate::budget::Spent;
use crate::conversation::{Conversation, is_empty};
use crate::{Budget, Cutoff, Gate, History, Journal, Log, Model, Progress, Sight, system};

const EMPTY_REPLIES_LIMIT: u32 = 3;

pub struct Run<'a> {
    pub gate: Gate,
    pub sight: Sight,
    pub budget: Budget,
    pub observer: &'a dyn Observer,
}

/// Hears what the log does not record. It must not block.
pub trait Observer: Send + Sync {
    fn progress(&self, progress: Progress);
    /// The page may look different after this call.
    fn page_touched(&self, call_id: &str);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interruption {
    Stop,
    /// The process is ending. Unlike Stop, this leaves a pending question pending.
    Quit,
}

/// The reply that is being streamed.
#[derive(Default)]
struct Draft {
    reply: ModelReply,
    /// The unread messages that its prompt held.
    messages_seen: usize,
}

impl Run<'_> {
    /// Carries on from `entries`, a whole log that ends in a started run, until it has logged that run's end.
    /// An interruption drops whatever is in flight. An error means that the end could not be logged.
    pub async fn to_end(
        &self,
        log: Arc<dyn Log>,
        entries: Vec<Entry>,
        model: impl Future<Output = Result<Arc<dyn Model>, Error>>,
        interruption: impl Future<Output = Interruption>,
    ) -> Result<(), Error> {
        let conversation = Conversation::new(system::prompt(self.sight)).with_vision(self.sight != Sight::Text);
        let mut journal = Journal::new(log, &entries).with_conversation(conversation, &entries);
        drop(entries);
        let draft = Mutex::new(Draft::default());
        let steps = Box::pin(async { self.take_steps(&mut journal, &*model.await?, &draft).await });
        let ended = match select(Box::pin(interruption), steps).await {
            Either::Left((interruption, _)) => Either::Left(interruption),
            Either::Right((result, _)) => Either::Right(result),
        };
        match ended {
            Either::Left(interruption) => journal.write(|history| wind_up(history, interruption, draft.into_inner())),
            Either::Right(Ok(())) => Ok(()),
            Either::Right(Err(error)) => {
                let status = if error.code == ErrorCode::Limit { RunStatus::Limited } else { RunStatus::Failed };
                journal.finish(status, Some(error))
            }
        }
    }

    async fn take_steps(&self, journal: &mut Journal, model: &dyn Model, draft: &Mutex<Draft>) -> Result<(), Error> {
        let (began, mut spent, mut empty_replies) = (Instant::now(), Spent::default(), 0);
        loop {
            self.gate.await_hand_back(journal).await?;
            spent.time = began.elapsed().saturating_sub(journal.waited);
            self.budget.check(&spent)?;
            let messages_seen = journal.history.unread_messages;
            let mut reply = self.ask_model(journal, model, draft).await?;
            spent.usages.push(reply.usage);
            journal.history.make_ids_unique(&mut reply.calls);
            empty_replies = if is_empty(&reply) { empty_replies + 1 } else { 0 };
            let calls = reply.calls.clone();
            // The check for new messages and the end of the run are one write, so no message can fall between.
            journal.write(|history| {
                reply.unseen_messages = history.unread_messages - messages_seen;
                let done = calls.is_empty() && empty_replies == 0 && reply.unseen_messages == 0;
                let finished = done.then_some(EntryBody::RunFinished { status: RunStatus::Done, error: None });
                [EntryBody::ModelReplied(reply)].into_iter().chain(finished).collect()
            })?;
            if journal.history.status().is_some() {
                return Ok(());
            }
            if empty_replies == EMPTY_REPLIES_LIMIT {
                let cause = format!("The model sent {EMPTY_REPLIES_LIMIT} empty replies in a row.");
                let next_step = "Try again, or choose a model that can call tools.";
                return Err(Error::new(ErrorCode::ModelRejected, cause, next_step));
            }
            self.pass_calls(journal, &calls).await?;
        }
    }

    async fn ask_model(
        &self,
        journal: &mut Journal,
        model: &dyn Model,
        draft: &Mutex<Draft>,
    ) -> Result<ModelReply, Error> {
        draft.lock().messages_seen = journal.history.unread_messages;
        let report = |progress: Progress| {
            match (&progress, &mut draft.lock().reply) {
                (Progress::Delta { kind: DeltaKind::Text, text }, reply) => reply.text += text,
                (Progress::Delta { kind: DeltaKind::Reasoning, text }, reply) => reply.reasoning += text,
                (Progress::Retrying { .. }, reply) => *reply = ModelReply::default(),
            }
            self.observer.progress(progress);
        };
        let tools = self.gate.tools.offered(&journal.history.wanted);
        let reply = model.reply(journal.conversation.get_or_insert_default().prompt(tools), &report).await;
        *draft.lock() = Draft::default();
        reply
    }

    /// The model chose all of its calls from one state of things. Once that is out of date, the rest are dropped.
    async fn pass_calls(&self, journal: &mut Journal, calls: &[ToolCall]) -> Result<(), Error> {
        let mut cutoff = None;
        for call in calls {
            let steered = (journal.history.unread_messages > 0).then_some(Cutoff::NewMessage);
            if let Some(cutoff) = cutoff.or(steered).or(self.gate.guard.is_taken_over().then_some(Cutoff::TakenOver)) {
                return journal.close_calls(cutoff);
            }
            let result = self.gate.pass(journal, call).await?;
            if let Some(error) = result.fatal {
                return Err(error);
            }
            if result.output.visible {
                self.observer.page_touched(&call.id);
            }
            cutoff = match result.outcome {
                Outcome::Done => result.output.page_changed.then_some(Cutoff::PageChanged),
                _ => Some(Cutoff::EarlierCall),
            };
        }
        Ok(())
    }
}

/// The entries that end an interrupted run, keeping the words that the person has already seen.
fn wind_up(history: &History, interruption: Interruption, draft: Draft) -> Vec<EntryBody> {
    if interruption == Interruption::Quit && history.pending_question().is_some() {
        return vec![EntryBody::RunFinished { status: RunStatus::Waiting, error: None }];
    }
    let mut bodies = history.close_calls(Cutoff::Stopped);
    if !is_empty(&draft.reply) {
        let unseen_messages = history.unread_messages - draft.messages_seen;
        bodies.push(EntryBody::ModelReplied(ModelReply { unseen_messages, ..draft.reply }));
    }
    bodies.push(EntryBody::RunFinished { status: RunStatus::Stopped, error: None });
    bodies
}
