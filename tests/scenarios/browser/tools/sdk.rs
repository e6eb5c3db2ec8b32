//! `errand mcp`, as the official TypeScript SDK's client sees it.

use std::process::Stdio;

use errand_tests::binaries::{built, in_tests};
use errand_tests::cli::{Finished, Home, eventually};
use errand_tests::site::Site;
use serde_json::json;
use tokio::process::Command;

use super::visit::says;

const SHARED_WITH_PLAYWRIGHT: &str = "navigate navigate_back snapshot find click type fill_form select_option \
    press_key hover drag file_upload handle_dialog tabs wait_for take_screenshot mouse_move_xy mouse_click_xy \
    mouse_drag_xy mouse_wheel evaluate console_messages pdf_save resize close";

#[tokio::test]
async fn the_official_client_lists_the_tools_and_does_a_task() {
    let (site, home) = (Site::start().await, Home::new());
    let url = site.page(
        "shop",
        "<input id=who aria-label=Name><button onclick=\"done(who.value); innerText = 'Ordered'\">Order</button>",
    );
    let mut node = Command::new("node");
    node.arg(in_tests("mcp-client.mjs")).arg(built("errand")).arg(url);
    node.env_clear().envs(home.variables()).current_dir(home.folder()).kill_on_drop(true);
    let child = node.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let seen = Finished::of(child).await.expect_code(0).last_event();

    assert_eq!(seen["server"], "errand");
    for name in SHARED_WITH_PLAYWRIGHT.split(' ') {
        assert!(seen["tools"].as_array().unwrap().contains(&json!(format!("browser_{name}"))), "{name}");
    }
    says(seen["clicked"].as_str().unwrap(), &["Ordered"]);
    assert_eq!(site.take_reported().await, ["Åse"]);
    assert_eq!(seen["image"], json!({"mimeType": "image/jpeg", "signature": "ffd8ff"}));
    assert_eq!(seen["refusal"]["isError"], true);
    says(seen["refusal"]["content"][0]["text"].as_str().unwrap(), &["e999"]);
    eventually("Chromium to end", || home.browser_processes().is_empty().then_some(())).await;
}
