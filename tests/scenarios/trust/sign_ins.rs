//! Staying signed in: across threads and restarts, only where the site is granted, and in persistent profiles.

use errand_protocol::Answer::{Always, Approved};
use errand_protocol::{Command, ErrorCode, Response, RunStatus};
use errand_tests::model::Reply;
use errand_tests::portal::{PASSWORD, USERNAME};
use errand_tests::wiki::Wiki;
use serde_json::json;

use super::world::{says, world};

/// `?put` stores a little of everything, and the page shows what is stored.
const STORAGE: &str = r#"<p id=shown></p><script>
  const opening = indexedDB.open('auth', 3);
  opening.onupgradeneeded = () => opening.result.createObjectStore('tokens', { keyPath: 'id' }).createIndex('by', 'who');
  opening.onsuccess = () => {
    const tokens = opening.result.transaction('tokens', 'readwrite').objectStore('tokens');
    if (location.search) {
      localStorage.token = 'wombatK42-local';
      tokens.put({ id: 1, who: 'ada', until: new Date(7), key: new Uint8Array([4, 2]), roles: new Set(['a']) });
    }
    tokens.index('by').get('ada').onsuccess = ({ target: { result } }) => done([
      localStorage.token?.length, result?.until.getTime(), result?.key.constructor.name, result?.key[1], result?.roles.has('a'),
    ].join());
  };</script>"#;

#[tokio::test]
async fn a_sign_in_is_kept_for_the_threads_that_are_granted_its_site_until_sign_out() {
    let mut world = world!();
    let origin = world.site.at("mail.test");
    let [inbox, storage] = ["inbox", "storage"].map(|path| format!("{origin}/{path}"));
    world.site.page("storage", STORAGE);
    world.sign_in("mail.test").await;
    world.open(&format!("{storage}?put")).await;
    let stored = ["15,7,Uint8Array,2,true"];
    assert_eq!(world.site.take_reported().await, stored);
    world.restart().await;

    world.new_thread("Read my mail").await;
    says(&world.open(&inbox).await, "Signed out");
    let (question, result) = world.asked("login", json!({}), Approved).await;
    says(&question.text, "you have not named it");
    says(&result, "Inbox of ada");

    world.new_thread("Read my mail at mail.test").await;
    says(&world.open(&inbox).await, "Inbox of ada");
    world.open(&storage).await;
    assert_eq!(world.site.take_reported().await, stored);
    world.call("close", json!({})).await;
    says(&world.open(&inbox).await, "Inbox of ada");
    assert!(world.recipients_of(".errand").is_empty());

    world.home.run(&["login", "sign-out", &origin]).await.expect_code(0);
    says(&world.open(&inbox).await, "Signed out");
    world.open(&storage).await;
    assert_eq!(world.site.take_reported().await, [",,,,"]);
    world.restart().await;
    says(&world.open(&inbox).await, "Signed out");
    world.finish().await;
}

#[tokio::test]
async fn a_rotating_token_signs_nobody_out() {
    let mut world = world!();
    let [inbox, rotate] = ["inbox", "rotate"].map(|path| format!("{}/{path}", world.site.at("mail.test")));
    world.sign_in("mail.test").await;
    let threads = [world.thread.clone(), world.new_thread("Also mail.test").await];
    for thread in threads.iter().cycle().take(4) {
        world.thread = thread.clone();
        says(&world.open(&rotate).await, "Inbox of ada");
    }
    world.model.push(Reply::call("browser_navigate", json!({"url": rotate})));
    world.model.push(Reply::text("Done."));
    world.home.run(&["run", "In another process, mail.test"]).await.expect_code(0);
    says(&world.open(&inbox).await, "Inbox of ada");

    // The page renews its token after the last action, with no step to notice it.
    world
        .show("mail.test", "<script>setTimeout(() => fetch('/rotate').then(() => done('renewed')), 1500)</script>")
        .await;
    assert_eq!(world.site.take_reported().await, ["renewed"]);
    world.restart().await;
    says(&world.open(&inbox).await, "Inbox of ada");
    world.finish().await;
}

