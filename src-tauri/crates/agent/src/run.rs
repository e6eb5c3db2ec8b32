//! The loop: ask the model, pass its calls through the gate, and go on until it answers or something ends the run.

use std::sync::Arc;

use async_trait::async_trait;
use errand_protocol::{
    CompactionCause, DeltaKind, Entry, EntryBody, Error, ErrorCode, ModelReply, Outcome, Price, RunStatus, ToolCall,
    Usage,
};
use futures::future::{Either, select};
use parking_lot::Mutex;

use crate::briefing::middle_out;
use crate::conversation::{Conversation, is_empty};
use crate::rut::Rut;
use crate::{
    Crew, Cutoff, Gate, History, Journal, Log, Message, Meter, Model, Progress, Prompt, Room, Sight, crew, research,
    system,
};

const EMPTY_REPLIES_LIMIT: u32 = 3;
const OVERFLOWS_LIMIT: u32 = 3;

/// One agent with all that it works with.
pub struct Run {
    pub gate: Gate,
    pub model: Arc<dyn Model>,
    pub price: Price,
    pub sight: Sight,
    pub room: Room,
    pub research: bool,
    /// What the system text ends with, such as the person's preferences.
    pub preamble: String,
    pub meter: Arc<Meter>,
    pub surroundings: Box<dyn Surroundings>,
    pub crew: Option<Box<dyn Crew>>,
}

/// What the loop tells and asks of the world, besides the calls that pass the gate.
#[async_trait]
pub trait Surroundings: Send + Sync {
    /// It must not block.
    fn progress(&self, progress: Progress);

    /// The page may look different after this call. It must not block.
    fn page_touched(&self, call_id: &str);

    /// The whole view of the page, if one is open.
    async fn view(&self) -> Option<String>;

    /// Makes sure that no ref up to this one is given out again.
    async fn retire_refs(&self, last: u64);

    /// Opens a tab at each address, and tells what the last one shows and which could not be opened.
    async fn reopen(&self, addresses: &[String]) -> String;

    /// The paths of the thread's files, oldest first.
    async fn list_files(&self) -> Vec<String>;

    /// The text of one of them, or why there is none.
    async fn read_file(&self, path: &str) -> String;

    /// Hands one of them to the person, and returns the entry that says so.
    async fn present(&self, path: &str) -> Option<EntryBody>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interruption {
    Stop,
    /// The process is ending. Unlike Stop, this leaves a pending question pending.
    Quit,
}

/// The reply that is being streamed.
#[derive(Default)]
pub(crate) struct Draft {
    reply: ModelReply,
    /// The unread messages that its prompt held.
    messages_seen: usize,
}

/// Carries on from `entries`, a whole log that ends in a started run, until it has logged that run's end.
/// An interruption drops whatever is in flight. An error means that the end could not be logged.
pub async fn run_to_end(
    log: Arc<dyn Log>,
    entries: Vec<Entry>,
    run: impl Future<Output = Result<Run, Error>>,
    interruption: impl Future<Output = Interruption>,
) -> Result<(), Error> {
    let (mut journal, draft) = (Journal::new(log.clone(), &entries), Mutex::default());
    let steps = Box::pin(async {
        let run = run.await?;
        journal = Journal::prompting(log, &{ entries }, None, run.conversation(None));
        run.take_steps(&mut journal, &draft).await
    });
    let ended = match select(Box::pin(interruption), steps).await {
        Either::Left((interruption, _)) => Either::Left(interruption),
        Either::Right((result, _)) => Either::Right(result),
    };
    match ended {
        Either::Left(interruption) => journal.write(|history| wind_up(history, interruption, draft.into_inner())),
        Either::Right(result) => result.or_else(|error| journal.fail(error)),
    }
}

impl Run {
    pub(crate) fn conversation(&self, subagent: Option<u32>) -> Conversation {
        Conversation::new(system::prompt(self, subagent.is_some()), self.sight != Sight::Text)
    }

    /// A call to the model apart from the conversation, with no tools. It costs money but no step. Text that is
    /// dense with digits can overflow despite every estimate, and is then halved.
    pub(crate) async fn consult(&self, instructions: &str, mut text: String) -> Result<(String, Option<Usage>), Error> {
        let mut overflows = 0;
        loop {
            let messages = vec![Message::User { text: text.clone() }];
            let prompt = Prompt { system: instructions.to_owned(), messages, tools: Vec::new() };
            let sign_of_life = |progress| {
                if matches!(progress, Progress::Working { .. }) {
                    self.surroundings.progress(progress);
                }
            };
            match self.model.reply(&prompt, &sign_of_life).await {
                Err(error) if error.code == ErrorCode::ContextOverflow && overflows < OVERFLOWS_LIMIT => {
                    (text, overflows) = (middle_out(&text, text.len() / 2), overflows + 1);
                }
                reply => return reply.map(|reply| (reply.text, self.meter.charge(reply.usage, self.price))),
            }
        }
    }

