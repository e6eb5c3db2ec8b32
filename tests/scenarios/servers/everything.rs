//! `@modelcontextprotocol/server-everything`, over both transports.

use std::process::Stdio;

use errand_protocol::{Answer, ApproveMode, CardValue, ServerState, ServersRequest};
use errand_tests::model::Reply;
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{add, everything, has, request, results, script};
use crate::harness::{App, stage};

#[tokio::test]
async fn a_tool_asks_on_first_use_and_again_once_its_server_is_replaced() {
    let echo = |message| Reply::call("mcp_demo_echo", json!({"message": message}));
    let load = Reply::call("load_tools", json!({"group": "mcp_demo"}));
    let sum = Reply::call("mcp_demo_get-sum", json!({"a": 2, "b": 3}));
    let (home, model) = stage([load, echo("one"), echo("two"), sum, Reply::text("Done.")]).await;
    let (app, demo) = (App::open(&home), json!({"Demo": {"command": "node", "args": [everything()]}}));
    let added = add(&app, demo.clone()).await.unwrap().remove(0);
    assert!(added.state == ServerState::Connected && added.tools.iter().any(|tool| tool.name == "echo"));

    let thread = app.start("Try it").await;
    let card = app.answer(&thread, Answer::Always).await.card.unwrap();
    assert_eq!(card.action, "Using echo of Demo");
    assert_eq!(card.values, [CardValue { label: "message".into(), value: "one".into() }]);
    has(&app.answer(&thread, Answer::Denied).await.text, "get-sum");
    app.done(&thread).await;
    let requests = model.requests();
    assert_eq!([0, 1].map(|index| requests[index].tool_names().contains(&"mcp_demo_echo")), [false, true]);
    assert!(requests[3].last_result().starts_with("<page") && requests[3].last_result().contains("Echo: two"));
    assert!(!requests[4].last_result().contains("is 5"));
    let [echoed] = results(&app, &model, [("mcp_demo_echo", json!({"message": "elsewhere"}))]).await;
    has(&echoed, "Echo: elsewhere");

    add(&app, demo).await.unwrap();
    assert_eq!(home.store().permissions().unwrap(), []);
    [echo("three"), Reply::text("Done.")].into_iter().for_each(|reply| model.push(reply));
    app.say(&thread, "Once more").await;
    let (_, question) = app.question(&thread).await;
    has(&question.text, "echo of Demo (version 2)");
    request(&app, ServersRequest::Remove { name: "Demo".into() }).await.unwrap();
    app.answer(&thread, Answer::Approved).await;
    app.done(&thread).await;
    has(&model.requests().last().unwrap().last_result(), "the call was not sent");
    app.quit().await;
}

#[tokio::test]
async fn every_kind_of_result_reaches_the_model_over_http() {
    let mut server = tokio::process::Command::new("node");
    server.arg("--import").args([script("on-loopback.mjs"), everything()]).arg("streamableHttp");
    let mut server = server.stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let port = loop {
        if let Some(port) = lines.next_line().await.unwrap().unwrap().strip_prefix("port ") {
            break port.to_owned();
        }
    };
    let (home, model) = stage([]).await;
    home.change_settings(|settings| (settings.approve, settings.model.vision) = (ApproveMode::All, true));
    let app = App::open(&home);
    add(&app, json!({"web": {"type": "http", "url": format!("http://127.0.0.1:{port}/mcp")}})).await.unwrap();

    let calls = [
        ("mcp_web_get-sum", json!({"a": 2, "b": 3})),
        ("mcp_web_get-sum", json!({"a": "two"})),
        ("mcp_web_get-structured-content", json!({"location": "Chicago"})),
        ("mcp_web_get-resource-reference", json!({"resourceType": "Text", "resourceId": 1})),
        ("mcp_web_get-resource-links", json!({"count": 1})),
        ("mcp_web_get-tiny-image", json!({})),
    ];
    let [sum, invalid, structured, resource, link, _] = results(&app, &model, calls).await;
    has(&sum, "is 5");
    has(&invalid, "The tool reports an error");
    assert_eq!(structured.matches("humidity").count(), 1, "{structured}");
    has(&resource, "plaintext resource");
    has(&link, "demo://resource");
    assert!(model.requests().last().unwrap().images()[0].starts_with("data:image/jpeg"));

    home.change_settings(|settings| settings.model.vision = false);
    let [image] = results(&app, &model, [("mcp_web_get-tiny-image", json!({}))]).await;
    has(&image, "cannot see images");

    server.kill().await.unwrap();
    let [gone] = results(&app, &model, [("mcp_web_echo", json!({"message": "anyone?"}))]).await;
    has(&gone, "could not be reached");
    app.quit().await;
}
