//! The person's MCP servers: the reference server, one that misbehaves, and their pasted configuration.

mod everything;
mod faults;
mod keys;
mod pasted;

use std::path::PathBuf;

use errand_protocol::{Command, Error, Response, Secret, ServerInfo, ServersRequest};
use errand_tests::binaries::in_tests;
use errand_tests::cli::Home;
use errand_tests::model::{Reply, ScriptedModel};
use serde_json::{Value, json};

use crate::harness::App;

pub(crate) fn everything() -> PathBuf {
    in_tests("node_modules/@modelcontextprotocol/server-everything/dist/index.js")
}

fn script(name: &str) -> PathBuf {
    in_tests("scenarios/servers").join(name)
}

fn unruly(home: &Home, manner: &str) -> Value {
    json!({"command": "node", "args": [script("unruly.mjs"), home.folder().join("notes"), manner]})
}

/// What the unruly server has noted.
fn notes(home: &Home) -> String {
    std::fs::read_to_string(home.folder().join("notes")).unwrap_or_default()
}

async fn request(app: &App, request: ServersRequest) -> Result<Vec<ServerInfo>, Error> {
    match app.engine.execute(Command::Servers { request }).await? {
        Response::Servers(view) => Ok(view.servers),
        other => panic!("{other:?}"),
    }
}

async fn add(app: &App, servers: Value) -> Result<Vec<ServerInfo>, Error> {
    request(app, ServersRequest::Add { json: Secret(json!({"mcpServers": servers}).to_string()) }).await
}

/// Runs a thread that makes these calls, one a reply, and gives their results.
pub(crate) async fn results<const N: usize>(
    app: &App,
    model: &ScriptedModel,
    calls: [(&str, Value); N],
) -> [String; N] {
    calls.into_iter().for_each(|(tool, arguments)| model.push(Reply::call(tool, arguments)));
    model.push(Reply::text("Done."));
    app.complete("Go on").await;
    model.requests().last().unwrap().texts("tool").try_into().unwrap()
}

#[track_caller]
pub(crate) fn has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
