//! What Errand remembers, as a run uses it and as the person changes it.

mod reflection;
mod requests;
mod search;
mod sites;
mod task;
mod telling;
mod tools;

use std::path::Path;
use std::time::Duration;

use errand_memory::{Change, Memory, Source, Stamp};
use errand_protocol::{Activity, Error, ErrorCode, Event, ThreadId};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use self::task::Task;
use crate::Engine;

/// How long a shutdown waits for a reflection.
const GRACE: Duration = Duration::from_secs(5);

pub(crate) struct Keeper {
    files: Memory,
    /// The files as they were when a change was last announced.
    announced: Mutex<[Stamp; 4]>,
    abandoned: CancellationToken,
}

impl Keeper {
    pub(crate) fn new(home: &Path) -> Self {
        let files = Memory::new(home.join("memory"), sites::site_in);
        Self { announced: files.stamp().into(), files, abandoned: CancellationToken::new() }
    }
}

impl Engine {
    /// Makes the coming shutdown wait for no reflection.
    pub fn abandon_reflections(&self) {
        self.0.memory.abandoned.cancel();
    }

    /// Announces what an editor or another process has changed.
    pub(crate) fn notice_memory_changes(&self) {
        let now = self.0.memory.files.stamp();
        if std::mem::replace(&mut *self.0.memory.announced.lock(), now) != now {
            self.0.feed.send(&Event::MemoryChanged);
        }
    }

    pub(crate) async fn forget_thread(&self, thread: &ThreadId) -> Result<(), Error> {
        let thread = thread.clone();
        self.with_memory(move |_, memory| memory.forget_thread(&thread.0).map_err(to_protocol)).await
    }

    /// Follows every run of the thread, however it ended. A shutdown waits for it. The run is over and has given
    /// its answer, so what fails here is only left out.
    pub(crate) async fn after_run(&self, thread: &ThreadId) {
        let Some(task) = self.0.store.entries(thread, 0).ok().and_then(|log| Task::last_finished(&log)) else { return };
        let report = task.report(thread, &self.0.browsers.redactor);
        self.leave_for(thread, move |memory| memory.write_diary(&report)).await;

        let out_of_time = async {
            self.0.closing.cancelled().await;
            tokio::time::sleep(GRACE).await;
        };
        let drafts = tokio::select! {
            biased;
            () = self.0.memory.abandoned.cancelled() => return,
            () = out_of_time => return,
            // A local model answers one call at a time, and the person's next message comes first.
            () = self.taken_up_again(thread) => return,
            drafts = self.reflect(&task) => drafts.unwrap_or_default(),
        };
        for draft in drafts {
            let (id, change) = (thread.0.clone(), Change { add: Some(draft), remove: None });
            self.leave_for(thread, move |memory| memory.propose(&id, change, Source::Reflection).map(drop)).await;
        }
    }

    /// Also resolves if the thread is deleted.
    async fn taken_up_again(&self, thread: &ThreadId) {
        let mut changes = self.0.feed.thread_changes();
        while self.0.store.summary(thread).is_ok_and(|summary| summary.activity == Activity::Idle)
            && changes.changed().await.is_ok()
        {}
    }

    /// Writes what belongs to a thread, and takes it back if the thread has been deleted meanwhile.
    async fn leave_for(
        &self,
        thread: &ThreadId,
        write: impl FnOnce(&Memory) -> Result<(), errand_memory::Error> + Send + 'static,
    ) {
        let _ = self.with_memory(move |_, memory| write(memory).map_err(to_protocol)).await;
        if self.0.store.summary(thread).is_err_and(|error| error.code == ErrorCode::NotFound) {
            let _ = self.forget_thread(thread).await;
        }
    }

    /// Does work that may wait for the disk or for another process, and announces what it changed.
    async fn with_memory<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self, &Memory) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let engine = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&engine, &engine.0.memory.files)).await;
        self.notice_memory_changes();
        done.map_err(|error| Error::new(ErrorCode::Internal, format!("Memory failed: {error}."), "Try again."))?
    }

    /// Refuses text that holds the secret of a login that this process has used.
    fn without_known_secret<'a>(&self, text: &'a str) -> Result<&'a str, Error> {
        if self.0.browsers.redactor.finds_in(text) { Err(to_protocol(errand_memory::Error::Secret)) } else { Ok(text) }
    }
}

fn to_protocol(error: errand_memory::Error) -> Error {
    use errand_memory::Error::{Damaged, Disk, NoSuchNote, NoSuchProposal, NotText, TooLarge};
    let code = match error {
        NoSuchNote | NoSuchProposal => ErrorCode::NotFound,
        Damaged { .. } | Disk { .. } | NotText(_) | TooLarge { .. } => ErrorCode::Storage,
        _ => ErrorCode::InvalidInput,
    };
    Error::new(code, error.to_string(), error.next_step())
}

/// The lines that fit in `size` characters, chosen by rank, lowest first, and returned in their own order.
fn fitting<Rank: Ord>(lines: Vec<(Rank, String)>, mut size: usize) -> Vec<String> {
    let mut lines = Vec::from_iter(lines.into_iter().enumerate());
    lines.sort_by(|(_, (a, _)), (_, (b, _))| a.cmp(b));
    lines.retain(|(_, (_, line))| size.checked_sub(line.chars().count() + 1).map(|left| size = left).is_some());
    lines.sort_by_key(|(index, _)| *index);
    lines.into_iter().map(|(_, (_, line))| line).collect()
}

fn local_time(milliseconds: i64) -> DateTime {
    TimeZone::system().to_datetime(Timestamp::from_millisecond(milliseconds).unwrap_or_default())
}
