//! Errand's own browser: its proxy, how it presents itself, CAPTCHAs, and its release when idle.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use errand_protocol::{Answer, ApproveMode, Command, Response, ThreadId};
use errand_tests::cli::{Home, eventually};
use errand_tests::keyring::Keyring;
use errand_tests::model::Reply;
use errand_tests::portal;
use errand_tests::site::Site;
use serde_json::json;
use url::Url;

use super::relay::Relay;
use super::says;
use crate::harness::{App, Bench, ask, navigate, stage};

const MARKS: &str = "<p id=marks></p><script>marks.textContent = `webdriver ${navigator.webdriver}, \
    headless ${/Headless/.test(navigator.userAgent + JSON.stringify(navigator.userAgentData))}`</script>";

#[tokio::test]
async fn the_browser_and_the_model_go_through_a_proxy_that_wants_a_password() {
    let site = Site::start().await;
    site.page("marks", MARKS);
    let at = |host| format!("{}/marks", site.at(host));
    let (home, model) = stage([navigate(&at("far.test")), navigate(&at("a.near.test")), Reply::text("Done.")]).await;
    let model_url = model.base_url().replace("127.0.0.1", "model.test").replace("localhost", "model.test");
    let ports = [&at("far.test"), &model_url].map(|url| Url::parse(url).unwrap().port());
    let password = format!("Basic {}", BASE64_STANDARD.encode("ada:numbat@9"));
    let proxy = Relay::start(move |head| {
        let port = Url::parse(head.split(' ').nth(1).unwrap()).ok().and_then(|url| url.port());
        match port.filter(|port| ports.contains(&Some(*port))) {
            None => Err("502 Bad Gateway"),
            Some(port) if head.contains(&password) => Ok((port, head.to_owned())),
            Some(_) => Err("407 Proxy Authentication Required\r\nproxy-authenticate: Basic realm=\"Office\""),
        }
    })
    .await;
    let address = format!("http://ada:numbat%409@127.0.0.1:{}", proxy.port);
    let home = home.with([
        ("ERRAND_BROWSER_PROXY", &address),
        ("ERRAND_MODEL_PROXY", &address),
        ("ERRAND_BASE_URL", &model_url),
    ]);
    home.change_settings(|settings| settings.browser.proxy_bypass = vec!["near.test".to_owned()]);

    let app = App::open(&home);
    app.complete("Look").await;
    for result in model.requests().pop().unwrap().texts("tool") {
        says(&result, "webdriver true, headless true");
    }
    let passed = |host| proxy.passed().iter().any(|head| head.lines().next().unwrap().contains(host));
    assert_eq!(["model.test", "far.test", "near.test"].map(passed), [true, true, false]);
    let direct = site.received().into_iter().find(|request| request.contains("near.test")).unwrap();
    assert!(!direct.contains("proxy-"), "{direct}");
    app.quit().await;
    super::secrets::assert_nowhere("numbat", &home, &model);

    let bench = Bench::in_home(Home::new().with([("ERRAND_BROWSER_PROXY", address.replace("409", "408"))])).await;
    says(&bench.refused("browser_navigate", json!({"url": at("far.test")})).await, "407");
    bench.close().await;
}

#[tokio::test]
async fn an_ordinary_chrome_has_no_marks_and_still_leaves_captchas_to_the_person() {
    let (site, home) = (Site::start().await, Home::new());
    home.change_settings(|settings| (settings.browser.ordinary, settings.approve) = (true, ApproveMode::All));
    let bench = Bench::in_home(home).await;
    says(&bench.visit(&site.page("marks", MARKS)).await, "webdriver false, headless false");
    assert!(site.received().iter().all(|request| request.contains("Chrome/") && !request.contains("Headless")));

    site.page("recaptcha/api2/bframe", "<button id=tile onclick=\"done('tile')\">Tile</button>");
    let page = "<label><input id=box type=checkbox onclick=\"done('box')\">I’m not a robot</label>\
        <label>Type the CAPTCHA <input id=code></label><label>CAPTCHA site key <input id=key></label>\
        <iframe src={{pay}}recaptcha/api2/bframe></iframe>";
    bench.visit(&site.page("guarded", page)).await;
    for target in ["#box", "#tile"] {
        says(&bench.refused("browser_click", json!({"target": target})).await, "only the person may answer");
    }
    says(&bench.refused("browser_type", json!({"target": "#code", "text": "x7"})).await, "only the person may answer");
    bench.done("browser_type", json!({"target": "#key", "text": "abc"})).await;
    assert_eq!(site.reported(), [""; 0]);
    bench.close().await;
}

