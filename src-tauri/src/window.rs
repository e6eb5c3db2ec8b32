//! Opens, shows and hides the window, and keeps it on the app's own page. Web links go to the person's browser.

use std::path::Path;

use tauri::plugin::TauriPlugin;
use tauri::webview::NewWindowResponse;
use tauri::{AppHandle, Manager, Theme, Url, WebviewWindow, WebviewWindowBuilder, Wry};
use tauri_plugin_window_state::StateFlags;

use crate::{Home, pages, platform};

/// Where Tauri serves the embedded UI.
const APP_PAGE: &str = if cfg!(windows) { "http://tauri.localhost" } else { "tauri://localhost" };

/// It starts hidden.
pub(crate) fn create(app: &AppHandle) -> tauri::Result<()> {
    platform::steady_the_caret();
    let config = app.config().app.windows.first().ok_or(tauri::Error::WindowNotFound)?;
    let mut window = WebviewWindowBuilder::from_config(app, config)?
        .on_navigation(|url| {
            let is_app = url.as_str().trim_end_matches('/') == APP_PAGE || pages::is_page(url);
            if !is_app {
                open_in_browser(url);
            }
            is_app
        })
        .on_new_window(|url, _| {
            open_in_browser(&url);
            NewWindowResponse::Deny
        });
    if let Some(home) = &app.state::<Home>().0 {
        window = window.data_directory(home.join("window"));
    }
    platform::let_page_see_keys_first(&window.build()?)
}

/// Keeps the window's size and place from one start to the next.
pub(crate) fn remembering(home: &Path) -> TauriPlugin<Wry> {
    tauri_plugin_window_state::Builder::new()
        .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
        // An absolute name takes the place of the plugin's own folder.
        .with_filename(home.join("window/state.json").to_string_lossy())
        .build()
}

pub(crate) fn of(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window("main")
}

pub(crate) fn show(app: &AppHandle) {
    change(app, |window| window.show().and_then(|()| window.unminimize()).and_then(|()| platform::raise(window)));
}

pub(crate) fn hide(app: &AppHandle) {
    change(app, WebviewWindow::hide);
}

pub(crate) fn minimise(app: &AppHandle) {
    change(app, |window| window.show().and_then(|()| window.minimize()));
}

/// The main thread answers this. While the app quits it waits for the runtime, whose workers must not wait for it.
pub(crate) async fn is_hidden(app: &AppHandle) -> bool {
    let Some(window) = of(app) else { return false };
    matches!(tokio::task::spawn_blocking(move || window.is_visible()).await, Ok(Ok(false)))
}

/// Gives the title bar, the menus and the dialogs the page's theme. `None` is the system's.
#[tauri::command]
pub(crate) fn set_frame_theme(window: WebviewWindow, theme: Option<Theme>) -> tauri::Result<()> {
    window.set_theme(theme)?;
    // On Linux, Tauri takes `None` for light, though it then reports the system's theme.
    if cfg!(target_os = "linux") && theme.is_none() { window.set_theme(Some(window.theme()?)) } else { Ok(()) }
}

/// It fails only while the app is ending.
fn change(app: &AppHandle, change: impl FnOnce(&WebviewWindow) -> tauri::Result<()>) {
    let _ = of(app).as_ref().map(change);
}

/// Other schemes would let a model's answer start any program that has registered one.
fn open_in_browser(url: &Url) {
    if matches!(url.scheme(), "http" | "https")
        && let Err(error) = tauri_plugin_opener::open_url(url, None::<&str>)
    {
        eprintln!("Errand could not open {url} in your browser: {error}");
    }
}
