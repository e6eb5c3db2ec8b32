//! The agent's `Log` over the store, for the process that owns the thread's run.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{Interruption, Log};
use errand_protocol::{Entry, EntryBody, Error, ThreadId};
use errand_store::Claim;
use parking_lot::Mutex;

use crate::{Engine, files, logbook, screenshots};

pub(crate) struct OwnedLog {
    engine: Engine,
    thread: ThreadId,
    claim: Mutex<Option<Claim>>,
    /// Why the latest write failed, if it did.
    failure: Mutex<Option<Error>>,
}

impl OwnedLog {
    pub(crate) fn new(engine: &Engine, thread: &ThreadId, claim: Claim) -> Arc<Self> {
        logbook::run_began(thread);
        Arc::new(Self {
            engine: engine.clone(),
            thread: thread.clone(),
            claim: Mutex::new(Some(claim)),
            failure: Mutex::default(),
        })
    }

    /// Resolves when the run must end. A Stop from this process and one from another arrive the same way.
    pub(crate) async fn interruption(&self) -> Interruption {
        let mut changes = self.engine.0.feed.thread_changes();
        while self.engine.0.store.stop_requested(&self.thread) != Ok(true) {
            tokio::select! {
                _ = changes.changed() => {}
                () = self.engine.0.closing.cancelled() => return Interruption::Quit,
            }
        }
        Interruption::Stop
    }
}

impl Drop for OwnedLog {
    fn drop(&mut self) {
        // The last thing that a run writes is its end.
        if let Some(error) = self.failure.get_mut().take() {
            self.engine.0.feed.lose_run(&self.thread, error);
        }
    }
}

#[async_trait]
impl Log for OwnedLog {
    fn append(&self, seen: u64, decide: &mut dyn FnMut(&[Entry]) -> Vec<EntryBody>) -> Result<Vec<Entry>, Error> {
        let written = self.engine.write(&self.thread, |writer| {
            let appended = writer.append(decide(&writer.entries(seen)?))?;
            // Given up in the same transaction, so the next message finds either a live run or a free thread.
            if appended.iter().any(|entry| matches!(entry.body, EntryBody::RunFinished { .. })) {
                self.claim.lock().take();
            }
            Ok(appended)
        });
        *self.failure.lock() = written.as_ref().err().cloned();
        written.inspect(|entries| logbook::entries(&self.thread, entries)).inspect_err(logbook::failure)
    }

    async fn wait(&self, seen: u64) -> Result<Vec<Entry>, Error> {
        let mut changes = self.engine.0.feed.thread_changes();
        loop {
            let entries = self.engine.0.store.entries(&self.thread, seen)?;
            if !entries.is_empty() || changes.changed().await.is_err() {
                return Ok(entries);
            }
        }
    }

    fn save_image(&self, jpeg: &[u8]) -> Result<String, Error> {
        screenshots::save(&self.engine.0.store, &self.thread, jpeg)
    }

    fn read_image(&self, name: &str) -> Option<Vec<u8>> {
        screenshots::read(&self.engine.0.store.folder(&self.thread), name).ok()
    }

    fn replace_text(&self, path: &str, text: &str) -> Result<(), Error> {
        self.engine.workspace(&self.thread)?.write(path, text.as_bytes()).map(drop).map_err(files::to_protocol)
    }

    fn save_text(&self, folder: &str, name: &str, text: &str) -> Result<String, Error> {
        let written = self.engine.workspace(&self.thread)?.add(folder, name, &mut text.as_bytes());
        written.map(|file| file.path).map_err(files::to_protocol)
    }
}
