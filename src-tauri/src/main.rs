//! The desktop shell: one window, joined to the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod files;
mod notify;
mod openable;
mod pages;
mod window;

use errand_engine::{Engine, Environment};
use tauri::async_runtime::{block_on, spawn};
use tauri::{Manager, RunEvent};

use crate::bridge::Bridge;

fn main() -> tauri::Result<()> {
    let environment = Environment::from_process();
    let home = environment.home().ok();
    let engine = block_on(async { Engine::open(environment) });
    // An engine that did not open still gets a window to say why, which must not depend on the same folder.
    let webview_data = home.filter(|_| engine.is_ok()).map(|home| home.join("window"));

    if let Ok(engine) = &engine {
        spawn(notify::when_waiting(engine.subscribe()));
    }

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(Bridge::new(engine))
        .manage(pages::Pages::default())
        .register_uri_scheme_protocol(pages::SCHEME, pages::serve)
        .invoke_handler(tauri::generate_handler![
            bridge::execute,
            bridge::subscribe,
            bridge::watch_frames,
            bridge::frame_painted,
            bridge::unwatch_frames,
            files::choose_files,
            files::choose_folder,
            files::copied_files,
            files::measure_file,
            files::preview_bytes,
            files::save_file_as,
            files::export_thread,
            files::open_file,
            files::show_in_folder,
            pages::hold_page,
            pages::release_page,
        ])
        .setup(|app| Ok(window::open(app, webview_data)?))
        .build(tauri::generate_context!())?;

    let handle = app.handle().clone();
    spawn(async move {
        if tokio::signal::ctrl_c().await.is_ok() {
            handle.exit(0);
        }
    });

    app.run(|app, event| {
        if let RunEvent::Exit = event
            && let Ok(engine) = app.state::<Bridge>().engine()
        {
            engine.abandon_reflections();
            block_on(engine.shutdown());
        }
    });
    Ok(())
}
