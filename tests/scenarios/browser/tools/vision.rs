//! Marked screenshots, visual mode, device scales, and models that cannot see.

use errand_tests::cli::Home;
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::site::Site;
use image::RgbImage;
use serde_json::{Value, json};

use super::visit::{Visit, capture, file_in, omits, says};

/// A small green spot on a canvas, below the fold, that only a picture shows.
const SPOT: &str = "<body style='margin: 0; height: 3000px'>
    <canvas id=map width=1200 height=600 style='position: absolute; top: 700px'
      onclick='done(Math.hypot(event.offsetX - 1006, event.offsetY - 406) < 3)'></canvas>
    <script>const pen = map.getContext('2d'); pen.fillStyle = '#00ff00'; pen.fillRect(1000, 400, 12, 12)</script>";

async fn picture(visit: &mut Visit, tool: &str, arguments: Value) -> (String, RgbImage) {
    let reply = visit.mcp.call(&format!("browser_{tool}"), arguments).await.unwrap();
    let [jpeg] = &reply.images[..] else { panic!("{} images with:\n{}", reply.images.len(), reply.text) };
    (reply.text, image::load_from_memory(jpeg).unwrap().to_rgb8())
}

/// How many pixels of a region are neither black, white nor grey.
fn coloured(picture: &RgbImage, [left, top, right, bottom]: [u32; 4]) -> usize {
    let pixels = (top..bottom).flat_map(|y| (left..right).map(move |x| picture.get_pixel(x, y).0));
    pixels.filter(|pixel| pixel.iter().max().unwrap() - pixel.iter().min().unwrap() > 80).count()
}

fn centre_of_green(picture: &RgbImage) -> Value {
    let green = picture.enumerate_pixels().filter(|(.., pixel)| pixel[1] > 200 && pixel[0] < 100 && pixel[2] < 100);
    let (x, y, count) = green.fold((0, 0, 0), |sum, (x, y, _)| (sum.0 + x, sum.1 + y, sum.2 + 1));
    assert!(count > 50, "the spot is not in the picture");
    json!({"x": x / count, "y": y / count})
}

#[tokio::test]
async fn marks_are_drawn_on_the_picture_and_not_on_the_page() {
    let mut visit = Visit::start().await;
    let button = |top| format!("<button style='position: absolute; left: 300px; top: {top}px; width: 100px'></button>");
    let buttons: String = [100, 200, 1300, 2100, 2200, 2300].map(button).concat();
    let watch = "window.changes = 0; scrollTo(0, 1000); new MutationObserver(records => changes += records.length)
        .observe(document, {subtree: true, childList: true, attributes: true, characterData: true})";
    let page = format!("<style>button {{ height: 30px }}</style><body style='height: 3000px'>{buttons}");
    visit.show(&page).await;
    visit.value(&format!("{{ {watch} }}")).await;

    let around_the_button = [260, 280, 440, 350];
    let (text, marked) = picture(&mut visit, "take_screenshot", json!({})).await;
    says(&text, &["1280x800", "2 above, 3 below"]);
    assert!(coloured(&marked, around_the_button) > 100);
    assert_eq!(coloured(&marked, [0, 0, 1280, 800]), coloured(&marked, around_the_button));
    let (_, plain) = picture(&mut visit, "take_screenshot", json!({"marks": false})).await;
    assert_eq!(coloured(&plain, around_the_button), 0);

    let (text, whole) = picture(&mut visit, "take_screenshot", json!({"fullPage": true, "filename": "all"})).await;
    assert!(whole.height() >= 3000);
    assert_eq!(image::open(file_in(&text)).unwrap().to_rgb8(), whole);
    assert_eq!(visit.value("[changes, scrollY]").await, json!([0, 1000]));
    let (_, one) = picture(&mut visit, "take_screenshot", json!({"target": "button:first-of-type"})).await;
    assert_eq!(one.dimensions(), (100, 30));
}

