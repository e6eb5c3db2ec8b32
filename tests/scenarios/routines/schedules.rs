//! Schedules and watches, on an injected clock.

mod timing;
mod tray;

use std::sync::Arc;

use errand_engine::Events;
use errand_protocol::{
    Answer, Command, EntryBody, Event, Launch, Permit, Response, RoutineResult, RoutineRun, RoutinesRequest, RunStatus,
    Schedule, ScheduleInfo, SchedulesRequest, ThreadId, Timing, Trigger, Values, Watch, WatchCondition,
};
use errand_tests::cli::{Finished, Home, eventually};
use errand_tests::site::Site;
use futures::FutureExt;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use rustix::process::Signal;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::harness::{App, signal};

/// Adds the routine "Prices", and gives the path of its file.
pub(super) async fn import(home: &Home, parameters: Value, steps: Value) -> String {
    let path = home.folder().join("prices.json");
    let routine = json!({"format": 1, "task": "Read the price", "parameters": parameters, "steps": steps});
    std::fs::write(&path, routine.to_string()).unwrap();
    let request =
        RoutinesRequest::Import { path: path.display().to_string(), name: Some("Prices".into()), replace: true };
    let app = App::open(home);
    let Response::Routines(mut view) = app.execute(Command::Routines { request }).await else { panic!() };
    app.quit().await;
    view.routines.remove(0).path
}

pub(super) fn permit(home: &Home, site: &Site) {
    let permit = Permit::Site { site: site.origin("shop").replace("http://", "") };
    let (store, thread) = (home.store(), ThreadId("permits".into()));
    store.create(&thread, "Permits", |writer| writer.permit(&permit)).unwrap();
}

pub(super) fn notices(events: &mut Events) -> Vec<String> {
    let arrived = std::iter::from_fn(|| tokio::task::unconstrained(events.next()).now_or_never().flatten());
    let notice = |event| match event {
        Event::Notice { title, text, .. } => Some(format!("{title}: {text}")),
        _ => None,
    };
    arrived.filter_map(notice).collect()
}

fn hourly() -> Schedule {
    let (timing, time_zone) = (Timing::Hourly { minute: 0 }, Some("UTC".into()));
    Schedule { timing, time_zone, values: Values::new(), watch: None, paused: false }
}

/// For a test on the real clock, which has missed this time since 2020 and will not come to it again meanwhile.
fn leap_day() -> Timing {
    Timing::Cron { expression: "0 0 29 2 *".into() }
}

fn setting(schedule: Option<Schedule>) -> Command {
    Command::Schedules { request: SchedulesRequest::Set { name: "prices".into(), schedule } }
}

/// Two engines on one home and one clock, with a routine that reads a price.
struct Stage {
    home: Home,
    site: Site,
    path: String,
    clock: Arc<Mutex<Timestamp>>,
    apps: Vec<(App, Events)>,
}

impl Stage {
    async fn new() -> Self {
        let (home, site) = (Home::new(), Site::start().await);
        let parameters = json!([{"name": "day", "default": "today", "date_format": "%Y-%m-%d"}]);
        let steps = json!([
            {"do": "open", "url": site.url("price?day={day}")},
            {"do": "read", "name": "price", "label": "Price"},
        ]);
        let path = import(&home, parameters, steps).await;
        let clock = Arc::new(Mutex::new("2027-02-28T14:30Z".parse().unwrap()));
        let mut stage = Self { home, site, path, clock, apps: Vec::new() };
        stage.price("£12.00");
        stage.restart().await;
        stage
    }

    async fn restart(&mut self) {
        self.quit().await;
        for _ in 0..2 {
            let (app, clock) = (App::open(&self.home), self.clock.clone());
            app.engine.set_clock(move || *clock.lock());
            let events = app.engine.subscribe();
            self.apps.push((app, events));
        }
    }

    async fn quit(&mut self) {
        for (app, _) in self.apps.drain(..) {
            app.quit().await;
        }
    }

    fn app(&self) -> &App {
        &self.apps[0].0
    }

