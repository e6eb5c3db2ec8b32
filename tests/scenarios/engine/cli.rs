//! What `errand run`, `threads` and `doctor` print, and how they exit.

use std::process::Stdio;

use errand_protocol::Activity;
use errand_tests::binaries::built;
use errand_tests::cli::{Finished, Home, eventually};
use errand_tests::keyring::Keyring;
use errand_tests::model::{Gate, Reply};
use errand_tests::site::Site;
use rustix::process::Signal;
use serde_json::json;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::harness::{SHOP, ask, click, confirm, navigate, signal, stage};

#[tokio::test]
async fn the_answer_goes_to_standard_output_and_the_steps_to_standard_error() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let (home, _model) =
        stage([navigate(&url).and_text("Opening it."), click("Sort"), Reply::text("**Sorted.**")]).await;
    let run = home.run(&["run", &format!("Sort {url}")]).await.expect_code(0);

    assert_eq!(run.stdout, "**Sorted.**\n");
    assert!(run.stderr.contains("Opening it.") && run.stderr.contains("- Clicked"), "{}", run.stderr);
    assert_eq!(site.take_reported().await, ["sorted"]);
    eventually("Chromium to end", || home.browser_processes().is_empty().then_some(())).await;
}

#[tokio::test]
async fn json_runs_from_started_to_finished_and_threads_lists_the_result() {
    let (home, _model) = stage([Reply::text("Hello.")]).await;
    let run = home.run(&["run", "--json", "Say hello"]).await.expect_code(0);
    let events = run.events();
    let thread = events[0]["thread"].as_str().unwrap();
    assert_eq!(events[0], json!({"type": "started", "thread": thread}));
    assert!(events.iter().any(|event| event["type"] == "delta"));
    assert_eq!(events.iter().filter(|event| event["type"] == "entry").count(), 4);
    assert_eq!(
        run.last_event(),
        json!({"type": "finished", "thread": thread, "status": "done", "answer": "Hello.", "files": [], "error": null, "question": null})
    );

    let listed = home.run(&["threads", "--json"]).await.expect_code(0).last_event();
    assert_eq!([&listed["id"], &listed["title"], &listed["activity"]], [thread, "Say hello", "idle"]);
    let row = home.run(&["threads"]).await.expect_code(0).stdout;
    assert!(row.starts_with(thread) && row.ends_with("idle     Say hello\n"), "{row}");
}

#[tokio::test]
async fn wrong_usage_exits_2_and_starts_nothing() {
    let home = Home::new();
    let cases: [&[&str]; 6] = [
        &[],
        &["run"],
        &["run", " "],
        &["run", "Go", "--approve", "maybe"],
        &["run", "Go", "--max-steps", "0"],
        &["run", "Go", "--json", "--thread", "nowhere"],
    ];
    for arguments in cases {
        let run = home.run(arguments).await.expect_code(2);
        assert!(run.stdout.is_empty() && !run.stderr.is_empty(), "{run:?}");
    }
    assert!(home.store().threads("").unwrap().is_empty());
}

#[tokio::test]
async fn the_step_limit_exits_3() {
    let (home, _model) = stage([Reply::call("fly", json!({})), Reply::call("fly", json!({}))]).await;
    let run = home.run(&["run", "--json", "--max-steps", "2", "Go"]).await.expect_code(3);
    assert_eq!(run.last_event()["status"], "limited");
}

#[tokio::test]
async fn the_limit_of_cost_needs_a_price_and_counts_cached_tokens_at_theirs() {
    let step = || Reply::call("fly", json!({})).usage(1_000_000, 900_000, 10_000);
    let (home, model) = stage([step(), step(), step()]).await;
    let arguments = ["run", "--json", "--max-cost", "1.2", "Go"];
    assert!(home.run(&arguments).await.expect_code(1).stderr.contains("price is unknown"));
    let price = errand_protocol::Price { input: Some(2.0), cached: Some(0.2), output: Some(10.0) };
    home.change_settings(|settings| settings.model.prices = [("scripted".to_owned(), price)].into());
    assert!(home.run(&arguments).await.expect_code(3).stderr.contains("limit of cost ($1.2)"));
    // Each step costs 48 cents.
    assert_eq!(model.requests().len(), 3);
}

#[tokio::test]
async fn the_limit_of_time_exits_3() {
    let (home, model) = stage([Reply::call("browser_wait_for", json!({"time": 3}))]).await;
    home.change_settings(|settings| settings.max_minutes = 0.05);
    assert!(home.run(&["run", "Wait"]).await.expect_code(3).stderr.contains("limit of time"));
    assert_eq!(model.requests().len(), 1);
}

