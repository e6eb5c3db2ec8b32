//! Batches and the state of their rows. A batch's id is also the name of the work of running it.

use errand_protocol::{Batch, BatchRow, Error, ErrorCode};
use rusqlite::{OptionalExtension, Params};

use crate::routines::to_json;
use crate::{Store, json_in};

impl Store {
    /// Newest first: each one's id, and whether it is finished.
    pub fn batches(&self, name: &str) -> Result<Vec<(String, bool)>, Error> {
        self.query(|db| {
            let mut statement =
                db.prepare("SELECT id, finished FROM batches WHERE routine = ?1 ORDER BY rowid DESC")?;
            statement.query_map([name], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
        })
    }

    pub fn batch(&self, id: &str) -> Result<Batch, Error> {
        // An id from outside names no file until it is known to be a batch's.
        self.batch_is_paused(id)?;
        // Probed first: a batch that is seen not to run has its last rows and its results written.
        let running = self.is_claimed(id)?;
        let (head, rows) = self.query(|db| {
            let mut statement = db.prepare_cached("SELECT body FROM batch_rows WHERE batch = ?1 ORDER BY number")?;
            let head = db.query_row("SELECT body FROM batches WHERE id = ?1", [id], |row| json_in::<Batch>(row, 0));
            Ok((head.optional()?, statement.query_map([id], |row| json_in(row, 0))?.collect::<Result<_, _>>()?))
        })?;
        Ok(Batch { rows, running, ..head.ok_or_else(|| no_batch(id))? })
    }

    /// Adds it with all its rows, in the place of the batch that it follows on from.
    pub fn add_batch(&self, batch: &Batch, replaced: Option<&str>) -> Result<(), Error> {
        self.alone(|db| {
            db.execute("DELETE FROM batches WHERE id = ?1", [replaced])?;
            let sql = "INSERT INTO batches (id, routine, body) VALUES (?1, ?2, ?3)";
            db.execute(sql, (&batch.id, &batch.routine, head_of(batch)?))?;
            let mut statement = db.prepare("INSERT INTO batch_rows VALUES (?1, ?2, ?3)")?;
            batch.rows.iter().try_for_each(|row| statement.execute((&batch.id, row.number, to_json(row)?)).map(drop))
        })
    }

    /// All but its rows.
    pub fn write_batch(&self, batch: &Batch) -> Result<(), Error> {
        let head = head_of(batch).map_err(|error| self.failure(&error))?;
        self.update_batch(&batch.id, "UPDATE batches SET body = ?2 WHERE id = ?1", (&batch.id, head))
    }

    pub fn write_batch_row(&self, id: &str, row: &BatchRow) -> Result<(), Error> {
        let body = to_json(row).map_err(|error| self.failure(&error))?;
        self.update_batch(
            id,
            "UPDATE batch_rows SET body = ?3 WHERE batch = ?1 AND number = ?2",
            (id, row.number, body),
        )
    }

    pub fn pause_batch(&self, id: &str, paused: bool) -> Result<(), Error> {
        self.update_batch(id, "UPDATE batches SET paused = ?2 WHERE id = ?1", (id, paused))
    }

    pub fn batch_is_paused(&self, id: &str) -> Result<bool, Error> {
        let sql = "SELECT paused FROM batches WHERE id = ?1";
        self.query(|db| db.query_row(sql, [id], |row| row.get(0)).optional())?.ok_or_else(|| no_batch(id))
    }

    pub fn finish_batch(&self, id: &str) -> Result<(), Error> {
        self.update_batch(id, "UPDATE batches SET finished = 1 WHERE id = ?1", [id])
    }

    pub fn remove_batch(&self, id: &str) -> Result<(), Error> {
        self.update_batch(id, "DELETE FROM batches WHERE id = ?1", [id])?;
        // An empty file that stays behind does no harm.
        let _ = std::fs::remove_file(self.lock_path(id));
        Ok(())
    }

    fn update_batch(&self, id: &str, sql: &str, parameters: impl Params) -> Result<(), Error> {
        let changed = self.query(|db| db.execute(sql, parameters))?;
        if changed == 0 { Err(no_batch(id)) } else { Ok(()) }
    }
}

fn head_of(batch: &Batch) -> rusqlite::Result<String> {
    to_json(&Batch { rows: Vec::new(), ..batch.clone() })
}

fn no_batch(id: &str) -> Error {
    Error::new(ErrorCode::NotFound, format!("There is no batch {id:.40}."), "Choose its file again.")
}
