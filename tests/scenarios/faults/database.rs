//! A database that is read-only, damaged in part, or taken further by a newer Errand.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use errand_protocol::{Command, Event, Settings};
use errand_tests::cli::{Finished, Home};
use errand_tests::model::{Gate, Reply};

use super::launcher::Launcher;
use super::{database, garble, says, store_thread};
use crate::harness::{App, next_matching, stage};

#[tokio::test]
async fn a_read_only_database_is_named_and_works_again_once_it_is_writable() {
    let (home, _model) = stage([Reply::text("Hello.")]).await;
    store_thread(&home, "a1", "Kept");
    let (launcher, path) = (Launcher::unprivileged(&home), home.path().join("errand.db"));
    let bytes = fs::read(&path).unwrap();
    for (place, read_only, writable) in [(&path, 0o400, 0o600), (&home.path(), 0o500, 0o700)] {
        fs::set_permissions(place, PermissionsExt::from_mode(read_only)).unwrap();
        let refusal = launcher.run(&["run", "Say hello"]).await;
        fs::set_permissions(place, PermissionsExt::from_mode(writable)).unwrap();
        says(&refusal.expect_code(1).stderr, &["errand.db", "read-only", "ERRAND_HOME"]);
    }
    assert!(fs::read(&path).unwrap() == bytes);
    launcher.run(&["run", "Say hello"]).await.expect_code(0);
    says(&launcher.run(&["threads"]).await.stdout, &["Kept", "Say hello"]);
}

#[tokio::test]
async fn whichever_page_is_wiped_the_damage_is_named_and_the_file_left_alone() {
    const PAGE: usize = 4096;
    let home = Home::new();
    let thread = store_thread(&home, "a1", &"A long message. ".repeat(1_000));
    let path = home.path().join("errand.db");
    let (sound, log) = (fs::read(&path).unwrap(), home.store().entries(&thread, 0).unwrap());
    let mut readable = 0;
    for page in 0..sound.len() / PAGE {
        let mut damaged = sound.clone();
        damaged[page * PAGE..][..PAGE].fill(0);
        fs::write(&path, &damaged).unwrap();
        match errand_store::Store::open(&home.path()).and_then(|store| store.entries(&thread, 0)) {
            Ok(read) => {
                assert_eq!(read, log);
                readable += 1;
            }
            Err(error) => says(&error.to_string(), &["errand.db is damaged", "backup"]),
        }
        assert!(fs::read(&path).unwrap() == damaged, "page {page}");
    }
    assert!((1..sound.len() / PAGE).contains(&readable));

    fs::write(&path, &sound[..sound.len() / 2]).unwrap();
    says(&home.run(&["threads"]).await.expect_code(1).stderr, &["errand.db is damaged"]);
    says(&home.run(&["doctor"]).await.expect_code(1).stdout, &["FAILED   database", "is damaged"]);
}

#[tokio::test]
async fn one_damaged_thread_holds_up_no_other_and_can_be_deleted() {
    let (home, _model) = stage([Reply::text("Hello.")]).await;
    let (damaged, cut_off) = (store_thread(&home, "a1", "Damaged"), store_thread(&home, "b2", "Cut off"));
    let app = App::open(&home);
    let mut events = app.engine.subscribe();
    garble(&home, &damaged);
    database(&home).execute("UPDATE threads SET run_open = 1 WHERE id = 'b2'", []).unwrap();
    says(&app.ending(&cut_off).await.1.unwrap().cause, &["was closed"]);

    let other = app.complete("Say hello").await;
    next_matching(&mut events, |event| matches!(event, Event::Entry { thread, .. } if thread == other).then_some(()))
        .await;
    says(&app.refusal(Command::ReadThread { thread: damaged.clone() }).await.cause, &["is damaged"]);
    app.execute(Command::DeleteThread { thread: damaged }).await;
    assert_eq!(app.threads("").await.len(), 2);
    app.quit().await;
}

#[tokio::test]
async fn an_errand_that_is_running_keeps_off_a_database_that_a_newer_one_has_migrated() {
    let gate = Gate::new();
    let (home, _model) = stage([Reply::text("Too late.").held(&gate)]).await;
    let (store, run) = (home.store(), home.command(&["run", "Say hello"]).spawn().unwrap());
    gate.reached().await;
    let newer = database(&home);
    newer.pragma_update(None, "user_version", 999).unwrap();
    let writes = || newer.pragma_query_value(None, "data_version", |row| row.get::<_, i64>(0)).unwrap();
    let before = writes();
    gate.open();
    says(&Finished::of(run).await.expect_code(1).stderr, &["newer version of Errand", "Update Errand"]);
    says(&store.write_settings(&Settings::default()).unwrap_err().cause, &["newer version of Errand"]);
    assert_eq!(writes(), before);
}
