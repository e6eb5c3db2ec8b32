//! The home folder and its database.

use std::os::unix::fs::PermissionsExt;

use errand_tests::cli::{Finished, Home};
use errand_tests::model::Reply;
use rusqlite::Connection;

use crate::harness::stage;

#[tokio::test]
async fn many_processes_can_create_one_private_home_at_once() {
    let home = Home::new();
    let children: Vec<_> = (0..8).map(|_| home.command(&["threads"]).spawn().unwrap()).collect();
    for child in children {
        Finished::of(child).await.expect_code(0);
    }
    let mode = |name| home.path().join(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(""), mode("threads"), mode("errand.db")], [0o700, 0o700, 0o600]);
}

#[tokio::test]
async fn the_database_refuses_to_change_an_entry() {
    let (home, _model) = stage([Reply::text("Hello.")]).await;
    home.run(&["run", "Say hello"]).await.expect_code(0);
    let database = Connection::open(home.path().join("errand.db")).unwrap();
    for sql in ["UPDATE entries SET body = '{}'", "DELETE FROM entries WHERE seq = 1"] {
        assert_eq!(database.execute(sql, []).unwrap_err().to_string(), "entries are append-only");
    }
}

#[tokio::test]
async fn a_database_of_the_first_schema_is_migrated_whole() {
    let home = Home::new();
    std::fs::create_dir(home.path()).unwrap();
    let schema = include_str!("../../../src-tauri/crates/store/migrations/1-threads.sql");
    let rows = r#"PRAGMA user_version = 1; INSERT INTO settings VALUES (1, '{"max_steps": 7}');
        INSERT INTO threads (id, title, folded_title, created_at, updated_at) VALUES ('a1', 'Old', 'old', 1, 1);
        INSERT INTO entries (thread, seq, created_at, body) VALUES ('a1', 1, 1, '{"type": "user_message", "text": "Hi"}')"#;
    Connection::open(home.path().join("errand.db")).unwrap().execute_batch(&format!("{schema}{rows}")).unwrap();
    let store = home.store();
    assert_eq!(store.entries(&store.threads("old").unwrap()[0].id, 0).unwrap().len(), 1);
    assert_eq!((store.read_settings().unwrap().max_steps, store.logins().unwrap()), (7, Vec::new()));
}

#[tokio::test]
async fn a_newer_or_damaged_database_is_refused_and_left_alone() {
    let home = Home::new();
    let path = home.store().database_path();
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let stderr = home.run(&["threads"]).await.expect_code(1).stderr;
    assert!(stderr.contains("newer version of Errand") && stderr.contains("Update Errand"), "{stderr}");

    let garbage = "not a database ".repeat(500);
    std::fs::write(&path, &garbage).unwrap();
    assert!(home.run(&["run", "Hello"]).await.expect_code(1).stderr.contains("is damaged"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), garbage);
}

#[tokio::test]
async fn a_home_that_cannot_be_made_names_the_variable() {
    let home = Home::new();
    std::fs::write(home.path(), "a file in the way").unwrap();
    assert!(home.run(&["threads"]).await.expect_code(1).stderr.contains("ERRAND_HOME"));
    assert!(home.run(&["doctor"]).await.expect_code(1).stdout.starts_with("FAILED   home"));
}

#[tokio::test]
async fn a_run_that_cannot_log_its_end_still_ends_the_command() {
    let (home, _model) = stage([Reply::text("Unrecorded.")]).await;
    let refuse =
        "CREATE TRIGGER full BEFORE INSERT ON entries WHEN new.seq > 2 BEGIN SELECT RAISE(ABORT, 'no room'); END";
    Connection::open(home.store().database_path()).unwrap().execute_batch(refuse).unwrap();
    let finished = home.run(&["run", "--json", "Hello"]).await.expect_code(1).last_event();
    assert_eq!((&finished["status"], &finished["error"]["code"]), (&"failed".into(), &"storage".into()));
}
