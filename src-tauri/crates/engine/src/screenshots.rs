//! A thread's screenshots on disk, within their caps, and taking one after a step without holding up the next.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use errand_browser::Context;
use errand_files::Workspace;
use errand_protocol::{EntryBody, Error, ErrorCode, ThreadId};
use errand_store::Store;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::{Engine, new_id};

pub(crate) const FOLDER: &str = "screenshots";
/// Steps that follow each other faster than this share the last one's screenshot, and the browser is left to them.
const LULL: Duration = Duration::from_millis(100);
/// In bytes. Past either of these, the oldest go.
const THREAD_CAP: u64 = 50_000_000;
const HOME_CAP: u64 = 1_000_000_000;
/// This file's time tells every process when all the threads' screenshots were last measured.
const STAMP: &str = "screenshots.stamp";
const BETWEEN_MEASURES: Duration = Duration::from_secs(10 * 60);

/// Returns the file's name.
pub(crate) fn save(store: &Store, thread: &ThreadId, jpeg: &[u8]) -> Result<String, Error> {
    let (name, folder) = (format!("{}.jpg", new_id()), store.folder(thread));
    trim([folder.clone()], THREAD_CAP.saturating_sub(jpeg.len() as u64));
    Workspace::new(folder.clone()).write(&format!("{FOLDER}/{name}"), jpeg).map_err(|error| {
        let cause = format!("A screenshot cannot be saved in {}. {error}", folder.display());
        Error::new(ErrorCode::Storage, cause, "Check that the disk has room.")
    })?;
    if take_turn_to_measure(&store.home().join(STAMP)) {
        let store = store.clone();
        tokio::task::spawn_blocking(move || trim(store.folders(), HOME_CAP));
    }
    Ok(name)
}

pub(crate) fn read(thread_folder: &Path, name: &str) -> Result<Vec<u8>, Error> {
    let read = || Workspace::new(thread_folder.to_owned()).read(&format!("{FOLDER}/{name}")).ok();
    is_ours(name).then(read).flatten().ok_or_else(|| {
        let cause = "This screenshot is no longer kept.";
        Error::new(ErrorCode::NotFound, cause, "Errand removes the oldest ones to save room.")
    })
}

fn is_ours(name: &str) -> bool {
    name.strip_suffix(".jpg").is_some_and(|stem| stem.len() == 12 && stem.chars().all(|c| c.is_ascii_hexdigit()))
}

fn take_turn_to_measure(stamp: &Path) -> bool {
    let since = fs::metadata(stamp).and_then(|stamp| stamp.modified()).ok().and_then(|time| time.elapsed().ok());
    since.is_none_or(|since| since > BETWEEN_MEASURES)
        && File::create(stamp).and_then(|stamp| stamp.set_modified(SystemTime::now())).is_ok()
}

/// Keeps the newest screenshots in these threads' folders that together fit in `cap` bytes.
fn trim(thread_folders: impl IntoIterator<Item = PathBuf>, cap: u64) {
    let workspaces: Vec<_> = thread_folders.into_iter().map(Workspace::new).collect();
    let mut screenshots = Vec::new();
    for workspace in &workspaces {
        let files = workspace.list(FOLDER, None).into_iter().flatten();
        let ours = files.filter(|file| file.path.split_once('/').is_some_and(|(_, name)| is_ours(name)));
        screenshots.extend(ours.map(|file| (workspace, file)));
    }
    screenshots.sort_by_key(|(_, file)| Reverse(file.modified_at));
    let mut total = 0_u64;
    for (workspace, file) in screenshots {
        total = total.saturating_add(file.size);
        if total > cap {
            let _ = workspace.remove(&file.path);
        }
    }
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
        let Ok(image) = save(&engine.0.store, &thread, &jpeg) else { continue };
        let taken = EntryBody::ScreenshotTaken { call_id, image };
        let taken = subagent.into_iter().fold(taken, |body, agent| EntryBody::Subagent { agent, body: Box::new(body) });
        let _ = engine.write(&thread, |writer| writer.append([taken]));
    }
}