#[tokio::test]
async fn an_idle_browser_is_checkpointed_and_released_and_then_chromium_ends() {
    let Some(mut keyring) = Keyring::of_this_process() else { return };
    keyring.unlock();
    let site = portal::start().await;
    let mail = site.at("mail.test");
    // It stores its note only when it is told to, which is after the run and its checkpoint are over.
    let note = "<p id=shown></p><script>shown.textContent = localStorage.note; const poll = setInterval(async () => { \
        if ((await fetch('/now')).ok) { localStorage.note = 'written late'; clearInterval(poll); done('written') } }, 100)</script>";
    site.page("note", note);
    let open = |path| navigate(&format!("{mail}/{path}"));
    let first =
        [open("login"), Reply::call("browser_login", json!({})), open("note"), ask("More?"), Reply::text("Done.")];
    let (home, model) = stage(first.into_iter().chain([open("note"), open("inbox"), Reply::text("Done.")])).await;
    let home = home.with(keyring.environment());
    home.change_settings(|settings| settings.browser.idle_minutes = 0.05);
    let app = App::open(&home);
    app.execute(super::secrets::saving_login(&mail)).await;

    let thread = app.start("Sign in at mail.test").await;
    app.answer(&thread, Answer::Approved).await;
    app.question(&thread).await;
    // A run that waits for the person keeps its browser, however long that takes.
    tokio::time::sleep(Duration::from_secs(5)).await;
    assert_eq!(open_tabs(&app, &thread).await, 1);
    assert!(has_chromium());
    app.answer(&thread, Answer::Text { text: "No".to_owned() }).await;
    app.done(&thread).await;
    // So does the person who has taken over.
    app.execute(Command::TakeOver { thread: thread.clone() }).await;
    tokio::time::sleep(Duration::from_secs(1)).await;
    site.file("now", "text/plain", Vec::new());
    assert_eq!(site.take_reported().await, ["written"]);
    tokio::time::sleep(Duration::from_secs(4)).await;
    assert_eq!(open_tabs(&app, &thread).await, 1);
    app.execute(Command::HandBack { thread: thread.clone() }).await;

    eventually("Chromium to end", || (!has_chromium()).then_some(())).await;
    assert_eq!(open_tabs(&app, &thread).await, 0);
    app.say(&thread, "Look again").await;
    app.done(&thread).await;
    let results = model.requests().pop().unwrap().texts("tool");
    says(&results[4], "written late");
    says(&results[5], "Inbox of ada");
    app.quit().await;
}

async fn open_tabs(app: &App, thread: &ThreadId) -> usize {
    let Response::ReadBrowser(state) = app.execute(Command::ReadBrowser { thread: thread.clone() }).await else {
        panic!()
    };
    state.tabs.len()
}

/// The test has a process of its own, so any browser that this has started is the engine's.
fn has_chromium() -> bool {
    let read =
        |process: &std::fs::DirEntry, file| std::fs::read_to_string(process.path().join(file)).unwrap_or_default();
    let parent = format!("PPid:\t{}\n", std::process::id());
    let mut processes = std::fs::read_dir("/proc").unwrap().flatten();
    processes
        .any(|process| read(&process, "status").contains(&parent) && read(&process, "cmdline").contains("--headless"))
}
