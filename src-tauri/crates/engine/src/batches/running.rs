//! Seeing a batch through, some rows at a time, in the one process that has claimed it.

use std::collections::HashSet;
use std::time::Duration;

use errand_protocol::{Batch, BatchRow, Error, ErrorCode, Event, Launch, RowState, ThreadId, Trigger};
use errand_store::Claim;

use super::{approvals, invalid, rows};
use crate::{Engine, new_id};

const MOST_AT_ONCE: u32 = 8;
/// The rows are looked at this often even if no thread changes.
const POLL: Duration = Duration::from_secs(1);
/// How long a closing engine's batch waits to hear what became of its rows.
const WINDING_UP: Duration = Duration::from_secs(5);

struct Runner {
    engine: Engine,
    batch: Batch,
    /// The places of the rows that are still to be started, the next one last.
    queue: Vec<usize>,
    at_once: usize,
    /// Why no more rows are started.
    halt: Option<String>,
}

impl Engine {
    pub(super) fn start_batch(&self, id: &str, chosen: &[u32], at_once: u32) -> Result<Batch, Error> {
        if !(1..=MOST_AT_ONCE).contains(&at_once) {
            return Err(invalid(
                format!("{at_once} rows cannot run at once."),
                format!("Choose from 1 to {MOST_AT_ONCE}."),
            ));
        }
        self.settings_for_run()?;
        let (store, (mut batch, claim)) = (&self.0.store, self.claim_batch(id)?);
        if let Some(number) = chosen.iter().find(|number| !(1..=batch.rows.len()).contains(&(**number as usize))) {
            return Err(invalid(format!("The batch has no row {number}."), "Choose from the rows of its table."));
        }
        self.check_approvals(&mut batch)?;
        let (chosen, mut queue) = (HashSet::<&u32>::from_iter(chosen), Vec::new());
        for (place, row) in batch.rows.iter_mut().enumerate().rev().filter(|(_, row)| row.state == RowState::Waiting) {
            if chosen.contains(&row.number) {
                queue.push(place);
            } else {
                (row.state, row.note) = (RowState::Skipped, String::new());
                store.write_batch_row(id, row)?;
            }
        }
        store.pause_batch(id, false)?;
        batch.running = true;
        let runner =
            Runner { engine: self.clone(), batch: batch.clone(), queue, at_once: at_once as usize, halt: None };
        self.0.runs.spawn(runner.run(claim));
        Ok(batch)
    }

    /// An approval covers the steps that the table showed. If they have changed, the table is brought up to date.
    fn check_approvals(&self, batch: &mut Batch) -> Result<(), Error> {
        let approves = approvals(&self.routine(&batch.routine)?.outline);
        if approves == batch.approves {
            return Ok(());
        }
        batch.approves = approves;
        self.0.store.write_batch(batch)?;
        self.0.feed.send(&Event::BatchChanged { id: batch.id.clone() });
        Err(invalid("The routine's consequential steps have changed.", "Look at them again, then start the batch."))
    }
}

impl Runner {
    async fn run(mut self, claim: Claim) {
        let ended = self.work().await.and(self.wind_up().await);
        drop(claim);
        let Self { engine, batch, halt, .. } = self;
        let count = |state| batch.rows.iter().filter(|row| row.state == state).count();
        let notice = |how: &str, text| Event::Notice { title: format!("{}: {how}", batch.routine), text, thread: None };
        match ended.err().map(|error| error.to_string()).or(halt) {
            _ if engine.0.closing.is_cancelled() => {}
            Some(why) => engine.0.feed.send(&notice("the batch has stopped", why)),
            None if count(RowState::Waiting) > 0 => {}
            None => {
                let (done, all) = (count(RowState::Done), batch.rows.len() - count(RowState::Skipped));
                engine.0.feed.send(&notice("the batch has ended", format!("{done} of {all} done in {}.", batch.file)));
            }
        }
        engine.0.feed.send(&Event::BatchChanged { id: batch.id });
        // What is left is pruned after the next batch.
        let _ = engine.prune_threads(&batch.routine, Trigger::Batch).await;
    }

