//! Working in a Chrome that the person is using too.

use errand_protocol::{ApproveMode, Command, ErrorCode, Outcome, Response};
use errand_tests::cli::{Home, eventually};
use errand_tests::model::Reply;
use errand_tests::site::Site;
use serde_json::json;

use super::relay::{Fault, Relay};
use super::running::Chrome;
use super::says;
use crate::harness::{App, Bench, SHOP, SLOW_SHOP, click, navigate, stage};

/// The person's own tab. It signs them in, and keeps calling on a site that is blocked for Errand.
const THEIRS: &str = "<script>document.cookie = 'who=ada'; setInterval(() => fetch('{{bank}}echo?theirs', \
    {mode: 'no-cors'}), 200)</script>";
const WHO: &str = "<h1>Hello</h1><p id=who></p><script>who.textContent = document.cookie || 'nobody'</script>";
const FILES: &str = "<a id=get href=/bytes.bin download>Get</a><input id=give type=file><script>give.onchange = \
    async () => { const [file] = give.files; const bytes = new Uint8Array(await file.arrayBuffer()); \
    done([file.name, file.type, bytes.length, bytes.reduce((sum, byte, at) => sum + byte * (at % 7), 0)]) }</script>";
/// Every way in which a page can send a request. Each also calls on a site that is not blocked.
const REACHING: &str = "<button id=go>Go</button><script>go.onclick = async () => {
    const calls = who => `fetch('{{bank}}echo?ours-${who}', {mode: 'no-cors'}).catch(() => fetch('{{shop}}done?v=${who}'))`;
    const script = who => URL.createObjectURL(new Blob([calls(who)], {type: 'text/javascript'}));
    eval(calls('page')); new Worker(script('worker'));
    document.body.append(Object.assign(document.createElement('iframe'), {src: '{{bank}}echo?ours-frame'}));
    open('{{bank}}echo?ours-popup');
    if (location.search) { new SharedWorker(script('shared')); navigator.serviceWorker.register('/service.js'); }
    }</script>";

async fn bench_on(address: &str, keep: &str) -> Bench {
    let home = Home::new().with([("ERRAND_CDP", address), ("ERRAND_CDP_KEEP", keep)]);
    home.change_settings(|settings| {
        settings.approve = ApproveMode::All;
        settings.safety.blocked_sites = vec!["bank.localhost".to_owned()];
        settings.browser.navigation_timeout_seconds = 20;
    });
    Bench::in_home(home).await
}

fn calls_to_bank(site: &Site, words: &str) -> Vec<String> {
    let to_bank = |request: &String| request.starts_with(&format!("{}/echo?{words}", site.origin("bank")));
    site.received().into_iter().filter(to_bank).collect()
}

async fn their_tab_still_works(site: &Site) {
    let before = calls_to_bank(site, "theirs").len();
    eventually("the person's tab to go on", || (calls_to_bank(site, "theirs").len() > before).then_some(())).await;
}

async fn nothing_reaches_the_bank(bench: &Bench, site: &Site, senders: &[&str]) {
    let earlier = site.reported().len();
    bench.call("browser_click", json!({"target": "#go"})).await;
    for sender in senders {
        eventually(&format!("the request of {sender} to be refused"), || {
            assert_eq!(calls_to_bank(site, "ours"), [""; 0]);
            site.reported()[earlier..].contains(&(*sender).to_owned()).then_some(())
        })
        .await;
    }
    their_tab_still_works(site).await;
    assert_eq!(calls_to_bank(site, "ours"), [""; 0]);
}

async fn files_travel(bench: &Bench, site: &Site) {
    let bytes: Vec<u8> = (0..1_300_000_u32).map(|at| (at % 251) as u8).collect();
    site.file("bytes.bin", "text/plain", bytes.clone());
    bench.visit(&site.page("files", FILES)).await;
    says(&bench.press_on("#get").await, "Downloaded");
    assert!(std::fs::read(bench.folder.join("downloads/bytes.bin")).unwrap() == bytes);

    bench.put("scan é.pdf", &bytes);
    bench.done("browser_file_upload", json!({"target": "#give", "paths": ["scan é.pdf"]})).await;
    let sum: usize = bytes.iter().enumerate().map(|(at, byte)| usize::from(*byte) * (at % 7)).sum();
    let expected = format!("scan é.pdf,application/pdf,1300000,{sum}");
    eventually("the page to get the file", || site.reported().contains(&expected).then_some(())).await;
}