    fn price(&self, price: &str) {
        self.site.page("price", &format!("<dl><dt>Price</dt><dd>{price}</dd></dl>"));
    }

    async fn set(&self, schedule: Option<Schedule>) -> Option<ScheduleInfo> {
        let Response::Schedules(mut view) = self.app().execute(setting(schedule)).await else { panic!() };
        view.schedules.pop()
    }

    /// Newest first.
    fn runs(&self) -> Vec<RoutineRun> {
        self.home.store().routine_runs("Prices", 1000).unwrap()
    }

    /// Moves the clock on, and has both engines make a pass at once. Gives the number of runs so far.
    async fn pass(&self, minutes: i64) -> usize {
        *self.clock.lock() += SignedDuration::from_mins(minutes);
        let engines = self.apps.iter().map(|(app, _)| app.engine.clone());
        for pass in Vec::from_iter(engines.map(|engine| tokio::spawn(async move { engine.tend_schedules().await }))) {
            pass.await.unwrap().unwrap();
        }
        self.runs().len()
    }

    /// Waits for the latest run to end, and gives the notices of both engines.
    async fn settle(&mut self) -> Vec<String> {
        eventually("the run's end", || self.runs().iter().all(|run| run.status.is_some()).then_some(())).await;
        self.pass(0).await;
        self.apps.iter_mut().flat_map(|(_, events)| notices(events)).collect()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn two_engines_fire_once_and_what_was_missed_happens_once() {
    let mut stage = Stage::new().await;
    permit(&stage.home, &stage.site);
    let values = Values::from([("day".into(), "first day of last month".into())]);
    let timing = Timing::Daily { time: "0:15".into() };
    let schedule = Schedule { timing, time_zone: Some("asia/tokyo".into()), values, ..hourly() };
    let info = stage.set(Some(schedule.clone())).await.unwrap();
    assert_eq!((&*info.name, &*info.in_words), ("Prices", "Every day at 00:15 (Asia/Tokyo)"));
    assert_eq!(info.next_run_at, Some("2027-02-28T15:15Z".parse::<Timestamp>().unwrap().as_millisecond()));

    assert_eq!((stage.pass(44).await, stage.pass(1).await, stage.pass(0).await), (0, 1, 1));
    assert_eq!(stage.settle().await, [""; 0]);
    // It is March already in Tokyo.
    assert!(stage.site.received().iter().any(|request| request.contains("/price?day=2027-02-01")));
    assert_eq!(stage.runs()[0].result.readings[0].number, Some(12.0));
    assert_eq!((stage.pass(-30).await, stage.pass(31).await), (1, 1), "a clock that is put back repeats nothing");

    // The engines' own loops notice that the computer has slept for forty days.
    stage.apps.iter().for_each(|(app, _)| app.engine.keep_schedules());
    *stage.clock.lock() += SignedDuration::from_hours(40 * 24);
    eventually("the missed run", || {
        *stage.clock.lock() += SignedDuration::from_secs(1);
        (stage.runs().len() > 1).then_some(())
    })
    .await;
    stage.settle().await;
    stage.restart().await;
    assert_eq!(stage.pass(60).await, 2);

    assert_eq!(stage.set(Some(Schedule { paused: true, ..schedule.clone() })).await.unwrap().next_run_at, None);
    assert_eq!(stage.pass(3 * 24 * 60).await, 2);
    stage.set(Some(schedule)).await;
    assert_eq!(stage.pass(1).await, 2, "a pause is not made up for");
    stage.app().execute(Command::Routines { request: RoutinesRequest::Remove { name: "Prices".into() } }).await;
    assert!(stage.home.store().schedules::<Value>().unwrap().is_empty());
    stage.quit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_daily_run_happens_once_on_the_nights_when_the_clocks_change() {
    let mut stage = Stage::new().await;
    import(&stage.home, json!([]), json!([{"do": "document", "path": "note.md", "content": "Done."}])).await;
    let (timing, time_zone) = (Timing::Daily { time: "02:30".into() }, Some("Europe/Berlin".into()));
    for (evening, expected) in
        [("2027-03-27T23:00Z", ["28 01:00", "29 00:30"]), ("2027-10-30T23:00Z", ["31 00:30", "01 01:30"])]
    {
        *stage.clock.lock() = evening.parse().unwrap();
        stage.set(Some(Schedule { timing: timing.clone(), time_zone: time_zone.clone(), ..hourly() })).await;
        let mut fired = Vec::new();
        for _ in 0..60 {
            if stage.runs().len() < stage.pass(30).await {
                fired.push(stage.clock.lock().strftime("%d %H:%M").to_string());
                assert_eq!(stage.settle().await, [""; 0]);
            }
        }
        assert_eq!(fired, expected, "in UTC");
        stage.set(None).await;
    }
    stage.quit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_that_waits_for_a_person_holds_back_the_next_even_after_a_restart() {
    let mut stage = Stage::new().await;
    stage.set(Some(hourly())).await;
    assert_eq!(stage.pass(30).await, 1);
    let thread = stage.runs().remove(0).thread;
    stage.app().question(&thread).await;
    assert_eq!(stage.pass(60).await, 1);
    stage.restart().await;
    stage.set(None).await;
    stage.set(Some(hourly())).await;
    assert_eq!(stage.pass(60).await, 1);

    stage.app().answer(&thread, Answer::Approved).await;
    eventually("the run to go on", || (stage.runs()[0].status == Some(RunStatus::Done)).then_some(())).await;
    assert_eq!((stage.pass(1).await, stage.pass(59).await), (1, 2));

    // A run that the person waves off, or deletes, is over, and does not count as done.
    let thread = stage.runs().remove(0).thread;
    stage.app().question(&thread).await;
    stage.restart().await;
    stage.app().say(&thread, "Never mind").await;
    assert_eq!((stage.runs()[0].status, stage.pass(60).await), (Some(RunStatus::Stopped), 3));
    let thread = stage.runs().remove(0).thread;
    stage.app().question(&thread).await;
    stage.app().execute(Command::DeleteThread { thread }).await;
    assert_eq!(stage.pass(60).await, 4);
    stage.quit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_watch_and_a_failure_each_notify_once() {
    let mut stage = Stage::new().await;
    permit(&stage.home, &stage.site);
    let watch = Some(Watch { value: "Price".into(), condition: WatchCondition::Below { number: 10.0 } });
    stage.set(Some(Schedule { watch, ..hourly() })).await;
    for (price, expected) in [("£12.00", ""), ("£9.50", "Prices: price is “£9.50”, which is below 10."), ("£9", "")]
    {
        stage.price(price);
        stage.pass(60).await;
        assert_eq!(stage.settle().await.concat(), expected);
    }

    let text = std::fs::read_to_string(&stage.path).unwrap();
    let mut told = Vec::new();
    for broken in [text.replace("/price?", "/status/500?"), "{".to_owned()] {
        std::fs::write(&stage.path, broken).unwrap();
        for _ in 0..2 {
            stage.pass(60).await;
            told.push(
                Vec::from_iter(stage.settle().await.iter().map(|notice| notice.split(':').next().unwrap())).concat(),
            );
        }
    }
    assert_eq!(told, ["Prices failed", "", "Prices could not start", ""]);
    assert_eq!(stage.set(None).await, None, "a broken routine's schedule can be turned off");
    stage.quit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn old_threads_go_unless_they_wait_or_hold_the_only_copy_of_a_file() {
    let mut stage = Stage::new().await;
    permit(&stage.home, &stage.site);
    stage.set(Some(hourly())).await;
    let (store, id) = (stage.home.store(), |number: u32| ThreadId(format!("old{number}")));
    for number in 0..56 {
        let thread = id(number);
        let trigger = if number == 0 { Trigger::Person } else { Trigger::Schedule };
        let launch = Launch { name: "Prices".into(), values: Values::new(), dry_run: false, trigger, approved: false };
        let folder = if number == 1 { store.create_folder(&thread).unwrap() } else { stage.home.folder().to_owned() };
        let result = RoutineResult { files: vec![folder.join("a.pdf").display().to_string()], ..Default::default() };
        let status = if number == 2 { RunStatus::Waiting } else { RunStatus::Done };
        let entries = [
            EntryBody::RoutineStarted { launch, task: String::new(), permits: Vec::new() },
            EntryBody::RoutineFinished(result),
            EntryBody::RunFinished { status, error: None },
        ];
        store.create(&thread, "Old", |writer| writer.append(entries)).unwrap();
    }
    stage.pass(30).await;
    stage.settle().await;
    assert_eq!(Vec::from_iter((0..56).filter(|number| store.summary(&id(*number)).is_err())), [3, 4, 5, 6]);
    assert_eq!(stage.runs().len(), 57, "the history stays");
    stage.quit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_command_sets_a_schedule_and_two_processes_keep_it() {
    let mut stage = Stage::new().await;
    permit(&stage.home, &stage.site);
    let schedule = async |flags: &str| {
        stage.home.run(&Vec::from_iter("routine schedule prices".split(' ').chain(flags.split_whitespace()))).await
    };
    let set = schedule("--weekly fri-mon --at 7pm --set day=yesterday --watch price --below 20").await.expect_code(0);
    assert!(set.stdout.starts_with("Prices: Every Monday, Friday, Saturday and Sunday at 19:00\n  Next run: "));
    assert!(set.stdout.ends_with("With day = yesterday\n  Notifies when price goes below 20\n"), "{}", set.stdout);
    assert!(set.stderr.contains("errand routine serve"));
    for (flags, cause) in [
        ("--set colour=red", "colour"),
        ("--set day=someday", "someday"),
        ("--watch weight", "Watch one of: price."),
        ("--zone Mars/Olympus", "not a time zone"),
        ("--daily 9:00 --hourly", "cannot be used with"),
        ("--off --pause", "cannot be used with"),
    ] {
        let refusal = schedule(flags).await.expect_code(2).stderr;
        assert!(refusal.contains(cause), "{flags}: {refusal}");
    }
    let never = Schedule { timing: Timing::Cron { expression: "0 0 31 2 *".into() }, ..hourly() };
    assert_eq!(stage.app().refusal(setting(Some(never))).await.cause, "That time never comes.");
    let paused = schedule("--monthly last --pause --json").await.expect_code(0).last_event();
    assert_eq!(paused["in_words"], "On the last day of every month at 19:00");
    assert_eq!((&paused["next_run_at"], &paused["schedule"]["values"]), (&Value::Null, &json!({"day": "yesterday"})));

    let mut servers = [(); 2].map(|()| stage.home.command(&["routine", "serve"]).spawn().unwrap());
    for server in &mut servers {
        let mut lines = BufReader::new(server.stderr.as_mut().unwrap()).lines();
        while !lines.next_line().await.unwrap().unwrap().starts_with("Keeping the schedules") {}
    }
    *stage.clock.lock() = "2020-01-01T00:00Z".parse().unwrap();
    let resumed = serde_json::from_value(paused["schedule"].clone()).unwrap();
    stage.set(Some(Schedule { paused: false, timing: leap_day(), ..resumed })).await;
    let is_seen = || !stage.home.store().schedules::<Value>().unwrap()[0].1["seen"].is_null();
    eventually("the watch", || is_seen().then_some(())).await;
    let mut said = String::new();
    for server in servers {
        signal(&server, Signal::TERM);
        said += &Finished::of(server).await.expect_code(0).stdout;
    }
    for part in ["Prices started", "Prices read price: £12.00", "Prices is done"] {
        assert!(said.contains(part), "{said}");
    }
    assert_eq!((stage.runs().len(), said.matches("which is below 20.").count()), (1, 1), "{said}");
    assert_eq!(schedule("--off").await.expect_code(0).stderr, "prices has no schedule.\n");
    stage.quit().await;
}
