//! A secret reaches neither the model nor the disk, even from a page that shows it.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use errand_protocol::Answer::{Approved, Denied};
use errand_protocol::ApproveMode;
use errand_tests::portal::{CANARY, FIELDS, PASSWORD};
use image::RgbImage;
use serde_json::json;

use super::world::{World, says, world};

/// It stays where it is, and shows the password in every way that it can.
const INDISCREET: &str = r#"<style>#echo { position: fixed; left: 0; top: 300px; width: 300px; height: 40px; font-size: 30px }
    [name=pass] { position: fixed; left: 0; top: 400px; width: 300px; height: 40px }</style>
  <form onsubmit="event.preventDefault(); tell(pass.value)">FIELDS<button>Sign in</button></form>
  <button id=show onclick="const old = document.forms[0].pass; old.replaceWith(Object.assign(old.cloneNode(), { type: 'text' }))">Show</button>
  <div id=echo></div><p id=long></p><table><tr><th>Key<th>Value<tr><td>User<td>ada<tr><td>Password<td id=cell></table>
  <input id=note aria-label=Note oninput="done(value)">
  <script>function tell(secret) {
    echo.innerHTML = `<b>${secret.slice(0, 4)}</b>${secret.slice(4)}`;
    cell.textContent = document.title = show.title = secret;
    long.textContent = `${'x '.repeat(135)}${secret} and more`;
    document.forms[0].pass.setAttribute('value', secret);
    console.error(JSON.stringify({ secret }), btoa(unescape(encodeURIComponent(secret))));
  }</script>"#;

fn is_black(picture: &RgbImage, top: u32) -> bool {
    (5..295).all(|x| (top + 5..top + 35).all(|y| picture.get_pixel(x, y).0.iter().all(|channel| *channel < 40)))
}

async fn screenshot(world: &World) -> RgbImage {
    world.call("take_screenshot", json!({})).await;
    let request = world.model.requests().pop().unwrap();
    let jpeg = BASE64_STANDARD.decode(request.images().pop().unwrap().split_once(',').unwrap().1).unwrap();
    image::load_from_memory(&jpeg).unwrap().into_rgb8()
}

#[tokio::test]
async fn a_page_that_reveals_the_password_gives_nothing_away() {
    let world = world!();
    world.save_login("mail.test", |_| ()).await;
    world.home.change_settings(|settings| settings.approve = ApproveMode::All);
    world.show("mail.test", &INDISCREET.replace("FIELDS", FIELDS)).await;
    assert!(!is_black(&screenshot(&world).await, 300));
    says(&world.call("login", json!({})).await, "Password | ••••••");
    world.call("click", json!({"target": "#show"})).await;
    let steps = world.screenshots().await.len();
    world.call("hover", json!({"target": "#show"})).await;

    let picture = screenshot(&world).await;
    assert!(is_black(&picture, 300) && is_black(&picture, 400) && !is_black(&picture, 600));
    let store = world.home.store();
    let taken = || {
        store
            .entries(&world.thread, 0)
            .unwrap()
            .iter()
            .filter(|entry| json!(entry)["body"]["type"] == "screenshot_taken")
            .count()
    };
    errand_tests::cli::eventually("the step's picture", || (taken() > steps).then_some(())).await;
    assert!(is_black(&world.picture(&world.screenshots().await.pop().unwrap()), 300));

    for (tool, arguments, told) in [
        ("snapshot", json!({}), "••••••"),
        ("read", json!({"all": true}), "••••••"),
        ("inspect", json!({"target": "[name=pass]"}), "••••••"),
        ("snapshot", json!({"target": "#echo b"}), "no text"),
        ("find", json!({"text": "x x x"}), "x x"),
        ("extract", json!({"target": "table"}), "Password | ••••••"),
        ("console_messages", json!({}), "{\"secret\":\"••••••\"}"),
        ("tabs", json!({"action": "list"}), "••••••"),
        ("pdf_save", json!({}), "shows a password"),
        ("evaluate", json!({"function": "() => [...document.forms[0].pass.value].reverse().join()"}), "Refused"),
        // None of these may confirm a guess.
        ("find", json!({"regex": &CANARY[..5]}), "Nothing visible"),
        ("wait_for", json!({"text": &CANARY[..5], "time": 0.2}), "has not appeared"),
        ("inspect", json!({"target": format!("[value^={}]", &CANARY[..5])}), "neither a ref nor"),
    ] {
        says(&world.call(tool, arguments).await, told);
    }

    world.call("click", json!({"target": "[name=pass]"})).await;
    for key in ["Backspace", "Control+a", "Control+c", "Control+x"] {
        world.call("press_key", json!({"key": key})).await;
    }
    world.call("click", json!({"target": "#note"})).await;
    world.call("press_key", json!({"key": "Control+v"})).await;
    world.call("press_key", json!({"key": "z"})).await;
    assert_eq!(world.site.take_reported().await.concat(), "z");
    world.finish().await;
}