    pub(crate) async fn take_steps(&self, journal: &mut Journal, draft: &Mutex<Draft>) -> Result<(), Error> {
        let (mut room, mut rut, mut empty_replies) = (self.room, Rut::default(), 0);
        journal.meter = Some(self.meter.clone());
        if self.research {
            research::rewrite_report(journal)?;
        }
        self.reopen_tabs(journal).await?;
        while journal.history.status().is_none() {
            self.gate.await_hand_back(journal).await?;
            self.meter.take_step(self.price)?;
            let (mut reply, messages_seen) = self.next_reply(journal, &mut room, draft).await?;
            reply.usage = self.meter.charge(reply.usage, self.price);
            journal.history.make_ids_unique(&mut reply.calls);
            empty_replies = if is_empty(&reply) { empty_replies + 1 } else { 0 };
            let (calls, mut answered) = (reply.calls.clone(), false);
            let is_checked =
                journal.history.own.is_none() && (self.research || journal.history.task.mode.attempts.is_some());
            // The check for new messages and the end of the run are one write, so no message can fall between.
            journal.write(|history| {
                reply.unseen_messages = history.me().unread_messages - messages_seen;
                answered = calls.is_empty() && empty_replies == 0 && reply.unseen_messages == 0;
                let finished = EntryBody::RunFinished { status: RunStatus::Done, error: None };
                [EntryBody::ModelReplied(reply)]
                    .into_iter()
                    .chain((answered && !is_checked).then_some(finished))
                    .collect()
            })?;
            if empty_replies == EMPTY_REPLIES_LIMIT {
                let cause = format!("The model sent {EMPTY_REPLIES_LIMIT} empty replies in a row.");
                let next_step = "Try again, or choose a model that can call tools.";
                return Err(Error::new(ErrorCode::ModelRejected, cause, next_step));
            }
            match answered && is_checked {
                true => self.check_answer(journal, room).await?,
                false => self.pass_calls(journal, &calls, &mut rut).await?,
            }
        }
        Ok(())
    }

    /// Ends the run, unless research or a review sends the agent back or the person has more to say.
    async fn check_answer(&self, journal: &mut Journal, room: Room) -> Result<(), Error> {
        if self.research && !self.conclude_research(journal, room).await? {
            return Ok(());
        }
        let finished = EntryBody::RunFinished { status: RunStatus::Done, error: None };
        match journal.history.task.mode.attempts {
            Some(attempts) => self.review(journal, room, attempts).await,
            None => journal.write(|history| Vec::from_iter((history.me().unread_messages == 0).then_some(finished))),
        }
    }

    /// A page that a weighty action led to stays closed, since loading it may be what did the action.
    async fn reopen_tabs(&self, journal: &mut Journal) -> Result<(), Error> {
        let (me, guard) = (journal.history.me(), &self.gate.guard);
        self.surroundings.retire_refs(me.last_ref).await;
        if !me.lost_browser || me.tabs.is_empty() {
            return Ok(());
        }
        let (left, safe): (Vec<_>, Vec<_>) = me.tabs.iter().cloned().partition(|tab| me.hazards.contains(tab));
        guard.before_action(guard.rules(&journal.history.grants)?).await;
        let left = left
            .iter()
            .map(|tab| format!("{tab} was left closed: loading it might repeat the action that led there.\n"));
        let view = guard.redact(&(left.collect::<String>() + &self.surroundings.reopen(&safe).await));
        let private_sites = guard.after_action().await.private_sites;
        journal.write(|history| [history.newly_read(private_sites), vec![EntryBody::Reopened { view }]].concat())
    }

