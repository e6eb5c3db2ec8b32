//! A run's hold on its thread's log: it reads only what is new, and decides each write on the latest state.

use std::sync::Arc;

use async_trait::async_trait;
use errand_protocol::{Entry, EntryBody, Error, ErrorCode, ModelReply, RunStatus, ToolCall};

use crate::conversation::Conversation;
use crate::research::{Conduct, Library};
use crate::{Cutoff, History, Mandate, Meter};

/// One thread's stored log, to which the person may add from any process while a run is under way.
#[async_trait]
pub trait Log: Send + Sync {
    /// Shows `decide` the entries above `seen` and appends what it returns, with no other write in between.
    /// Returns the appended entries.
    fn append(&self, seen: u64, decide: &mut dyn FnMut(&[Entry]) -> Vec<EntryBody>) -> Result<Vec<Entry>, Error>;

    /// Returns the entries above `seen`. If there are none, it waits until the person has added something.
    async fn wait(&self, seen: u64) -> Result<Vec<Entry>, Error>;

    /// Returns the name under which the JPEG was saved.
    fn save_image(&self, jpeg: &[u8]) -> Result<String, Error>;

    fn read_image(&self, name: &str) -> Option<Vec<u8>>;

    /// Keeps a text in the thread's `folder` under a name like `name`, replacing nothing, and returns its path.
    fn save_text(&self, folder: &str, name: &str, text: &str) -> Result<String, Error>;

    /// Writes a file in the thread's folder, whole or not at all.
    fn replace_text(&self, path: &str, text: &str) -> Result<(), Error>;
}

pub struct Journal {
    pub(crate) log: Arc<dyn Log>,
    pub(crate) history: History,
    /// Kept only when there is a model to prompt.
    pub(crate) conversation: Option<Conversation>,
    pub(crate) library: Library,
    pub(crate) conduct: Conduct,
    /// Kept only when there is a limit of time.
    pub(crate) meter: Option<Arc<Meter>>,
    /// Kept only while a routine runs.
    pub(crate) mandate: Option<Arc<dyn Mandate>>,
}

impl Journal {
    /// `entries` is the whole log so far.
    pub fn new(log: Arc<dyn Log>, entries: &[Entry]) -> Self {
        Self::of(log, History::new(entries), None)
    }

    fn of(log: Arc<dyn Log>, history: History, conversation: Option<Conversation>) -> Self {
        Self {
            log,
            history,
            conversation,
            library: Library::default(),
            conduct: Conduct::default(),
            meter: None,
            mandate: None,
        }
    }

    /// For the main agent, or the subagent `own`, with its prompt.
    pub(crate) fn prompting(
        log: Arc<dyn Log>,
        entries: &[Entry],
        own: Option<u32>,
        mut conversation: Conversation,
    ) -> Self {
        let history = History::replay(own, entries, |time, body| conversation.apply(time, body, &*log));
        Self::of(log, history, Some(conversation))
    }

    pub(crate) fn conversation(&mut self) -> &mut Conversation {
        self.conversation.get_or_insert_default()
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

    /// A limit only pauses a run.
    pub(crate) fn fail(&mut self, error: Error) -> Result<(), Error> {
        self.finish(if error.code == ErrorCode::Limit { RunStatus::Limited } else { RunStatus::Failed }, Some(error))
    }

    pub(crate) fn write(&mut self, decide: impl FnOnce(&History) -> Vec<EntryBody>) -> Result<(), Error> {
        let mut decide = Some(decide);
        let appended = self.log.clone().append(self.history.last_seq, &mut |unseen| {
            self.apply(unseen);
            let bodies = decide.take().map(|decide| decide(&self.history)).unwrap_or_default();
            bodies.into_iter().map(|body| self.history.signed(body)).collect()
        })?;
        self.apply(&appended);
        Ok(())
    }

    pub(crate) async fn wait(&mut self) -> Result<(), Error> {
        let unseen = self.log.wait(self.history.last_seq).await?;
        self.apply(&unseen);
        Ok(())
    }

    fn apply(&mut self, entries: &[Entry]) {
        for entry in entries {
            if let (Some(body), Some(conversation)) = (self.history.apply(entry), &mut self.conversation) {
                conversation.apply(entry.created_at, body, &*self.log);
            }
        }
    }
}
