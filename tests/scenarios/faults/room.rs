//! What a month of use must not do: fill the disk, or mix up the threads that run at once.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use errand_protocol::{Answer, Command, EntryBody, Event, ThreadId};
use errand_tests::cli::{Home, eventually};
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::site::Site;
use serde_json::json;

use super::{files_in, says, store_thread};
use crate::harness::{App, SHOP, click, confirm, navigate, stage};

/// A file in a thread's screenshots that seems to be this large and this old.
fn plant(home: &Home, thread: &ThreadId, name: &str, megabytes: u64, hours: u64) -> PathBuf {
    let path = home.path().join(format!("threads/{thread}/screenshots/{name}"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let file = File::create(&path).unwrap();
    file.set_len(megabytes * 1_000_000).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
    path
}

#[tokio::test]
async fn the_oldest_screenshots_go_past_the_cap_of_a_thread_and_of_the_home() {
    let site = Site::start().await;
    let shop = site.page("shop", SHOP);
    let (home, _model) = stage([navigate(&shop), Reply::text("Open.")]).await;
    let name = |number: u64| format!("{number:012x}.jpg");
    let thread = store_thread(&home, "a1", "Open the shop");
    let own = [1, 2, 3].map(|hours| plant(&home, &thread, &name(hours), 20, hours));
    let persons = plant(&home, &thread, "holiday.jpg", 2_000, 999);
    let others: Vec<_> =
        (10..35).map(|hours| plant(&home, &ThreadId(format!("b{hours}")), &name(0), 40, hours)).collect();

    let app = App::open(&home);
    app.say(&thread, &shop).await;
    let taken = |body: &EntryBody| match body {
        EntryBody::ScreenshotTaken { image, .. } => Some(image.clone()),
        _ => None,
    };
    let image = app.until(&thread, |log| log.iter().find_map(|entry| taken(&entry.body))).await;
    eventually("the oldest to go", || (!others[24].exists()).then_some(())).await;
    assert_eq!(own.each_ref().map(|file| file.exists()), [true, true, false]);
    assert_eq!(others.iter().position(|file| !file.exists()), Some(23));
    assert!(persons.exists());
    app.execute(Command::ReadScreenshot { thread: thread.clone(), image }).await;
    says(&app.refusal(Command::ReadScreenshot { thread, image: name(3) }).await.cause, &["no longer kept"]);
    app.quit().await;
}

#[tokio::test]
async fn deleting_a_thread_gives_back_its_room_and_leaves_none_of_its_words() {
    let home = Home::new();
    store_thread(&home, "a1", "Kept");
    let files = || files_in(&home.path()).into_iter().map(|file| fs::read(home.path().join(file)).unwrap());
    let size = || files().map(|bytes| bytes.len()).sum::<usize>();
    let app = App::open(&home);
    let before = size();
    let thread = store_thread(&home, "b2", &"pelican ".repeat(250_000));
    plant(&home, &thread, "000000000000.jpg", 1, 0);
    assert!(size() > before + 5_000_000);

    app.execute(Command::DeleteThread { thread }).await;
    assert!(size() <= before, "{} bytes, from {before}", size());
    assert!(files().all(|bytes| !String::from_utf8_lossy(&bytes).contains("pelican")));
    assert_eq!(app.threads("").await.len(), 1);
    app.quit().await;
}

#[tokio::test]
async fn eight_threads_at_once_all_finish_with_nothing_crossing_between_them() {
    const NAMES: [&str; 8] = ["heron", "otter", "lynx", "marten", "plover", "stoat", "walrus", "zebra"];
    let site = Site::start().await;
    let enter = "<script>const who = location.search.slice(1); document.cookie = `${who}=in`; localStorage[who] = 1;\
        </script><button onclick='location = `/attachment/${who}.csv`'>Fetch</button>";
    let show = "<body><script>document.body.append(`Seen: ${document.cookie} (${Object.keys(localStorage)})`)</script>";
    let (enter, show) = (site.page("enter", enter), site.page("show", show));
    let model = ScriptedModel::decide(move |request| {
        let address = request.texts("user")[0].split_whitespace().next().unwrap().to_owned();
        let name = address.rsplit('?').next().unwrap();
        match request.texts("tool").len() {
            0 => navigate(&address),
            1 => click("Fetch"),
            2 => Reply::call("write_file", json!({"path": "mine.txt", "content": name})),
            // Every thread waits here until all have got this far.
            3 => confirm(&format!("Go on, {name}?")),
            4 => navigate(&show),
            _ => Reply::text(&request.last_result()),
        }
    })
    .await;
    let home = Home::new().with(model.environment());
    home.change_settings(|settings| settings.browser.action_timeout_seconds = 60);
    let app = App::open(&home);
    let mut events = app.engine.subscribe();
    let tasks = NAMES.map(|name| format!("{enter}?{name}"));
    let threads = futures::future::join_all(tasks.iter().map(|task| app.start(task))).await;
    for thread in &threads {
        app.question(thread).await;
    }
    for thread in &threads {
        app.answer(thread, Answer::Approved).await;
    }

    let named = |text: &str| Vec::from_iter(NAMES.into_iter().filter(|name| text.contains(name)));
    for (name, thread) in NAMES.into_iter().zip(&threads) {
        app.done(thread).await;
        let (log, folder) = (format!("{:?}", app.log(thread).await), home.store().folder(thread));
        says(&log, &[&format!("Seen: {name}=in ({name})")]);
        assert_eq!(named(&log), [name]);
        eventually("the download", || files_in(&folder).into_iter().find(|file| file.ends_with(format!("{name}.csv"))))
            .await;
        assert_eq!(named(&format!("{:?}", files_in(&folder))), [name]);
        assert_eq!(fs::read_to_string(folder.join("mine.txt")).unwrap(), name);
    }
    assert!(model.requests().iter().all(|request| named(&request.body["messages"].to_string()).len() == 1));
    app.quit().await;
    while let Some(event) = events.next().await {
        if let Event::Entry { thread, .. } | Event::Delta { thread, .. } | Event::Browser { thread, .. } = &event {
            let own = NAMES[threads.iter().position(|known| known == thread).unwrap()];
            assert!(named(&format!("{event:?}")).iter().all(|name| *name == own), "{event:?}");
        }
    }
}
