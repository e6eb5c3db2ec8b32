//! A run's hold on its thread's log: it reads only what is new, and decides each write on the latest state.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use errand_protocol::{Entry, EntryBody, Error, ModelReply, RunStatus, ToolCall};

use crate::conversation::Conversation;
use crate::{Cutoff, History, in_force};

/// One thread's stored log, to which the person may add from any process while a run is under way.
#[async_trait]
pub trait Log: Send + Sync {
    /// Shows `decide` the entries above `seen` and appends what it returns, with no other write in between.
    /// Returns the appended entries.
    fn append(&self, seen: u64, decide: &mut dyn FnMut(&[Entry]) -> Vec<EntryBody>) -> Result<Vec<Entry>, Error>;

    /// Waits until the person has added something, and returns the entries above `seen`.
    async fn wait(&self, seen: u64) -> Result<Vec<Entry>, Error>;

    /// Returns the name under which the JPEG was saved.
    fn save_image(&self, jpeg: &[u8]) -> Result<String, Error>;

    fn read_image(&self, name: &str) -> Option<Vec<u8>>;

    /// Keeps a result that is too long for the prompt, and returns its path in the thread's folder.
    fn save_text(&self, text: &str) -> Result<String, Error>;
}

pub struct Journal {
    pub(crate) log: Arc<dyn Log>,
    pub(crate) history: History,
    /// Kept only when there is a model to prompt.
    pub(crate) conversation: Option<Conversation>,
    /// How long the person has been waited for.
    pub(crate) waited: Duration,
}

impl Journal {
    /// `entries` is the whole log so far.
    pub fn new(log: Arc<dyn Log>, entries: &[Entry]) -> Self {
        Self { log, history: History::new(entries), conversation: None, waited: Duration::ZERO }
    }

    pub(crate) fn with_conversation(mut self, mut conversation: Conversation, entries: &[Entry]) -> Self {
        in_force(entries).into_iter().for_each(|entry| conversation.apply(entry, &*self.log));
        self.conversation = Some(conversation);
        self
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Logs a call from a caller other than the model, as a reply that holds just that call.
    pub fn record_call(&mut self, name: String, arguments: String) -> Result<ToolCall, Error> {
        let mut calls = [ToolCall { name, arguments, ..ToolCall::default() }];
        self.history.make_ids_unique(&mut calls);
        self.write(|_| vec![EntryBody::ModelReplied(ModelReply { calls: calls.to_vec(), ..ModelReply::default() })])?;
        let [call] = calls;
        Ok(call)
    }

    pub fn close_calls(&mut self, cutoff: Cutoff) -> Result<(), Error> {
        self.write(|history| history.close_calls(cutoff))
    }

    /// Ends the run, leaving no call open.
    pub fn finish(&mut self, status: RunStatus, error: Option<Error>) -> Result<(), Error> {
        let cutoff = if status == RunStatus::Stopped { Cutoff::Stopped } else { Cutoff::RunEnded };
        self.write(|history| [history.close_calls(cutoff), vec![EntryBody::RunFinished { status, error }]].concat())
    }

    pub(crate) fn write(&mut self, decide: impl FnOnce(&History) -> Vec<EntryBody>) -> Result<(), Error> {
        let mut decide = Some(decide);
        let appended = self.log.clone().append(self.history.last_seq, &mut |unseen| {
            self.apply(unseen);
            decide.take().map(|decide| decide(&self.history)).unwrap_or_default()
        })?;
        self.apply(&appended);
        Ok(())
    }

    pub(crate) async fn wait(&mut self) -> Result<(), Error> {
        let began = Instant::now();
        let unseen = self.log.wait(self.history.last_seq).await?;
        self.waited += began.elapsed();
        self.apply(&unseen);
        Ok(())
    }

    fn apply(&mut self, entries: &[Entry]) {
        for entry in entries {
            self.history.apply(entry);
            if let Some(conversation) = &mut self.conversation {
                conversation.apply(entry, &*self.log);
            }
        }
    }
}
