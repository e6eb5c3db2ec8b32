//! Noticing other processes: what they write, and that they have died.

use std::sync::Weak;
use std::time::Duration;

use errand_agent::{Cutoff, History, closed_midway};
use errand_protocol::{EntryBody, Error, ErrorCode, RunStatus, ThreadId};
use errand_store::{Claim, Writer};

use crate::{Engine, Shared};

const POLL: Duration = Duration::from_millis(100);
const POLLS_BETWEEN_PROBES: u64 = 10;

impl Engine {
    /// Closes every run whose process has died, or whose end could not be logged. One that fails holds up no other.
    pub(crate) fn recover(&self) -> Result<(), Error> {
        let close = |thread: &ThreadId| {
            let cause = self.0.feed.cause_of_loss(thread).unwrap_or_else(closed_midway);
            self.write(thread, |writer| take_over_after(writer, cause).map(drop)).err()
        };
        let failures: Vec<_> = self.0.store.open_runs()?.iter().filter_map(close).collect();
        failures.into_iter().find(|error| error.code != ErrorCode::NotFound).map_or(Ok(()), Err)
    }
}

/// Claims the thread, unless a living process runs it, and closes any run that a dead one left open.
pub(crate) fn take_over(writer: &Writer) -> Result<Option<Claim>, Error> {
    take_over_after(writer, closed_midway())
}

fn take_over_after(writer: &Writer, cause: Error) -> Result<Option<Claim>, Error> {
    let claim = writer.claim()?;
    if claim.is_some() && writer.run_is_open()? {
        let history = History::new(&writer.entries(0)?);
        if history.pending_question().is_some() {
            writer.append([EntryBody::RunFinished { status: RunStatus::Waiting, error: None }])?;
        } else {
            writer.append(history.close_calls(Cutoff::RunEnded))?;
            writer.append([EntryBody::RunFinished { status: RunStatus::Failed, error: Some(cause) }])?;
        }
    }
    Ok(claim)
}

/// Runs until the engine is shut down or dropped. What fails is tried again at the next poll.
pub(crate) async fn watch_other_processes(shared: Weak<Shared>) {
    let mut announced = None;
    for polls in 1_u64.. {
        tokio::time::sleep(POLL).await;
        let Some(engine) = shared.upgrade().filter(|shared| !shared.closing.is_cancelled()) else {
            return;
        };
        let engine = Engine(engine);
        let version = engine.0.store.data_version().ok();
        if version != announced && engine.announce().is_ok() {
            announced = version;
        }
        if polls.is_multiple_of(POLLS_BETWEEN_PROBES) {
            let _ = engine.recover();
            engine.notice_memory_changes();
        }
    }
}
