//! `errand routine schedule` and `errand routine serve`.

use std::collections::HashMap;
use std::pin::pin;

use errand_engine::{Engine, Environment};
use errand_protocol::{
    Activity, Command, Entry, EntryBody, Error, ErrorCode, Event, Response, RoutinesRequest, RunStatus, Schedule,
    ScheduleInfo, SchedulesRequest, ThreadId, Timing, Trigger, Values, Watch, WatchCondition,
};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

use super::setting;
use crate::report::Standing;
use crate::{Exit, internal, output, questions, signals};

const DAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const USUAL_TIME: &str = "09:00";
const KEEPER: &str =
    "Schedules fire only while the Errand window is open or in the tray, or `errand routine serve` runs.";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The routine. With no other option its schedule is shown, and with no name all are.
    name: Option<String>,
    #[command(flatten)]
    change: Box<Change>,
    /// Remove the schedule.
    #[arg(long, requires = "name", conflicts_with = "Change")]
    off: bool,
    /// Print one JSON object a line.
    #[arg(long)]
    json: bool,
}

/// What is not named stays as it is.
#[derive(clap::Args, Default, PartialEq)]
#[group(requires = "name")]
struct Change {
    /// Every hour, at this many minutes past.
    #[arg(long, value_name = "MINUTE", num_args = 0..=1, default_missing_value = "0")]
    #[arg(conflicts_with_all = ["daily", "weekly", "monthly", "cron", "at"])]
    hourly: Option<u8>,
    /// Every day.
    #[arg(long, value_name = "TIME", conflicts_with_all = ["weekly", "monthly", "cron"])]
    daily: Option<Option<String>>,
    /// On these days, such as `mon,thu` or `mon-fri`.
    #[arg(long, value_name = "DAYS", value_parser = weekdays, conflicts_with_all = ["monthly", "cron"])]
    weekly: Option<Days>,
    /// On this day of the month, or `last`.
    #[arg(long, value_name = "DAY", value_parser = day_of_month, conflicts_with = "cron")]
    monthly: Option<u8>,
    /// By a cron expression of five fields, in quotes.
    #[arg(long, value_name = "EXPRESSION", conflicts_with = "at")]
    cron: Option<String>,
    /// The time of day, at first 09:00.
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// A time zone such as Europe/Berlin, or `local` to follow the computer's, as at first.
    #[arg(long, value_name = "NAME")]
    zone: Option<String>,
    /// A parameter's value. A date such as "last month" is worked out for each run. It can be repeated.
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Give a parameter its default again. It can be repeated.
    #[arg(long, value_name = "KEY")]
    unset: Vec<String>,
    /// Notify when this value that the routine reads changes or, given a condition, comes to meet it.
    #[arg(long, value_name = "VALUE", conflicts_with = "no_watch")]
    watch: Option<String>,
    /// The condition that the value is less than this.
    #[arg(long, value_name = "NUMBER", requires = "watch", allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["above", "contains"])]
    below: Option<f64>,
    /// The condition that the value is more than this.
    #[arg(long, value_name = "NUMBER", requires = "watch", allow_negative_numbers = true, conflicts_with = "contains")]
    above: Option<f64>,
    /// The condition that the value has these words in it.
    #[arg(long, value_name = "TEXT", requires = "watch")]
    contains: Option<String>,
    /// Stop watching, and go on running.
    #[arg(long)]
    no_watch: bool,
    /// Keep the schedule, but run nothing until `--resume`.
    #[arg(long, conflicts_with = "resume")]
    pause: bool,
    /// Go on from now, without making up for the pause.
    #[arg(long)]
    resume: bool,
}

/// An alias, so that clap takes the list as one value.
type Days = Vec<u8>;

fn weekdays(text: &str) -> Result<Days, &'static str> {
    let number = |name: &str| {
        let day = (1..).zip(DAYS).find(|(_, day)| name.len() >= 2 && day.starts_with(name.trim_end_matches("days")));
        day.map(|(number, _)| number).ok_or("name days such as mon,thu or mon-fri")
    };
    let (text, mut days) = (text.to_lowercase().replace("weekdays", "mon-fri"), Vec::new());
    for part in text.split([',', ' ']).filter(|part| !part.is_empty()) {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last): (u8, u8) = (number(first)?, number(last)?);
        days.extend((0..=(last + 7 - first) % 7).map(|later| (first - 1 + later) % 7 + 1));
    }
    Ok(days)
}

