//! Where a row stands. Its thread is stored before its run starts, so after any crash the run's own record says.

use errand_protocol::{Activity, Batch, BatchRow, Error, ErrorCode, RowState, RunStatus};

use crate::Engine;

const UNKNOWN: &str = "It was cut off after a consequential step had begun. Check on the site what came of it.";
const PARTLY: &str = "A consequential step had begun, so check on the site before you run this row again.";
const BY_HAND: &str = "Its thread was carried on by hand. Look there for what came of it.";

impl Engine {
    pub(super) fn with_outcomes(&self, mut batch: Batch) -> Result<Batch, Error> {
        for row in batch.rows.iter_mut().filter(|row| is_under_way(row)) {
            *row = self.outcome(row, batch.running)?;
        }
        Ok(batch)
    }

    /// For a row that was under way. `starting` says that a living process may be just about to start its run.
    pub(super) fn outcome(&self, row: &BatchRow, starting: bool) -> Result<BatchRow, Error> {
        let store = &self.0.store;
        let Some(run) = row.thread.as_ref().map(|thread| store.routine_run(thread)).transpose()?.flatten() else {
            return Ok(if starting { row.clone() } else { waiting((row.number, row.values.clone())) });
        };
        let summary = store.summary(&run.thread).ok();
        let (code, cause) = run.error.map(|error| (error.code, error.cause)).unzip();
        // Neither says anything about the row itself.
        let cut_off = matches!(code, Some(ErrorCode::Interrupted | ErrorCode::NoBrowser));
        let (cause, acted) = (cause.unwrap_or_else(|| "It was stopped.".to_owned()), run.result.deeds > 0);
        let (state, note) = match (run.status, summary) {
            (None | Some(RunStatus::Waiting), Some(summary)) if summary.activity == Activity::Waiting => {
                (RowState::NeedsPerson, "A question waits in its thread.".to_owned())
            }
            (None | Some(RunStatus::Waiting), Some(_)) => (RowState::Running, String::new()),
            (Some(RunStatus::Done), _) => (RowState::Done, String::new()),
            (status, _) if acted && (cut_off || status == Some(RunStatus::Stopped)) => {
                (RowState::Unknown, UNKNOWN.into())
            }
            (_, Some(summary)) if cut_off && Some(summary.updated_at) > run.finished_at => {
                (RowState::Unknown, BY_HAND.to_owned())
            }
            _ if cut_off => (RowState::Waiting, cause),
            _ if acted => (RowState::Failed, format!("{cause} {PARTLY}")),
            _ => (RowState::Failed, cause),
        };
        Ok(BatchRow { state, note, readings: run.result.readings, files: run.result.files, ..row.clone() })
    }
}

pub(super) fn waiting((number, values): (u32, Vec<String>)) -> BatchRow {
    let (note, readings, files) = Default::default();
    BatchRow { number, values, state: RowState::Waiting, thread: None, note, readings, files }
}

pub(super) fn is_under_way(row: &BatchRow) -> bool {
    matches!(row.state, RowState::Running | RowState::NeedsPerson)
}

/// Each row that has been run stands for one of `rows` with the same values. If there is none it is added at the end,
/// so that the results still tell of it.
pub(super) fn carry_over(earlier: &[BatchRow], rows: &mut Vec<BatchRow>) {
    for ran in earlier.iter().filter(|row| !matches!(row.state, RowState::Waiting | RowState::Skipped)) {
        match rows.iter_mut().find(|row| row.state == RowState::Waiting && row.values == ran.values) {
            Some(row) => *row = BatchRow { number: row.number, ..ran.clone() },
            None => rows.push(BatchRow { number: rows.len() as u32 + 1, ..ran.clone() }),
        }
    }
}
