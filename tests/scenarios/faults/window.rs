//! The same faults, as the window tells of them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use errand_tests::cli::eventually;
use errand_tests::model::{Gate, Reply, ScriptedModel};
use errand_tests::site::Site;
use errand_tests::window::{Desktop, Window};
use fantoccini::key::Key;

use super::launcher::{Launcher, SmallDisk};
use super::mid_run::{orders, overloaded};
use super::{database, garble, kill_browser, store_thread};
use crate::harness::{SLOW_SHOP, click, navigate};

const CHAT: &str = "[role=log]";
const THREADS: &str = "nav[aria-label=Threads]";
const NOTICE: &str = ".notice";

async fn delete(window: &Window, title: &str) {
    window.fill("Search threads", title).await;
    window.holds("document.querySelectorAll('nav[aria-label=Threads] li').length === 1").await;
    window.press(&Key::Down).await;
    window.press(&Key::Delete).await;
    window.click("Delete").await;
    window.sees(THREADS, "Nothing matches").await;
    window.fill("Search threads", "").await;
}

#[tokio::test]
async fn a_full_disk_is_named_and_deleting_a_thread_makes_room_to_go_on() {
    let gate = Gate::new();
    let model = ScriptedModel::play([Reply::text("Saved."), Reply::text("Unsaved.").held(&gate)]).await;
    let desktop = Desktop::start(model.environment());
    let disk = SmallDisk::mount(&desktop.home);
    let large = super::thread_of(&disk.launcher.run(&["run", "--json", "Large download"]).await);
    fs::write(disk.path().join(format!("threads/{large}/film.mp4")), vec![1; 2_000_000]).unwrap();
    disk.launcher.use_for_windows();
    let window = desktop.open().await;
    window.sees(CHAT, "Saved.").await;
    window.press(&format!("{}n", Key::Control)).await;
    window.no_longer_sees("main", "Saved.").await;
    window.send("Say hello").await;
    gate.reached().await;
    disk.fill_up_to(0);
    gate.open();
    window.sees(NOTICE, "The disk is full").await;
    window.photograph("disk-full").await;
    window.click("Dismiss").await;

    delete(&window, "Large").await;
    window.sees(CHAT, "The disk is full").await;
    window.photograph("disk-freed").await;
    model.push(Reply::text("Hello there."));
    window.click("Try again").await;
    window.sees(CHAT, "Hello there.").await;
    window.quit().await;

    disk.make_read_only().await;
    let window = desktop.open().await;
    window.sees("h1", "Errand could not start").await;
    window.sees("[role=alert]", "read-only").await;
    window.photograph("read-only").await;
}

#[tokio::test]
async fn a_flapping_service_a_dead_browser_and_a_damaged_or_newer_database_are_named() {
    let site = Site::start().await;
    let shop = site.page("shop", SLOW_SHOP);
    let outage = std::iter::repeat_n(overloaded(), 5);
    let order = [overloaded(), navigate(&shop), click("Place order"), Reply::text("Please check the order.")];
    let model = ScriptedModel::play(outage.chain(order)).await;
    let desktop = Desktop::start(model.environment());
    let home = &desktop.home;
    let damaged = store_thread(home, "a1", "Garbled errand");
    garble(home, &damaged);
    // Not even its owner can write to this, as after unpacking some archives.
    let unpacked = home.store().folder(&damaged).join("unpacked");
    fs::create_dir_all(unpacked.join("inner")).unwrap();
    fs::set_permissions(&unpacked, PermissionsExt::from_mode(0o500)).unwrap();

    Launcher::unprivileged(home).use_for_windows();
    let window = desktop.open().await;
    window.sees(NOTICE, "is damaged").await;
    window.photograph("damaged").await;
    window.click("Dismiss").await;
    delete(&window, "Garbled").await;
    assert!(!unpacked.exists());
    window.quit().await;

    fs::remove_file(home.folder().join("WebKitWebDriver")).unwrap();
    let window = desktop.open().await;
    window.send(&shop).await;
    window.sees(CHAT, "The model is overloaded").await;
    window.click("Try again").await;
    window.click("Approve").await;
    eventually("the order", || (orders(&site) == 1).then_some(())).await;
    kill_browser(home).await;
    window.sees(CHAT, "Please check the order.").await;
    window.photograph("browser-ended").await;
    window.sees(CHAT, "the browser failed").await;

    database(home).pragma_update(None, "user_version", 999).unwrap();
    window.send("And another").await;
    window.sees("[role=alert]", "newer version of Errand").await;
    window.photograph("newer").await;
    assert_eq!(window.value_of("Message").await, "And another");
}
