//! Opens the window and keeps it on the app's own page. Web links go to the person's browser.

use std::path::PathBuf;

use tauri::webview::NewWindowResponse;
use tauri::{App, Url, WebviewWindowBuilder};

use crate::pages;

/// Where Tauri serves the embedded UI.
const APP_PAGE: &str = if cfg!(windows) { "http://tauri.localhost" } else { "tauri://localhost" };

pub(crate) fn open(app: &App, webview_data: Option<PathBuf>) -> tauri::Result<()> {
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
    if let Some(folder) = webview_data {
        window = window.data_directory(folder);
    }
    window.build().map(drop)
}

/// Other schemes would let a model's answer start any program that has registered one.
fn open_in_browser(url: &Url) {
    if matches!(url.scheme(), "http" | "https")
        && let Err(error) = tauri_plugin_opener::open_url(url, None::<&str>)
    {
        eprintln!("Errand could not open {url} in your browser: {error}");
    }
}