    async fn work(&mut self) -> Result<(), Error> {
        let engine = self.engine.clone();
        let mut changes = engine.0.feed.thread_changes();
        while !engine.0.closing.is_cancelled() {
            self.look()?;
            let under_way = self.batch.rows.iter().filter(|row| rows::is_under_way(row)).count();
            let may_start = !engine.0.store.batch_is_paused(&self.batch.id)? && self.halt.is_none();
            if let Some(place) = self.queue.pop_if(|_| may_start && under_way < self.at_once) {
                self.halt = self.start(place).await.err().map(|error| error.to_string());
            } else if under_way == 0 {
                break;
            } else {
                engine.0.closing.run_until_cancelled(tokio::time::timeout(POLL, changes.changed())).await;
            }
        }
        Ok(())
    }

    async fn wind_up(&mut self) -> Result<(), Error> {
        let engine = self.engine.clone();
        let mut changes = engine.0.feed.thread_changes();
        let deadline = tokio::time::Instant::now() + WINDING_UP;
        self.look()?;
        while self.batch.rows.iter().any(|row| row.state == RowState::Running)
            && tokio::time::timeout_at(deadline, changes.changed()).await.is_ok()
        {
            self.look()?;
        }
        engine.write_results(&mut self.batch).await?;
        let is_left = |row: &BatchRow| row.state == RowState::Waiting || rows::is_under_way(row);
        // One that was cut off stays unfinished even with no row left, or giving its file again would redo them all.
        if !engine.0.closing.is_cancelled() && !self.batch.rows.iter().any(is_left) {
            engine.0.store.finish_batch(&self.batch.id)?;
        }
        Ok(())
    }

    /// Takes in what has become of the rows under way.
    fn look(&mut self) -> Result<(), Error> {
        for place in 0..self.batch.rows.len() {
            let row = &self.batch.rows[place];
            if !rows::is_under_way(row) {
                continue;
            }
            let now = self.engine.outcome(row, false)?;
            if now.state == RowState::Waiting {
                // What cut this one off, such as a missing browser, would do the same to the next.
                self.halt.get_or_insert_with(|| now.note.clone());
            }
            if now.state != row.state {
                self.record(place, now)?;
            }
        }
        Ok(())
    }

    async fn start(&mut self, place: usize) -> Result<(), Error> {
        let (engine, row, thread) = (self.engine.clone(), self.batch.rows[place].clone(), ThreadId(new_id()));
        engine.check_approvals(&mut self.batch)?;
        // The attempt that was cut off could otherwise be carried on by hand, and the row be done twice.
        if let Some(attempt) = &row.thread
            && let Err(error) = engine.delete(attempt).await
            && error.code != ErrorCode::NotFound
        {
            return Err(error);
        }
        let values = self.batch.columns.iter().cloned().zip(row.values.clone()).collect();
        let name = self.batch.routine.clone();
        let fresh = rows::waiting((row.number, row.values));
        self.record(place, BatchRow { state: RowState::Running, thread: Some(thread.clone()), ..fresh.clone() })?;
        let launch = Launch { name, values, dry_run: false, trigger: Trigger::Batch, approved: true };
        match engine.start_routine(thread, launch).await {
            Ok(_) => Ok(()),
            Err(error) => self.record(place, BatchRow { note: error.cause.clone(), ..fresh }).and(Err(error)),
        }
    }

    fn record(&mut self, place: usize, row: BatchRow) -> Result<(), Error> {
        self.engine.0.store.write_batch_row(&self.batch.id, &row)?;
        self.batch.rows[place] = row;
        self.engine.0.feed.send(&Event::BatchChanged { id: self.batch.id.clone() });
        Ok(())
    }
}