#[tokio::test]
async fn a_profile_keeps_everything_under_the_keyrings_key_for_one_process_at_a_time() {
    let mut world = world!();
    let start = async |world: &mut super::world::World| {
        world.model.push(Reply::text("Ready."));
        let started = world
            .app
            .execute(Command::StartInProfile {
                profile: "Work".into(),
                text: "Hello".into(),
                options: Default::default(),
            })
            .await;
        let Response::StartInProfile(thread) = started else { unreachable!() };
        world.thread = thread;
        world.app.ending(&world.thread).await
    };
    let shows = "<script>document.write('Cookie of ' + document.cookie.length)</script>";
    start(&mut world).await;
    world.show("mail.test", "<script>document.cookie = 'a=' + 'wombat' + 'K42; max-age=9999'</script>").await;

    world.model.push(Reply::call("browser_navigate", json!({"url": world.site.at("mail.test")})));
    let rival = world.home.run(&["run", "--profile", "work", "Hello"]).await.expect_code(1);
    says(&rival.stderr, "another Errand process");
    world.restart().await;
    let cookies = rusqlite::Connection::open(world.home.path().join("profiles/work/Default/Cookies")).unwrap();
    let value: Vec<u8> = cookies.query_row("SELECT encrypted_value FROM cookies", [], |row| row.get(0)).unwrap();
    assert_eq!(&value[..3], b"v11", "v10 is Chromium's fixed key");
    drop(cookies);

    says(&world.show("mail.test", shows).await, "Cookie of 11");
    start(&mut world).await;
    says(&world.show("mail.test", shows).await, "Cookie of 11");
    world.new_thread("Outside the profile, mail.test").await;
    says(&world.show("mail.test", shows).await, "Cookie of 0");

    world.app.execute(Command::DeleteProfile { name: "work".into() }).await;
    assert!(!world.home.path().join("profiles/work").exists());
    assert_eq!(world.app.refusal(Command::CreateProfile { name: "../up".into() }).await.code, ErrorCode::InvalidInput);
    world.keyring.lock();
    let (status, error) = start(&mut world).await;
    assert_eq!((status, error.unwrap().code), (RunStatus::Failed, ErrorCode::Keyring));
    world.finish().await;
}

#[tokio::test]
async fn dokuwiki_is_signed_in_to_edited_after_one_approval_and_still_signed_in_after_a_restart() {
    let mut world = world!();
    let wiki = Wiki::start(USERNAME, PASSWORD).await;
    world.save_login("", |login| login.origins = vec![wiki.origin.clone()]).await;
    let page = format!("{}/doku.php?id=start", wiki.origin);
    world.new_thread(&format!("Add milk to {page}")).await;
    let target = |world: &super::world::World, name| world.model.requests().pop().unwrap().ref_of(name);

    world.open(&page).await;
    world.call("click", json!({"target": target(&world, "Log In")})).await;
    says(&world.asked("login", json!({}), Always).await.1, "Wiki Editor");
    says(&world.call("click", json!({"target": target(&world, "Edit this page")})).await, "Nothing yet");
    world.call("type", json!({"target": "#wiki__text", "text": "====== Notes ======\nBuy milk."})).await;
    world.begin("click", json!({"target": target(&world, "button \"Save")})).await;
    let card = world.app.question(&world.thread).await.1.card.unwrap();
    assert!(card.values.iter().any(|shown| shown.value.ends_with("Buy milk.")), "{card:?}");
    says(&wiki.start_page(), "Nothing yet");
    world.app.answer(&world.thread, Approved).await;
    says(&world.result().await, "Buy milk.");
    says(&wiki.start_page(), "Buy milk.");

    world.restart().await;
    world.new_thread(&format!("Who am I at {page}?")).await;
    says(&world.open(&page).await, "Wiki Editor");
    world.finish().await;
}
