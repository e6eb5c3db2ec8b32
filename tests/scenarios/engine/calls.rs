//! The calls of a reply on their way through the gate.

use errand_protocol::Outcome::{Denied, Done, Failed, Skipped};
use errand_protocol::{Command, EntryBody, ErrorCode, Response, RunStatus};
use errand_tests::model::Reply;
use errand_tests::site::Site;
use serde_json::json;

use crate::harness::{App, SHOP, ask, click, evaluate, navigate, outcomes, stage};

#[tokio::test]
async fn a_task_is_logged_with_each_intent_before_its_result() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let (home, _model) = stage([navigate(&url), click("Sort"), Reply::text("Sorted.")]).await;
    let app = App::open(&home);
    let thread = app.complete(&format!("Sort {url}")).await;

    assert_eq!(site.take_reported().await, ["sorted"]);
    let log = app.log(&thread).await;
    assert!(log.iter().zip(1..).all(|(entry, seq)| entry.seq == seq));
    let kinds = log.iter().map(|entry| json!(entry.body)["type"].as_str().unwrap().to_owned());
    assert_eq!(
        kinds.filter(|kind| kind != "screenshot_taken").collect::<Vec<_>>().join(" "),
        "user_message run_started model_replied action_started action_finished \
         model_replied action_started action_finished model_replied run_finished"
    );
    app.quit().await;
}

#[tokio::test]
async fn a_step_gets_a_screenshot_that_only_its_own_name_reads() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let (home, model) = stage([navigate(&url), Reply::text("Seen.")]).await;
    let app = App::open(&home);
    let thread = app.complete(&url).await;

    let name_in = |body: &EntryBody| match body {
        EntryBody::ScreenshotTaken { image, .. } => Some(image.clone()),
        _ => None,
    };
    let image = app.until(&thread, |log| log.iter().find_map(|entry| name_in(&entry.body))).await;
    let read = |image: String| Command::ReadScreenshot { thread: thread.clone(), image };
    let Response::ReadScreenshot(data) = app.execute(read(image.clone())).await else { panic!() };
    assert!(data.starts_with("data:image/jpeg;base64,/9j/"));
    assert!(home.path().join(format!("threads/{thread}/screenshots/{image}")).is_file());
    assert_eq!(app.refusal(read(format!("../screenshots/{image}"))).await.code, ErrorCode::NotFound);
    assert!(model.requests().iter().all(|request| request.images().is_empty()));
    app.quit().await;
}

#[tokio::test]
async fn calls_run_in_order_until_the_page_changes() {
    let site = Site::start().await;
    let next = "<button id=b onclick=\"done('wrong page')\">B</button>";
    site.page("next", next);
    let url = site.page("start", "<button id=a onclick=\"done('a')\">A</button><a href=/next>Next</a>");
    let calls = Reply::call("browser_click", json!({"target": "#a"}))
        .and_call("browser_click", json!({"target": "a"}))
        .and_call("browser_click", json!({"target": "#b"}));
    let (home, model) = stage([navigate(&url), calls, Reply::text("Done.")]).await;
    let app = App::open(&home);
    let thread = app.complete(&url).await;

    assert_eq!(outcomes(&app.log(&thread).await), [Done, Done, Done, Skipped]);
    assert_eq!(site.take_reported().await, ["a"]);
    assert_eq!(model.requests()[2].last_result(), "Not run: an earlier call changed the page.");
    app.quit().await;
}

#[tokio::test]
async fn a_failure_or_a_denial_drops_the_calls_after_it() {
    let then_ask = |reply: Reply| reply.and_call("ask_user", json!({"question": "Never put"}));
    let replies =
        [then_ask(Reply::call("fly", json!({}))), then_ask(navigate("ftp://127.0.0.1:1/")), Reply::text("No.")];
    let (home, model) = stage(replies).await;
    let app = App::open(&home);
    let thread = app.complete("Try").await;

    assert_eq!(outcomes(&app.log(&thread).await), [Failed, Skipped, Denied, Skipped]);
    assert_eq!(model.requests()[2].last_result(), "Not run: an earlier call did not succeed.");
    app.quit().await;
}