fn day_of_month(text: &str) -> Result<u8, &'static str> {
    if text.eq_ignore_ascii_case("last") {
        return Ok(31);
    }
    text.trim_end_matches(char::is_alphabetic).parse().map_err(|_| "give a day from 1 to 31, or last")
}

impl Change {
    fn applied_to(self, name: &str, present: Option<Schedule>) -> Result<Schedule, Error> {
        let timing = self.timing(name, present.as_ref().map(|present| present.timing.clone()))?;
        let (time_zone, mut values, watch, paused): (_, Values, _, bool) =
            present.map(|old| (old.time_zone, old.values, old.watch, old.paused)).unwrap_or_default();
        let is_named = |key: &str| {
            self.unset.iter().chain(self.set.iter().map(|(key, _)| key)).any(|named| named.eq_ignore_ascii_case(key))
        };
        values.retain(|key, _| !is_named(key));
        values.extend(self.set);
        let condition = match (self.below, self.above, self.contains) {
            (Some(number), ..) => WatchCondition::Below { number },
            (_, Some(number), _) => WatchCondition::Above { number },
            (.., Some(text)) => WatchCondition::Contains { text },
            _ => WatchCondition::Changes,
        };
        Ok(Schedule {
            timing,
            time_zone: self.zone.or(time_zone).filter(|zone| !zone.eq_ignore_ascii_case("local")),
            values,
            watch: self.watch.map(|value| Watch { value, condition }).or(watch).filter(|_| !self.no_watch),
            paused: self.pause || (paused && !self.resume),
        })
    }

    fn timing(&self, name: &str, mut present: Option<Timing>) -> Result<Timing, Error> {
        let asked = self.at.clone().or(self.daily.clone().flatten());
        let time = match &mut present {
            Some(Timing::Daily { time } | Timing::Weekly { time, .. } | Timing::Monthly { time, .. }) => {
                *time = asked.unwrap_or(time.clone());
                time.clone()
            }
            _ => asked.inspect(|_| present = None).unwrap_or(USUAL_TIME.to_owned()),
        };
        Ok(match self {
            Self { hourly: Some(minute), .. } => Timing::Hourly { minute: *minute },
            Self { daily: Some(_), .. } => Timing::Daily { time },
            Self { weekly: Some(days), .. } => Timing::Weekly { days: days.clone(), time },
            Self { monthly: Some(day), .. } => Timing::Monthly { day: *day, time },
            Self { cron: Some(expression), .. } => Timing::Cron { expression: expression.clone() },
            _ => present.ok_or_else(|| {
                let next_step = "Add --hourly, --daily, --weekly, --monthly or --cron.";
                Error::new(ErrorCode::InvalidInput, format!("Nothing says how often {name} is to run."), next_step)
            })?,
        })
    }
}

pub(super) async fn set(Arguments { name, change, off, json }: Arguments) -> Result<Exit, Error> {
    let engine = Engine::open(Environment::from_process())?;
    let is_named = |other: &str| name.as_ref().is_none_or(|name| name.trim().to_lowercase() == other.to_lowercase());
    let mut shown = request(&engine, SchedulesRequest::Read).await?;
    let present = shown.iter().find(|info| is_named(&info.name)).map(|info| info.schedule.clone());
    let is_changed = *change != Change::default();
    // Removing what is not there changes nothing, and says if the routine is unknown.
    if let Some(name) = name.clone().filter(|_| is_changed || off || present.is_none()) {
        let schedule = is_changed.then(|| change.applied_to(&name, present)).transpose()?;
        shown = request(&engine, SchedulesRequest::Set { name, schedule }).await?;
    }
    shown.retain(|info| is_named(&info.name));
    for info in &shown {
        if json { output::json(&json!(info)) } else { output::result(&in_words(info)) }
    }
    match (&shown[..], &name) {
        ([], Some(name)) => output::progress(&format!("{name} has no schedule.")),
        ([], None) => output::progress("There are no schedules. Set one with: errand routine schedule NAME --daily"),
        ([info], Some(_)) if asks_approval(&engine, &info.name).await? => output::progress(&format!(
            "{KEEPER}\nEach run will wait for you at its consequential steps, unless you allow them for the routine."
        )),
        _ => output::progress(KEEPER),
    }
    Ok(Exit::Done)
}

