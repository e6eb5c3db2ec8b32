//! What is remembered from thread to thread.

mod files;
mod learning;
mod recall;
mod secrets;
mod window;

use errand_memory::{Change, Draft, Memory, Place};
use errand_protocol::{Command, MemoryProposal, MemoryRequest, MemoryView, Response, ThreadId};
use errand_tests::cli::Home;
use errand_tests::model::{Reply, ScriptedModel};
use serde_json::{Value, json};

use crate::harness::{App, next_matching};

const LESSONS: &str = "AGENTS.md";
const PREFERENCES: &str = "USER_PREFERENCES.md";

async fn request(app: &App, request: MemoryRequest) -> MemoryView {
    let Response::Memory(view) = app.execute(Command::Memory { request }).await else { unreachable!() };
    view
}

async fn with_diary(app: &App, search: &str) -> MemoryView {
    request(app, MemoryRequest::ReadDiary { search: search.to_owned(), count: 100 }).await
}

/// Looks again at each event, so it fails if a change is not announced.
async fn once(app: &App, holds: impl Fn(&MemoryView) -> bool) -> MemoryView {
    let mut events = app.engine.subscribe();
    loop {
        let view = with_diary(app, "").await;
        if holds(&view) {
            return view;
        }
        next_matching(&mut events, |event| (event == errand_protocol::Event::MemoryChanged).then_some(())).await;
    }
}

async fn approve(app: &App, proposal: &MemoryProposal) -> MemoryView {
    request(app, MemoryRequest::Approve { id: proposal.id.clone(), text: None }).await
}

fn notes(view: &MemoryView) -> Vec<String> {
    view.files.iter().flat_map(|file| &file.notes).map(|note| format!("[{}] {}", note.heading, note.text)).collect()
}

fn proposed(view: &MemoryView) -> Vec<String> {
    let added = view.proposals.iter().filter_map(|proposal| proposal.add.as_ref());
    added.map(|note| format!("[{}] {}", note.heading, note.text)).collect()
}

/// A new thread in which the model makes this one call. Returns what it was told of it.
async fn call(app: &App, model: &ScriptedModel, task: &str, tool: &str, arguments: Value) -> (ThreadId, String) {
    model.push(Reply::call(tool, arguments));
    model.push(Reply::text("Done."));
    (app.complete(task).await, model.requests().pop().unwrap().last_result())
}

/// A step that fails, which makes a run worth reflecting on.
fn stumble() -> Reply {
    Reply::call("read_file", json!({"path": "missing.txt"}))
}

fn write_by_hand(home: &Home, name: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(home.path().join("memory")).unwrap();
    std::fs::write(home.path().join("memory").join(name), bytes).unwrap();
}

fn on_disk(home: &Home, name: &str) -> String {
    std::fs::read_to_string(home.path().join("memory").join(name)).unwrap()
}

/// The folder as another process has it.
fn memory_of(home: &Home) -> Memory {
    Memory::new(home.path().join("memory"), |word| word.contains('.').then(|| word.to_lowercase()))
}

fn adding(place: Place, text: &str) -> Change {
    Change { add: Some(Draft::new(place, text).unwrap()), remove: None }
}

#[track_caller]
fn says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}
