//! The settings that choose the tools, the timeouts, the viewport and a window.

use std::process::Stdio;

use errand_tests::cli::{Home, eventually};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::visit::{Visit, says};

#[tokio::test]
async fn disabled_tools_the_viewport_and_the_timeouts_apply() {
    let mut visit = Visit::start_with(|settings| {
        settings.disabled_tools = vec!["browser_hover".to_owned()];
        (settings.browser.viewport_width, settings.browser.viewport_height) = (700, 500);
        (settings.browser.action_timeout_seconds, settings.browser.navigation_timeout_seconds) = (60, 10);
    })
    .await;
    let names: Vec<_> = visit.mcp.tools().await.into_iter().map(|mut tool| tool["name"].take()).collect();
    assert!(names.contains(&json!("browser_click")) && !names.contains(&json!("browser_hover")), "{names:?}");

    // The default timeout would wait for this page.
    says(&visit.refused("navigate", json!({"url": visit.site.url("echo?ms=25000")})).await, &["10 s"]);

    // The default timeout would give up on this handler.
    let slow = "const end = Date.now() + 9000; while (Date.now() < end); innerText = 'Counted'";
    visit.show(&format!("<button onclick=\"{slow}\">Count</button>")).await;
    assert_eq!(visit.value("[innerWidth, innerHeight]").await, json!([700, 500]));
    says(&visit.refused("hover", json!({"target": "button"})).await, &["browser_hover"]);
    says(&visit.click("button").await, &["Counted"]);
}

/// An X server whose screen is the file `Xvfb_screen0`.
struct Display(Child);

impl Drop for Display {
    fn drop(&mut self) {
        // Not KILL, after which Xvfb would leave its socket behind.
        kill_process(Pid::from_raw(self.0.id().unwrap().cast_signed()).unwrap(), Signal::TERM).unwrap();
    }
}

#[tokio::test]
async fn a_window_shows_only_when_asked_for() {
    const PAGE: &str = "<body style='background: #ff00ff'><button onclick=\"done('clicked')\">Go</button>";
    let folder = tempfile::tempdir().unwrap();
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset", "-fbdir"]);
    let mut display = Display(xvfb.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let number = BufReader::new(display.0.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    let page_is_on_screen = || {
        let screen = std::fs::read(folder.path().join("Xvfb_screen0")).unwrap();
        screen.chunks_exact(4).filter(|pixel| pixel[..3] == [255, 0, 255]).count() > 500_000
    };

    for visible in [false, true] {
        let home = Home::new().with([("DISPLAY", format!(":{number}"))]);
        home.change_settings(|settings| settings.browser.visible = visible);
        let mut visit = Visit::start_in(home).await;
        visit.show(PAGE).await;
        visit.click("button").await;
        assert_eq!(visit.site.take_reported().await, ["clicked"]);
        assert_eq!(visit.value("[innerWidth, innerHeight]").await, json!([1280, 800]));
        let what = if visible { "the page to be on the screen" } else { "the screen to be empty" };
        eventually(what, || (page_is_on_screen() == visible).then_some(())).await;
        visit.mcp.close().await;
    }
}