pub(super) async fn serve() -> Result<Exit, Error> {
    let (termination, engine) = (signals::termination()?, Engine::open(Environment::from_process())?);
    let (mut termination, mut events, mut runs) = (pin!(termination), engine.subscribe(), Runs::default());
    let schedules = request(&engine, SchedulesRequest::Read).await?;
    schedules.iter().for_each(|info| output::progress(&in_words(info)));
    let none = if schedules.is_empty() { " There are none yet." } else { "" };
    output::progress(&format!("Keeping the schedules until you press Ctrl+C.{none}"));
    engine.keep_schedules();
    loop {
        tokio::select! {
            Some(event) = events.next() => runs.tell(event),
            () = &mut termination => break,
        }
    }
    engine.shutdown().await;
    while let Some(event) = events.next().await {
        runs.tell(event);
    }
    Ok(Exit::Done)
}

/// The scheduled runs that have started, in any process, and not ended.
#[derive(Default)]
struct Runs(HashMap<ThreadId, (String, Standing)>);

impl Runs {
    fn tell(&mut self, event: Event) {
        let say = |text: String| output::result(&format!("{}  {text}", moment(Timestamp::now(), "%Y-%m-%d %H:%M:%S")));
        match event {
            Event::Notice { title, text, .. } => say(format!("Notice: {title}: {text}")),
            Event::Entry { thread, entry: Entry { body: EntryBody::RoutineStarted { launch, .. }, .. } }
                if launch.trigger == Trigger::Schedule =>
            {
                say(format!("{} started in thread {thread}", launch.name));
                self.0.insert(thread, (launch.name, Standing::default()));
            }
            Event::Entry { thread, entry } => {
                let Some((name, standing)) = self.0.get_mut(&thread) else { return };
                standing.apply(&entry);
                match entry.body {
                    EntryBody::RoutineFinished(result) => {
                        result
                            .readings
                            .iter()
                            .for_each(|read| say(format!("{name} read {}: {}", read.name, read.text)));
                        result.files.iter().for_each(|file| say(format!("{name} saved {file}")));
                    }
                    EntryBody::RunFinished { status, error } if status != RunStatus::Waiting => {
                        let how = if status == RunStatus::Done { "is done" } else { "did not finish" };
                        say(format!("{name} {how}{}", error.map(|e| format!(": {}", e.cause)).unwrap_or_default()));
                        self.0.remove(&thread);
                    }
                    _ => {}
                }
            }
            // Unlike an entry, this never shows a question that the mode answered at once.
            Event::ThreadChanged { summary } if summary.activity == Activity::Waiting => {
                if let Some((name, standing)) = self.0.get_mut(&summary.id)
                    && let Some(pending) = standing.pending.take()
                {
                    let (question, advice) = (questions::in_words(&pending.question), pending.advice(&summary.id));
                    say(format!("{name} asks: {question}\n{advice}"));
                }
            }
            _ => {}
        }
    }
}

async fn request(engine: &Engine, request: SchedulesRequest) -> Result<Vec<ScheduleInfo>, Error> {
    match engine.execute(Command::Schedules { request }).await? {
        Response::Schedules(view) => Ok(view.schedules),
        _ => Err(internal(&"the engine gave no schedules")),
    }
}

async fn asks_approval(engine: &Engine, name: &str) -> Result<bool, Error> {
    let Response::Routines(view) = engine.execute(Command::Routines { request: RoutinesRequest::Read }).await? else {
        return Ok(false);
    };
    let mut steps = view.routines.iter().filter(|routine| routine.name == name).flat_map(|one| &one.outline.steps);
    Ok(steps.any(|step| step.consequence.is_some() && !step.allowed))
}

fn in_words(ScheduleInfo { name, schedule, in_words, next_run_at }: &ScheduleInfo) -> String {
    let next = match next_run_at.and_then(|at| Timestamp::from_millisecond(at).ok()) {
        None => "Paused".to_owned(),
        Some(at) if at < Timestamp::now() => "Next run: now".to_owned(),
        Some(at) => format!("Next run: {}", moment(at, "%a %Y-%m-%d %H:%M %Z")),
    };
    let values = schedule.values.iter().map(|(key, value)| format!("With {key} = {value}"));
    let watch = schedule.watch.iter().map(|Watch { value, condition }| match condition {
        WatchCondition::Changes => format!("Notifies when {value} changes"),
        WatchCondition::Below { number } => format!("Notifies when {value} goes below {number}"),
        WatchCondition::Above { number } => format!("Notifies when {value} goes above {number}"),
        WatchCondition::Contains { text } => format!("Notifies when {value} comes to contain “{text}”"),
    });
    Vec::from_iter([format!("{name}: {in_words}"), next].into_iter().chain(values).chain(watch)).join("\n  ")
}

fn moment(at: Timestamp, form: &str) -> String {
    jiff::ZonedDateTime::new(at, TimeZone::system()).strftime(form).to_string()
}
