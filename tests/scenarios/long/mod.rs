//! Long errands: plans, subagents, reviews, compaction and resuming.

mod context;
mod crashes;
mod export;
mod plans;
mod ralph;
mod ruts;
mod subagents;
mod window;

use errand_protocol::{Command, Entry, EntryBody, MessageOptions, Response, TaskMode, ThreadId};
use errand_tests::model::{Reply, Request};
use serde_json::json;

use crate::harness::App;

pub(crate) async fn start_in(mode: TaskMode, app: &App, task: &str) -> ThreadId {
    let options = MessageOptions { mode, ..Default::default() };
    match app.execute(Command::SendMessage { thread: None, text: task.to_owned(), options }).await {
        Response::SendMessage(thread) => thread,
        other => panic!("{other:?}"),
    }
}

fn write_file(path: &str, content: &str) -> Reply {
    Reply::call("write_file", json!({"path": path, "content": content}))
}

/// All that the model is told, in order.
pub(crate) fn told(request: &Request) -> String {
    let heard = request.messages().iter().filter(|message| message["role"] == "user" || message["role"] == "tool");
    Vec::from_iter(heard.map(|message| message["content"].as_str().unwrap_or_default())).join("\n")
}

fn count(log: &[Entry], kind: impl Fn(&EntryBody) -> bool) -> usize {
    log.iter().filter(|entry| kind(&entry.body)).count()
}
