//! Following what every process writes, at a cost that depends only on how much is new.

use errand_protocol::{Entry, Error, ThreadId, ThreadSummary};
use rusqlite::Connection;

use crate::Store;
use crate::threads::{entry_of, summary_of};

/// How far a reader has got.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    entry: i64,
    thread_change: i64,
}

#[derive(Debug)]
pub enum Change {
    Entry(ThreadId, Box<Entry>),
    Thread(ThreadSummary),
    Deleted(ThreadId),
}

impl Store {
    /// The present moment.
    pub fn cursor(&self) -> Result<Cursor, Error> {
        let sql = "SELECT (SELECT ifnull(max(id), 0) FROM entries), (SELECT ifnull(max(id), 0) FROM thread_changes)";
        self.query(|db| db.query_row(sql, [], |row| Ok(Cursor { entry: row.get(0)?, thread_change: row.get(1)? })))
    }

    /// New entries in order, then the threads as they stand after them. Advances the cursor.
    pub fn changes(&self, cursor: &mut Cursor) -> Result<Vec<Change>, Error> {
        let (changes, advanced) = self.query(|db| read_changes(&*db.unchecked_transaction()?, *cursor))?;
        *cursor = advanced;
        Ok(changes)
    }

    /// A number that differs once another process has written. Cheap enough to poll.
    pub fn data_version(&self) -> Result<i64, Error> {
        self.query(|db| db.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0)))
    }
}

fn read_changes(db: &Connection, mut cursor: Cursor) -> rusqlite::Result<(Vec<Change>, Cursor)> {
    let mut changes = Vec::new();
    let mut statement = db.prepare_cached("SELECT * FROM entries WHERE id > ?1 ORDER BY id")?;
    let mut rows = statement.query([cursor.entry])?;
    while let Some(row) = rows.next()? {
        cursor.entry = row.get("id")?;
        // One that is damaged must not hold up all that follow. Reading its thread reports it.
        if let Ok(entry) = entry_of(row) {
            changes.push(Change::Entry(ThreadId(row.get("thread")?), entry.into()));
        }
    }

    let mut statement = db.prepare_cached(
        "SELECT change.id AS change, change.thread, threads.* FROM thread_changes AS change
         LEFT JOIN threads ON threads.id = change.thread WHERE change.id > ?1 ORDER BY change.id",
    )?;
    let mut rows = statement.query([cursor.thread_change])?;
    while let Some(row) = rows.next()? {
        cursor.thread_change = row.get("change")?;
        changes.push(match row.get::<_, Option<String>>("id")? {
            Some(_) => Change::Thread(summary_of(row)?),
            None => Change::Deleted(ThreadId(row.get("thread")?)),
        });
    }
    Ok((changes, cursor))
}
