//! Batches: preparing one from a file, and what the person does to it. `running` sees it through.

mod results;
mod rows;
mod running;
mod sheet;

use std::path::Path;
use std::time::Duration;

use errand_protocol::{Batch, BatchRequest, BatchRow, Error, ErrorCode, Event, Outline, RowState};
use errand_store::Claim;
use jiff::Timestamp;

use crate::{Engine, new_id};

/// Of each routine's finished batches.
const KEPT_BATCHES: usize = 20;
const PREPARING: &str = "preparing";
const TURN_POLL: Duration = Duration::from_millis(20);

impl Engine {
    pub(crate) async fn batch(&self, request: BatchRequest) -> Result<Batch, Error> {
        let batch = match request {
            BatchRequest::Read { id } => return self.catch_up(&id).await,
            BatchRequest::Prepare { name, path } => self.prepare(&name, path).await?,
            BatchRequest::Start { id, rows, at_once } => self.start_batch(&id, &rows, at_once)?,
            BatchRequest::Pause { id } => self.0.store.pause_batch(&id, true).and_then(|()| self.read_batch(&id))?,
            BatchRequest::Discard { id } => self.discard(&id).await?,
        };
        self.0.feed.send(&Event::BatchChanged { id: batch.id.clone() });
        Ok(batch)
    }

    pub(crate) fn batches(&self, name: &str) -> Result<Vec<Batch>, Error> {
        let name = self.routine(name).map_or_else(|_| name.to_owned(), |routine| routine.name);
        self.0.store.batches(&name)?.iter().map(|(id, _)| self.read_batch(id)).collect()
    }

    /// For a routine that is being removed. A process that runs one of them starts no more rows.
    pub(crate) fn forget_batches(&self, name: &str) -> Result<(), Error> {
        self.0.store.batches(name)?.iter().try_for_each(|(id, _)| self.0.store.remove_batch(id))
    }

    async fn prepare(&self, name: &str, path: String) -> Result<Batch, Error> {
        let (store, routine) = (&self.0.store, self.routine(name)?);
        let mut batch = Batch {
            id: new_id(),
            file: Path::new(&path).file_name().unwrap_or_default().to_string_lossy().into_owned(),
            created_at: Timestamp::now().as_millisecond(),
            columns: routine.outline.parameters.iter().map(|parameter| parameter.name.clone()).collect(),
            rows: (1..).zip(self.read_values(&routine, path).await?).map(rows::waiting).collect(),
            approves: approvals(&routine.outline),
            routine: routine.name,
            running: false,
            results: None,
        };
        // Two processes that are given one file at one moment must come to one batch.
        let _turn = loop {
            match store.claim_work(PREPARING)? {
                Some(turn) => break turn,
                None => tokio::time::sleep(TURN_POLL).await,
            }
        };
        let (finished, unfinished): (Vec<_>, Vec<_>) = store.batches(&batch.routine)?.into_iter().partition(|b| b.1);
        finished.iter().skip(KEPT_BATCHES).try_for_each(|(id, _)| store.remove_batch(id))?;
        let mut unfinished = unfinished.iter().map(|(id, _)| self.read_batch(id)).collect::<Result<Vec<_>, _>>()?;
        unfinished.retain(|other| other.columns == batch.columns);
        let has_same_rows = |other: &&Batch| other.rows.iter().map(|row| &row.values).eq(values_of(&batch));
        if let Some(same) = unfinished.iter().find(has_same_rows) {
            return self.with_approvals(&same.id, batch.approves);
        }
        // The file was changed, perhaps to mend a row, before its batch was finished.
        let earlier = unfinished.iter().find(|other| other.file == batch.file).map(|other| other.id.as_str());
        let claimed = earlier.map(|id| self.claim_batch(id)).transpose()?;
        if let Some((earlier, _)) = &claimed {
            rows::carry_over(&earlier.rows, &mut batch.rows);
            batch.results.clone_from(&earlier.results);
        }
        store.add_batch(&batch, earlier).map(|()| batch)
    }

    /// The table that is approved shows the routine as it is now.
    fn with_approvals(&self, id: &str, approves: Vec<String>) -> Result<Batch, Error> {
        let mut batch = self.read_batch(id)?;
        if !batch.running && batch.approves != approves {
            batch.approves = approves;
            self.0.store.write_batch(&batch)?;
        }
        Ok(batch)
    }

    /// A row that was left with a question may have been answered since, which the results sheet should show.
    async fn catch_up(&self, id: &str) -> Result<Batch, Error> {
        let stored = self.0.store.batch(id)?;
        let batch = self.with_outcomes(stored.clone())?;
        let has_ended = |(old, new): (&BatchRow, &BatchRow)| rows::is_under_way(old) && !rows::is_under_way(new);
        if !batch.running
            && stored.rows.iter().zip(&batch.rows).any(has_ended)
            && let Ok((mut batch, _claim)) = self.claim_batch(id)
        {
            self.write_results(&mut batch).await?;
            return Ok(batch);
        }
        Ok(batch)
    }

    /// A row that waits for an answer is stopped, so that no approval outlives its batch.
    async fn discard(&self, id: &str) -> Result<Batch, Error> {
        let (batch, _claim) = self.claim_batch(id)?;
        for thread in batch.rows.iter().filter(|row| row.state == RowState::NeedsPerson).flat_map(|row| &row.thread) {
            self.stop(thread).await?;
        }
        self.0.store.remove_batch(id).map(|()| batch)
    }

    fn read_batch(&self, id: &str) -> Result<Batch, Error> {
        self.with_outcomes(self.0.store.batch(id)?)
    }

    /// The batch as it stands once nobody else can change it, with what became of its rows written down.
    fn claim_batch(&self, id: &str) -> Result<(Batch, Claim), Error> {
        let store = &self.0.store;
        let file = store.batch(id)?.file;
        let claim = store.claim_work(id)?.ok_or_else(|| {
            invalid(format!("The batch of {file} is running."), "Let it finish, or pause it where it was started.")
        })?;
        // An unreadable thread of some other errand is no reason to refuse.
        let _ = self.recover();
        let mut batch = Batch { running: false, ..store.batch(id)? };
        for row in batch.rows.iter_mut().filter(|row| rows::is_under_way(row)) {
            *row = self.outcome(row, false)?;
            store.write_batch_row(id, row)?;
        }
        Ok((batch, claim))
    }
}

fn values_of(batch: &Batch) -> impl Iterator<Item = &Vec<String>> {
    batch.rows.iter().map(|row| &row.values)
}

fn approvals(outline: &Outline) -> Vec<String> {
    outline.steps.iter().filter(|step| step.consequence.is_some()).map(|step| step.sentence.clone()).collect()
}

fn invalid(cause: impl Into<String>, next_step: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidInput, cause, next_step)
}
