//! The menu bar under real keys, and what the window remembers.

use errand_protocol::Theme;
use errand_tests::cli::eventually;
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::window::{Desktop, Shown};

const APP: &str = "Errand";
const THREADS: &str = "document.getElementById('thread-search')";

#[tokio::test]
async fn menus_and_shortcuts_act_once_and_the_window_comes_back_as_it_was() {
    let model = ScriptedModel::play([Reply::text("Hello to you.")]).await;
    let desktop = Desktop::start(model.environment());
    let _manager = desktop.manage_windows().await;
    let window = desktop.open().await;
    window.send("Hello").await;
    window.sees("main", "Hello to you.").await;

    // Were both the page and the menu to act, the second would undo the first.
    desktop.press_in(APP, "ctrl+b ctrl+l x").await;
    window.holds("document.activeElement.value === 'x'").await;
    window.holds(&format!("!{THREADS}")).await;
    desktop.press_in(APP, "alt+v").await;
    desktop.photograph("menu-view").await;
    desktop.press_in(APP, "t").await;
    window.holds(THREADS).await;

    // A field that takes a key for itself, as a page does in a takeover, keeps it from the menus.
    let greedy = "event => { if (event.key === 'q') { event.preventDefault(); window.taken = true } }";
    window.holds(&format!("addEventListener('keydown', window.greedy = {greedy}) ?? true")).await;
    desktop.press_in(APP, "ctrl+q").await;
    window.holds("window.taken && (removeEventListener('keydown', window.greedy) ?? true)").await;

    let width = window.holds("innerWidth").await;
    desktop.press_in(APP, "alt+v i").await;
    window.holds(&format!("innerWidth < {width}")).await;
    desktop.press_in(APP, "ctrl+0").await;
    window.holds(&format!("innerWidth === {width}")).await;

    desktop.press_in(APP, "alt+f").await;
    desktop.photograph("menu-file").await;
    desktop.press_in(APP, "s").await;
    window.sees("dialog", "Model").await;
    desktop.press_in(APP, "Escape alt+h l").await;
    eventually("the log's folder", || desktop.opened_links().contains("errand/logs").then_some(())).await;
    desktop.press_in(APP, "alt+h a").await;
    desktop.shows("About Errand", Shown::Open).await;
    desktop.photograph("about").await;
    desktop.press_in("About Errand", "Escape").await;

    desktop.resize_window(1100, 700).await;
    let size = window.holds("innerWidth === 1100 && [innerWidth, innerHeight]").await;
    desktop.press_in(APP, "ctrl+b").await;
    window.holds(&format!("!{THREADS}")).await;
    desktop.press_in(APP, "ctrl+q").await;
    window.ends().await;

    desktop.home.change_settings(|settings| settings.theme = Theme::Dark);
    let window = desktop.open().await;
    window.sees("main", "Hello to you.").await;
    assert_eq!(window.holds("innerWidth === 1100 && [innerWidth, innerHeight]").await, size);
    window.holds(&format!("!{THREADS}")).await;
    desktop.press_in(APP, "alt+g").await;
    desktop.photograph("menu-go-dark").await;
    desktop.press_in(APP, "r").await;
    window.sees("main", "Routines").await;
}
