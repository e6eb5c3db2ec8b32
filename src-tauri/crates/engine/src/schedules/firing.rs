//! Starting the runs that are due, and telling the person what came of them.
//!
//! All that a pass knows is in the store, so any process can take over from any other at any point.

use std::time::Duration;

use errand_protocol::{Error, ErrorCode, Event, Launch, RoutineRun, RunStatus, ThreadId, Trigger};
use errand_schedule::{observe, time_zone};
use jiff::SignedDuration;

use super::{Kept, is_open};
use crate::{Engine, new_id};

/// A timer stands still while the computer sleeps, so the wall clock is read again this often.
const SPAN: Duration = Duration::from_secs(1);
/// A longer step of the wall clock means that the computer slept.
const SLEEP: SignedDuration = SignedDuration::from_mins(1);
/// The time that the network is given to come back after that.
const WAKING: SignedDuration = SignedDuration::from_secs(10);
/// In milliseconds. A clock that goes back further was wrong before, and is not waited for.
const LONGEST_SETBACK: i64 = 24 * 3_600_000;
const WORK: &str = "schedules";

impl Engine {
    /// Fires this home's schedules until the engine shuts down. Must be called inside a tokio runtime.
    pub fn keep_schedules(&self) {
        let engine = self.clone();
        tokio::spawn(async move {
            let (mut last, mut woke) = (engine.now(), None);
            loop {
                let now = engine.now();
                woke = (now.duration_since(last) > SLEEP).then_some(now).or(woke);
                woke.take_if(|woke| now.duration_since(*woke).abs() >= WAKING);
                last = now;
                if woke.is_none() {
                    // What fails is tried again at the next pass.
                    let _ = engine.tend_schedules().await;
                }
                if engine.0.closing.run_until_cancelled(tokio::time::sleep(SPAN)).await.is_none() {
                    return;
                }
            }
        });
    }

    /// One pass over the schedules. It does nothing while another process makes one.
    pub async fn tend_schedules(&self) -> Result<(), Error> {
        let store = &self.0.store;
        if store.schedules::<Kept>()?.is_empty() {
            return Ok(());
        }
        // With this held, a run that is claimed but not there was left by a process that died, and can be started.
        let Some(_turn) = store.claim_work(WORK)? else { return Ok(()) };
        let mut outcome = Ok(());
        for (name, kept) in store.schedules()? {
            outcome = outcome.and(self.tend(&name, kept).await);
        }
        outcome
    }

    async fn tend(&self, name: &str, before: Kept) -> Result<(), Error> {
        let (now, mut kept) = (self.now(), before.clone());
        let run = kept.run.as_ref().map(|thread| self.0.store.routine_run(thread)).transpose()?.flatten();
        let ended = run.as_ref().filter(|run| !is_open(run));
        let mut notices = ended.map(|run| kept.settle(name, run)).unwrap_or_default();
        match kept.due() {
            Ok(Some(due)) if due <= now => {
                // However many times were missed, they come to one run, or to none if the last is still open.
                kept.since = now.as_millisecond();
                kept.run.get_or_insert_with(|| ThreadId(new_id()));
            }
            Ok(_) if kept.since - now.as_millisecond() > LONGEST_SETBACK => kept.since = now.as_millisecond(),
            Ok(_) => {}
            Err(error) => notices.extend(kept.complain(format!("{name} cannot be scheduled"), error.to_string(), None)),
        }
        if kept != before && !self.advance(name, &before, &kept, notices)? {
            return Ok(());
        }
        if let Some(thread) = kept.run.clone().filter(|thread| run.as_ref().is_none_or(|run| run.thread != *thread))
            && let Err(error) = self.fire(name, thread, &kept).await
            // An engine that is closing leaves the run to the next.
            && error.code != ErrorCode::Interrupted
        {
            let mut failed = Kept { run: None, ..kept.clone() };
            let notice = failed.complain(format!("{name} could not start"), error.to_string(), None);
            self.advance(name, &kept, &failed, notice)?;
        }
        if ended.is_some() {
            self.prune_threads(name, Trigger::Schedule).await?;
        }
        Ok(())
    }

    /// One transaction, which does nothing unless the schedule is still as it was read. So whatever follows from the
    /// change, a run or a notice, follows in one process.
    fn advance(
        &self,
        name: &str,
        before: &Kept,
        after: &Kept,
        notices: impl IntoIterator<Item = Event>,
    ) -> Result<bool, Error> {
        let change = |kept: Option<Kept>| (kept.as_ref() == Some(before)).then(|| after.clone());
        let changed = self.0.store.change_schedule(name, change)?;
        if changed {
            notices.into_iter().chain([Event::RoutinesChanged]).for_each(|event| self.0.feed.send(&event));
        }
        Ok(changed)
    }

    async fn fire(&self, name: &str, thread: ThreadId, Kept { schedule, .. }: &Kept) -> Result<ThreadId, Error> {
        let today = time_zone(schedule.time_zone.as_deref())?.to_datetime(self.now()).date();
        let values = self.routine_values(name, &schedule.values, today)?;
        let launch = Launch { name: name.into(), values, dry_run: false, trigger: Trigger::Schedule, approved: false };
        // A shutdown waits for this, so that no run starts behind its back.
        self.0.runs.track_future(self.start_routine(thread, launch)).await
    }
}

impl Kept {
    /// Takes in a run that has ended, and gives what the person should hear of it.
    fn settle(&mut self, name: &str, run: &RoutineRun) -> Vec<Event> {
        let thread = self.run.take();
        let (mut notices, mut trouble) = (Vec::new(), None);
        match (run.status, &run.error) {
            (Some(RunStatus::Done), _) => {
                if run.result.repaired {
                    let text = "A model repaired one of its steps. Accept or reject the change on the Routines page.";
                    trouble = Some((format!("{name} was repaired"), text.to_owned()));
                }
                match self.schedule.watch.as_ref().map(|watch| observe(watch, &run.result.readings, &mut self.seen)) {
                    Some(Ok(Some(text))) => {
                        notices.push(Event::Notice { title: name.to_owned(), text, thread: thread.clone() });
                    }
                    Some(Err(why)) => trouble = Some((format!("{name} cannot be watched"), why)),
                    Some(Ok(None)) | None => {}
                }
            }
            // The person stopped it, and so knows.
            (Some(RunStatus::Stopped), None) => return notices,
            (_, error) => {
                let cause = error.as_ref().map_or("It did not reach its end.", |error| &error.cause);
                trouble = Some((format!("{name} failed"), cause.to_owned()));
            }
        }
        match trouble {
            Some((title, text)) => notices.extend(self.complain(title, text, thread)),
            None => self.trouble = None,
        }
        notices
    }

    /// The same trouble is told once. Its figures, such as a date in an address, do not make it another.
    fn complain(&mut self, title: String, text: String, thread: Option<ThreadId>) -> Option<Event> {
        let gist = text.replace(|c: char| c.is_ascii_digit(), "");
        (self.trouble.replace(gist.clone()) != Some(gist)).then_some(Event::Notice { title, text, thread })
    }
}
