//! The files of routines and batches. The page names a routine or a batch, never a path to open.

use std::path::{Path, PathBuf};

use errand_engine::Engine;
use errand_protocol::{BatchRequest, Command, Error, ErrorCode, Response, RoutineInfo, RoutinesRequest};
use serde::Deserialize;
use tauri::{State, WebviewWindow};

use crate::bridge::Bridge;
use crate::files::{blocking, dialog, name_of, on_disk, open, reveal, save_dialog};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Routine,
    Rows,
}

#[tauri::command]
pub(crate) async fn choose_file(window: WebviewWindow, kind: Kind) -> Result<Option<PathBuf>, Error> {
    let dialog = match kind {
        Kind::Routine => dialog(&window, "Import a routine"),
        // GTK's filters tell the cases apart.
        Kind::Rows => dialog(&window, "Choose the rows")
            .add_filter("CSV and Excel files", &["csv", "tsv", "xlsx", "CSV", "TSV", "XLSX"]),
    };
    blocking(|| Ok(dialog.blocking_pick_file().and_then(on_disk))).await
}

/// Answers whether it was saved, which it is not if the person cancels.
#[tauri::command]
pub(crate) async fn export_routine(
    window: WebviewWindow,
    bridge: State<'_, Bridge>,
    name: String,
) -> Result<bool, Error> {
    let engine = bridge.engine()?;
    let dialog = save_dialog(&window, name_of(Path::new(&routine(engine, &name).await?.path)));
    let Some(file) = blocking(|| Ok(dialog.blocking_save_file().and_then(on_disk))).await? else { return Ok(false) };
    let request = RoutinesRequest::Export { name, path: file.to_string_lossy().into_owned() };
    engine.execute(Command::Routines { request }).await.map(|_| true)
}

#[tauri::command]
pub(crate) async fn show_routine_folder(bridge: State<'_, Bridge>, name: String) -> Result<(), Error> {
    let folder = routine(bridge.engine()?, &name).await?.folder.map(PathBuf::from).filter(|folder| folder.is_dir());
    let missing = || not_found("This routine's folder is not there.", "Run the routine, or choose another folder.");
    let folder = folder.ok_or_else(missing)?;
    // On macOS, opening a folder may start it as an app.
    if cfg!(target_os = "macos") || tauri_plugin_opener::open_path(&folder, None::<&str>).is_err() {
        reveal(folder).await?;
    }
    Ok(())
}

#[tauri::command]
pub(crate) async fn open_results(bridge: State<'_, Bridge>, batch: String) -> Result<(), Error> {
    open(results(bridge.engine()?, batch).await?).await
}

#[tauri::command]
pub(crate) async fn show_results(bridge: State<'_, Bridge>, batch: String) -> Result<(), Error> {
    reveal(results(bridge.engine()?, batch).await?).await
}

async fn routine(engine: &Engine, name: &str) -> Result<RoutineInfo, Error> {
    let found = match engine.execute(Command::Routines { request: RoutinesRequest::Read }).await? {
        Response::Routines(view) => view.routines.into_iter().find(|routine| routine.name == name),
        _ => None,
    };
    found.ok_or_else(|| not_found("This routine has been removed.", "Choose another."))
}

async fn results(engine: &Engine, id: String) -> Result<PathBuf, Error> {
    let sheet = match engine.execute(Command::Batch { request: BatchRequest::Read { id } }).await? {
        Response::Batch(batch) => batch.results.map(PathBuf::from).filter(|sheet| sheet.is_file()),
        _ => None,
    };
    sheet.ok_or_else(|| not_found("The results sheet is not where Errand put it.", "Its rows are still listed here."))
}

fn not_found(cause: &str, next_step: &str) -> Error {
    Error::new(ErrorCode::NotFound, cause, next_step)
}
