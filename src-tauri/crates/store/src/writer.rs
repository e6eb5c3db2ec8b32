//! Changing one thread in one transaction, and owning its run.
//!
//! A write transaction excludes every other writer in every process. Claims are taken, probed and given up only
//! inside one, so "is anybody running this?" cannot change between the question and the write that depends on it.

use std::fs::{File, TryLockError};

use errand_protocol::{Answer, Entry, EntryBody, Error, Permit, RunStatus, ThreadId};
use jiff::Timestamp;
use rusqlite::{Connection, Params, TransactionBehavior};

use crate::threads::{entries, fold};
use crate::{Store, error, home, routines};

pub struct Writer<'a> {
    store: &'a Store,
    db: &'a Connection,
    thread: &'a ThreadId,
}

/// The right to run a thread. It is a lock on a file, so the system frees it when its process dies.
pub struct Claim(pub(crate) File);

impl Drop for Claim {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started holds a copy of the descriptor.
        let _ = self.0.unlock();
    }
}

impl Store {
    /// Commits all that `write` does, or none of it if it fails. `write` must not call the store itself.
    pub fn write<T>(&self, thread: &ThreadId, write: impl FnOnce(&Writer) -> Result<T, Error>) -> Result<T, Error> {
        self.transact(thread, |writer| {
            if !writer.holds("SELECT 1 FROM threads WHERE id = ?1")? {
                return Err(error::no_thread(thread));
            }
            write(writer)
        })
    }

    /// Like `write`, but first creates the thread if there is none with this id.
    pub fn create<T>(
        &self,
        thread: &ThreadId,
        title: &str,
        write: impl FnOnce(&Writer) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.transact(thread, |writer| {
            if !writer.holds("SELECT 1 FROM threads WHERE id = ?1")? {
                writer.execute(
                    "INSERT INTO threads (id, title, folded_title, created_at, updated_at) VALUES (?1, ?2, ?3, ?4, ?4)",
                    (&thread.0, title, fold(title), Timestamp::now().as_millisecond()),
                )?;
            }
            write(writer)
        })
    }

    /// Removes what is left of a deleted thread, in its folder and in the write-ahead log.
    pub fn remove_folder(&self, thread: &ThreadId) -> Result<(), Error> {
        let folder = self.folder(thread);
        // If this fails, SQLite does it by itself later on.
        let _ = self.query(|db| db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)"));
        home::remove_folder(&folder).map_err(|e| error::file(&folder, &e))
    }

    fn transact<T>(&self, thread: &ThreadId, write: impl FnOnce(&Writer) -> Result<T, Error>) -> Result<T, Error> {
        let mut connection = self.connection.lock();
        let transaction =
            connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(|e| self.failure(&e))?;
        self.check_version(&transaction)?;
        let written = write(&Writer { store: self, db: &transaction, thread })?;
        transaction.commit().map_err(|e| self.failure(&e))?;
        Ok(written)
    }
}

