//! Going on without the window while there is work, and never where the person cannot find Errand again.

use std::time::Duration;

use errand_engine::Engine;
use errand_protocol::{Activity, Command, Response, SchedulesRequest};
use tauri::async_runtime::spawn;
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons};
use tokio::sync::Mutex;

use crate::bridge::Bridge;
use crate::{Home, notify, tray, window};

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
/// At login the tray may come up after Errand, and a panel may restart.
const LOOKS_FOR_A_TRAY: u32 = 5;

/// Held while a close is being decided, which may take the person's answer.
static CLOSING: Mutex<()> = Mutex::const_new(());

pub(crate) fn close_window(app: &AppHandle) {
    let Ok(closing) = CLOSING.try_lock() else { return };
    let app = app.clone();
    spawn(async move {
        let work = match app.state::<Bridge>().engine() {
            Ok(engine) => work_of(engine).await,
            Err(_) => None,
        };
        match work {
            None => app.exit(0),
            Some(work) if tray::show(&app).await => wait_in_tray(&app, work).await,
            Some(work) => ask_whether_to_quit(&app, work).await,
        }
        drop(closing);
    });
}

/// What quitting would stop, as words that follow "to".
async fn work_of(engine: &Engine) -> Option<&'static str> {
    // A busy thread may be another process's, and this one may only be tidying up after a run.
    if engine.has_runs()
        && let Ok(Response::ListThreads(threads)) = engine.execute(Command::ListThreads { search: None }).await
        && threads.iter().any(|thread| thread.activity != Activity::Idle)
    {
        return Some("finish what it is doing");
    }
    let read = engine.execute(Command::Schedules { request: SchedulesRequest::Read }).await;
    let is_due = matches!(read, Ok(Response::Schedules(view)) if view.schedules.iter().any(|one| !one.schedule.paused));
    is_due.then_some("keep your schedules")
}

async fn wait_in_tray(app: &AppHandle, work: &str) {
    window::hide(app);
    let Some(told) = app.state::<Home>().0.as_ref().map(|home| home.join("window/told-of-tray")) else { return };
    let text = format!("It stays in the tray to {work}. Open it or quit it from there.");
    if !told.exists() && notify::show("Errand is still running", &text).await {
        // Failing that, the person is told once more.
        let _ = std::fs::write(told, "");
    }
}

async fn ask_whether_to_quit(app: &AppHandle, work: &str) {
    let Some(window) = window::of(app) else { return };
    let text = format!("Errand has to be running to {work}, and this desktop has no tray for it to wait in.");
    let buttons = MessageDialogButtons::OkCancelCustom("Quit".to_owned(), "Minimise".to_owned());
    let question = app.dialog().message(text).title("Quit Errand?").buttons(buttons).parent(&window);
    match tokio::task::spawn_blocking(|| question.blocking_show()).await {
        Ok(true) => app.exit(0),
        _ => window::minimise(app),
    }
}

/// A hidden window that has no icon in a tray comes back, minimised.
pub(crate) async fn stay_in_reach(app: AppHandle) {
    tray::show(&app).await;
    let mut misses = 0;
    loop {
        tokio::time::sleep(BETWEEN_LOOKS).await;
        misses = if window::is_hidden(&app).await && !tray::show(&app).await { misses + 1 } else { 0 };
        if misses >= LOOKS_FOR_A_TRAY {
            window::minimise(&app);
        }
    }
}
