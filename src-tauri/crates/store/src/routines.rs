//! What is kept of routines besides their files: each one's standing on this computer, and its runs.

use errand_protocol::{EntryBody, Error, RoutineResult, RoutineRun, RunStatus, ThreadId, Trigger};
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Store, json_in};

impl Store {
    pub fn routine_standing<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T, Error> {
        let sql = "SELECT body FROM routines WHERE name = ?1";
        Ok(self.query(|db| db.query_row(sql, [name], |row| json_in(row, 0)).optional())?.unwrap_or_default())
    }

    pub fn write_routine_standing(&self, name: &str, standing: &impl Serialize) -> Result<(), Error> {
        self.query(|db| db.execute("REPLACE INTO routines VALUES (?1, ?2)", (name, to_json(standing)?))).map(drop)
    }

    pub fn remove_routine(&self, name: &str) -> Result<(), Error> {
        self.query(|db| {
            db.execute("DELETE FROM routine_runs WHERE routine = ?1", [name])?;
            db.execute("DELETE FROM routines WHERE name = ?1", [name]).map(drop)
        })
    }

    /// Newest first.
    pub fn routine_runs(&self, name: &str, most: u32) -> Result<Vec<RoutineRun>, Error> {
        let sql = "SELECT body FROM routine_runs WHERE routine = ?1 ORDER BY started_at DESC, rowid DESC LIMIT ?2";
        self.query(|db| db.prepare_cached(sql)?.query_map((name, most), |row| json_in(row, 0))?.collect())
    }

    pub fn routine_run(&self, thread: &ThreadId) -> Result<Option<RoutineRun>, Error> {
        self.query(|db| run_of(db, thread))
    }
}

/// Keeps the thread's run in step with an entry that has just been appended.
pub(crate) fn follow(db: &Connection, thread: &ThreadId, now: i64, body: &EntryBody) -> rusqlite::Result<()> {
    let open = || {
        Ok::<_, rusqlite::Error>(
            run_of(db, thread)?.filter(|run| matches!(run.status, None | Some(RunStatus::Waiting))),
        )
    };
    let run = match body {
        EntryBody::RoutineStarted { launch, .. } => {
            let sql = "UPDATE threads SET routine = ?2, unattended = ?3 WHERE id = ?1";
            db.execute(sql, (&thread.0, &launch.name, launch.trigger != Trigger::Person))?;
            let (thread, launch, result) = (thread.clone(), launch.clone(), RoutineResult::default());
            Some(RoutineRun { thread, launch, started_at: now, finished_at: None, status: None, error: None, result })
        }
        // Counted here, so that a run whose process died still says that it may have done something.
        EntryBody::ActionStarted { marks, .. } if marks.weighty => open()?.map(|mut run| {
            run.result.deeds += 1;
            run
        }),
        // A message in place of an answer gives the thread to the model, whose ending is not the routine's.
        EntryBody::UserMessage { .. } => open()?
            .filter(|run| run.status == Some(RunStatus::Waiting))
            .map(|run| RoutineRun { status: Some(RunStatus::Stopped), ..run }),
        EntryBody::RoutineFinished(result) => open()?.map(|run| RoutineRun { result: result.clone(), ..run }),
        EntryBody::RunFinished { status, error } => {
            open()?.map(|run| RoutineRun { finished_at: Some(now), status: Some(*status), error: error.clone(), ..run })
        }
        _ => None,
    };
    let Some(run) = run else { return Ok(()) };
    let values = (&thread.0, &run.launch.name, run.started_at, to_json(&run)?);
    db.execute("REPLACE INTO routine_runs VALUES (?1, ?2, ?3, ?4)", values).map(drop)
}

fn run_of(db: &Connection, thread: &ThreadId) -> rusqlite::Result<Option<RoutineRun>> {
    let mut statement = db.prepare_cached("SELECT body FROM routine_runs WHERE thread = ?1")?;
    statement.query_row([&thread.0], |row| json_in(row, 0)).optional()
}

pub(crate) fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}
