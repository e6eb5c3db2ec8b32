//! The person at the browser: the agent pauses, their input works, and none of it is recorded.

use errand_protocol::{
    Answer, BrowserInput, BrowserState, Command, Driver, Dropdown, ErrorCode, MouseAction, Response, RunStatus,
};
use errand_tests::cli::{PATIENCE, eventually};
use errand_tests::model::{Gate, Reply};
use errand_tests::portal::{PASSWORD, USERNAME, form};
use errand_tests::window::Display;
use serde_json::json;

use super::world::{World, says, world};
use crate::harness::{App, last_step};

impl World {
    async fn take_over(&self) {
        self.app.execute(Command::TakeOver { thread: self.thread.clone() }).await;
    }

    async fn hand_back(&self) {
        self.app.execute(Command::HandBack { thread: self.thread.clone() }).await;
    }

    async fn input(&self, input: BrowserInput) -> Option<Dropdown> {
        match self.app.execute(Command::SendInput { thread: self.thread.clone(), input }).await {
            Response::SendInput(dropdown) => dropdown,
            other => panic!("{other:?}"),
        }
    }

    /// In pixels of the default viewport.
    async fn mouse(&self, action: MouseAction, x: f64, y: f64) -> Option<Dropdown> {
        let (x, y, buttons) = (x / 1280.0, y / 800.0, u8::from(action != MouseAction::Up));
        self.input(BrowserInput::Mouse { action, x, y, button: 0, buttons, clicks: 1, modifiers: Vec::new() }).await
    }

    async fn click_at(&self, x: f64, y: f64) {
        self.mouse(MouseAction::Down, x, y).await;
        self.mouse(MouseAction::Up, x, y).await;
    }

    async fn key(&self, key: &str) {
        self.input(BrowserInput::Key { key: key.to_owned(), modifiers: Vec::new() }).await;
    }

    async fn browser_until(&self, holds: impl Fn(&BrowserState) -> bool) -> BrowserState {
        let polling = async {
            loop {
                match self.app.execute(Command::ReadBrowser { thread: self.thread.clone() }).await {
                    Response::ReadBrowser(state) if holds(&state) => return state,
                    _ => tokio::time::sleep(std::time::Duration::from_millis(20)).await,
                }
            }
        };
        tokio::time::timeout(PATIENCE, polling).await.unwrap()
    }

    async fn arrives_at(&self, path: &str) -> BrowserState {
        self.browser_until(|state| state.tabs.iter().any(|tab| tab.active && !tab.loading && tab.url.ends_with(path)))
            .await
    }
}

#[tokio::test]
async fn a_sign_in_by_hand_is_not_recorded_and_can_be_kept() {
    let mut world = world!();
    world.show("mail.test", &form("/session").replace("name=user", "name=user autofocus")).await;
    world.begin("request_takeover", json!({"reason": "Please sign in"})).await;
    world.app.question(&world.thread).await;
    world.take_over().await;
    let entries = world.app.log(&world.thread).await.len();
    world.input(BrowserInput::Text { text: USERNAME.into() }).await;
    world.key("Tab").await;
    for character in PASSWORD.chars() {
        world.key(&character.to_string()).await;
    }
    world.key("Enter").await;
    assert_eq!(world.arrives_at("/inbox").await.sign_in_offer.as_deref(), Some("mail.test"));
    world.site.page("echo-password", &format!("Your password is {PASSWORD}"));
    world.input(BrowserInput::Navigate { address: format!("{}/echo-password", world.site.at("mail.test")) }).await;
    world.arrives_at("/echo-password").await;
    assert_eq!(world.app.log(&world.thread).await.len(), entries);

    world.hand_back().await;
    world.result().await;
    let told = world.model.requests().pop().unwrap().last_text();
    assert!(told.contains("handed it back") && told.contains("Your password is ••••••"), "{told}");
    says(
        &world.asked("navigate", json!({"url": world.site.at("other.test")}), Answer::Denied).await.0.text,
        "has read mail.test",
    );

    world.app.execute(Command::AnswerSignInOffer { thread: world.thread.clone(), keep: true }).await;
    world.restart().await;
    world.new_thread("Read mail.test").await;
    says(&world.open(&format!("{}/inbox", world.site.at("mail.test"))).await, "Inbox of ada");
    world.finish().await;
}

