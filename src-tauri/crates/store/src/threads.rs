//! Reading threads and their entries.

use errand_protocol::{Activity, Entry, Error, ThreadId, ThreadSummary};
use rusqlite::{Connection, OptionalExtension, Row};

use crate::{Store, error};

impl Store {
    /// The threads in whose title, messages or answers every word of `search` occurs, newest first.
    pub fn threads(&self, search: &str) -> Result<Vec<ThreadSummary>, Error> {
        let words = serde_json::Value::from_iter(fold(search).split_whitespace()).to_string();
        self.query(|db| db.prepare_cached(include_str!("search.sql"))?.query_map([words], summary_of)?.collect())
    }

    pub fn summary(&self, thread: &ThreadId) -> Result<ThreadSummary, Error> {
        let summary = self.query(|db| {
            db.prepare_cached("SELECT * FROM threads WHERE id = ?1")?.query_row([&thread.0], summary_of).optional()
        })?;
        summary.ok_or_else(|| error::no_thread(thread))
    }

    /// The entries whose `seq` is above `after`.
    pub fn entries(&self, thread: &ThreadId, after: u64) -> Result<Vec<Entry>, Error> {
        self.query(|db| entries(db, thread, after))
    }

    /// The threads with a run that has started and not finished, whether or not its process lives.
    pub fn open_runs(&self) -> Result<Vec<ThreadId>, Error> {
        self.query(|db| {
            let mut statement = db.prepare_cached("SELECT id FROM threads WHERE run_open")?;
            statement.query_map([], |row| row.get(0).map(ThreadId))?.collect()
        })
    }

    /// True from a request to stop until that run has finished.
    pub fn stop_requested(&self, thread: &ThreadId) -> Result<bool, Error> {
        self.query(|db| {
            db.prepare_cached("SELECT 1 FROM threads WHERE id = ?1 AND stop_requested")?.exists([&thread.0])
        })
    }
}

pub(crate) fn entries(db: &Connection, thread: &ThreadId, after: u64) -> rusqlite::Result<Vec<Entry>> {
    let mut statement = db.prepare_cached("SELECT * FROM entries WHERE thread = ?1 AND seq > ?2 ORDER BY seq")?;
    statement.query_map((&thread.0, after.cast_signed()), entry_of)?.collect()
}

pub(crate) fn entry_of(row: &Row) -> rusqlite::Result<Entry> {
    let body = crate::json_in(row, row.as_ref().column_index("body")?)?;
    Ok(Entry { seq: row.get::<_, i64>("seq")?.cast_unsigned(), created_at: row.get("created_at")?, body })
}

pub(crate) fn summary_of(row: &Row) -> rusqlite::Result<ThreadSummary> {
    let activity = match (row.get("waiting")?, row.get("run_open")?) {
        (true, _) => Activity::Waiting,
        (false, true) => Activity::Running,
        (false, false) => Activity::Idle,
    };
    Ok(ThreadSummary {
        id: ThreadId(row.get("id")?),
        title: row.get("title")?,
        created_at: row.get("created_at")?,
        updated_at: row.get("updated_at")?,
        activity,
        routine: row.get("routine")?,
        unattended: row.get("unattended")?,
    })
}

/// SQLite folds ASCII only. Going through upper case makes "ß" match "SS", and a final sigma any other.
pub(crate) fn fold(text: &str) -> String {
    text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}
