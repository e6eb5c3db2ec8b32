//! The tray icon, where the desktop can show one.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tauri::AppHandle;
use tauri::tray::TrayIconBuilder;
use tokio::sync::{OnceCell, oneshot};

use crate::{menu, platform};

static IS_BUILT: OnceCell<bool> = OnceCell::const_new();

/// Puts the icon in the tray unless it is there, and answers whether the person can see it.
pub(crate) async fn show(app: &AppHandle) -> bool {
    tokio::task::spawn_blocking(platform::has_tray).await.unwrap_or(false) && *IS_BUILT.get_or_init(|| build(app)).await
}

async fn build(app: &AppHandle) -> bool {
    let (done, built) = oneshot::channel();
    let handle = app.clone();
    // On Linux, Tauri loads the tray's library on the main thread, and panics there if it is missing.
    let sent = app.run_on_main_thread(move || {
        let _ = done.send(matches!(catch_unwind(AssertUnwindSafe(|| add_icon(&handle))), Ok(Ok(()))));
    });
    sent.is_ok() && built.await.unwrap_or(false)
}

fn add_icon(app: &AppHandle) -> tauri::Result<()> {
    let icon = tauri::include_image!("icons/128x128.png");
    TrayIconBuilder::with_id("errand").icon(icon).tooltip("Errand").menu(&menu::of_tray(app)?).build(app).map(drop)
}
