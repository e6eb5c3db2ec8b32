//! macOS and Windows.

use notify_rust::Notification;
use tauri::WebviewWindow;

pub(crate) fn webview_variables() -> Vec<(&'static str, &'static str)> {
    Vec::new()
}

/// These webviews leave the caret to the system.
pub(crate) fn steady_the_caret() {}

pub(crate) fn has_tray() -> bool {
    true
}

pub(crate) fn fill_notification(notification: &mut Notification, text: &str) {
    notification.body(text);
}

/// One word of a command line in the registry, or of a launch agent's XML.
pub(crate) fn login_word(word: &str) -> String {
    if cfg!(windows) { format!("\"{word}\"") } else { word.replace('&', "&amp;").replace('<', "&lt;") }
}

/// These webviews do so by themselves.
pub(crate) fn let_page_see_keys_first(_: &WebviewWindow) -> tauri::Result<()> {
    Ok(())
}

pub(crate) fn raise(window: &WebviewWindow) -> tauri::Result<()> {
    window.set_focus()
}

/// These webviews give copied files to the page.
pub(crate) fn copied_addresses() -> Vec<String> {
    Vec::new()
}