    /// Makes room first if need be. Also returns how many unread messages the prompt held.
    pub(crate) async fn next_reply(
        &self,
        journal: &mut Journal,
        room: &mut Room,
        draft: &Mutex<Draft>,
    ) -> Result<(ModelReply, usize), Error> {
        let report = |progress: Progress| {
            match (&progress, &mut draft.lock().reply) {
                (Progress::Delta { kind: DeltaKind::Text, text }, reply) => reply.text += text,
                (Progress::Delta { kind: DeltaKind::Reasoning, text }, reply) => reply.reasoning += text,
                (Progress::Working { .. }, _) => {}
                (Progress::Retrying { .. }, reply) => *reply = ModelReply::default(),
            }
            self.surroundings.progress(progress);
        };
        let tools = |journal: &Journal| self.gate.tools.offered(&journal.history.me().wanted);
        let offered = tools(journal);
        journal.conversation().prompt(offered);
        if journal.conversation().tokens() > room.prompt() {
            self.compact(journal, *room, CompactionCause::NearlyFull).await?;
        }
        let mut overflows = 0;
        loop {
            let (offered, messages_seen) = (tools(journal), journal.history.me().unread_messages);
            draft.lock().messages_seen = messages_seen;
            let reply = self.model.reply(journal.conversation().prompt(offered), &report).await;
            *draft.lock() = Draft::default();
            match reply {
                Err(error) if error.code == ErrorCode::ContextOverflow && overflows < OVERFLOWS_LIMIT => {
                    overflows += 1;
                    *room = room.below(journal.conversation().tokens());
                    if !self.compact(journal, *room, CompactionCause::Overflow).await? {
                        return Err(error);
                    }
                }
                reply => return Ok((reply?, messages_seen)),
            }
        }
    }

    /// The model chose all of its calls from one state of things. Once that is out of date, the rest are dropped.
    pub(crate) async fn pass_calls(
        &self,
        journal: &mut Journal,
        calls: &[ToolCall],
        rut: &mut Rut,
    ) -> Result<(), Error> {
        let crew_for = |call: &ToolCall| self.crew.as_deref().filter(|_| call.name == crew::TASK);
        let mut cutoff = None;
        for batch in calls.chunk_by(|a, b| crew_for(a).and(crew_for(b)).is_some()) {
            let steered = (journal.history.me().unread_messages > 0).then_some(Cutoff::NewMessage);
            if let Some(cutoff) = cutoff.or(steered).or(self.gate.guard.is_taken_over().then_some(Cutoff::TakenOver)) {
                return journal.close_calls(cutoff);
            }
            cutoff = match crew_for(&batch[0]) {
                Some(crew) => (!self.delegate(journal, batch, crew).await?).then_some(Cutoff::EarlierCall),
                None => self.pass_call(journal, &batch[0], rut).await?,
            };
        }
        Ok(())
    }

    /// Returns why no further call of the same reply may run, if that is so.
    async fn pass_call(&self, journal: &mut Journal, call: &ToolCall, rut: &mut Rut) -> Result<Option<Cutoff>, Error> {
        if let Some(question) = rut.question(call) {
            let mut result = self.gate.put(journal, call, &question).await?;
            result.advice.push("Your call was not run: you were getting nowhere, so the person was asked.".to_owned());
            return self.gate.conclude(journal, call, result).map(|_| Some(Cutoff::EarlierCall));
        }
        let mut result = self.gate.attempt(journal, call).await?;
        result.advice.extend(rut.note(call, &result));
        if self.research {
            self.gate.coach(journal, call, &mut result).await?;
        }
        let result = self.gate.conclude(journal, call, result)?;
        if let Some(error) = result.fatal {
            return Err(error);
        }
        if result.output.visible {
            self.surroundings.page_touched(&call.id);
        }
        Ok(match result.outcome {
            Outcome::Done => result.output.page_changed.then_some(Cutoff::PageChanged),
            _ => Some(Cutoff::EarlierCall),
        })
    }
}

/// The entries that end an interrupted run, keeping the words that the person has already seen.
pub(crate) fn wind_up(history: &History, interruption: Interruption, draft: Draft) -> Vec<EntryBody> {
    if interruption == Interruption::Quit && history.pending_question().is_some() {
        return vec![EntryBody::RunFinished { status: RunStatus::Waiting, error: None }];
    }
    let mut bodies = history.close_calls(Cutoff::Stopped);
    if !is_empty(&draft.reply) {
        let unseen_messages = history.me().unread_messages - draft.messages_seen;
        bodies.push(EntryBody::ModelReplied(ModelReply { unseen_messages, ..draft.reply }));
    }
    let error = (interruption == Interruption::Quit).then(closed_midway);
    bodies.push(EntryBody::RunFinished { status: RunStatus::Stopped, error });
    bodies
}

/// For a run whose process ended, whether in an orderly way or not.
pub fn closed_midway() -> Error {
    let cause = "Errand was closed in the middle of this run.";
    Error::new(ErrorCode::Interrupted, cause, "Continue it to carry on from where it was.")
}
