//! Faults, each brought about for real: the message is clear, and nothing that was stored is lost.

mod database;
mod full_disk;
mod launcher;
mod mid_run;
mod migration;
mod releases;
mod room;
mod sample_home;
mod window;

use std::path::{Path, PathBuf};

use errand_protocol::{EntryBody, ThreadId};
use errand_tests::cli::{Finished, Home, eventually};
use rusqlite::Connection;
use rustix::process::{Pid, Signal, kill_process};

#[track_caller]
fn says(text: &str, words: &[&str]) {
    assert!(words.iter().all(|words| text.contains(words)), "one of {words:?} is missing from:\n{text}");
}

fn database(home: &Home) -> Connection {
    Connection::open(home.path().join("errand.db")).unwrap()
}

/// From the events of `--json`.
fn thread_of(run: &Finished) -> String {
    run.events()[0]["thread"].as_str().unwrap().to_owned()
}

/// Stores a thread that has this one message, and is named by it.
fn store_thread(home: &Home, id: &str, text: &str) -> ThreadId {
    let (store, thread) = (home.store(), ThreadId(id.to_owned()));
    let message = EntryBody::UserMessage { text: text.to_owned(), attachments: Vec::new(), mode: Default::default() };
    store.create(&thread, &format!("{text:.40}"), |writer| writer.append([message])).unwrap();
    store.create_folder(&thread).unwrap();
    thread
}

/// Ends the log of a thread with an entry that is not JSON, in a run that is still open.
fn garble(home: &Home, thread: &ThreadId) {
    let sql = format!(
        "INSERT INTO entries (thread, seq, created_at, body) SELECT thread, max(seq) + 1, 1, '{{\"ty' FROM entries
         WHERE thread = '{thread}'; UPDATE threads SET run_open = 1 WHERE id = '{thread}'"
    );
    database(home).execute_batch(&sql).unwrap();
}

/// `kill -9`, of the Chromium that this home's Errand has started.
async fn kill_browser(home: &Home) {
    let ids = home.browser_processes();
    assert!(!ids.is_empty());
    for id in &ids {
        kill_process(Pid::from_raw(id.cast_signed()).unwrap(), Signal::KILL).ok();
    }
    eventually("Chromium to end", || home.browser_processes().iter().all(|id| !ids.contains(id)).then_some(())).await;
}

/// The files at any depth in `folder`, each by its path from there.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().map(Result::unwrap);
    let found = entries.flat_map(|entry| match PathBuf::from(entry.file_name()) {
        name if entry.path().is_dir() => files_in(&entry.path()).iter().map(|file| name.join(file)).collect(),
        name => vec![name],
    });
    found.collect()
}

fn copy_folder(from: &Path, to: &Path) {
    for file in files_in(from) {
        std::fs::create_dir_all(to.join(&file).parent().unwrap()).unwrap();
        std::fs::copy(from.join(&file), to.join(&file)).unwrap();
    }
}
