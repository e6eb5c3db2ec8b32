//! The menu bar and the tray's menu. An item that has a shortcut in the page presses it, so the two cannot differ.

use errand_engine::logbook;
use tauri::menu::{AboutMetadata, Menu, MenuBuilder, MenuEvent, MenuItem, Submenu, SubmenuBuilder};
use tauri::{AppHandle, Wry};

use crate::{background, window};

const ON_MAC: bool = cfg!(target_os = "macos");

const OPEN: &str = "open";
const CLOSE: &str = "close";
const QUIT: &str = "quit";
const LOG: &str = "log";
/// Followed by the key that is pressed with Ctrl or Command. The page's are in `ui/src/shell/shortcuts.ts`.
const PRESS: &str = "press ";

pub(crate) fn bar(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let item = |id: &str, label: &str, key: &str| {
        MenuItem::with_id(app, id, label, true, Some(format!("CmdOrCtrl+{}", key.to_uppercase())))
    };
    let press = |label: &str, key: &str| item(&format!("{PRESS}{key}"), label, key);
    let (settings, quit) = (press("&Settings…", ",")?, item(QUIT, "&Quit Errand", "q")?);

    let mut file = SubmenuBuilder::new(app, "&File")
        .items(&[&press("&New Errand", "n")?, &press("&Attach Files…", "o")?, &press("Stop the &Run", ".")?])
        .separator();
    let close = item(CLOSE, "&Close Window", "w")?;
    file = if ON_MAC { file.item(&close) } else { file.item(&settings).separator().items(&[&close, &quit]) };

    let go = SubmenuBuilder::new(app, "&Go")
        .items(&[&press("&Message Box", "l")?, &press("&Search Threads", "k")?])
        .items(&[&press("The Thread's &Files", "e")?, &press("&Routines", "r")?]);

    let mut view = SubmenuBuilder::new(app, "&View")
        .items(&[&press("Show or Hide the &Threads", "b")?, &press("Show or Hide the &Right Panel", "j")?]);
    // On Windows the webview zooms by itself, and only for real keys.
    if !cfg!(windows) {
        view = view.separator();
        view = view.items(&[&press("Zoom &In", "=")?, &press("Zoom &Out", "-")?, &press("&Actual Size", "0")?]);
    }

    let help = SubmenuBuilder::new(app, "&Help").text(LOG, "Show the &Log");
    let help = if ON_MAC { help } else { help.about_with_text("&About Errand", Some(about(app))) };

    let bar = Menu::with_items(app, &[&file.build()?, &view.build()?, &go.build()?, &help.build()?])?;
    if ON_MAC {
        let own = SubmenuBuilder::new(app, "Errand").about(Some(about(app))).separator().item(&settings).separator();
        bar.prepend(&own.services().separator().hide().hide_others().show_all().separator().item(&quit).build()?)?;
        bar.insert(&editing(app)?, 2)?;
        bar.insert(&SubmenuBuilder::new(app, "Window").minimize().maximize().fullscreen().build()?, 5)?;
    }
    Ok(bar)
}

pub(crate) fn of_tray(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    MenuBuilder::new(app).text(OPEN, "Open Errand").separator().text(QUIT, "Quit Errand").build()
}

pub(crate) fn obey(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        OPEN => window::show(app),
        CLOSE => background::close_window(app),
        QUIT => app.exit(0),
        LOG => drop(logbook::folder().map(|folder| tauri_plugin_opener::open_path(folder, None::<&str>))),
        id => {
            let (Some(key), Some(window)) = (id.strip_prefix(PRESS), window::of(app)) else { return };
            // On macOS the menus stay while the window is hidden.
            if matches!(window.is_visible(), Ok(false)) {
                window::show(app);
            }
            let keys = format!("{{ key: {key:?}, {}: true }}", if ON_MAC { "metaKey" } else { "ctrlKey" });
            let _ = window.eval(format!("dispatchEvent(new KeyboardEvent('keydown', {keys}))"));
        }
    }
}

/// Without it, no field on macOS can copy or paste.
fn editing(app: &AppHandle) -> tauri::Result<Submenu<Wry>> {
    SubmenuBuilder::new(app, "Edit").undo().redo().separator().cut().copy().paste().select_all().build()
}

fn about(app: &AppHandle) -> AboutMetadata<'static> {
    AboutMetadata {
        name: Some("Errand".to_owned()),
        version: Some(app.package_info().version.to_string()),
        comments: Some(app.package_info().description.to_owned()),
        icon: Some(tauri::include_image!("icons/128x128.png")),
        ..AboutMetadata::default()
    }
}