#[tokio::test]
async fn errand_keeps_to_its_own_tabs_and_to_its_rules_in_a_browser_that_is_in_use() {
    let site = Site::start().await;
    let (who, reaching) = (site.page("who", WHO), site.page("reaching", REACHING));
    let (bank, shop) = (site.origin("bank"), site.origin("shop"));
    let service =
        format!("fetch('{bank}/echo?ours-service', {{mode: 'no-cors'}}).catch(() => fetch('{shop}/done?v=service'))");
    site.file("service.js", "text/javascript", service.into_bytes());
    let chrome = Chrome::start(&site.page("first", "<script>document.cookie = 'who=ada'</script>")).await;

    // In a private window, with the person's tab opened while Errand is attached.
    let bench = bench_on(&chrome.address(), "nothing").await;
    says(&bench.visit(&who).await, "nobody");
    chrome.open(&site.page("theirs", THEIRS)).await;
    their_tab_still_works(&site).await;
    assert!(!bench.done("browser_tabs", json!({"action": "list"})).await.contains("theirs"));
    files_travel(&bench, &site).await;
    says(&bench.done("browser_navigate_back", json!({})).await, "nobody");
    assert!(bench.app.engine.watch(&bench.thread).unwrap().next().await.unwrap().starts_with(b"\xff\xd8"));
    let thread = bench.thread.clone();
    let Response::ReadBrowser(state) = bench.app.execute(Command::ReadBrowser { thread }).await else { panic!() };
    assert_eq!(state.remote, Some(format!("127.0.0.1:{}", chrome.port)));
    bench.visit(&format!("{reaching}?all")).await;
    nothing_reaches_the_bank(&bench, &site, &["page", "worker", "shared", "service"]).await;
    bench.close().await;
    chrome.shows(&["first", "theirs"]).await;

    // Beside the person's tabs, with their sign-ins.
    let bench = bench_on(&chrome.port.to_string(), "sign-ins").await;
    says(&bench.visit(&who).await, "who=ada");
    files_travel(&bench, &site).await;
    assert!(chrome.folder.path().join("Downloads/bytes.bin").exists());
    bench.visit(&reaching).await;
    nothing_reaches_the_bank(&bench, &site, &["page", "worker"]).await;
    bench.close().await;
    chrome.shows(&["first", "theirs"]).await;

    // In the tab that is in front, which had loaded before Errand came.
    site.page("inner", "<button onclick=\"this.after('Pressed')\">Inner</button>");
    let frames = "<iframe src={{pay}}inner></iframe><iframe srcdoc='<p>Same site</p>'></iframe>";
    chrome.open(&site.page("front", &format!("{REACHING}{frames}<script>onload = () => done('front')</script>"))).await;
    eventually("the tab to load", || site.reported().contains(&"front".to_owned()).then_some(())).await;
    let bench = bench_on(&chrome.address(), "tab").await;
    let view = bench.done("browser_snapshot", json!({})).await;
    ["/front", "Inner", "Same site"].iter().for_each(|words| says(&view, words));
    says(&bench.press_on("button[onclick]").await, "Pressed");
    nothing_reaches_the_bank(&bench, &site, &["page", "worker"]).await;
    says(&bench.done("browser_tabs", json!({"action": "close", "index": 0})).await, "left open");
    bench.close().await;
    chrome.shows(&["first", "front", "theirs"]).await;

    // A routine leaves that tab alone.
    let home = Home::new().with([("ERRAND_CDP", chrome.address().as_str()), ("ERRAND_CDP_KEEP", "tab")]);
    super::save_routine(&home, &format!("{who}?row={{row}}"));
    home.run(&["routine", "run", "visit", "--approve", "all"]).await.expect_code(0);
    assert!(site.received().iter().any(|request| request.contains("/who?row=0") && request.contains("who=ada")));
    chrome.shows(&["first", "front", "theirs"]).await;
    their_tab_still_works(&site).await;
}

