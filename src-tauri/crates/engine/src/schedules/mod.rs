//! Setting and showing schedules. `firing` keeps them.

mod firing;
mod pruning;

use std::sync::OnceLock;

use errand_protocol::{
    Error, Event, RoutineRun, RunStatus, Schedule, ScheduleInfo, SchedulesRequest, SchedulesView, ThreadId, Trigger,
};
use errand_schedule::{Seen, clean_timing, clean_watch, in_words, next_run, time_zone};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Engine;

/// What takes the place of the computer's clock, if anything does.
pub(crate) type Clock = OnceLock<Box<dyn Fn() -> Timestamp + Send + Sync>>;

/// A schedule, and how far it has been kept.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Kept {
    schedule: Schedule,
    /// Every due time up to this moment is dealt with. The next is not stored, as the computer's zone may change.
    since: i64,
    /// From when a run is claimed until its end has been looked at.
    run: Option<ThreadId>,
    seen: Option<Seen>,
    /// What the person was last told is wrong, until a run goes well.
    trouble: Option<String>,
}

impl Kept {
    /// `None` while it is paused.
    fn due(&self) -> Result<Option<Timestamp>, Error> {
        let Schedule { timing, time_zone: zone, paused, .. } = &self.schedule;
        let since = Timestamp::from_millisecond(self.since).unwrap_or_default();
        (!paused).then(|| next_run(timing, &time_zone(zone.as_deref())?, since)).transpose()
    }

    /// New times count from `now`, and a watch of something else starts afresh.
    fn changed_to(self, schedule: Schedule, now: i64) -> Self {
        let (old, new) = (&self.schedule, &schedule);
        let same_times = (&old.timing, &old.time_zone, old.paused) == (&new.timing, &new.time_zone, new.paused);
        let seen = self.seen.filter(|_| (&old.watch, &old.values) == (&new.watch, &new.values));
        Self { since: if same_times { self.since } else { now }, run: self.run, seen, trouble: None, schedule }
    }
}

impl Engine {
    /// Schedules go by this clock from now on. Only the first call counts.
    pub fn set_clock(&self, now: impl Fn() -> Timestamp + Send + Sync + 'static) {
        self.0.clock.get_or_init(|| Box::new(now));
    }

    pub(crate) fn schedules(&self, request: SchedulesRequest) -> Result<SchedulesView, Error> {
        if let SchedulesRequest::Set { name, schedule } = request {
            self.set_schedule(&name, schedule)?;
            self.0.feed.send(&Event::RoutinesChanged);
        }
        let info = |(name, kept): (String, Kept)| {
            let zone = kept.schedule.time_zone.as_ref().map(|zone| format!(" ({zone})")).unwrap_or_default();
            let next_run_at = kept.due().ok().flatten().map(|due| due.as_millisecond());
            ScheduleInfo {
                name,
                in_words: in_words(&kept.schedule.timing) + &zone,
                next_run_at,
                schedule: kept.schedule,
            }
        };
        Ok(SchedulesView { schedules: self.0.store.schedules()?.into_iter().map(info).collect() })
    }

    /// For a routine that is being removed.
    pub(crate) fn forget_schedule(&self, name: &str) -> Result<(), Error> {
        self.0.store.remove_schedule(name)
    }

    fn set_schedule(&self, name: &str, schedule: Option<Schedule>) -> Result<(), Error> {
        let mut all = self.0.store.schedules::<Kept>()?.into_iter();
        let present = all.find(|(other, _)| other.to_lowercase() == name.trim().to_lowercase());
        // Turning off and pausing work even when the routine's file is broken or gone.
        let (name, schedule) = match (present, schedule) {
            (Some((name, _)), None) => return self.forget_schedule(&name),
            (None, None) => return self.routine(name).map(drop),
            (Some((name, kept)), Some(new)) if new == (Schedule { paused: true, ..kept.schedule.clone() }) => {
                (name, new)
            }
            (_, Some(new)) => self.clean_schedule(name, new)?,
        };
        let is_scheduled = |run: &RoutineRun| run.launch.trigger == Trigger::Schedule;
        let run = self.routine_runs(&name)?.into_iter().find(is_scheduled).filter(is_open).map(|run| run.thread);
        let now = self.now().as_millisecond();
        let change = |kept: Option<Kept>| match kept {
            Some(kept) => Some(kept.changed_to(schedule, now)),
            None => Some(Kept { schedule, since: now, run, seen: None, trouble: None }),
        };
        self.0.store.change_schedule(&name, change).map(drop)
    }

    /// Also gives the routine's name as it is saved.
    fn clean_schedule(&self, name: &str, schedule: Schedule) -> Result<(String, Schedule), Error> {
        let Schedule { timing, time_zone: named, mut values, watch, paused } = schedule;
        let routine = self.routine(name)?;
        let (timing, zone) = (clean_timing(timing)?, time_zone(named.as_deref())?);
        next_run(&timing, &zone, self.now())?;
        self.routine_values(&routine.name, &values, zone.to_datetime(self.now()).date())?;
        // The process that fires it may have another working folder.
        let files = || routine.outline.parameters.iter().filter(|parameter| parameter.is_file);
        for (_, path) in values.iter_mut().filter(|(key, _)| files().any(|file| file.name.eq_ignore_ascii_case(key))) {
            *path = std::path::absolute(&*path).map_or(path.clone(), |whole| whole.to_string_lossy().into_owned());
        }
        let watch = watch.map(|watch| clean_watch(watch, &routine.outline.values)).transpose()?;
        let time_zone = named.and(zone.iana_name().map(str::to_owned));
        Ok((routine.name, Schedule { timing, time_zone, values, watch, paused }))
    }

    fn now(&self) -> Timestamp {
        self.0.clock.get().map_or_else(Timestamp::now, |now| now())
    }
}

/// A run that waits for a person is open even when its process has ended.
fn is_open(run: &RoutineRun) -> bool {
    matches!(run.status, None | Some(RunStatus::Waiting))
}