#[tokio::test]
async fn with_no_terminal_a_question_exits_3_and_a_later_command_answers_it() {
    let (home, model) = stage([ask("Which size?"), confirm("Pay 20"), Reply::text("Bought.")]).await;
    let run = home.run(&["run", "--json", "Buy a hat"]).await.expect_code(3);
    let finished = run.last_event();
    let thread = finished["thread"].as_str().unwrap();
    assert_eq!([&finished["status"], &finished["question"]["text"]], ["waiting", "Which size?"]);
    assert!(run.stderr.contains(&format!("errand run --thread {thread} \"ANSWER\"")), "{}", run.stderr);
    assert!(home.run(&["threads"]).await.stdout.contains("waiting"));

    assert!(home.run(&["run", "--thread", thread, "Large"]).await.expect_code(3).stderr.contains("Pay 20"));
    assert_eq!(home.run(&["run", "--thread", thread, "Yes"]).await.expect_code(0).stdout, "Bought.\n");
    assert_eq!(model.requests()[2].texts("tool"), ["The person answered: Large", "The person approved."]);
}

#[tokio::test]
async fn questions_are_asked_on_a_terminal() {
    let size = Reply::call("ask_user", json!({"question": "Which size?", "options": ["Small", "Large"]}));
    let (home, model) = stage([size, confirm("Pay 20"), confirm("Tip 5"), Reply::text("Bought.")]).await;
    // `script` gives its command a pseudo-terminal.
    let mut command = Command::new("script");
    command.args(["--quiet", "--return", "--command", "\"$BINARY\" run 'Buy a hat'", "/dev/null"]);
    command.env_clear().envs(home.variables()).env("BINARY", built("errand")).kill_on_drop(true);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    keyboard.write_all(b"\n2\ny\nno\n").await.unwrap();

    let screen = Finished::of(child).await.expect_code(0).stdout;
    assert!(screen.contains("2. Large") && screen.contains("is empty") && screen.contains("Bought."), "{screen}");
    let results = model.requests()[3].texts("tool");
    assert_eq!(results[..2], ["The person answered: Large", "The person approved."]);
    assert!(results[2].contains("declined"));
}

#[tokio::test]
async fn ctrl_c_and_sigterm_stop_cleanly() {
    for sent in [Signal::INT, Signal::TERM] {
        let site = Site::start().await;
        let (url, gate) = (site.page("shop", SHOP), Gate::new());
        let (home, _model) = stage([navigate(&url), Reply::text("Never").stalled(&gate)]).await;
        let child = home.command(&["run", "--json", &url]).spawn().unwrap();
        gate.reached().await;
        signal(&child, sent);

        assert_eq!(Finished::of(child).await.expect_code(3).last_event()["status"], "stopped");
        assert_eq!(home.store().threads("").unwrap()[0].activity, Activity::Idle);
        eventually("Chromium to end", || home.browser_processes().is_empty().then_some(())).await;
    }
}

#[tokio::test]
async fn no_control_character_reaches_the_terminal() {
    let text = "a\u{1b}[2Jb\u{9b}c\u{7}\r\nd";
    let step = Reply::call("fly", json!({})).and_text(text);
    let (home, _model) = stage([step, Reply::text(text), Reply::text(text)]).await;
    let words = home.run(&["run", text]).await.expect_code(0);
    let events = home.run(&["run", "--json", text]).await.expect_code(0);
    let list = home.run(&["threads"]).await.expect_code(0);

    assert_eq!(words.stdout, "a[2Jbc\nd\n");
    assert_eq!(events.last_event()["answer"], text);
    for printed in [words.stderr, events.stdout, list.stdout] {
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
    }
}

#[tokio::test]
async fn closed_output_does_not_end_the_errand() {
    let gate = Gate::new();
    let (home, _model) = stage([Reply::text("Unheard.").held(&gate)]).await;
    let mut child = home.command(&["run", "--json", "Speak"]).spawn().unwrap();
    drop((child.stdout.take(), child.stderr.take()));
    gate.open();
    Finished::of(child).await.expect_code(0);
    assert_eq!(home.store().threads("unheard").unwrap().len(), 1);
}

#[tokio::test]
async fn doctor_tries_every_part_and_a_missing_keyring_only_warns() {
    let (home, model) = stage([Reply::text("Ready."), Reply::text("Ready.")]).await;
    let marks = |report: &str| {
        let checks = report.lines().filter(|line| !line.starts_with(' '));
        checks.map(|line| line.split_whitespace().take(2).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join(", ")
    };
    let report = home.run(&["doctor"]).await.expect_code(0).stdout;
    assert_eq!(marks(&report), "ok home, ok database, ok browser, ok model, warning keyring, ok sandbox");
    assert_eq!(model.requests().len(), 1);

    let keyring = Keyring::start();
    model.require_key("right-key");
    let missing = home.folder().join("no-browser");
    let home = home.with(keyring.environment()).with([("ERRAND_CHROMIUM", missing)]);
    let report = home.run(&["doctor"]).await.expect_code(1).stdout;
    assert_eq!(marks(&report), "ok home, ok database, FAILED browser, FAILED model, ok keyring, ok sandbox");
    assert_eq!(report.lines().filter(|line| line.starts_with(' ')).count(), 2, "each failure has its next step");
}
