//! What goes wrong gives a cause and a next step, to the model if it can fix it, and loses nothing.

use errand_protocol::{Command, EntryBody, ErrorCode, Outcome, ThreadId};
use errand_tests::cli::Home;
use errand_tests::model::{Reply, ScriptedModel, unreachable_url};
use errand_tests::site::Site;
use serde_json::json;

use crate::harness::{App, SHOP, navigate, outcomes, stage};

/// Runs a task that must fail with `code`, and returns its thread.
async fn fails_with(home: &Home, task: &str, code: &str) -> String {
    let run = home.run(&["run", "--json", task]).await.expect_code(1);
    let finished = run.last_event();
    assert_eq!((&finished["status"], &finished["error"]["code"]), (&json!("failed"), &json!(code)), "{finished}");
    for part in ["cause", "next_step"] {
        let sentence = finished["error"][part].as_str().unwrap();
        assert!(!sentence.is_empty() && run.stderr.contains(sentence), "{}", run.stderr);
    }
    let thread = finished["thread"].as_str().unwrap().to_owned();
    let log = home.store().entries(&ThreadId(thread.clone()), 0).unwrap();
    assert_eq!(
        log[0].body,
        EntryBody::UserMessage { text: task.to_owned(), attachments: Vec::new(), mode: Default::default() }
    );
    thread
}

#[tokio::test]
async fn a_wrong_key_fails_the_run_and_the_right_one_carries_it_on() {
    let (home, model) = stage([Reply::text("Hello.")]).await;
    model.require_key("right-key");
    let home = home.with([("ERRAND_API_KEY", "wrong-key")]);
    let thread = fails_with(&home, "Say hello", "model_auth").await;
    home.with(model.environment()).run(&["run", "--thread", &thread, "Carry on"]).await.expect_code(0);
    assert!(model.requests().last().unwrap().last_text().starts_with("Say hello"));
}

#[tokio::test]
async fn a_missing_or_unreachable_model_fails_the_run() {
    let home = Home::new();
    fails_with(&home, "Say hello", "not_configured").await;
    let home = home.with([("ERRAND_BASE_URL", unreachable_url()), ("ERRAND_MODEL", "any".into())]);
    fails_with(&home, "Say hello", "model_unreachable").await;
}

#[tokio::test]
async fn a_stream_cut_short_is_retried_and_its_call_never_runs() {
    let cut = Reply::call("ask_user", json!({"question": "Never put"})).cut();
    let (home, _model) = stage([cut, Reply::text("Whole.")]).await;
    let run = home.run(&["run", "--json", "Say hello"]).await.expect_code(0);
    assert!(
        run.events().iter().any(|event| event["type"] == "retrying" && event["error"]["code"] == "model_stream_cut")
    );
    assert!(run.last_event()["answer"] == "Whole." && !run.stdout.contains("Never put"));
}

#[tokio::test]
async fn the_model_is_told_how_to_mend_a_bad_call() {
    let cases = [
        ("browser_navigate", "{\"url\": ", "`{\"url\": ` is not valid JSON"),
        ("browser_navigate", "[1]", "is not an object"),
        ("browser_navigate", "", "missing field `url`"),
        ("ask_user", r#"{"question": "Size?", "options": ["S", 4]}"#, "options[1]: invalid type"),
        ("ask_user", r#"{"question": " "}"#, "Write the question out"),
        ("navigate", "{}", "no tool named navigate. The nearest names are: browser_navigate"),
    ];
    let calls = cases.map(|(name, arguments, _)| Reply::raw_call(name, arguments));
    let (home, model) = stage(calls.into_iter().chain([Reply::text("I give up.")])).await;
    home.run(&["run", "Try"]).await.expect_code(0);

    let results = model.requests().pop().unwrap().texts("tool");
    assert_eq!(results.len(), cases.len());
    for (result, (.., expected)) in results.iter().zip(cases) {
        assert!(result.starts_with("Failed: ") && result.contains(expected), "{result}");
    }
}

#[tokio::test]
async fn a_page_that_will_not_load_is_the_models_to_deal_with() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let bare_look = Reply::raw_call("browser_snapshot", "");
    let (home, model) =
        stage([navigate(&site.url("status/503")), navigate(&url), bare_look, Reply::text("There.")]).await;
    let app = App::open(&home);
    let thread = app.complete(&url).await;
    assert_eq!(outcomes(&app.log(&thread).await), [Outcome::Failed, Outcome::Done, Outcome::Done]);
    assert!(model.requests()[1].last_result().contains("503"));
    app.quit().await;
}

#[tokio::test]
async fn no_chromium_fails_only_a_run_that_browses() {
    let model = ScriptedModel::play([Reply::text("Four."), navigate("about:blank")]).await;
    let home = Home::new().with(model.environment());
    let missing = home.folder().join("no-browser");
    let home = home.with([("ERRAND_CHROMIUM", missing)]);
    home.run(&["run", "Two and two?"]).await.expect_code(0);
    fails_with(&home, "Browse", "no_browser").await;
}

#[tokio::test]
async fn input_past_its_limit_and_unknown_threads_are_refused() {
    let (home, _model) = stage([Reply::text("Long.")]).await;
    let app = App::open(&home);
    let thread = app.complete(&"é".repeat(100_000)).await;
    for command in [
        Command::SendMessage { thread: None, text: " \n".into(), options: Default::default() },
        Command::SendMessage { thread: None, text: "é".repeat(100_001), options: Default::default() },
        Command::RenameThread { thread: thread.clone(), title: "\t".into() },
        Command::RenameThread { thread, title: "é".repeat(201) },
        Command::ListThreads { search: Some("é".repeat(1_001)) },
    ] {
        assert_eq!(app.refusal(command).await.code, ErrorCode::InvalidInput);
    }
    let unknown = || ThreadId("..".into());
    for command in [
        Command::SendMessage { thread: Some(unknown()), text: "Hello".into(), options: Default::default() },
        Command::DeleteThread { thread: unknown() },
        Command::Stop { thread: unknown() },
        Command::Continue { thread: unknown(), model: None },
        Command::ReadScreenshot { thread: unknown(), image: "a.jpg".into() },
    ] {
        assert_eq!(app.refusal(command).await.code, ErrorCode::NotFound);
    }
    assert_eq!(app.threads("").await.len(), 1);
    app.quit().await;
}
