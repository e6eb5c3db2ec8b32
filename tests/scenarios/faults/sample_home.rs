//! A small home with some of everything that Errand stores, written by Errand's own code.

use std::collections::BTreeMap;
use std::fs;

use errand_protocol::{Batch, BatchRow, EntryBody, Guarded, Login, Permit, RowState, Theme, ThreadId};
use errand_tests::cli::Home;
use errand_tests::model::Reply;
use serde_json::{Value, json};

use crate::harness::{App, stage};

const SKILL: &str = "---\nname: invoices\ndescription: Files the month's invoices.\n---\nName each by its date.\n";

const ROUTINE: &str = r#"{"format": 1, "task": "Order {item}", "parameters": [{"name": "item", "default": "stamps"}],
    "steps": [
        {"do": "open", "url": "https://shop.example/"},
        {"do": "type", "target": {"role": "searchbox", "name": "Search"}, "text": "{item}", "submit": true},
        {"do": "click", "target": {"role": "button", "name": "Place order"}, "consequence": "order"}
    ]}"#;

/// A command and its answer, as the window sends and gets them.
pub(super) async fn answer_to(app: &App, command: Value) -> Value {
    json!(app.execute(serde_json::from_value(command).unwrap()).await)["value"].take()
}

pub(super) async fn write() -> Home {
    let remember = |text: &str| Reply::call("remember", json!({"text": text, "kind": "preference"}));
    let (home, _model) =
        stage([remember("Prefers aisle seats"), remember("Likes short answers"), Reply::text("Noted.")]).await;
    home.change_settings(|settings| {
        (settings.theme, settings.max_steps) = (Theme::Dark, 40);
        (settings.model.base_url, settings.model.name) = ("http://models.example/v1".into(), "small".into());
        settings.safety.blocked_sites.push("ads.example".to_owned());
        let (text, kept) = ("wss://grid.example".to_owned(), Some("00000000000c".to_owned()));
        settings.browser.remotes.push(Guarded { text, kept, ..Guarded::default() });
        settings.reflect = false;
    });
    write_threads(&home);
    write_accounts(&home);

    let app = App::open(&home);
    let request = async |kind: &str, request: Value| answer_to(&app, json!({"type": kind, "request": request})).await;
    app.complete("Get to know me").await;
    let proposal = request("memory", json!({"type": "read"})).await["proposals"][0]["id"].take();
    request("memory", json!({"type": "approve", "id": proposal})).await;
    request("skills", json!({"type": "save", "text": SKILL})).await;
    request("skills", json!({"type": "switch", "name": "invoices", "on": false})).await;

    let (routine, rows) = (home.folder().join("stamps.json"), home.folder().join("orders.csv"));
    fs::write(&routine, ROUTINE).unwrap();
    fs::write(&rows, "item\nstamps\nenvelopes\n").unwrap();
    request("routines", json!({"type": "import", "path": routine, "replace": false})).await;
    request("routines", json!({"type": "allow", "name": "stamps", "ceiling": 50})).await;
    let batch = request("batch", json!({"type": "prepare", "name": "stamps", "path": rows})).await;
    finish_first_row(&home, &serde_json::from_value(batch).unwrap());
    // Paused, or it would fall due in every later test.
    let timing = json!({"type": "weekly", "days": [1, 4], "time": "09:00"});
    let schedule = json!({"timing": timing, "time_zone": "Europe/Lisbon", "values": {"item": "ink"}, "paused": true});
    request("schedules", json!({"type": "set", "name": "stamps", "schedule": schedule})).await;
    app.quit().await;
    home
}

/// With the run that is in `entries.json`.
fn finish_first_row(home: &Home, batch: &Batch) {
    let store = home.store();
    let run = store.routine_runs("stamps", 1).unwrap().remove(0);
    let (state, thread, readings) = (RowState::Done, Some(run.thread), run.result.readings);
    store.write_batch_row(&batch.id, &BatchRow { state, thread, readings, ..batch.rows[0].clone() }).unwrap();
}

/// The logs in `entries.json` have every kind of entry between them.
fn write_threads(home: &Home) {
    let store = home.store();
    let logs: BTreeMap<String, Vec<EntryBody>> = serde_json::from_str(include_str!("entries.json")).unwrap();
    for (number, (title, log)) in logs.into_iter().enumerate() {
        let thread = ThreadId(format!("{number:012}"));
        store.create(&thread, &title, |writer| writer.append(log)).unwrap();
    }
    let folder = store.create_folder(&ThreadId(format!("{:012}", 0))).unwrap();
    fs::write(folder.join("totals.csv"), "month,total\nMarch,41.20\n").unwrap();
    fs::create_dir(folder.join("screenshots")).unwrap();
    image::RgbImage::new(8, 8).save(folder.join("screenshots/00000000000a.jpg")).unwrap();
}

fn write_accounts(home: &Home) {
    let store = home.store();
    let (id, origins) =
        ("00000000000b".to_owned(), vec!["https://shop.example".into(), "https://id.shop.example".into()]);
    store.write_login(&Login { id, origins, username: "buyer".into(), has_totp: true, stay_signed_in: true }).unwrap();
    store.keep_sign_in("shop.example", &[0, 255, 7]).unwrap();
    let permits: Vec<Permit> = serde_json::from_value(json!([
        {"type": "site", "site": "shop.example"},
        {"type": "login", "login": "00000000000b"},
        {"type": "login_at", "login": "00000000000b", "origin": "https://pay.example"},
        {"type": "login_within", "login": "00000000000b", "site": "mall.example"},
        {"type": "remote", "browser": "grid.example", "site": "shop.example"},
        {"type": "tool", "server": "calendar", "tool": "add_event"},
        {"type": "action", "site": "wiki.example", "consequence": "post"},
    ]))
    .unwrap();
    store
        .write(&ThreadId(format!("{:012}", 0)), |writer| permits.iter().try_for_each(|permit| writer.permit(permit)))
        .unwrap();
}
