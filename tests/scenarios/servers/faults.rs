//! Servers that are missing, crash, hang, flood or will not end.

use errand_protocol::{ApproveMode, RunStatus, ServerState, ServersRequest};
use errand_tests::cli::{Home, eventually};
use errand_tests::model::Reply;
use regex::Regex;
use serde_json::json;

use super::{add, has, notes, request, results, unruly};
use crate::harness::{App, stage};

/// Those of the unruly server's processes that still run.
fn living(home: &Home) -> Vec<String> {
    let runs = |id: &&str| std::fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|line| !line.is_empty());
    notes(home).lines().filter_map(|line| line.strip_prefix("started ")).filter(runs).map(str::to_owned).collect()
}

#[tokio::test]
async fn a_crash_or_a_flood_fails_one_call_and_the_next_starts_the_server_again() {
    let (home, model) = stage([]).await;
    home.change_settings(|settings| settings.approve = ApproveMode::All);
    let app = App::open(&home);
    add(&app, json!({"odd": unruly(&home, "")})).await.unwrap();
    let calls = ["mcp_odd_crash", "mcp_odd_refuse", "mcp_odd_greet", "mcp_odd_flood", "mcp_odd_chatter"];
    let [crash, refusal, greeting, flood, chatter] = results(&app, &model, calls.map(|tool| (tool, json!({})))).await;
    has(&crash, "It ended (exit status: 3). Its last words were: “Out of cheese”");
    has(&refusal, "The tool reports an error: No such note");
    has(&greeting, "Hello");
    has(&flood, "flooded");
    has(&chatter, "flooded");
    assert_eq!(notes(&home).matches("started").count(), 3, "a tool's own error is no reason to start again");
    assert!(matches!(request(&app, ServersRequest::Read).await.unwrap()[0].state, ServerState::Failed { .. }));
    let refreshed = request(&app, ServersRequest::Refresh { name: "odd".into() }).await.unwrap();
    assert_eq!(refreshed[0].state, ServerState::Connected);
    app.quit().await;
    eventually("every server to end", || living(&home).is_empty().then_some(())).await;
}

#[tokio::test]
async fn a_call_that_hangs_ends_at_stop_or_at_its_time_limit() {
    let (home, model) = stage([Reply::call("mcp_patient_hang", json!({}))]).await;
    home.change_settings(|settings| settings.approve = ApproveMode::All);
    let (app, mut hasty) = (App::open(&home), unruly(&home, ""));
    hasty["timeout"] = json!(1);
    add(&app, json!({"patient": unruly(&home, ""), "hasty": hasty})).await.unwrap();
    let thread = app.start("Wait").await;
    eventually("the call", || notes(&home).contains("hanging").then_some(())).await;
    app.stop(&thread).await;
    assert_eq!(app.ending(&thread).await.0, RunStatus::Stopped);
    eventually("the server to hear of it", || notes(&home).contains("cancelled").then_some(())).await;

    let [late] = results(&app, &model, [("mcp_hasty_hang", json!({}))]).await;
    has(&late, "did not answer within 1 s");
    eventually("the hung server to end", || (living(&home).len() == 1).then_some(())).await;
    app.quit().await;
}

#[tokio::test]
async fn a_run_starts_only_the_server_that_it_calls_and_that_ends_when_errand_is_killed() {
    let (home, _model) = stage([Reply::text("No need."), Reply::call("mcp_odd_hang", json!({}))]).await;
    let app = App::open(&home);
    add(&app, json!({"odd": unruly(&home, "stubborn"), "unused": unruly(&home, "")})).await.unwrap();
    app.quit().await;
    eventually("the servers to end with a quit", || living(&home).is_empty().then_some(())).await;
    std::fs::remove_file(home.folder().join("notes")).unwrap();

    home.run(&["run", "Do nothing"]).await.expect_code(0);
    assert_eq!(notes(&home), "");
    let mut errand = home.command(&["run", "Wait", "--approve", "all"]).spawn().unwrap();
    eventually("the call", || notes(&home).contains("hanging").then_some(())).await;
    assert_eq!(living(&home).len(), 2, "the server and its child");
    errand.kill().await.unwrap();
    eventually("both to end", || living(&home).is_empty().then_some(())).await;
}

#[tokio::test]
async fn tools_get_valid_unique_names_and_bounded_descriptions() {
    let (home, model) = stage([]).await;
    home.change_settings(|settings| settings.approve = ApproveMode::All);
    let app = App::open(&home);
    add(&app, json!({"My notes": unruly(&home, ""), "my_notes": unruly(&home, "")})).await.unwrap();
    let calls = ["mcp_my-notes_notes_list", "mcp_my-notes-2_notes_list-2", "mcp_my-notes_browser_navigate"];
    let [dot, slash, structured] = results(&app, &model, calls.map(|tool| (tool, json!({})))).await;
    has(&dot, "By dot");
    has(&slash, "By slash");
    has(&structured, r#"{"notes":2}"#);
    let (last, valid) = (model.requests().pop().unwrap(), Regex::new("^[A-Za-z0-9_-]{1,64}$").unwrap());
    let names: std::collections::HashSet<_> = last.tool_names().into_iter().collect();
    assert!(names.len() == last.tool_names().len() && names.iter().all(|name| valid.is_match(name)), "{names:?}");
    assert_eq!(names.iter().filter(|name| name.starts_with("mcp_")).count(), 22);
    let tool = &last.body["tools"].as_array().unwrap().last().unwrap()["function"];
    assert_eq!(tool["description"].as_str().unwrap().len(), 1_000);
    assert_eq!(tool["parameters"], json!({"type": "object", "properties": {"topic": {"type": "string"}}}));

    request(&app, ServersRequest::Switch { name: "My notes".into(), on: false }).await.unwrap();
    let [off] = results(&app, &model, [("mcp_my-notes_greet", json!({}))]).await;
    has(&off, "There is no tool named");
    app.quit().await;
}

#[tokio::test]
async fn a_server_that_cannot_start_is_named_and_costs_no_other() {
    let home = Home::new();
    let app = App::open(&home);
    let mut lost = unruly(&home, "");
    lost["cwd"] = json!("~/nowhere");
    let servers = json!({"odd": unruly(&home, ""), "absent": {"command": "no-such-program"}, "lost": lost});
    let cause = add(&app, servers).await.unwrap_err().cause;
    has(&cause, "absent was not added. The program no-such-program was not found.");
    has(&cause, &format!("lost was not added. Its folder, {}/nowhere, does not exist.", home.folder().display()));
    has(&cause, "The rest were added.");

    let failing = json!({"odd": {"command": "sh", "args": ["-c", "echo No licence >&2; exit 2"]}});
    has(&add(&app, failing).await.unwrap_err().cause, "It ended (exit status: 2). Its last words were: “No licence”");
    let kept = request(&app, ServersRequest::Read).await.unwrap();
    assert!(matches!(&kept[..], [odd] if odd.summary.starts_with("node") && odd.state == ServerState::Connected));
    app.quit().await;
}
