//! Closing the window, waiting in the tray, starting twice and starting at login.

use errand_tests::cli::{Finished, eventually};
use errand_tests::model::{Gate, Reply, ScriptedModel};
use errand_tests::window::{Desktop, Shown};

const APP: &str = "Errand";
const QUESTION: &str = "Quit Errand?";

#[tokio::test]
async fn a_run_goes_on_in_the_tray_and_an_idle_errand_quits() {
    let gate = Gate::new();
    let model = ScriptedModel::play([Reply::text("It is on its way.").held(&gate)]).await;
    let desktop = Desktop::start(model.environment());
    let (_manager, panel) = (desktop.manage_windows().await, desktop.start_panel(&["body-markup"]));
    let window = desktop.open().await;
    window.send("Find my parcel").await;
    gate.reached().await;

    desktop.close_window().await;
    desktop.shows(APP, Shown::Hidden).await;
    assert!(panel.notified("still running").await.body.contains("tray to finish"));
    panel.click("Open Errand");
    desktop.shows(APP, Shown::Open).await;

    desktop.close_window().await;
    desktop.shows(APP, Shown::Hidden).await;
    gate.open();
    panel.notified("Errand has finished: Find my parcel").await;
    assert_eq!(panel.notifications().len(), 2, "it tells of the tray once");

    Finished::of(desktop.launch(&[])).await.expect_code(0);
    desktop.shows(APP, Shown::Open).await;
    window.sees("main", "It is on its way.").await;
    desktop.close_window().await;
    window.ends().await;
}

#[tokio::test]
async fn without_the_trays_library_closing_asks_and_never_hides() {
    let (gate, libraries) = (Gate::new(), tempfile::tempdir().unwrap());
    for name in ["libayatana-appindicator3.so", "libappindicator3.so"] {
        for version in ["", ".1"] {
            // The loader stops at a file of the right name that is no library.
            std::fs::write(libraries.path().join(format!("{name}{version}")), "").unwrap();
        }
    }
    let model = ScriptedModel::play([Reply::text("Too late.").held(&gate)]).await;
    let hiding = ("LD_LIBRARY_PATH", libraries.path().display().to_string());
    let desktop = Desktop::start(model.environment().into_iter().chain([hiding]));
    let (_manager, _panel) = (desktop.manage_windows().await, desktop.start_panel(&[]));
    let window = desktop.open().await;
    window.send("Find my parcel").await;
    gate.reached().await;

    desktop.close_window().await;
    desktop.shows(QUESTION, Shown::Open).await;
    desktop.photograph("no-tray").await;
    desktop.press_in(QUESTION, "Escape").await;
    desktop.shows(APP, Shown::Minimised).await;

    Finished::of(desktop.launch(&[])).await.expect_code(0);
    desktop.shows(APP, Shown::Open).await;
    desktop.press_in(APP, "ctrl+w").await;
    desktop.press_in(QUESTION, "Return").await;
    window.ends().await;
}

#[tokio::test]
async fn a_hidden_start_comes_into_view_when_the_tray_goes() {
    let desktop = Desktop::start([]);
    let (_manager, panel) = (desktop.manage_windows().await, desktop.start_panel(&[]));
    let hidden = desktop.launch(&["--hidden"]);
    let log = || super::log_of(&desktop.home.path());
    eventually("the app to start", || log().contains("started hidden").then_some(())).await;
    // Logging in a second time neither adds an instance nor shows this one.
    Finished::of(desktop.launch(&["--hidden"])).await.expect_code(0);
    assert_eq!(desktop.windows(APP), []);

    drop(panel);
    desktop.shows(APP, Shown::Minimised).await;

    let other = desktop.launch(&["--home", desktop.home.folder().join("other").to_str().unwrap()]);
    eventually("a window for another home", || (desktop.windows(APP).len() == 2).then_some(())).await;
    desktop.close_window().await;
    Finished::of(other).await.expect_code(0);

    let panel = desktop.start_panel(&[]);
    panel.click("Quit Errand");
    Finished::of(hidden).await.expect_code(0);
}
