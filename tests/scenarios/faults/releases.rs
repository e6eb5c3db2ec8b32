//! The data folders that releases of Errand wrote, in `tests/homes/`. Every later version must open each one whole.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use errand_protocol::{Command, EntryBody, ExportFormat};
use errand_tests::binaries::in_tests;
use errand_tests::cli::Home;
use errand_tests::model::{Reply, ScriptedModel};
use regex::Regex;
use serde_json::{Value, json};
use ts_rs::TS;

use super::sample_home::{self, answer_to};
use super::{copy_folder, database, files_in};
use crate::harness::App;

/// What a release read from its own folder.
const READING: &str = "reading.json";
/// These fields are worked out as they are read, and a later version may word them otherwise.
const DERIVED: [&str; 6] = ["modified_at", "description", "outline", "in_words", "approves", "next_run_at"];

/// All that the window can be shown of a home, with `HOME` for its path.
async fn read(home: &Home) -> Value {
    let (app, store) = (App::open(home), home.store());
    let view = async |kind: &str| answer_to(&app, json!({"type": kind, "request": {"type": "read"}})).await;
    let mut threads = Vec::new();
    for summary in app.threads("").await {
        let about = async |kind: &str| answer_to(&app, json!({"type": kind, "thread": summary.id})).await;
        let (entries, files) = (about("read_thread").await, about("list_files").await);
        for image in entries.as_array().unwrap().iter().filter_map(|entry| entry["body"]["image"].as_str()) {
            answer_to(&app, json!({"type": "read_screenshot", "thread": summary.id, "image": image})).await;
        }
        threads.push(json!({"summary": summary, "entries": entries, "files": files}));
    }
    let skills = view("skills").await;
    let reading = json!({
        "id": store.home_id().unwrap(),
        "threads": threads,
        "found": app.threads("STRASSE").await,
        "settings": store.read_settings().unwrap(),
        "accounts": answer_to(&app, json!({"type": "read_accounts"})).await,
        "sign_in": store.read_sign_in("shop.example").unwrap().map(|(sealed, _)| sealed),
        "permissions": answer_to(&app, json!({"type": "list_permissions"})).await,
        "memory": answer_to(&app, json!({"type": "memory", "request": {"type": "read_diary", "search": "", "count": 99}})).await,
        "routines": view("routines").await,
        "runs": answer_to(&app, json!({"type": "list_routine_runs", "name": "stamps"})).await,
        "schedules": view("schedules").await,
        "batches": answer_to(&app, json!({"type": "list_batches", "name": "stamps"})).await,
        "skills": Vec::from_iter(skills["skills"].as_array().unwrap().iter().filter(|skill| skill["source"] == "own")),
    });
    app.quit().await;
    reading.to_string().replace(home.path().to_str().unwrap(), "HOME").parse().unwrap()
}

/// The places at which `now` lacks something that `then` had. It may have further fields.
fn losses(then: &Value, now: &Value, place: &str) -> Vec<String> {
    match (then, now) {
        (Value::Object(then), Value::Object(_)) => {
            let stored = then.iter().filter(|(name, _)| !DERIVED.contains(&name.as_str()));
            stored.flat_map(|(name, then)| losses(then, &now[name], &format!("{place}.{name}"))).collect()
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            (0..then.len()).flat_map(|at| losses(&then[at], &now[at], &format!("{place}[{at}]"))).collect()
        }
        _ => Vec::from_iter((then != now).then(|| format!("{place} was {then}, and is {now}"))),
    }
}

/// A copy of it reads as it did, and each of its threads can be exported and carried on.
async fn opens_whole(release: &Path) {
    let model = ScriptedModel::decide(|_| Reply::text("Carried on.")).await;
    let home = Home::new().with(model.environment());
    copy_folder(&release.join("home"), &home.path());
    let then = fs::read_to_string(release.join(READING)).unwrap().parse().unwrap();
    assert_eq!(losses(&then, &read(&home).await, ""), [""; 0], "in {}", release.display());

    let app = App::open(&home);
    for thread in app.threads("").await.into_iter().map(|summary| summary.id) {
        app.execute(Command::ExportThread { thread: thread.clone(), format: ExportFormat::Html }).await;
        app.stop(&thread).await;
        app.say(&thread, "Go on").await;
        app.done(&thread).await;
    }
    app.quit().await;
    home.store().check().unwrap();
}

#[tokio::test]
async fn the_folder_of_every_release_opens_whole() {
    let releases: Vec<_> = in_tests("homes").read_dir().unwrap().map(|release| release.unwrap().path()).collect();
    assert!(releases.iter().any(|release| release.ends_with(env!("CARGO_PKG_VERSION"))), "see docs/data.md");
    for release in releases {
        opens_whole(&release).await;
    }
}

/// With `KEEP_HOME=1` it becomes this version's folder.
#[tokio::test]
async fn this_version_writes_a_folder_with_some_of_everything() {
    let home = sample_home::write().await;
    let reading = read(&home).await;
    let db = database(&home);
    let names = |sql: &str| -> BTreeSet<String> {
        db.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    let tags = Regex::new(r#""type": "(\w+)""#).unwrap();
    let kinds = tags.captures_iter(&EntryBody::decl(&Default::default())).map(|tag| tag[1].to_owned()).collect();
    assert_eq!(
        names(
            "SELECT body ->> 'type' FROM entries UNION SELECT ifnull(body ->> '$.body.type', 'subagent') FROM entries"
        ),
        kinds,
        "entries.json needs one of each kind"
    );
    for table in names("SELECT name FROM sqlite_schema WHERE type = 'table'") {
        assert!(!names(&format!("SELECT 'a row' FROM {table}")).is_empty(), "the sample has nothing in {table}");
    }
    drop(db);

    let release = home.folder().join("release");
    copy_folder(&home.path(), &release.join("home"));
    fs::write(release.join(READING), format!("{reading:#}\n")).unwrap();
    for file in files_in(&release).into_iter().map(|file| release.join(file)) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        assert!(!text.contains(home.folder().to_str().unwrap()), "{} holds a path of this computer", file.display());
        if file.to_str().unwrap().ends_with(".lock") || file.starts_with(release.join("home/locks")) {
            fs::remove_file(file).unwrap();
        }
    }
    opens_whole(&release).await;
    if std::env::var_os("KEEP_HOME").is_some() {
        let kept = in_tests("homes").join(env!("CARGO_PKG_VERSION"));
        fs::remove_dir_all(&kept).ok();
        copy_folder(&release, &kept);
    }
}
