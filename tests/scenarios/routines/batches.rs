//! A routine for each row of a file.

mod files;

use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Path as Part, Query};
use axum::response::Html;
use axum::routing::get;
use errand_protocol::{Batch, BatchRequest, Command, Response, RoutinesRequest, RowState, Values};
use errand_tests::cli::{Finished, Home, PATIENCE, eventually};
use errand_tests::office;
use errand_tests::site::Site;
use parking_lot::Mutex;
use rustix::process::Signal;
use serde_json::json;
use tokio::sync::watch;

use super::schedules::{import, notices, permit};
use crate::harness::{App, signal};

const FORM: &str = "<dl><dt>Price</dt><dd>£12.50</dd></dl>\
    <form action=/pay><label>Note <input name=item></label><button>Pay</button></form>";

/// A routine that reads an item's price and pays for it, on a site that can keep a request waiting.
struct Till {
    home: Home,
    site: Site,
    path: String,
    /// Such as "see tea" and "pay tea".
    requests: Arc<Mutex<Vec<String>>>,
    held: watch::Sender<Vec<&'static str>>,
}

impl Till {
    async fn open() -> Self {
        let (requests, held) = (Arc::<Mutex<Vec<String>>>::default(), watch::Sender::new(Vec::new()));
        let (log, mut holding) = (requests.clone(), held.subscribe());
        let answer = move |Part(deed): Part<String>, Query(query): Query<Values>| async move {
            let request = format!("{deed} {}", query["item"]);
            log.lock().push(request.clone());
            let _ = holding.wait_for(|held: &Vec<&str>| !held.contains(&request.as_str())).await;
            let body = if deed == "pay" || query["item"] == "gone" { "<h1>Thank you</h1>" } else { FORM };
            Html(format!("<meta charset=utf-8>{}", body.replace("/pay", "/till/pay")))
        };
        let (home, site) = (Home::new(), Site::with_routes(Router::new().route("/till/{deed}", get(answer))).await);
        let steps = json!([
            {"do": "open", "url": site.url("till/see?item={item}")},
            {"do": "read", "name": "price", "label": "Price"},
            {"do": "type", "target": {"role": "textbox", "name": "Note"}, "text": "{item}"},
            {"do": "click", "target": {"role": "button", "name": "Pay"}, "consequence": "pay"},
        ]);
        let path = import(&home, json!([{"name": "item", "default": "kettle"}]), steps).await;
        Self { home, site, path, requests, held }
    }

    fn write(&self, items: &str) {
        std::fs::write(self.home.folder().join("items.csv"), format!("Shopping\nItem\n{}", items.replace(' ', "\n")))
            .unwrap();
    }

    fn prepare(&self) -> BatchRequest {
        BatchRequest::Prepare {
            name: "prices".into(),
            path: self.home.folder().join("items.csv").display().to_string(),
        }
    }

    fn paid(&self) -> String {
        let mut paid =
            Vec::from_iter(self.requests.lock().iter().filter_map(|each| each.strip_prefix("pay ").map(String::from)));
        paid.sort();
        paid.join(" ")
    }

    async fn until_held(&self) {
        let arrived = || self.held.borrow().iter().all(|held| self.requests.lock().iter().any(|each| each == held));
        eventually("the held requests", || arrived().then_some(())).await;
    }

    fn command(&self, flags: &str) -> tokio::process::Child {
        let words = "routine batch prices items.csv".split(' ').chain(flags.split_whitespace());
        self.home.command(&Vec::from_iter(words)).spawn().unwrap()
    }
}

async fn ask(app: &App, request: BatchRequest) -> Batch {
    let Response::Batch(batch) = app.execute(Command::Batch { request }).await else { panic!() };
    batch
}

fn start(batch: &Batch, rows: &[u32], at_once: u32) -> BatchRequest {
    BatchRequest::Start { id: batch.id.clone(), rows: rows.to_vec(), at_once }
}

async fn ended(app: &App, batch: &Batch) -> Batch {
    let reading = async {
        loop {
            match ask(app, BatchRequest::Read { id: batch.id.clone() }).await {
                batch if batch.running => tokio::time::sleep(std::time::Duration::from_millis(20)).await,
                batch => return batch,
            }
        }
    };
    tokio::time::timeout(PATIENCE, reading).await.unwrap()
}