#[tokio::test]
async fn taking_over_pauses_the_agent_whatever_it_is_doing() {
    let world = world!();
    world.show("shop.test", "<button onclick=\"done('clicked')\">Next</button>").await;
    let input = Command::SendInput { thread: world.thread.clone(), input: BrowserInput::Reload };
    assert_eq!(world.app.refusal(input).await.code, ErrorCode::InvalidInput);

    world.begin("wait_for", json!({"time": 120})).await;
    world.app.action_under_way(&world.thread).await;
    world.take_over().await;
    world.hand_back().await;
    says(&world.result().await, "took over");

    let gate = Gate::new();
    world.model.push(Reply::call("browser_click", json!({"target": "button"})).held(&gate));
    world.app.say(&world.thread, "Go on").await;
    gate.reached().await;
    world.take_over().await;
    gate.open();
    let requests = world.model.requests().len();
    world.app.until(&world.thread, |log| json!(last_step(log)).to_string().contains("took over").then_some(())).await;
    world.click_at(20.0, 18.0).await;
    assert_eq!(world.site.take_reported().await, ["clicked"]);
    world.app.stop(&world.thread).await;
    assert_eq!((world.app.ending(&world.thread).await.0, world.model.requests().len()), (RunStatus::Stopped, requests));

    // Stop works under a page's dialog too, and the history is still one that the service accepts.
    world.hand_back().await;
    world.show("shop.test", "<button onclick=\"alert('Hello')\">Next</button>").await;
    world.call("click", json!({"target": "button"})).await;
    let stalled = Gate::new();
    world.model.push(Reply::text("Never").stalled(&stalled));
    world.app.say(&world.thread, "Go on").await;
    stalled.reached().await;
    world.app.stop(&world.thread).await;
    says(&world.call("handle_dialog", json!({"accept": true})).await, "Accepted");
    world.finish().await;
}

