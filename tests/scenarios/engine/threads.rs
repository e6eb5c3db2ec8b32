//! Listing, searching, renaming and deleting threads, their browsers, and several running at once.

use errand_protocol::{Activity, Answer, BrowserState, Command, ErrorCode, Event, Response};
use errand_tests::cli::{Home, PATIENCE};
use errand_tests::model::{Gate, Reply, ScriptedModel};
use errand_tests::site::Site;

use crate::harness::{App, SHOP, confirm, navigate, next_matching, stage};

#[tokio::test]
async fn search_finds_titles_messages_and_answers_and_text_stays_text() {
    let (home, _model) = stage(["Die Straße ist lang.", "It is 100% wool."].map(Reply::text)).await;
    let app = App::open(&home);
    let street = app.complete("Ask about a street\nin ÉVORA").await;
    let hat = app.complete("Robert's \"hat\"; DROP TABLE threads").await;
    app.execute(Command::RenameThread { thread: street.clone(), title: "  ΟΔΟΣ \n one ".into() }).await;

    let titles: Vec<_> = app.threads("").await.into_iter().map(|summary| summary.title).collect();
    assert_eq!(titles, ["Robert's \"hat\"; DROP TABLE threads", "ΟΔΟΣ one"]);
    for (search, found) in [
        ("évora", vec![&street]),
        ("STRASSE", vec![&street]),
        ("οδος lang", vec![&street]),
        ("%", vec![&hat]),
        ("'s \"hat\";", vec![&hat]),
        ("_", vec![]),
        ("wool évora", vec![]),
    ] {
        let threads = app.threads(search).await;
        assert_eq!(threads.iter().map(|summary| &summary.id).collect::<Vec<_>>(), found, "{search}");
    }
    app.quit().await;
}

#[tokio::test]
async fn deleting_a_running_thread_stops_it_and_removes_its_files() {
    let gate = Gate::new();
    let (home, _model) = stage([Reply::text("Kept."), Reply::text("Never").held(&gate)]).await;
    let app = App::open(&home);
    let kept = app.complete("Keep").await;
    let thread = app.start("Remove").await;
    gate.reached().await;
    let mut events = app.engine.subscribe();
    app.execute(Command::DeleteThread { thread: thread.clone() }).await;

    next_matching(&mut events, |event| (event == Event::ThreadDeleted { thread: thread.clone() }).then_some(())).await;
    assert_eq!(
        app.threads("").await.into_iter().map(|summary| summary.id).collect::<Vec<_>>(),
        std::slice::from_ref(&kept)
    );
    assert!(home.store().entries(&thread, 0).unwrap().is_empty());
    let mut files = std::fs::read_dir(home.path().join("threads")).unwrap();
    assert!(files.all(|file| file.unwrap().file_name().to_str().unwrap().starts_with(&kept.0)));
    assert_eq!(app.refusal(Command::ReadThread { thread }).await.code, ErrorCode::NotFound);
    app.quit().await;
}

#[tokio::test]
async fn a_threads_browser_is_announced_streamed_and_closed() {
    let site = Site::start().await;
    let url = site.page("shop", SHOP);
    let (home, _model) = stage([navigate(&url), Reply::text("Open.")]).await;
    let app = App::open(&home);
    let mut events = app.engine.subscribe();
    let thread = app.start(&url).await;
    let mut frames = app.engine.watch(&thread).unwrap();
    let shows = |event, url: Option<&str>| match event {
        Event::Browser { state, .. } => (state.tabs.first().map(|tab| tab.url.as_str()) == url).then_some(()),
        _ => None,
    };
    next_matching(&mut events, |event| shows(event, Some(&url))).await;
    app.done(&thread).await;
    assert!(tokio::time::timeout(PATIENCE, frames.next()).await.unwrap().unwrap().starts_with(&[0xff, 0xd8]));

    let read = Command::ReadBrowser { thread: thread.clone() };
    assert!(matches!(app.execute(read.clone()).await, Response::ReadBrowser(state) if state.tabs.len() == 1));
    app.execute(Command::CloseBrowser { thread }).await;
    next_matching(&mut events, |event| shows(event, None)).await;
    assert_eq!(app.execute(read).await, Response::ReadBrowser(BrowserState::default()));
    app.quit().await;
}

#[tokio::test]
async fn threads_run_at_once_with_their_cookies_apart() {
    let site = Site::start().await;
    let sign_in = site.page("sign-in", "<script>document.cookie = location.search.slice(1) + '=in'</script>");
    let whoami = site.page("whoami", "<body><script>document.body.append(`Cookies: (${document.cookie})`)</script>");
    let model = ScriptedModel::decide(move |request| match request.texts("tool").len() {
        0 => navigate(request.last_text().lines().next().unwrap()),
        1 => confirm("Go on?"),
        2 => navigate(&whoami),
        _ => Reply::text(&request.last_result()),
    })
    .await;
    let home = Home::new().with(model.environment());
    let app = App::open(&home);
    let mut threads = Vec::new();
    for name in ["ada", "bob", "cyd"] {
        threads.push((name, app.start(&format!("{sign_in}?{name}")).await));
    }
    for (_, thread) in &threads {
        app.question(thread).await;
    }
    assert!(app.threads("").await.iter().all(|summary| summary.activity == Activity::Waiting));
    for (_, thread) in &threads {
        app.answer(thread, Answer::Approved).await;
    }
    for (name, thread) in &threads {
        app.done(thread).await;
        let found = app.threads(&format!("({name}=in)")).await;
        assert_eq!(found.iter().map(|summary| &summary.id).collect::<Vec<_>>(), [thread]);
    }
    app.quit().await;
}