#[tokio::test]
async fn a_link_that_dies_in_a_step_is_named_and_made_again() {
    let site = Site::start().await;
    let page = site.page("who", &format!("{WHO}{SLOW_SHOP}"));
    let chrome = Chrome::start("about:blank").await;
    let relay = Relay::before(&chrome, &[]).await;
    let bench = bench_on(&format!("ws://127.0.0.1:{}{}", relay.port, chrome.path), "nothing").await;
    for (fault, tool, arguments, awaited, outcome) in [
        (Fault::Cut, "browser_click", json!({"target": "button"}), "/order?", Outcome::Unknown),
        (Fault::Silence, "browser_navigate", json!({"url": format!("{page}?ms=600000")}), "/who?ms", Outcome::Failed),
    ] {
        says(&bench.visit(&page).await, "Hello");
        let failing = async {
            eventually("the request", || site.received().iter().any(|request| request.contains(awaited)).then_some(()))
                .await;
            relay.fail(fault);
        };
        let (result, ()) = tokio::join!(bench.call(tool, arguments), failing);
        says(&result.output.text, &format!("The connection to 127.0.0.1:{} was lost", relay.port));
        assert_eq!((result.outcome, result.fatal), (outcome, None));
    }
    says(&bench.visit(&page).await, "Hello");
    bench.close().await;
    chrome.shows(&["about:blank"]).await;
}

#[tokio::test]
async fn the_command_line_attaches_through_a_gateway_and_tells_no_secret() {
    let site = Site::start().await;
    let page = site.page("shop", SHOP);
    let chrome = Chrome::start(&page).await;
    let (port, wanted) = (chrome.port, ["token=numbatT7", "x-grid-key: numbatH3"]);
    // It passes a container's name on as the host, which Chrome refuses.
    let gateway = Relay::start(move |head| match wanted.iter().all(|words| head.contains(words)) {
        true => Ok((port, head.replacen("?token=numbatT7", "", 1).replace("host: 127.0.0.1", "host: chrome"))),
        false => Err("401 Unauthorized"),
    })
    .await;
    let script = [Reply::call("browser_snapshot", json!({})), click("Sort"), Reply::text("Sorted."), navigate(&page)];
    let (home, model) = stage(script).await;
    let home = home.with([("ERRAND_CDP_HEADERS", "X-Grid-Key: numbatH3"), ("ERRAND_CHROMIUM", "/no/browser/here")]);
    let address = |token| format!("127.0.0.1:{}/?token={token}", gateway.port);

    let done =
        home.run(&["run", "Sort this page", "--cdp", &address("numbatT7"), "--keep", "tab"]).await.expect_code(0);
    assert_eq!(site.take_reported().await, ["sorted"]);
    chrome.shows(&["shop"]).await;

    let task = format!("Open {page}");
    let refused = home.run(&["run", &task, "--json", "--cdp", &address("numbatWrong")]).await.expect_code(1);
    says(&refused.stdout, &format!("could not connect to 127.0.0.1:{}: it refused the token", gateway.port));
    [navigate(&page), Reply::text("Opened.")].into_iter().for_each(|reply| model.push(reply));
    let thread = refused.last_event()["thread"].as_str().unwrap().to_owned();
    let resumed = home.run(&["resume", &thread, "--cdp", &address("numbatT7")]).await.expect_code(0);
    says(&model.requests().pop().unwrap().last_result(), "Sort");

    let unusable = home.run(&["mcp", "--cdp", "ftp://numbatT7@127.0.0.1"]).await.expect_code(2);
    says(&unusable.stderr, "The browser's address is not one");
    assert!(!format!("{:?}", [done, refused, resumed, unusable]).contains("numbat"));
    super::secrets::assert_nowhere("numbat", &home, &model);
}

#[tokio::test]
async fn an_address_that_is_no_browser_is_explained() {
    let (site, home) = (Site::start().await, Home::new());
    site.file("other/json/version", "application/json", b"{}".to_vec());
    let app = App::open(&home);
    let root = site.at("127.0.0.1");
    for (address, words) in [
        (errand_tests::model::unreachable_url(), "refused"),
        (root.clone(), "no browser is at that address"),
        (format!("{root}/other/json/version"), "not a browser's debugging port"),
        (format!("{root}/devtools/page/1"), "address of one tab"),
    ] {
        let settings = json!({"source": "running", "remotes": [{"text": address}]});
        let error = app.refusal(Command::TestBrowsers { settings: serde_json::from_value(settings).unwrap() }).await;
        assert_eq!(error.code, ErrorCode::BrowserFailed);
        says(&error.cause, words);
    }
    app.quit().await;
}