impl Writer<'_> {
    pub fn entries(&self, after: u64) -> Result<Vec<Entry>, Error> {
        entries(self.db, self.thread, after).map_err(|e| self.store.failure(&e))
    }

    pub fn append(&self, bodies: impl IntoIterator<Item = EntryBody>) -> Result<Vec<Entry>, Error> {
        bodies.into_iter().map(|body| self.append_one(body)).collect()
    }

    /// `None` while a living process, this one included, owns the thread's run.
    pub fn claim(&self) -> Result<Option<Claim>, Error> {
        let folder = self.store.folder(self.thread);
        let path = folder.with_extension("lock");
        let file = home::create_folder(&folder).and_then(|()| home::open_lock(&path));
        let file = file.map_err(|e| error::file(&path, &e))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Claim(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(e)) => Err(error::file(&path, &e)),
        }
    }

    pub fn run_is_open(&self) -> Result<bool, Error> {
        self.holds("SELECT 1 FROM threads WHERE id = ?1 AND run_open")
    }

    pub fn request_stop(&self) -> Result<(), Error> {
        self.execute("UPDATE threads SET stop_requested = 1 WHERE id = ?1 AND run_open", [&self.thread.0])
    }

    /// Allows something for good, in the same transaction as the answer that says so.
    pub fn permit(&self, permit: &Permit) -> Result<(), Error> {
        crate::logins::permit(self.db, permit).map_err(|e| self.store.failure(&e))
    }

    pub fn rename(&self, title: &str) -> Result<(), Error> {
        let sql = "UPDATE threads SET title = ?2, folded_title = ?3 WHERE id = ?1";
        self.execute(sql, (&self.thread.0, title, fold(title)))
    }

    /// The claim shows that nobody is running the thread.
    pub fn delete(&self, claim: Claim) -> Result<(), Error> {
        drop(claim);
        let folder = self.store.folder(self.thread);
        // On a full disk this makes the room that deleting the rows takes. `remove_folder` reports what is left.
        let _ = home::remove_folder(&folder);
        let lock = folder.with_extension("lock");
        std::fs::remove_file(&lock).map_err(|e| error::file(&lock, &e))?;
        self.execute("DELETE FROM threads WHERE id = ?1", [&self.thread.0])
    }

    fn append_one(&self, body: EntryBody) -> Result<Entry, Error> {
        let (thread, created_at) = (&self.thread.0, Timestamp::now().as_millisecond());
        let insert = || {
            let json = routines::to_json(&body)?;
            let mut statement = self.db.prepare_cached(
                "INSERT INTO entries (thread, seq, created_at, body)
                 VALUES (?1, (SELECT ifnull(max(seq), 0) + 1 FROM entries WHERE thread = ?1), ?2, ?3) RETURNING seq",
            )?;
            statement.query_row((thread, created_at, json), |row| row.get::<_, i64>(0))
        };
        let seq = insert().map_err(|e| self.store.failure(&e))?.cast_unsigned();
        if let Some(text) = passage(&body) {
            self.execute("INSERT INTO passages (thread, folded_text) VALUES (?1, ?2)", (thread, fold(text)))?;
        }
        if let Some((run_open, waiting)) = state_after(&body) {
            self.execute(
                "UPDATE threads SET updated_at = ?2, run_open = ifnull(?3, run_open), waiting = ?4,
                 stop_requested = stop_requested AND ?3 IS NULL WHERE id = ?1",
                (thread, created_at, run_open, waiting),
            )?;
        }
        routines::follow(self.db, self.thread, created_at, &body).map_err(|e| self.store.failure(&e))?;
        Ok(Entry { seq, created_at, body })
    }

    fn holds(&self, sql: &str) -> Result<bool, Error> {
        let found = self.db.prepare_cached(sql).and_then(|mut statement| statement.exists([&self.thread.0]));
        found.map_err(|e| self.store.failure(&e))
    }

    fn execute(&self, sql: &str, parameters: impl Params) -> Result<(), Error> {
        let executed = self.db.prepare_cached(sql).and_then(|mut statement| statement.execute(parameters));
        executed.map(drop).map_err(|e| self.store.failure(&e))
    }
}

/// What a search can find in an entry.
fn passage(body: &EntryBody) -> Option<&str> {
    match body {
        EntryBody::UserMessage { text, .. } | EntryBody::QuestionAnswered { answer: Answer::Text { text }, .. } => {
            Some(text)
        }
        EntryBody::ModelReplied(reply) if reply.calls.is_empty() => Some(&reply.text),
        EntryBody::Answered(answer) => Some(&answer.text),
        _ => None,
    }
}

/// The thread's `run_open` (if it changes) and `waiting` after an entry that bears on the list of threads.
fn state_after(body: &EntryBody) -> Option<(Option<bool>, bool)> {
    match body {
        EntryBody::RunStarted { .. } => Some((Some(true), false)),
        EntryBody::RunFinished { status, .. } => Some((Some(false), *status == RunStatus::Waiting)),
        EntryBody::QuestionAsked(_) => Some((None, true)),
        EntryBody::QuestionAnswered { .. } | EntryBody::UserMessage { .. } => Some((None, false)),
        EntryBody::ModelReplied(_)
        | EntryBody::ActionStarted { .. }
        | EntryBody::ActionFinished { .. }
        | EntryBody::ScreenshotTaken { .. }
        | EntryBody::FilePresented { .. }
        | EntryBody::PlanWritten { .. }
        | EntryBody::Subagent { .. }
        | EntryBody::Delegated { .. }
        | EntryBody::Compacted { .. }
        | EntryBody::Reviewed(_)
        | EntryBody::FindingRecorded(_)
        | EntryBody::SentBack { .. }
        | EntryBody::Answered(_)
        | EntryBody::Reopened { .. }
        | EntryBody::PrivateSiteRead { .. }
        | EntryBody::HandedBack { .. }
        | EntryBody::RoutineStarted { .. }
        | EntryBody::StepHandedOver { .. }
        | EntryBody::StepReturned { .. }
        | EntryBody::RoutineFinished(_)
        | EntryBody::Rewound { .. } => None,
    }
}
