//! GTK, and the conventions of freedesktop.org.

use std::path::Path;

use gtk::gdk::{ModifierType, SELECTION_CLIPBOARD};
use gtk::gio::{BusType, Cancellable, DBusCallFlags, bus_get_sync};
use gtk::glib::{Propagation, Variant, markup_escape_text};
use gtk::prelude::*;
use notify_rust::{Hint, Notification};
use tauri::WebviewWindow;

/// The name of the package's launcher entry and of its icon.
const LAUNCHER: &str = "errand";
const TRAY_WATCHER: &str = "org.kde.StatusNotifierWatcher";
const BUS_TIMEOUT_MS: i32 = 2000;
const WEEK_MS: i32 = 7 * 24 * 3600 * 1000;

/// What the webview should find in the environment, unless the person has set it. With no graphics card, WebKitGTK
/// would emulate one, and draw the whole window again for each change.
pub(crate) fn webview_variables() -> Vec<(&'static str, &'static str)> {
    let has_graphics_card = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].iter().any(|device| Path::new(device).exists());
    if has_graphics_card { Vec::new() } else { vec![("WEBKIT_DISABLE_COMPOSITING_MODE", "1")] }
}

/// GTK stops blinking after some seconds, but WebKit keeps on, and paints each time. With blinking turned off it is
/// busy at every frame, so the blink is made very slow instead. It must be called on the main thread.
pub(crate) fn steady_the_caret() {
    if let Some(settings) = gtk::Settings::default() {
        settings.set_gtk_cursor_blink(true);
        settings.set_gtk_cursor_blink_time(WEEK_MS);
    }
}

/// Whether some panel shows tray icons. GNOME has none without an extension. It blocks.
pub(crate) fn has_tray() -> bool {
    let ask = || {
        let reply = bus_get_sync(BusType::Session, Cancellable::NONE).ok()?.call_sync(
            Some(TRAY_WATCHER),
            "/StatusNotifierWatcher",
            "org.freedesktop.DBus.Properties",
            "Get",
            Some(&(TRAY_WATCHER, "IsStatusNotifierHostRegistered").to_variant()),
            None,
            DBusCallFlags::NO_AUTO_START,
            BUS_TIMEOUT_MS,
            Cancellable::NONE,
        );
        reply.ok()?.get::<(Variant,)>()?.0.get()
    };
    ask().unwrap_or(false)
}

/// Most services read a body as markup, and the rest would show the escapes. It blocks.
pub(crate) fn fill_notification(notification: &mut Notification, text: &str) {
    let is_plain = notify_rust::get_capabilities().is_ok_and(|can| can.iter().all(|it| it != "body-markup"));
    let body = if is_plain { text.into() } else { markup_escape_text(text) };
    notification.body(&body).icon(LAUNCHER).hint(Hint::DesktopEntry(LAUNCHER.to_owned()));
}

/// One word of a desktop entry's `Exec`: quoted as an argument, then escaped as a value.
pub(crate) fn login_word(word: &str) -> String {
    let quoted =
        ["\\", "\"", "`", "$"].iter().fold(word.to_owned(), |word, mark| word.replace(mark, &format!("\\{mark}")));
    format!("\"{}\"", quoted.replace('\\', "\\\\").replace('\n', "\\n").replace('%', "%%"))
}

/// GTK gives a key to the menus first, which would take Ctrl+B from a page that the person is working in.
/// WebKit sends a key that its page did not use round again, and declines it the second time.
pub(crate) fn let_page_see_keys_first(window: &WebviewWindow) -> tauri::Result<()> {
    window.gtk_window()?.connect_key_press_event(|window, key| {
        if !key.state().contains(ModifierType::CONTROL_MASK) {
            return Propagation::Proceed;
        }
        if !window.propagate_key_event(key) {
            window.activate_key(key);
        }
        Propagation::Stop
    });
    Ok(())
}

/// Tauri's `set_focus` does nothing to a window that was hidden or minimised a moment ago.
pub(crate) fn raise(window: &WebviewWindow) -> tauri::Result<()> {
    let raised = window.clone();
    window.run_on_main_thread(move || drop(raised.gtk_window().map(|window| window.present())))
}

/// The files on the clipboard, which WebKitGTK hides from the page. It must be called on the main thread.
pub(crate) fn copied_addresses() -> Vec<String> {
    gtk::Clipboard::get(&SELECTION_CLIPBOARD).wait_for_uris().into_iter().map(String::from).collect()
}
