//! Errands in the real browser, as the window shows them.

use errand_tests::cli::eventually;
use errand_tests::model::{Gate, Reply, ScriptedModel};
use errand_tests::site::Site;
use errand_tests::window::{Desktop, Window};
use image::{Rgb, RgbImage};
use serde_json::json;

use super::{CHAT, LIVE_VIEW, THREADS};

const PICTURE: &str = "[aria-label='Live browser'] canvas";

#[tokio::test]
async fn a_task_on_the_manual_is_watched_confirmed_answered_and_kept() {
    let site = Site::start().await;
    let manual = site.url("docs/");
    let model = ScriptedModel::play([
        Reply::call("browser_navigate", json!({"url": manual})).reasoning("The manual has a search box."),
        Reply::with(|seen| {
            Reply::call(
                "browser_type",
                json!({"target": seen.ref_of("Quick search"), "text": "zipfile", "submit": true}),
            )
        }),
        Reply::call("browser_wait_for", json!({"text": "Search finished"})),
        Reply::call("browser_snapshot", json!({})),
        Reply::call("request_confirmation", json!({"action": "Open the first result"})),
        Reply::with(|seen| Reply::call("browser_click", json!({"target": seen.ref_of("link \"zipfile")}))),
        Reply::with(|seen| {
            let view = seen.last_result();
            let address = view.split_whitespace().find(|word| word.contains("/library/zipfile.html")).unwrap();
            assert!(view.contains("Work with ZIP archives"), "{view}");
            Reply::text(&format!("Use **zipfile**. See [its page]({address})."))
        }),
    ])
    .await;
    let desktop = Desktop::start(model.environment());
    let window = desktop.open().await;

    window.send(&format!("Which module in {manual} reads ZIP archives?")).await;
    window.sees(CHAT, "Open the first result").await;
    window.sees(THREADS, "Needs you").await;
    window.sees(LIVE_VIEW, "/docs/search.html?q=zipfile").await;
    let results = window.paints(PICTURE, looks_like_text).await;
    assert_eq!(model.requests().len(), 5, "the run went on before it was approved");

    window.click("Approve").await;
    window.sees(&format!("{CHAT} strong"), "zipfile").await;
    window.sees(LIVE_VIEW, "/docs/library/zipfile.html").await;
    window.sees(LIVE_VIEW, "Work with ZIP archives").await;
    window.paints(PICTURE, |page| looks_like_text(page) && share_changed(&results, page) > 0.1).await;
    window.no_longer_sees(THREADS, "Needs you").await;
    window.sees("main header", "tokens").await;

    window.click("its page").await;
    eventually("the link to open", || desktop.opened_links().contains("/docs/library/zipfile.html").then_some(()))
        .await;

    let before = window.text_of(CHAT).await;
    for part in ["The manual has a search box.", "Typed", "Approved", "Clicked", "Use zipfile. See its page."] {
        assert!(before.contains(part), "no {part:?} in:\n{before}");
    }
    assert_eq!(before.matches("Open the first result").count(), 1, "the confirmation is also a step:\n{before}");
    check_steps_open(&window, &manual).await;
    window.audit("steps").await;
    window.quit().await;

    let window = desktop.open().await;
    window.sees(CHAT, "See its page").await;
    assert_eq!(window.text_of(CHAT).await, before);
    check_steps_open(&window, &manual).await;
}

async fn check_steps_open(window: &Window, address: &str) {
    let steps = window.text_of(".step-summary").await;
    // Only the last of several quick steps is sure to have a picture.
    window.click(steps.lines().last().unwrap()).await;
    window.holds("document.querySelector('img[alt=\"The page after this step\"]').naturalWidth > 0").await;
    window.click(steps.lines().next().unwrap()).await;
    window.sees(CHAT, &format!("\"url\": \"{address}\"")).await;
    window.sees(CHAT, "Quick search").await;
}

#[tokio::test]
async fn the_live_view_follows_the_browser_and_a_killed_app_leaves_none() {
    let site = Site::start().await;
    let page = site.page(
        "paint",
        "<body style='background: #f00'>
         <button style='position: fixed; left: 50%; top: 25%; width: 25%; height: 10%'
                 onclick=\"document.body.style.background = '#00f'\">Paint</button>",
    );
    let (before_click, before_close) = (Gate::new(), Gate::new());
    let click_gate = before_click.clone();
    let model = ScriptedModel::play([
        Reply::call("browser_navigate", json!({"url": page})),
        Reply::with(move |seen| {
            Reply::call("browser_click", json!({"target": seen.ref_of("Paint")})).held(&click_gate)
        }),
        Reply::call("browser_close", json!({})).held(&before_close),
        Reply::text("It is blue now."),
        Reply::call("browser_navigate", json!({"url": page})),
        Reply::text("Never sent").held(&Gate::new()),
    ])
    .await;
    let desktop = Desktop::start(model.environment());
    let window = desktop.open().await;
    let (red, blue) = (Rgb([255, 0, 0]), Rgb([0, 0, 255]));

    window.send(&format!("Paint {page}")).await;
    window.paints(PICTURE, |picture| is_mostly(picture, red)).await;
    before_click.open();
    window.paints(PICTURE, |picture| is_mostly(picture, blue)).await;
    let marked =
        window.holds("['left', 'top'].map(side => parseFloat(document.querySelector('.live-highlight').style[side]))");
    assert_eq!(serde_json::from_value::<[f64; 2]>(marked.await).unwrap().map(f64::round), [50.0, 25.0]);

    // The page is still by now, so the picture comes back only if watching afresh brings a frame.
    window.click("Hide the live browser").await;
    window.no_longer_sees(LIVE_VIEW, "Files").await;
    window.click("Show browser").await;
    window.paints(PICTURE, |picture| is_mostly(picture, blue)).await;

    before_close.open();
    window.sees(CHAT, "It is blue now.").await;
    window.no_longer_sees(LIVE_VIEW, "Files").await;

    window.send("Open it again").await;
    window.paints(PICTURE, |picture| is_mostly(picture, red)).await;
    model.wait_for_request(6).await;
    assert!(!desktop.home.browser_processes().is_empty());
    window.kill().await;
    eventually("Chromium to end", || desktop.home.browser_processes().is_empty().then_some(())).await;

    let window = desktop.open().await;
    window.sees(CHAT, "Open it again").await;
    model.push(Reply::text("It is open."));
    window.click("Continue").await;
    window.sees(CHAT, "It is open.").await;
}

fn share(picture: &RgbImage, counts: impl Fn(&Rgb<u8>) -> bool) -> f64 {
    picture.pixels().filter(|pixel| counts(pixel)).count() as f64 / picture.pixels().len() as f64
}

fn alike(one: &Rgb<u8>, other: &Rgb<u8>) -> bool {
    one.0.iter().zip(other.0).all(|(one, other)| one.abs_diff(other) < 16)
}

fn is_mostly(picture: &RgbImage, colour: Rgb<u8>) -> bool {
    share(picture, |pixel| alike(pixel, &colour)) > 0.9
}

/// White paper, with more ink on it than the view's own "waiting" line has.
fn looks_like_text(picture: &RgbImage) -> bool {
    share(picture, |pixel| pixel.0[0] > 220) > 0.5 && share(picture, |pixel| pixel.0[0] < 180) > 0.01
}

fn share_changed(before: &RgbImage, after: &RgbImage) -> f64 {
    before.pixels().zip(after.pixels()).filter(|(one, other)| !alike(one, other)).count() as f64
        / after.pixels().len() as f64
}
