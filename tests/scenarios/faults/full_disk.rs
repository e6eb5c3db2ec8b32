//! A disk that is full before a run, or fills up during one.

use errand_tests::cli::{Finished, Home};
use errand_tests::model::{Gate, Reply, ScriptedModel};
use serde_json::json;

use super::launcher::SmallDisk;
use super::{copy_folder, says, thread_of};
use crate::harness::stage;

pub(super) const FULL: [&str; 3] = ["The disk is full", "errand.db", "Free some room"];

fn write_notes(content: &str) -> Reply {
    Reply::call("write_file", json!({"path": "notes.txt", "content": content}))
}

#[tokio::test]
async fn a_run_that_fills_the_disk_says_so_and_is_resumed_once_there_is_room() {
    let gate = Gate::new();
    let replies = [write_notes("Milk"), write_notes("Never").held(&gate), Reply::text("Noted.")];
    let (home, _model) = stage(replies).await;
    let disk = SmallDisk::mount(&home);
    let run = disk.launcher.spawn(&["run", "--json", "Take notes"]);
    gate.reached().await;
    disk.fill_up_to(0);
    gate.open();
    let run = Finished::of(run).await.expect_code(1);
    says(&run.last_event()["error"].to_string(), &FULL);

    let thread = thread_of(&run);
    disk.fill_up_to(0);
    says(&disk.launcher.run(&["resume", &thread]).await.expect_code(1).stderr, &FULL);
    disk.free();
    assert_eq!(disk.launcher.run(&["resume", &thread]).await.expect_code(0).stdout, "Noted.\n");
    let stored = disk.launcher.run(&["export", &thread]).await.events();
    let announced: Vec<_> = run.events().into_iter().filter_map(|event| event.get("entry").cloned()).collect();
    assert_eq!((announced.len(), &stored[1..6]), (5, &announced[..]));
    assert_eq!(std::fs::read_to_string(disk.path().join(format!("threads/{thread}/notes.txt"))).unwrap(), "Milk");
}

#[tokio::test]
async fn wherever_the_room_runs_out_the_cause_is_named_and_the_database_stays_sound() {
    let model = ScriptedModel::decide(|request| match request.last_result() {
        result if result.is_empty() => write_notes(&"Milk and eggs. ".repeat(2_000)),
        result => Reply::text(&result),
    })
    .await;
    let home = Home::new().with(model.environment());
    let disk = SmallDisk::mount(&home);
    let kept = thread_of(&disk.launcher.run(&["run", "--json", "Keep this"]).await.expect_code(0));
    let before = disk.launcher.run(&["export", &kept]).await.stdout;

    let mut codes = Vec::new();
    for kilobytes in [0, 16, 36, 64, 96, 128, 160, 192, 224, 256, 1024] {
        disk.fill_up_to(kilobytes);
        let run = disk.launcher.run(&["run", "Take notes"]).await;
        match run.code {
            Some(0) => assert!(run.stdout.contains("Wrote") || run.stdout.contains("No space left"), "{run:?}"),
            _ => says(&run.stderr, &FULL),
        }
        codes.push(run.code);
        disk.free();
        assert_eq!(disk.launcher.run(&["export", &kept]).await.stdout, before);
    }
    assert_eq!((codes[0], codes[10]), (Some(1), Some(0)));
    let copy = Home::new();
    copy_folder(&disk.path(), &copy.path());
    assert_eq!((copy.store().check(), copy.store().open_runs()), (Ok(()), Ok(Vec::new())));
}
