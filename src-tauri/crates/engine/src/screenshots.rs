//! A thread's screenshots on disk, and taking one after a step without holding up the next.

use std::path::Path;
use std::time::Duration;

use errand_browser::Context;
use errand_files::Workspace;
use errand_protocol::{EntryBody, Error, ErrorCode, ThreadId};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::{Engine, new_id};

pub(crate) const FOLDER: &str = "screenshots";
/// Steps that follow each other faster than this share the last one's screenshot, and the browser is left to them.
const LULL: Duration = Duration::from_millis(100);

/// Returns the file's name.
pub(crate) fn save(thread_folder: &Path, jpeg: &[u8]) -> Result<String, Error> {
    let name = format!("{}.jpg", new_id());
    Workspace::new(thread_folder.to_owned()).write(&format!("{FOLDER}/{name}"), jpeg).map_err(|error| {
        let cause = format!("A screenshot cannot be saved in {}. {error}", thread_folder.display());
        Error::new(ErrorCode::Storage, cause, "Check that the disk has room.")
    })?;
    Ok(name)
}

pub(crate) fn read(thread_folder: &Path, name: &str) -> Result<Vec<u8>, Error> {
    let is_ours = name.strip_suffix(".jpg").is_some_and(|stem| stem.chars().all(|c| c.is_ascii_alphanumeric()));
    let read = || Workspace::new(thread_folder.to_owned()).read(&format!("{FOLDER}/{name}")).ok();
    is_ours.then(read).flatten().ok_or_else(|| {
        let cause = format!("The thread has no screenshot {name:.40}.");
        Error::new(ErrorCode::NotFound, cause, "Its file may have been removed from the thread's folder.")
    })
}

/// Takes a screenshot for the latest call id that `steps` has held, until its sender is gone.
pub(crate) async fn follow(
    engine: Engine,
    thread: ThreadId,
    subagent: Option<u32>,
    context: Context,
    mut steps: watch::Receiver<String>,
) {
    while steps.changed().await.is_ok() {
        while let Ok(Ok(())) = timeout(LULL, steps.changed()).await {}
        let call_id = steps.borrow_and_update().clone();
        // A step without its picture is no reason to trouble anybody.
        let Ok(jpeg) = context.thumbnail().await else { continue };
        let Ok(image) = save(&engine.0.store.folder(&thread), &jpeg) else { continue };
        let taken = EntryBody::ScreenshotTaken { call_id, image };
        let taken = subagent.into_iter().fold(taken, |body, agent| EntryBody::Subagent { agent, body: Box::new(body) });
        let _ = engine.write(&thread, |writer| writer.append([taken]));
    }
}
