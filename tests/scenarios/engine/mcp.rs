//! `errand mcp` at the level of the wire: the gate, the log, cancelling and ending.

use std::process::Stdio;

use errand_protocol::{Activity, Command, ErrorCode, Outcome, ThreadId};
use errand_tests::cli::{Finished, Home, PATIENCE, eventually};
use errand_tests::site::Site;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};

use crate::harness::{App, SHOP, outcomes};

/// Unlike an SDK's client, it can leave a request unanswered.
struct Wire {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

impl Wire {
    async fn open(home: &Home, arguments: &[&str]) -> Self {
        let mut child = home.command(&["mcp"]).args(arguments).stdin(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut wire = Self { child, lines, last_id: 0 };
        let client = json!({"name": "test", "version": "1"});
        wire.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}))
            .await;
        assert_eq!(wire.result().await["serverInfo"]["name"], "errand");
        wire.write(json!({"method": "notifications/initialized"})).await;
        wire
    }

    async fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn request(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.write(json!({"id": self.last_id, "method": method, "params": params})).await;
    }

    async fn begin(&mut self, name: &str, arguments: Value) {
        self.request("tools/call", json!({"name": name, "arguments": arguments})).await;
    }

    /// The result of the latest request.
    async fn result(&mut self) -> Value {
        loop {
            let line = tokio::time::timeout(PATIENCE, self.lines.next_line()).await.unwrap().unwrap().unwrap();
            let mut message: Value = line.parse().unwrap();
            if message["id"] == self.last_id {
                return message["result"].take();
            }
        }
    }

    async fn call(&mut self, name: &str, arguments: Value) -> Result<String, String> {
        self.begin(name, arguments).await;
        let result = self.result().await;
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    async fn close(mut self) {
        drop(self.child.stdin.take());
        Finished::of(self.child).await.expect_code(0);
    }
}

async fn only_thread(home: &Home) -> ThreadId {
    let store = home.store();
    eventually("the session's thread", || store.threads("").unwrap().pop()).await.id
}

#[tokio::test]
async fn it_lists_the_enabled_tools_and_logs_nothing_until_a_call() {
    let home = Home::new();
    home.change_settings(|settings| settings.disabled_tools = vec!["browser_hover".into()]);
    let mut wire = Wire::open(&home, &[]).await;
    wire.request("tools/list", json!({})).await;
    let list = wire.result().await;
    let names: Vec<_> = list["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    assert!(names.contains(&"present_file") && !names.contains(&"ask_user") && !names.contains(&"task"), "{names:?}");
    assert!(names.contains(&"browser_evaluate") && !names.contains(&"browser_hover"));
    wire.close().await;
    assert!(home.store().threads("").unwrap().is_empty());
}

#[tokio::test]
async fn calls_run_in_order_unfenced_and_are_logged() {
    let (site, home) = (Site::start().await, Home::new());
    let url = site.page("shop", SHOP);
    let mut wire = Wire::open(&home, &["--approve", "all"]).await;
    wire.begin("browser_navigate", json!({"url": format!("{url}?ms=200")})).await;
    let view = wire.call("browser_snapshot", json!({})).await.unwrap();
    assert!(view.contains("Pay") && !view.contains("<page>"), "{view}");
    assert!(wire.call("browser_click", json!({})).await.unwrap_err().contains("target"));
    wire.begin("browser_take_screenshot", json!({})).await;
    let image = &wire.result().await["content"][1];
    assert!(image["mimeType"] == "image/jpeg" && image["data"].as_str().unwrap().starts_with("/9j/"));
    wire.close().await;

    let (store, thread) = (home.store(), only_thread(&home).await);
    let log = store.entries(&thread, 0).unwrap();
    assert_eq!(outcomes(&log), [Outcome::Done, Outcome::Done, Outcome::Failed, Outcome::Done]);
    assert!(!json!(log).to_string().contains("screenshot_taken"));
    assert_eq!(store.summary(&thread).unwrap().activity, Activity::Idle);
    eventually("Chromium to end", || home.browser_processes().is_empty().then_some(())).await;
}

#[tokio::test]
async fn what_needs_approval_is_refused_naming_the_flag() {
    let (site, home) = (Site::start().await, Home::new());
    let mut wire = Wire::open(&home, &[]).await;
    let refusal = wire.call("browser_navigate", json!({"url": site.page("shop", SHOP)})).await.unwrap_err();
    assert!(refusal.contains("shop.localhost") && refusal.contains("--approve"), "{refusal}");
    wire.close().await;
}

#[tokio::test]
async fn files_under_the_working_directory_can_be_uploaded() {
    let (site, home) = (Site::start().await, Home::new());
    let url = site.page("form", "<input type=file onchange=\"done(this.files[0].name)\">");
    let file = home.folder().join("notes.txt");
    std::fs::write(&file, "notes").unwrap();
    let mut wire = Wire::open(&home, &["--approve", "all"]).await;
    wire.call("browser_navigate", json!({"url": url})).await.unwrap();
    wire.call("browser_click", json!({"target": "input"})).await.unwrap();
    wire.call("browser_file_upload", json!({"paths": [file]})).await.unwrap();
    assert_eq!(site.take_reported().await, ["notes.txt"]);
    wire.close().await;
}

#[tokio::test]
async fn a_call_is_dropped_by_its_client_by_the_window_and_by_the_end_of_input() {
    let (site, home) = (Site::start().await, Home::new());
    let url = site.page("shop", SHOP);
    let slow = json!({"url": format!("{url}?ms=600000")});
    let app = App::open(&home);
    let mut wire = Wire::open(&home, &["--approve", "all"]).await;
    wire.begin("browser_navigate", slow.clone()).await;
    let thread = only_thread(&home).await;
    app.action_under_way(&thread).await;
    wire.write(json!({"method": "notifications/cancelled", "params": {"requestId": wire.last_id}})).await;
    assert!(wire.call("browser_navigate", json!({"url": url})).await.unwrap().contains("Pay"));

    wire.begin("browser_navigate", slow.clone()).await;
    app.action_under_way(&thread).await;
    let message = Command::SendMessage {
        thread: Some(thread.clone()),
        text: "Nobody would read this".into(),
        options: Default::default(),
    };
    assert_eq!(app.refusal(message).await.code, ErrorCode::InvalidInput);
    app.stop(&thread).await;
    assert_eq!(wire.result().await["isError"], true);

    wire.begin("browser_navigate", slow).await;
    app.action_under_way(&thread).await;
    wire.close().await;
    assert_eq!(
        outcomes(&app.log(&thread).await),
        [Outcome::Stopped, Outcome::Done, Outcome::Stopped, Outcome::Stopped]
    );
    app.quit().await;
}

#[tokio::test]
async fn input_that_ends_before_the_handshake_is_no_failure() {
    assert_eq!(Home::new().run(&["mcp"]).await.expect_code(0).stdout, "");
}
