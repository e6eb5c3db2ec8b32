//! The backup before a migration, and a migration that cannot be made.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use errand_tests::cli::Home;

use super::full_disk::FULL;
use super::launcher::SmallDisk;
use super::{copy_folder, database, files_in, says};

const SECOND_SCHEMA: &str = concat!(
    include_str!("../../../src-tauri/crates/store/migrations/1-threads.sql"),
    include_str!("../../../src-tauri/crates/store/migrations/2-logins.sql"),
    "PRAGMA user_version = 2; PRAGMA journal_mode = WAL;
     INSERT INTO sign_ins VALUES ('shop.example', 1, 1, CAST('sealed cookies' AS BLOB));
     INSERT INTO threads (id, title, folded_title, created_at, updated_at) VALUES ('a1', 'Old errand', 'old', 1, 1);"
);

fn old_home() -> Home {
    let home = Home::new();
    fs::create_dir(home.path()).unwrap();
    database(&home).execute_batch(SECOND_SCHEMA).unwrap();
    home
}

fn version(home: &Home) -> u32 {
    database(home).pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

#[tokio::test]
async fn a_migration_is_backed_up_and_the_backup_replaces_a_damaged_database() {
    let home = old_home();
    let (path, backup) = (home.path().join("errand.db"), home.path().join("backups/schema-2.db"));
    // While another connection is open, this is in the write-ahead log alone.
    let other = database(&home);
    other.execute("UPDATE threads SET title = 'Renamed errand'", []).unwrap();
    assert_eq!(home.store().sign_ins().unwrap().len(), 1);
    drop(other);
    assert_eq!(files_in(&home.path().join("backups")), [PathBuf::from("schema-2.db")]);
    assert_eq!(backup.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!String::from_utf8_lossy(&fs::read(&backup).unwrap()).contains("sealed cookies"));

    fs::write(&path, "not a database ".repeat(500)).unwrap();
    says(&home.run(&["threads"]).await.expect_code(1).stderr, &["is damaged", backup.to_str().unwrap()]);
    fs::copy(&backup, &path).unwrap();
    assert_eq!(version(&home), 2);
    says(&home.run(&["threads"]).await.expect_code(0).stdout, &["Renamed errand"]);
}

#[test]
fn only_a_migration_makes_a_backup_and_it_goes_after_thirty_days() {
    let (new, old) = (Home::new(), old_home());
    drop((new.store(), new.store(), old.store()));
    assert!(!new.path().join("backups").exists());
    let folder = old.path().join("backups");
    fs::write(folder.join("mine.db"), "").unwrap();
    for (days, left) in [(29, 2), (31, 1)] {
        for file in files_in(&folder) {
            let time = SystemTime::now() - Duration::from_secs(days * 86_400);
            File::open(folder.join(file)).unwrap().set_modified(time).unwrap();
        }
        old.store();
        assert_eq!((files_in(&folder).len(), folder.join("mine.db").exists()), (left, true));
    }
}

#[tokio::test]
async fn a_migration_that_fails_midway_changes_nothing() {
    let home = old_home();
    database(&home).execute("CREATE TABLE routine_runs (in_the_way)", []).unwrap();
    let refusal = home.run(&["threads"]).await.expect_code(1).stderr;
    says(&refusal, &["could not be brought up to date: table routine_runs already exists.", "It is as it was"]);
    assert!(version(&home) == 2 && !database(&home).table_exists(None, "routines").unwrap());
}

#[tokio::test]
async fn with_no_room_for_a_backup_nothing_is_migrated() {
    let (old, home) = (old_home(), Home::new());
    let disk = SmallDisk::mount(&home);
    copy_folder(&old.path(), &disk.path());
    disk.fill_up_to(48);
    let refusal = disk.launcher.run(&["threads"]).await.expect_code(1).stderr;
    says(&refusal, &[&FULL[..], &["back it up"]].concat());
    assert!(fs::read(disk.path().join("errand.db")).unwrap() == fs::read(old.path().join("errand.db")).unwrap());
    assert_eq!(files_in(&disk.path().join("backups")).len(), 0);
    disk.free();
    says(&disk.launcher.run(&["threads"]).await.expect_code(0).stdout, &["Old errand"]);
}
