//! The desktop shell: one window, joined to the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod autostart;
mod background;
mod bridge;
mod files;
mod instance;
mod menu;
mod notify;
mod openable;
mod pages;
mod platform;
mod routines;
mod tray;
mod window;

use std::env;
use std::path::PathBuf;

use clap::Parser;
use errand_engine::{Engine, Environment, logbook};
use tauri::async_runtime::{block_on, spawn};
use tauri::{AppHandle, Manager, RunEvent, WindowEvent, Wry};

use crate::bridge::Bridge;
use crate::instance::Instance;

/// An agent that does your web errands while you watch.
#[derive(Parser)]
#[command(name = "errand-desktop", version)]
struct Arguments {
    /// Start in the tray, with no window.
    #[arg(long)]
    hidden: bool,
    /// The folder for all data, in place of ERRAND_HOME.
    #[arg(long, value_name = "FOLDER")]
    home: Option<PathBuf>,
}

/// The data folder, if the engine has opened it.
struct Home(Option<PathBuf>);

fn main() -> tauri::Result<()> {
    for (name, value) in platform::webview_variables().into_iter().filter(|(name, _)| env::var_os(name).is_none()) {
        #[expect(unsafe_code, reason = "there is no other thread yet to read the environment")]
        unsafe {
            env::set_var(name, value);
        }
    }
    let Arguments { hidden, home } = Arguments::parse();
    let given = home.map(|home| ("ERRAND_HOME".into(), home.into()));
    let environment = Environment::from_pairs(env::vars_os().chain(given));
    logbook::keep("errand-desktop", &environment);
    let home = environment.home().ok();
    let engine = block_on(async { Engine::open(environment) }).inspect_err(logbook::failure);
    // An engine that did not open still gets a window to say why, which must not depend on the same folder.
    let home = home.filter(|_| engine.is_ok());
    let hidden = hidden && engine.is_ok();

    let instance = match home.as_deref().map(|home| Instance::claim(home, !hidden)) {
        Some(Ok(None)) => return Ok(()),
        Some(Ok(instance)) => instance,
        // Two windows on one home are safe, so a folder that cannot be locked stops nothing.
        Some(Err(_)) | None => None,
    };

    let app = builder(engine, home).setup(move |app| Ok(start(app.handle(), instance, hidden)?));
    app.build(tauri::generate_context!())?.run(|app, event| match event {
        RunEvent::WindowEvent { event: WindowEvent::CloseRequested { api, .. }, .. } => {
            api.prevent_close();
            background::close_window(app);
        }
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show(app),
        RunEvent::Exit => {
            if let Ok(engine) = app.state::<Bridge>().engine() {
                engine.abandon_reflections();
                block_on(engine.shutdown());
            }
            logbook::note("quit");
        }
        _ => {}
    });
    Ok(())
}

fn builder(engine: Result<Engine, errand_protocol::Error>, home: Option<PathBuf>) -> tauri::Builder<Wry> {
    let mut builder = tauri::Builder::default().plugin(tauri_plugin_dialog::init());
    if let Some(home) = &home {
        builder = builder.plugin(window::remembering(home));
    }
    builder
        .manage(Bridge::new(engine))
        .manage(Home(home))
        .manage(pages::Pages::default())
        .menu(menu::bar)
        .on_menu_event(menu::obey)
        .register_uri_scheme_protocol(pages::SCHEME, pages::serve)
        .invoke_handler(tauri::generate_handler![
            autostart::starts_at_login,
            autostart::set_start_at_login,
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
            routines::choose_file,
            routines::export_routine,
            routines::show_routine_folder,
            routines::open_results,
            routines::show_results,
            window::set_frame_theme,
        ])
}

fn start(app: &AppHandle, instance: Option<Instance>, hidden: bool) -> tauri::Result<()> {
    window::create(app)?;
    if !hidden {
        window::show(app);
    }
    logbook::note(if hidden { "started hidden" } else { "started" });
    if let Ok(engine) = app.state::<Bridge>().engine() {
        spawn(notify::follow(app.clone(), engine.subscribe()));
        block_on(async { engine.keep_schedules() });
    }
    spawn(background::stay_in_reach(app.clone()));
    if let Some(instance) = instance {
        spawn(instance.answer_knocks(app.clone()));
    }
    let app = app.clone();
    spawn(async move {
        if platform::asked_to_end().await.is_ok() {
            app.exit(0);
        }
    });
    Ok(())
}