#[tokio::test]
async fn an_address_another_site_and_a_later_start_give_nothing_away() {
    let mut world = world!();
    world.sign_in("mail.test").await;
    world.site.page("got", "<h1>Got it</h1>");
    world.show("mail.test", &format!("<form action=/got>{FIELDS}<button>Sign in</button></form>")).await;
    says(&world.call("login", json!({})).await, "/got?user=ada&pass=••••••");
    says(&world.call("evaluate", json!({"function": "() => location.search.length"})).await, "Refused");

    world.restart().await;
    world.new_thread("Look at mail.test").await;
    world.site.page("leak", &format!("<body style='margin: 0; font-size: 30px'>{PASSWORD}"));
    let frame = format!("style='position: fixed; left: 0; top: 300px' src='{}/leak'", world.site.at("other.test"));
    let view = world.show("mail.test", &format!("<p>Your password is {PASSWORD}</p><iframe {frame}></iframe>")).await;
    assert_eq!(view.matches("••••••").count(), 2, "{view}");
    let picture = screenshot(&world).await;
    assert!(is_black(&picture, 300) && !is_black(&picture, 600));
    says(&world.call("find", json!({"text": &CANARY[..5]})).await, "cannot be searched");
    world.show("mail.test", &format!("<pre>{}</pre>", BASE64_STANDARD.encode(PASSWORD))).await;
    says(&world.call("take_screenshot", json!({})).await, "cannot be pictured");
    world.finish().await;
}

#[tokio::test]
async fn a_script_runs_unasked_only_to_read_a_site_that_is_not_signed_in() {
    let world = world!();
    world.show("shop.test", "<h1>Lamps</h1><button onclick=\"done('paid')\">Pay</button>").await;
    let script = |source: &str| json!({"function": source});
    says(&world.call("evaluate", script("() => document.querySelector('h1').textContent")).await, "Result: \"Lamps\"");
    for source in [
        "() => document.querySelector('button').click()",
        "async () => { await 0; done('paid') }",
        "({ get a() { done('paid') } })",
        "0); } catch {} }, done('paid'), function () { try { (0",
        "() => { throw new (class extends Error { get name() { done('paid') } })() }",
    ] {
        let (question, _) = world.asked("evaluate", script(source), Denied).await;
        assert_eq!(question.card.unwrap().values[0].value, source);
    }
    world.asked("evaluate", script("() => done('asked')"), Approved).await;
    assert_eq!(world.site.take_reported().await, ["asked"]);

    world.sign_in("mail.test").await;
    let thrown =
        world.asked("evaluate", script("() => { throw document.querySelector('h1').textContent }"), Denied).await.1;
    assert!(!thrown.contains("Inbox"), "{thrown}");
    let (question, result) =
        world.asked("evaluate", script("() => document.querySelector('h1').textContent"), Approved).await;
    assert!(question.text.contains("signed in to mail.test") && question.always.is_none(), "{question:?}");
    says(&result, "Inbox of ada");
    world.finish().await;
}