#[tokio::test]
async fn the_person_has_mouse_drag_wheel_dropdowns_dialogs_address_and_tabs() {
    let world = world!();
    world.home.change_settings(|settings| settings.safety.blocked_sites = vec!["bad.test".into()]);
    world.site.page("size", "<body style='margin: 0'><select style='width: 200px; height: 40px' onchange=done(value)><option>S<option disabled>M<option>L</select>");
    let page = format!(
        r#"<style>body > * {{ position: fixed; left: 0; width: 200px; height: 80px; border: 0 }}</style>
           <body style="height: 3000px" onscroll="done('scrolled'); onscroll = null">
           <iframe style="top: 0" src="{}/size"></iframe><div style="top: 100px" draggable=true>Card</div>
           <div style="top: 200px" ondragover="event.preventDefault()" ondrop="done('dropped')">Pile</div>
           <button style="top: 300px" onclick="done(prompt('Name?'))">Ask</button><a style="top: 400px" href=/letters target=_blank>Letters</a>"#,
        world.site.at("pay.test")
    );
    world.show("shop.test", &page).await;
    world.take_over().await;

    let dropdown = world.mouse(MouseAction::Down, 50.0, 20.0).await.unwrap();
    let options: Vec<_> =
        dropdown.options.iter().map(|option| (&*option.label, option.selected, option.disabled)).collect();
    assert_eq!((options, dropdown.y), (vec![("S", true, false), ("M", false, true), ("L", false, false)], 0.05));
    world.mouse(MouseAction::Up, 50.0, 20.0).await;
    world.input(BrowserInput::Choose { index: 2 }).await;
    assert_eq!(world.site.take_reported().await, ["L"]);

    world.mouse(MouseAction::Down, 50.0, 120.0).await;
    for y in [130.0, 150.0, 180.0, 220.0, 240.0] {
        world.mouse(MouseAction::Move, 50.0, y).await;
    }
    world.mouse(MouseAction::Up, 50.0, 240.0).await;
    assert_eq!(world.site.take_reported().await, ["dropped"]);
    world.input(BrowserInput::Wheel { x: 0.5, y: 0.5, delta_x: 0.0, delta_y: 300.0 }).await;
    assert_eq!(world.site.take_reported().await, ["scrolled"]);

    world.click_at(50.0, 320.0).await;
    assert_eq!(world.browser_until(|state| state.dialog.is_some()).await.dialog.unwrap().message, "Name?");
    world.input(BrowserInput::AnswerDialog { accept: true, text: Some("Ada".into()) }).await;
    assert_eq!(world.site.take_reported().await, ["Ada"]);

    world.site.page("letters", "<body onload=\"done('opened')\">");
    world.click_at(20.0, 410.0).await;
    assert_eq!(world.site.take_reported().await, ["opened"]);
    assert_eq!(world.arrives_at("/letters").await.tabs.len(), 2);
    for address in [world.site.at("bad.test"), "file:///etc/hostname".to_owned(), "two words".to_owned()] {
        world
            .app
            .refusal(Command::SendInput { thread: world.thread.clone(), input: BrowserInput::Navigate { address } })
            .await;
    }
    let local = world.site.page("local", "<body onload=\"done('loaded')\">");
    world.input(BrowserInput::Navigate { address: local }).await;
    assert_eq!(world.site.take_reported().await, ["loaded"]);
    world.input(BrowserInput::Back).await;
    world.arrives_at("/letters").await;
    world.input(BrowserInput::NewTab).await;
    world.input(BrowserInput::CloseTab { index: 0 }).await;
    world.input(BrowserInput::SelectTab { index: 0 }).await;
    assert_eq!(world.arrives_at("/letters").await.tabs.len(), 2);
    world.finish().await;
}

#[tokio::test]
async fn a_real_window_brings_its_sign_in_back() {
    let (mut world, display) = (world!(), Display::start());
    // The engine's own environment has no display, so its browser gets this one through a launcher.
    let launcher = world.home.folder().join("launcher");
    let script =
        format!("#!/bin/sh\nDISPLAY={} exec '{}' \"$@\"\n", display.name, errand_tests::binaries::chromium().display());
    std::fs::write(&launcher, script).unwrap();
    std::fs::set_permissions(&launcher, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    world.home = world.home.with([("ERRAND_CHROMIUM", launcher)]);
    world.app = App::open(&world.home);

    // This page stands for the person: it signs in as soon as it is not in a headless browser.
    let page = format!(
        r#"{}<script>if (!navigator.userAgent.includes('Headless') && !navigator.webdriver) {{
             localStorage.device = document.cookie;
             const body = new URLSearchParams({{ user: '{USERNAME}', pass: '{PASSWORD}' }});
             fetch('/session', {{ method: 'POST', body }}).then(() => location = '/home');
           }} else document.cookie = 'visited=1'</script>"#,
        form("/session")
    );
    world.site.page("home", "<iframe src=/inbox onload=\"done('in')\"></iframe>");
    world.show("mail.test", &page).await;
    world.begin("request_takeover", json!({"reason": "It wants a passkey"})).await;
    world.app.question(&world.thread).await;
    world.app.execute(Command::OpenRealWindow { thread: world.thread.clone() }).await;
    world.browser_until(|state| state.driver == Driver::RealWindow).await;
    eventually("the window to sign in", || world.site.reported().pop()).await;
    world.hand_back().await;
    assert_eq!(
        world.browser_until(|state| state.driver == Driver::Agent).await.sign_in_offer.as_deref(),
        Some("mail.test")
    );
    world.app.done(&world.thread).await;
    says(&world.model.requests().pop().unwrap().last_text(), "Inbox of ada");
    says(&world.show("mail.test", "<script>document.write(localStorage.device)</script>").await, "visited=1");
    world.finish().await;
}
