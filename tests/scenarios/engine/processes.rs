//! Two processes on one home, and a process that dies.

use errand_protocol::{Activity, Answer, Command, EntryBody, ErrorCode, Event, Outcome, RunStatus, ThreadId};
use errand_tests::cli::{Finished, Home, eventually};
use errand_tests::model::{Gate, Reply};
use errand_tests::site::Site;
use rustix::process::Signal;
use serde_json::json;
use tokio::process::Child;

use crate::harness::{App, SHOP, ask, navigate, next_matching, outcomes, signal, stage};

async fn start_cli(home: &Home, task: &str) -> (Child, ThreadId) {
    let child = home.command(&["run", "--json", task]).spawn().unwrap();
    let store = home.store();
    (child, eventually("its thread", || store.threads("").unwrap().pop()).await.id)
}

#[tokio::test]
async fn the_window_follows_and_steers_a_run_of_the_cli() {
    let gate = Gate::new();
    let (home, model) = stage([Reply::text("Red it is.").held(&gate), Reply::text("Blue, then.")]).await;
    let app = App::open(&home);
    let mut events = app.engine.subscribe();
    let (child, thread) = start_cli(&home, "Buy a red hat").await;
    gate.reached().await;
    assert_eq!(app.activity(&thread).await, Activity::Running);
    app.say(&thread, "Make it blue").await;
    gate.open();

    assert_eq!(Finished::of(child).await.expect_code(0).last_event()["answer"], "Blue, then.");
    assert_eq!(model.requests()[1].last_text(), "Make it blue");
    let mut heard = Vec::new();
    next_matching(&mut events, |event| match event {
        Event::Entry { entry, .. } => {
            heard.push(entry);
            None
        }
        Event::ThreadChanged { summary } => (summary.activity == Activity::Idle).then_some(()),
        _ => None,
    })
    .await;
    assert_eq!(heard, app.log(&thread).await);
    app.quit().await;
}

#[tokio::test]
async fn the_window_stops_or_deletes_a_run_of_the_cli() {
    for command in [|thread| Command::Stop { thread }, |thread| Command::DeleteThread { thread }] {
        let gate = Gate::new();
        let (home, _model) = stage([Reply::text("Never").held(&gate)]).await;
        let app = App::open(&home);
        let (child, thread) = start_cli(&home, "Wait").await;
        gate.reached().await;
        app.execute(command(thread)).await;
        assert_eq!(Finished::of(child).await.expect_code(3).last_event()["status"], "stopped");
        app.quit().await;
    }
}

#[tokio::test]
async fn the_cli_answers_a_question_of_the_window_and_follows_its_run() {
    let (home, model) = stage([ask("Which size?"), Reply::text("Large it is.")]).await;
    let app = App::open(&home);
    let thread = app.start("Buy a hat").await;
    app.question(&thread).await;

    assert_eq!(home.run(&["run", "--thread", &thread.0, "Large"]).await.expect_code(0).stdout, "Large it is.\n");
    assert_eq!(model.requests()[1].last_text(), "The person answered: Large");
    let log = app.log(&thread).await;
    assert_eq!(log.iter().filter(|entry| matches!(entry.body, EntryBody::RunStarted { .. })).count(), 1);
    app.quit().await;
}

#[tokio::test]
async fn a_killed_run_leaves_no_chromium_and_is_closed_with_its_action_unknown() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let slow = navigate(&format!("{url}?ms=600000")).and_call("browser_snapshot", json!({}));
    let (home, model) = stage([navigate(&url), slow, Reply::text("I checked.")]).await;
    let app = App::open(&home);
    let (child, thread) = start_cli(&home, &url).await;
    let started = |body: &EntryBody| matches!(body, EntryBody::ActionStarted { .. });
    app.until(&thread, |log| log.iter().filter(|entry| started(&entry.body)).nth(1).map(drop)).await;
    assert!(!home.browser_processes().is_empty());
    signal(&child, Signal::KILL);

    eventually("Chromium to end", || home.browser_processes().is_empty().then_some(())).await;
    let (status, error) = app.ending(&thread).await;
    assert_eq!((status, error.unwrap().code), (RunStatus::Failed, ErrorCode::Interrupted));
    assert_eq!(outcomes(&app.log(&thread).await), [Outcome::Done, Outcome::Unknown, Outcome::Skipped]);
    app.execute(Command::Continue { thread: thread.clone(), model: None }).await;
    app.done(&thread).await;
    assert!(model.requests()[2].texts("tool")[1].contains("may or may not have happened"));
    app.quit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_killed_at_a_question_goes_on_waiting() {
    let (home, model) = stage([ask("Which size?"), Reply::text("Large it is.")]).await;
    // A runtime that is dropped takes its run with it, unlogged, as a killed process does.
    let thread = std::thread::scope(|scope| {
        let doomed = scope.spawn(|| {
            tokio::runtime::Runtime::new().unwrap().block_on(async {
                let app = App::open(&home);
                let thread = app.start("Buy a hat").await;
                app.question(&thread).await;
                thread
            })
        });
        doomed.join().unwrap()
    });
    assert_eq!(home.store().open_runs().unwrap(), std::slice::from_ref(&thread));

    let app = App::open(&home);
    assert_eq!((app.activity(&thread).await, app.ending(&thread).await.0), (Activity::Waiting, RunStatus::Waiting));
    app.answer(&thread, Answer::Text { text: "Large".into() }).await;
    app.done(&thread).await;
    assert_eq!(model.requests()[1].last_result(), "The person answered: Large");
    app.quit().await;
}
