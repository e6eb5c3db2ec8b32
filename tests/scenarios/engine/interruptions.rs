//! Steering and stopping a run. The scripted model refuses any history that a real service would.

use errand_protocol::{Activity, Command, EntryBody, Event, Outcome, RunStatus};
use errand_tests::cli::Home;
use errand_tests::model::{Gate, Reply, ScriptedModel};
use errand_tests::site::Site;
use serde_json::json;

use crate::harness::{App, SHOP, ask, navigate, next_matching, outcomes, stage};

#[tokio::test]
async fn a_message_during_a_reply_drops_its_calls_and_steers_the_next_step() {
    let gate = Gate::new();
    let (home, model) = stage([ask("Never put").held(&gate), Reply::text("Blue it is.")]).await;
    let app = App::open(&home);
    let thread = app.start("Buy a red hat").await;
    gate.reached().await;
    app.say(&thread, "Make it blue").await;
    gate.open();
    app.done(&thread).await;

    let request = &model.requests()[1];
    assert_eq!(request.last_result(), "Not run: the person sent a new message.");
    assert_eq!(request.last_text(), "Make it blue");
    app.quit().await;
}

#[tokio::test]
async fn a_message_during_an_action_follows_its_result() {
    let site = Site::start().await;
    let url = site.page("late", "<script>setInterval(async () => { if ((await fetch('/go')).ok) document.body.append('Ready') }, 50)</script><p>Wait");
    let calls = Reply::call("browser_wait_for", json!({"text": "Ready"})).and_call("browser_snapshot", json!({}));
    let (home, model) = stage([navigate(&url), calls, Reply::text("Blue it is.")]).await;
    home.change_settings(|settings| settings.browser.action_timeout_seconds = 60);
    let app = App::open(&home);
    let thread = app.start(&url).await;
    let started = |log: &[errand_protocol::Entry]| {
        log.iter().filter(|entry| matches!(entry.body, EntryBody::ActionStarted { .. })).count()
    };
    app.until(&thread, |log| (started(log) == 2).then_some(())).await;
    app.say(&thread, "Make it blue").await;
    site.page("go", "");
    app.done(&thread).await;

    assert_eq!(outcomes(&app.log(&thread).await), [Outcome::Done, Outcome::Done, Outcome::Skipped]);
    assert_eq!(model.requests()[2].last_text(), "Make it blue");
    app.quit().await;
}

#[tokio::test]
async fn a_message_during_the_final_answer_gets_an_answer_of_its_own() {
    let gate = Gate::new();
    let (home, model) =
        stage([Reply::text("Red it is.").stalled(&gate), Reply::text("Blue, then."), Reply::text("Bye.")]).await;
    let app = App::open(&home);
    let thread = app.start("Buy a red hat").await;
    gate.reached().await;
    app.say(&thread, "Make it blue").await;
    gate.open();
    app.done(&thread).await;
    app.say(&thread, "Thanks").await;
    app.done(&thread).await;

    let requests = model.requests();
    assert_eq!(
        (requests[1].texts("assistant"), requests[1].last_text()),
        (vec!["Red it is.".into()], "Make it blue".into())
    );
    assert!(requests[2].messages().starts_with(requests[1].messages()), "the log gives the same order again");
    app.quit().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_message_is_lost_however_it_falls_against_the_end_of_a_run() {
    let model = ScriptedModel::decide(|_| Reply::text("Noted.")).await;
    let home = Home::new().with(model.environment());
    let app = App::open(&home);
    let thread = app.start("Take notes").await;
    for number in 0..40 {
        app.say(&thread, &format!("first {number}.")).await;
        tokio::time::sleep(std::time::Duration::from_micros(number * 500)).await;
        app.say(&thread, &format!("second {number}.")).await;
        app.done(&thread).await;
        assert!(model.requests().last().unwrap().last_text().contains(&format!("second {number}.")));
    }
    app.quit().await;
}

#[tokio::test]
async fn stop_during_a_stalled_stream_keeps_the_words_so_far() {
    let half = Reply::text("Half an answer").and_call("browser_snapshot", json!({})).stalled(&Gate::new());
    let (home, model) = stage([half, Reply::text("The rest.")]).await;
    let app = App::open(&home);
    let mut events = app.engine.subscribe();
    let thread = app.start("Tell me").await;
    let mut streamed = String::new();
    next_matching(&mut events, |event| {
        let Event::Delta { text, .. } = event else { return None };
        streamed += &text;
        (streamed == "Half an answer").then_some(())
    })
    .await;
    app.stop(&thread).await;
    assert_eq!((app.activity(&thread).await, app.ending(&thread).await.0), (Activity::Idle, RunStatus::Stopped));

    app.execute(Command::Continue { thread: thread.clone(), model: None }).await;
    app.done(&thread).await;
    let request = &model.requests()[1];
    assert_eq!(request.texts("assistant"), ["Half an answer"]);
    assert_eq!(request.messages().last().unwrap()["role"], "user");
    app.quit().await;
}

#[tokio::test]
async fn stop_during_a_slow_page_leaves_a_usable_history_and_browser() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let slow = navigate(&format!("{url}?ms=600000")).and_call("browser_snapshot", json!({}));
    let (home, model) = stage([slow, navigate(&url), Reply::text("There.")]).await;
    let app = App::open(&home);
    let thread = app.start(&url).await;
    app.action_under_way(&thread).await;
    app.stop(&thread).await;
    assert_eq!(outcomes(&app.log(&thread).await), [Outcome::Stopped, Outcome::Skipped]);

    app.say(&thread, "Try the quick one").await;
    app.done(&thread).await;
    assert!(model.requests()[2].last_result().contains("Pay"));
    app.quit().await;
}

#[tokio::test]
async fn stop_drops_a_question_whether_or_not_its_run_is_alive() {
    let (home, _model) = stage([ask("First?"), ask("Second?"), Reply::text("Done.")]).await;
    let app = App::open(&home);
    let thread = app.start("Ask").await;
    app.question(&thread).await;
    app.stop(&thread).await;
    assert_eq!(app.activity(&thread).await, Activity::Idle);
    app.say(&thread, "Ask again").await;
    app.question(&thread).await;
    app.quit().await;

    let app = App::open(&home);
    app.stop(&thread).await;
    assert_eq!((app.activity(&thread).await, app.ending(&thread).await.0), (Activity::Idle, RunStatus::Stopped));
    app.stop(&thread).await;
    app.say(&thread, "Finish").await;
    app.done(&thread).await;
    assert_eq!(outcomes(&app.log(&thread).await), [Outcome::Skipped, Outcome::Skipped]);
    app.quit().await;
}
