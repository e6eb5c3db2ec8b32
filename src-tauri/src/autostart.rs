//! Starting in the tray when the person logs in. The desktop keeps this choice, so its own settings can undo it.

use std::fmt::Display;

use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};
use errand_protocol::{Error, ErrorCode};
use tauri::{AppHandle, Manager};

use crate::{Home, platform};

#[tauri::command]
pub(crate) async fn starts_at_login(app: AppHandle) -> Result<bool, Error> {
    entry(&app)?.is_enabled().map_err(failed)
}

#[tauri::command]
pub(crate) async fn set_start_at_login(app: AppHandle, wanted: bool) -> Result<(), Error> {
    let entry = entry(&app)?;
    if wanted { entry.enable() } else { entry.disable() }.map_err(failed)
}

/// It names the home, as a variable that was set in a terminal is not there at login.
fn entry(app: &AppHandle) -> Result<AutoLaunch, Error> {
    // This is the AppImage, not the copy that it has unpacked for this run.
    let program = tauri::process::current_binary(&app.env()).map_err(failed)?;
    let mut arguments = vec!["--hidden".to_owned()];
    if let Some(home) = &app.state::<Home>().0 {
        arguments.extend(["--home".to_owned(), platform::login_word(&home.to_string_lossy())]);
    }
    AutoLaunchBuilder::new()
        .set_app_name("Errand")
        .set_app_path(&platform::login_word(&program.to_string_lossy()))
        .set_args(&arguments)
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .build()
        .map_err(failed)
}

fn failed(error: impl Display) -> Error {
    Error::new(
        ErrorCode::Storage,
        format!("Errand could not reach the list of programs that start at login: {error}."),
        "Add or remove `errand-desktop --hidden` in your desktop's own settings.",
    )
}