fn states(batch: &Batch) -> Vec<RowState> {
    batch.rows.iter().map(|row| row.state).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn one_approval_runs_the_chosen_rows_side_by_side_and_gives_a_sheet() {
    use RowState::{Done, Failed, Skipped, Waiting};
    let till = Till::open().await;
    permit(&till.home, &till.site);
    let (app, other, folder) = (App::open(&till.home), App::open(&till.home), till.home.folder().join("kept"));
    let mut events = app.engine.subscribe();
    std::fs::create_dir(&folder).unwrap();
    let request = RoutinesRequest::SetFolder { name: "Prices".into(), folder: Some(folder.display().to_string()) };
    app.execute(Command::Routines { request }).await;
    till.write("=1+1 1.50 soap gone");
    let batch = ask(&app, till.prepare()).await;
    assert!(matches!(&batch.approves[..], [step] if step.contains("Pay")), "{batch:?}");

    till.held.send_replace(vec!["see =1+1", "see 1.50"]);
    ask(&app, start(&batch, &[1, 2, 4], 2)).await;
    till.until_held().await;
    let seen = ask(&other, till.prepare()).await;
    assert!(seen.id == batch.id && seen.running);
    let refusal = other.refusal(Command::Batch { request: start(&batch, &[4], 1) }).await;
    assert_eq!(refusal.cause, "The batch of items.csv is running.");
    ask(&other, BatchRequest::Pause { id: batch.id.clone() }).await;
    till.held.send_replace(Vec::new());
    assert_eq!(states(&ended(&other, &batch).await), [Done, Done, Skipped, Waiting]);

    // An approval does not cover a step that the table did not show.
    let text = std::fs::read_to_string(&till.path).unwrap();
    std::fs::write(&till.path, text.replace("\"Pay\"", "\"Pay twice\"")).unwrap();
    let refusal = app.refusal(Command::Batch { request: start(&batch, &[4], 1) }).await;
    assert_eq!(refusal.cause, "The routine's consequential steps have changed.");

    ask(&app, start(&batch, &[1, 2, 3, 4], 2)).await;
    let last = ended(&app, &batch).await;
    assert_eq!((states(&last), till.paid()), (vec![Done, Done, Skipped, Failed], "1.50 =1+1".into()));
    let told = eventually("the notice", || notices(&mut events).pop()).await;
    assert_eq!(told, "Prices: the batch has ended: 2 of 3 done in items.csv.");
    assert_ne!(ask(&app, till.prepare()).await.id, batch.id, "a finished batch is not resumed");

    let results = Path::new(last.results.as_ref().unwrap());
    assert_eq!((results, folder.read_dir().unwrap().count()), (&*folder.join("items results.xlsx"), 1));
    // Only text is quoted.
    let csv = office::convert(&[results], "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true").await.remove(0);
    let sheet = std::fs::read_to_string(csv).unwrap();
    let expected = "\"item\",\"State\",\"price\",\"Files\",\"Note\"\n\"=1+1\",\"Done\",£12.50,,\n\
        \"1.50\",\"Done\",£12.50,,\n\"soap\",\"Skipped\",,,\n\"gone\",\"Failed\",,,\"Step 2";
    assert!(sheet.starts_with(expected), "{sheet}");
    tokio::join!(app.quit(), other.quit());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_killed_batch_resumes_without_redoing_a_row_even_from_a_mended_file() {
    let till = Till::open().await;
    permit(&till.home, &till.site);
    till.write("tea jam oil ric");
    let unapproved = Finished::of(till.command("")).await.expect_code(3);
    assert!(unapproved.stderr.contains("3    oil   to run") && unapproved.stderr.contains("--approve all"));
    assert!(till.requests.lock().is_empty());

    till.held.send_replace(vec!["pay jam", "see oil"]);
    let killed = till.command("--approve all --at-once 2");
    till.until_held().await;
    signal(&killed, Signal::KILL);
    Finished::of(killed).await;
    till.held.send_replace(Vec::new());

    till.write("rice tea jam oil");
    let resumed = Finished::of(till.command("--approve all --json")).await.expect_code(1);
    let last = resumed.last_event();
    let states = last["rows"].as_array().unwrap().iter().map(|row| row["state"].as_str().unwrap());
    assert_eq!(Vec::from_iter(states), ["done", "done", "unknown", "done"]);
    assert_eq!(till.paid(), "jam oil rice tea");
    assert_eq!(last["results"], till.home.path().join("results/items results.xlsx").display().to_string());
    assert!(Finished::of(till.command("")).await.expect_code(3).stderr.contains("already run these very rows"));
}

#[tokio::test(flavor = "multi_thread")]
async fn quitting_keeps_a_question_and_never_repeats_a_payment() {
    let till = Till::open().await;
    till.write("tea");
    let app = App::open(&till.home);
    let batch = ask(&app, till.prepare()).await;
    let question = "an imported routine asks before a local site";
    ask(&app, start(&batch, &[1], 1)).await;
    let store = till.home.store();
    eventually(question, || (states(&store.batch(&batch.id).unwrap()) == [RowState::NeedsPerson]).then_some(())).await;
    app.quit().await;
    let unanswered = Finished::of(till.command("")).await.expect_code(3);
    assert!(unanswered.stderr.contains("Row 1 asks:"), "{}", unanswered.stderr);

    till.held.send_replace(vec!["pay tea"]);
    let mut command = till.command("--approve all");
    till.until_held().await;
    // The first signal lets the rows finish, and a later one cuts them off.
    eventually("the exit", || command.try_wait().unwrap().or_else(|| (signal(&command, Signal::TERM), None).1)).await;
    till.held.send_replace(Vec::new());
    let resumed = Finished::of(till.command("--approve all")).await.expect_code(1);
    assert!(resumed.stdout.starts_with("1 unknown.\nResults: "), "{}", resumed.stdout);
    assert_eq!(till.paid(), "tea");
}