#[tokio::test]
async fn a_group_loads_by_its_name_or_by_a_call_and_stays_loaded() {
    let (home, model) = stage([]).await;
    let app = App::open(&home);
    let Response::ReadSettings(view) = app.execute(Command::ReadSettings {}).await else { panic!() };
    let mut unloaded = view.tools.iter().filter(|tool| tool.group != "everyday");
    let by_group = unloaded.next().unwrap();
    let by_call = unloaded.find(|tool| tool.group != by_group.group).unwrap();
    model.push(Reply::call("load_tools", json!({"group": "imaginary"})));
    model.push(Reply::call("load_tools", json!({"group": by_group.group})));
    model.push(Reply::raw_call(&by_call.name, "{"));
    model.push(Reply::text("Loaded."));
    model.push(Reply::text("Still loaded."));
    let thread = app.complete("Load").await;
    app.quit().await;
    home.run(&["run", "--thread", &thread.0, "Again"]).await.expect_code(0);

    let requests = model.requests();
    let offers = |name: &str| requests.iter().map(|request| request.tool_names().contains(&name)).collect::<Vec<_>>();
    assert_eq!(offers(&by_group.name), [false, false, true, true, true]);
    assert_eq!(offers(&by_call.name), [false, false, false, true, true]);
    assert!(requests[1].last_result().contains(&by_group.group));
    assert!(requests[0].body["tools"].to_string().contains(&by_call.name), "the loader lists every name");
    assert!(requests[3].tool_names().starts_with(&requests[2].tool_names()));
}

#[tokio::test]
async fn a_disabled_tool_is_neither_offered_nor_run() {
    let (home, model) = stage([ask("Who?"), evaluate("() => 1"), Reply::text("I cannot.")]).await;
    home.change_settings(|settings| settings.disabled_tools = vec!["ask_user".into(), "browser_evaluate".into()]);
    home.run(&["run", "--approve", "all", "Try"]).await.expect_code(0);

    let tools = model.requests()[2].body["tools"].to_string();
    assert!(!tools.contains("ask_user") && !tools.contains("browser_evaluate"), "{tools}");
    let results = model.requests()[2].texts("tool");
    assert!(results[0].contains("turned ask_user off") && results[1].contains("turned browser_evaluate off"));
}

#[tokio::test]
async fn the_step_limit_pauses_a_run_and_continue_carries_it_on() {
    let (home, _model) = stage([Reply::call("fly", json!({})), Reply::text("There.")]).await;
    home.change_settings(|settings| settings.max_steps = 1);
    let app = App::open(&home);
    let thread = app.start("Go").await;
    let (status, error) = app.ending(&thread).await;
    assert_eq!((status, error.unwrap().code), (RunStatus::Limited, ErrorCode::Limit));

    app.execute(Command::Continue { thread: thread.clone(), model: None }).await;
    app.done(&thread).await;
    assert_eq!(app.refusal(Command::Continue { thread, model: None }).await.code, ErrorCode::InvalidInput);
    app.quit().await;
}

#[tokio::test]
async fn an_empty_reply_is_prodded_and_three_in_a_row_fail_the_run() {
    let (home, model) = stage(["", "Here.", "", " ", ""].map(Reply::text)).await;
    assert_eq!(home.run(&["run", "Speak"]).await.expect_code(0).stdout, "Here.\n");
    assert!(model.requests()[1].last_text().contains("give your final answer"));
    assert!(home.run(&["run", "Speak"]).await.expect_code(1).stderr.contains("3 empty replies"));
}

#[tokio::test]
async fn call_ids_are_unique_even_across_a_rewind() {
    let call = json!({"index": 0, "id": "same", "function": {"name": "fly", "arguments": "{}"}});
    let same =
        || Reply::chunks([json!({"choices": [{"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}]})]);
    let (home, _model) = stage([same(), same(), Reply::text("One."), same(), Reply::text("Two.")]).await;
    let app = App::open(&home);
    let thread = app.complete("First").await;
    app.execute(Command::EditMessage { thread: thread.clone(), seq: 1, text: "Second".into(), model: None }).await;
    app.done(&thread).await;

    let ids = app.log(&thread).await.into_iter().filter_map(|entry| match entry.body {
        EntryBody::ActionFinished { call_id, .. } => Some(call_id),
        _ => None,
    });
    assert_eq!(ids.collect::<std::collections::HashSet<_>>().len(), 3);
    app.quit().await;
}