#[tokio::test]
async fn a_point_in_the_picture_is_the_same_point_on_the_page_at_any_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let mut visit = Visit::start_with(|settings| settings.browser.device_scale = scale).await;
        visit.show(SPOT).await;
        assert_eq!(visit.value("devicePixelRatio").await.as_f64(), Some(scale));
        visit.ok("mouse_wheel", json!({"deltaY": 600, "x": 100, "y": 100})).await;
        let (_, screen) = picture(&mut visit, "take_screenshot", json!({})).await;
        visit.ok("mouse_click_xy", centre_of_green(&screen)).await;
        assert_eq!(visit.site.take_reported().await, ["true"], "at scale {scale}");
        says(&visit.refused("mouse_click_xy", json!({"x": 2000, "y": 10})).await, &["1280"]);
    }
}

#[tokio::test]
async fn visual_mode_speaks_only_in_coordinates() {
    let mut visit = Visit::start_with(|settings| {
        (settings.browser.visual_mode, settings.browser.device_scale) = (true, 2.0);
    })
    .await;
    let tools = Value::from(visit.mcp.tools().await).to_string();
    says(&tools, &["browser_mouse_click_xy", "browser_type"]);
    omits(&tools, &["\"target\"", "startTarget", "refs", "browser_snapshot", "browser_find", "\"browser_click\""]);

    let button =
        |n| format!("<button style='position: absolute; left: {n}00px; top: 300px' onclick=done({n})>B{n}</button>");
    let page = format!(
        "{}<input aria-label=Name onchange=done(value) style='position: absolute; left: 900px; top: 600px'>",
        (1..=7).map(button).collect::<String>()
    );
    let url = visit.site.page("page", &page);
    let (opened, screen) = picture(&mut visit, "navigate", json!({"url": url})).await;
    assert_eq!(screen.dimensions(), (1280, 800));
    for hundred in [100, 400, 700] {
        assert!(coloured(&screen, [hundred, 0, hundred + 25, 13]) > 100, "no label at x = {hundred}");
        assert!(coloured(&screen, [0, hundred, 25, hundred + 13]) > 100, "no label at y = {hundred}");
    }

    let (missed, _) = picture(&mut visit, "mouse_click_xy", json!({"x": 215, "y": 250})).await;
    says(&missed, &["No text or control changed"]);
    assert_eq!(missed.matches("button \"B").count(), 5, "{missed}");
    let [x, y] = [r#"nearest controls:\n  button "B2" at (\d+),"#, r#""B2" at \d+,(\d+)"#]
        .map(|pattern| capture(&missed, pattern).parse::<u32>().unwrap());
    let (hit, _) = picture(&mut visit, "mouse_click_xy", json!({"x": x, "y": y})).await;
    assert_eq!(visit.site.take_reported().await, ["2"]);
    let (typed, _) = picture(&mut visit, "type", json!({"x": 950, "y": 610, "text": "Åse", "submit": true})).await;
    assert_eq!(visit.site.take_reported().await, ["Åse"]);

    let failed = visit.refused("navigate", json!({"url": "/status/404"})).await;
    let back = visit.ok("navigate_back", json!({})).await;
    omits(&[opened, missed, hit, typed, failed, back].concat(), &["[e", "browser_snapshot"]);

    visit.show(SPOT).await;
    let (_, screen) = picture(&mut visit, "mouse_wheel", json!({"deltaY": 650})).await;
    visit.ok("mouse_click_xy", centre_of_green(&screen)).await;
    assert_eq!(visit.site.take_reported().await, ["true"]);
}

#[tokio::test]
async fn a_model_without_vision_is_never_sent_an_image() {
    let site = Site::start().await;
    let url = site.page("page", "<button>Pay</button>");
    for vision in [true, false] {
        let model = ScriptedModel::play([
            Reply::call("browser_navigate", json!({"url": url})),
            Reply::call("browser_take_screenshot", json!({})),
            Reply::text("Seen."),
        ])
        .await;
        let home = Home::new().with(model.environment());
        home.change_settings(|settings| (settings.model.vision, settings.browser.visual_mode) = (vision, true));
        home.run(&["run", &format!("Look at {url}")]).await.expect_code(0);

        let requests = model.requests();
        assert_eq!(requests.iter().any(|request| !request.images().is_empty()), vision);
        assert_eq!(requests[0].tool_names().contains(&"browser_take_screenshot"), vision);
        assert_eq!(requests[1].find_ref("Pay").is_none(), vision);
    }
}
