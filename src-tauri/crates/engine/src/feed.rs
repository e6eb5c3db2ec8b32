//! The stream of events. Stored changes are announced by reading them back from the store, so that they come
//! once and in order whichever process wrote them.

use std::collections::HashMap;

use errand_protocol::{EntryBody, Error, Event, ThreadId};
use errand_store::{Change, Cursor, Store};
use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};

use crate::logbook;

/// Every event since the subscription, in order. It ends when the engine has shut down.
pub struct Events(mpsc::UnboundedReceiver<Event>);

impl Events {
    pub async fn next(&mut self) -> Option<Event> {
        self.0.recv().await
    }
}

pub(crate) struct Feed {
    cursor: Mutex<Cursor>,
    subscribers: Mutex<Vec<mpsc::UnboundedSender<Event>>>,
    thread_changed: watch::Sender<()>,
    /// Why each run ended whose end has been announced, but is not in the store yet.
    lost_runs: Mutex<HashMap<ThreadId, Error>>,
}

impl Feed {
    pub(crate) fn new(cursor: Cursor) -> Self {
        Self {
            cursor: Mutex::new(cursor),
            subscribers: Mutex::default(),
            thread_changed: watch::Sender::new(()),
            lost_runs: Mutex::default(),
        }
    }

    pub(crate) fn subscribe(&self) -> Events {
        let (sender, receiver) = mpsc::unbounded_channel();
        self.subscribers.lock().push(sender);
        Events(receiver)
    }

    /// Wakes when any thread gets a message, an answer or a request to stop, or its run starts or ends.
    pub(crate) fn thread_changes(&self) -> watch::Receiver<()> {
        self.thread_changed.subscribe()
    }

    pub(crate) fn send(&self, event: &Event) {
        if let Event::Retrying { thread, error, .. } = event {
            logbook::retrying(thread, error);
        }
        self.subscribers.lock().retain(|subscriber| subscriber.send(event.clone()).is_ok());
    }

    /// For a run whose end the store would not take.
    pub(crate) fn lose_run(&self, thread: &ThreadId, error: Error) {
        self.lost_runs.lock().insert(thread.clone(), error.clone());
        self.send(&Event::RunLost { thread: thread.clone(), error });
    }

    pub(crate) fn cause_of_loss(&self, thread: &ThreadId) -> Option<Error> {
        self.lost_runs.lock().get(thread).cloned()
    }

    /// Announces all that is new in the store, and returns the threads that were deleted.
    pub(crate) fn catch_up(&self, store: &Store) -> Result<Vec<ThreadId>, Error> {
        let mut cursor = self.cursor.lock();
        let mut deleted = Vec::new();
        for change in store.changes(&mut cursor)? {
            self.send(&match change {
                Change::Entry(thread, entry) => {
                    if matches!(entry.body, EntryBody::RunFinished { .. }) {
                        self.lost_runs.lock().remove(&thread);
                    }
                    Event::Entry { thread, entry: *entry }
                }
                Change::Thread(summary) => {
                    self.thread_changed.send_replace(());
                    Event::ThreadChanged { summary }
                }
                Change::Deleted(thread) => {
                    deleted.push(thread.clone());
                    Event::ThreadDeleted { thread }
                }
            });
        }
        Ok(deleted)
    }

    pub(crate) fn close(&self) {
        self.subscribers.lock().clear();
    }
}
