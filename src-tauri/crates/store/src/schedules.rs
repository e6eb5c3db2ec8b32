//! Schedules, and what all unattended work needs: a turn among the processes, and the threads that it has done with.

use std::fs::TryLockError;
use std::path::PathBuf;

use errand_protocol::{Error, RoutineRun, Trigger};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::routines::to_json;
use crate::{Claim, Store, error, home, json_in};

const LOCKS: &str = "locks";

impl Store {
    /// Each with its routine's name, in order of that.
    pub fn schedules<T: DeserializeOwned>(&self) -> Result<Vec<(String, T)>, Error> {
        self.query(|db| {
            let mut statement = db.prepare_cached("SELECT routine, body FROM schedules ORDER BY routine")?;
            statement.query_map([], |row| Ok((row.get(0)?, json_in(row, 1)?)))?.collect()
        })
    }

    /// Reads and writes in one transaction. `change` gives `None` to leave it as it is, and must not call the store.
    pub fn change_schedule<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        change: impl FnOnce(Option<T>) -> Option<T>,
    ) -> Result<bool, Error> {
        self.alone(|db| {
            let kept = db.query_row("SELECT body FROM schedules WHERE routine = ?1", [name], |row| json_in(row, 0));
            let Some(changed) = change(kept.optional()?) else { return Ok(false) };
            db.execute("REPLACE INTO schedules VALUES (?1, ?2)", (name, to_json(&changed)?)).map(|_| true)
        })
    }

    pub fn remove_schedule(&self, name: &str) -> Result<(), Error> {
        self.query(|db| db.execute("DELETE FROM schedules WHERE routine = ?1", [name])).map(drop)
    }

    /// Past the newest `kept`, the runs whose threads are still there and have been idle since the run ended.
    pub fn spent_runs(&self, name: &str, trigger: Trigger, kept: u32) -> Result<Vec<RoutineRun>, Error> {
        let sql = "SELECT body FROM (
                       SELECT body, run_open, waiting, updated_at FROM routine_runs JOIN threads ON id = thread
                       WHERE routine_runs.routine = ?1 AND body -> '$.launch.trigger' = ?2
                       ORDER BY started_at DESC, routine_runs.rowid DESC LIMIT -1 OFFSET ?3
                   ) WHERE NOT run_open AND NOT waiting AND updated_at <= body ->> '$.finished_at'";
        self.query(|db| db.prepare(sql)?.query_map((name, to_json(&trigger)?, kept), |row| json_in(row, 0))?.collect())
    }

    /// The sole right to some work, or `None` while a living process, this one included, has it.
    pub fn claim_work(&self, work: &str) -> Result<Option<Claim>, Error> {
        self.alone(|_| Ok(self.lock(work)))?
    }

    /// The probe takes the lock for a moment. It does so in a transaction, where no real claim can run into it.
    pub fn is_claimed(&self, work: &str) -> Result<bool, Error> {
        self.alone(|_| Ok(self.lock(work).map(|claim| claim.is_none())))?
    }

    pub(crate) fn lock_path(&self, work: &str) -> PathBuf {
        self.home.join(LOCKS).join(work)
    }

    /// In a transaction that excludes every other writer in every process.
    pub(crate) fn alone<T>(&self, write: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        let mut connection = self.connection.lock();
        let written = connection.transaction_with_behavior(TransactionBehavior::Immediate).and_then(|transaction| {
            let written = write(&transaction)?;
            transaction.commit().map(|()| written)
        });
        written.map_err(|error| self.failure(&error))
    }

    fn lock(&self, work: &str) -> Result<Option<Claim>, Error> {
        let path = self.lock_path(work);
        let file = home::create_folder(&self.home.join(LOCKS)).and_then(|()| home::open_lock(&path));
        let file = file.map_err(|e| error::file(&path, &e))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Claim(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(e)) => Err(error::file(&path, &e)),
        }
    }
}
