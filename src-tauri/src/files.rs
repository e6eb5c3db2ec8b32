//! Bringing files from the person's computer, and handing a thread's files over to it.
//!
//! A thread's file is named by its path in the thread's folder, so the page cannot have any other opened or copied.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use errand_protocol::{Command, Error, ErrorCode, ExportFormat, Response, ThreadId};
use tauri::{Manager, State, Url, WebviewWindow, Wry, ipc};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};

use crate::bridge::Bridge;
use crate::{openable, platform};

#[tauri::command]
pub(crate) async fn choose_files(window: WebviewWindow) -> Result<Vec<PathBuf>, Error> {
    let dialog = dialog(&window, "Attach files");
    blocking(|| Ok(dialog.blocking_pick_files().into_iter().flatten().filter_map(on_disk).collect())).await
}

#[tauri::command]
pub(crate) async fn choose_folder(window: WebviewWindow) -> Result<Option<PathBuf>, Error> {
    let dialog = dialog(&window, "Choose a folder").set_directory(window.path().home_dir().unwrap_or_default());
    blocking(|| Ok(dialog.blocking_pick_folder().and_then(on_disk))).await
}

/// Not being async, it runs on the main thread.
#[tauri::command]
pub(crate) fn copied_files() -> Vec<PathBuf> {
    platform::copied_addresses().iter().filter_map(|address| Url::parse(address).ok()?.to_file_path().ok()).collect()
}

/// The size of a file that is about to be attached, so that a refusal need not wait for the message.
#[tauri::command]
pub(crate) async fn measure_file(path: PathBuf) -> Result<u64, Error> {
    let refused = |cause, next_step| Error::new(ErrorCode::InvalidInput, cause, next_step);
    let name = name_of(&path);
    match tokio::fs::metadata(&path).await {
        Ok(metadata) if metadata.is_dir() => {
            Err(refused(format!("{name} is a folder."), "Attach the files in it, or a ZIP of it."))
        }
        Ok(metadata) => Ok(metadata.len()),
        Err(error) => Err(refused(format!("{name} cannot be read: {error}."), "Save a copy of it and attach that.")),
    }
}

/// A file that the page draws by itself. As JSON, a large one would take seconds to arrive.
#[tauri::command]
pub(crate) async fn preview_bytes(
    bridge: State<'_, Bridge>,
    thread: ThreadId,
    path: String,
) -> Result<ipc::Response, Error> {
    Ok(ipc::Response::new(bridge.engine()?.preview_bytes(&thread, path).await?))
}

/// Answers whether it was saved, which it is not if the person cancels.
#[tauri::command]
pub(crate) async fn save_file_as(
    window: WebviewWindow,
    bridge: State<'_, Bridge>,
    thread: ThreadId,
    path: String,
) -> Result<bool, Error> {
    let engine = bridge.engine()?.clone();
    engine.locate_file(&thread, &path)?;
    let dialog = save_dialog(&window, name_of(Path::new(&path)));
    blocking(move || {
        let Some(copy) = dialog.blocking_save_file().and_then(on_disk) else { return Ok(false) };
        // A command may have put a link in the file's place while the dialog was open.
        let file = engine.locate_file(&thread, &path)?;
        // Copying a file onto itself would empty it.
        if copy.canonicalize().ok().as_ref() != Some(&file) {
            std::fs::copy(&file, &copy).map_err(|error| not_saved(&copy, error))?;
        }
        Ok(true)
    })
    .await
}

/// Answers as `save_file_as` does.
#[tauri::command]
pub(crate) async fn export_thread(
    window: WebviewWindow,
    bridge: State<'_, Bridge>,
    thread: ThreadId,
    format: ExportFormat,
) -> Result<bool, Error> {
    let engine = bridge.engine()?;
    let listed = engine.execute(Command::ListThreads { search: None }).await?;
    let exported = engine.execute(Command::ExportThread { thread: thread.clone(), format }).await?;
    let (Response::ListThreads(threads), Response::ExportThread(text)) = (listed, exported) else {
        return Err(Error::new(ErrorCode::Internal, "The thread was not exported.", "Try again."));
    };
    let title = threads.iter().find(|summary| summary.id == thread).map_or("", |summary| &summary.title);
    let plain: String =
        title.chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { ' ' }).collect();
    let stem = Vec::from_iter(plain.split_whitespace()).join(" ");
    let extension = match format {
        ExportFormat::Html => "html",
        ExportFormat::JsonLines => "jsonl",
    };
    let dialog = save_dialog(&window, format!("{}.{extension}", if stem.is_empty() { "Thread" } else { &stem }));
    blocking(move || {
        let Some(file) = dialog.blocking_save_file().and_then(on_disk) else { return Ok(false) };
        std::fs::write(&file, text).map(|()| true).map_err(|error| not_saved(&file, error))
    })
    .await
}

#[tauri::command]
pub(crate) async fn open_file(bridge: State<'_, Bridge>, thread: ThreadId, path: String) -> Result<(), Error> {
    open(bridge.engine()?.locate_file(&thread, &path)?).await
}

#[tauri::command]
pub(crate) async fn show_in_folder(bridge: State<'_, Bridge>, thread: ThreadId, path: String) -> Result<(), Error> {
    reveal(bridge.engine()?.locate_file(&thread, &path)?).await
}

pub(crate) async fn open(file: PathBuf) -> Result<(), Error> {
    blocking(move || {
        if let Some(why) = openable::objection(&file) {
            let cause = format!("Errand does not open {}, because {why}.", name_of(&file));
            return Err(Error::new(ErrorCode::InvalidInput, cause, "If you trust it, open it from its folder."));
        }
        tauri_plugin_opener::open_path(&file, None::<&str>)
            .map_err(|error| failed(&file, "opened", error, "Open it from its folder."))
    })
    .await
}

pub(crate) async fn reveal(file: PathBuf) -> Result<(), Error> {
    blocking(move || {
        let shown = tauri_plugin_opener::reveal_item_in_dir(&file).or_else(|error| match file.parent() {
            // Not every Linux file manager can point at a file. On macOS, opening a folder may start it as an app.
            Some(folder) if cfg!(target_os = "linux") => tauri_plugin_opener::open_path(folder, None::<&str>),
            _ => Err(error),
        });
        let next_step = format!("Look for it at {}.", file.display());
        shown.map_err(|error| failed(&file, "shown", error, &next_step))
    })
    .await
}

pub(crate) fn dialog(window: &WebviewWindow, title: &str) -> FileDialogBuilder<Wry> {
    window.dialog().file().set_parent(window).set_title(title)
}

pub(crate) fn save_dialog(window: &WebviewWindow, name: String) -> FileDialogBuilder<Wry> {
    let folder = window.path().download_dir().or_else(|_| window.path().home_dir());
    dialog(window, "Save as").set_directory(folder.unwrap_or_default()).set_file_name(name)
}

pub(crate) fn on_disk(chosen: FilePath) -> Option<PathBuf> {
    chosen.into_path().ok()
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn not_saved(file: &Path, error: std::io::Error) -> Error {
    failed(file, "saved", error, "Choose another folder, or check that the disk has room.")
}

fn failed(file: &Path, deed: &str, error: impl Display, next_step: &str) -> Error {
    Error::new(ErrorCode::Storage, format!("{} could not be {deed}: {error}.", name_of(file)), next_step)
}

pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let ended = |error| Error::new(ErrorCode::Internal, format!("The desktop did not answer: {error}."), "Try again.");
    tokio::task::spawn_blocking(work).await.map_err(ended)?
}
