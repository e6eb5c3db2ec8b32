//! Carrying on after the process has died.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Path;
use axum::response::Redirect;
use axum::routing::any;
use errand_protocol::{Entry, ThreadId};
use errand_tests::cli::{Home, PATIENCE};
use errand_tests::model::{Gate, Reply, Request, ScriptedModel};
use errand_tests::site::Site;
use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{told, write_file};
use crate::harness::{click, navigate, stage};

const RUNS: u64 = 50;
/// How many entries an undisturbed errand logs before its last reply, screenshots aside.
const ENTRIES: u64 = 14;

/// SplitMix64's output function.
fn scatter(seed: u64) -> u64 {
    let mixed = (seed ^ (seed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// A careless model: until it has seen thanks or a refusal, it orders again.
fn shopper(request: &Request) -> Reply {
    let told = told(request);
    let page = told.rsplit("The browser was closed").next().unwrap();
    let newest = |name: &str| {
        let refs = Regex::new(&format!(r#""{name}" \[(e\d+)\]"#)).unwrap();
        refs.captures_iter(page).last().map(|found| found[1].to_owned())
    };
    match (newest("Note"), newest("Place order")) {
        _ if told.contains("Wrote receipt.txt") => Reply::text("Ordered."),
        _ if told.contains("Thank you") || told.contains("The person declined") => write_file("receipt.txt", "One"),
        (Some(note), _) if !page.contains("Leave at the door") => {
            Reply::call("browser_type", json!({"target": note, "text": "Leave at the door"}))
        }
        (_, Some(order)) => Reply::call("browser_click", json!({"target": order})),
        _ => navigate(told.split_whitespace().next().unwrap()),
    }
}

/// Kills the run `delay` after its `entries`th entry, and returns all the events that it had printed.
async fn kill(home: &Home, task: &str, entries: u64, delay: Duration) -> Vec<Value> {
    let mut child = home.command(&["run", "--json", "--approve", "all", task]).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let (mut events, mut logged) = (Vec::new(), 0);
    while let Some(line) = tokio::time::timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap() {
        let Ok(event) = serde_json::from_str::<Value>(&line) else { break };
        let kind = event["entry"]["body"]["type"].as_str();
        if kind.is_some_and(|kind| kind != "screenshot_taken" && !kind.starts_with("question")) {
            logged += 1;
            if logged == entries {
                tokio::time::sleep(delay).await;
                child.start_kill().unwrap();
            }
        }
        events.push(event);
    }
    child.wait().await.unwrap();
    events
}

#[tokio::test]
async fn fifty_runs_killed_at_random_all_resume_and_none_orders_twice() {
    let orders = Arc::new(Mutex::new(Vec::new()));
    let taken = orders.clone();
    let order = async move |Path(run): Path<u64>| {
        taken.lock().push(run);
        tokio::time::sleep(Duration::from_millis(250)).await;
        Redirect::to("/thanks")
    };
    let site = Site::with_routes(Router::new().route("/order/{run}", any(order))).await;
    site.page("thanks", "<h1>Thank you</h1>");
    let model = ScriptedModel::decide(shopper).await;
    let placed = |run| orders.lock().iter().filter(|order| **order == run).count();

    // Returns how often the person had to be asked.
    let lane = async |first: u64| {
        let (home, mut asked) = (Home::new().with(model.environment()), 0);
        for run in (first..RUNS).step_by(2) {
            let form = format!("<form method=post action=/order/{run}><label>Note <input></label><button>Place order");
            let moment = scatter(2027 + run);
            let (entries, delay) = (1 + moment % ENTRIES, Duration::from_millis((moment >> 32) % 200));
            let events = kill(&home, &site.page(&format!("shop{run}"), &form), entries, delay).await;
            let thread = events[0]["thread"].as_str().unwrap();

            let mut resumed = home.run(&["resume", thread, "--json", "--approve", "all"]).await;
            if resumed.code == Some(3) {
                asked += 1;
                assert!(resumed.stderr.contains("may have gone through already"), "{}", resumed.stderr);
                let answer = if placed(run) == 0 { "yes" } else { "no" };
                resumed = home.run(&["run", "--json", "--approve", "all", "--thread", thread, answer]).await;
            }
            assert_eq!(resumed.expect_code(0).last_event()["answer"], "Ordered.");
            assert_eq!(placed(run), 1, "run {run}, killed {delay:?} after entry {entries}");
            let log = home.store().entries(&ThreadId(thread.to_owned()), 0).unwrap();
            assert!(log.iter().zip(1..).all(|(entry, seq)| entry.seq == seq));
            for printed in events.iter().filter(|event| event["type"] == "entry") {
                let printed: Entry = serde_json::from_value(printed["entry"].clone()).unwrap();
                assert_eq!(log[printed.seq as usize - 1], printed);
            }
        }
        asked
    };
    let (even, odd) = tokio::join!(lane(0), lane(1));
    assert!(even + odd > 0, "no kill fell during an order");
}

#[tokio::test]
async fn tabs_come_back_with_new_refs_but_not_one_that_an_order_led_to() {
    let site = Site::start().await;
    let (first, second) = (site.page("first", "<a href=x>First</a>"), site.page("second", "<button>Second</button>"));
    let shop = site.page("shop", "<form action=/placed><button>Place order</button></form>");
    site.page("placed", "<h1>Thank you</h1>");
    let (gate, new_tab) = (Gate::new(), |url| Reply::call("browser_tabs", json!({"action": "new", "url": url})));
    let (home, model) = stage([
        navigate(&first),
        new_tab(&shop),
        click("Place order"),
        new_tab(&second),
        Reply::text("Never.").held(&gate),
        click("Second"),
        Reply::text("Back."),
    ])
    .await;
    let mut child = home.command(&["run", "--approve", "all", &first]).spawn().unwrap();
    gate.reached().await;
    child.kill().await.unwrap();
    let thread = home.store().threads("").unwrap().remove(0).id;
    assert_eq!(home.run(&["resume", &thread.0]).await.expect_code(0).stdout, "Back.\n");

    let (reopened, stale) = (model.requests()[5].last_text(), model.requests()[6].last_result());
    for words in ["placed? was left closed", "2 tabs are open", "button \"Second\" [e5]"] {
        assert!(reopened.contains(words), "{words} is missing from:\n{reopened}");
    }
    assert!(stale.starts_with("Failed"), "a ref from before the crash names nothing: {stale}");
    assert_eq!(site.received().iter().filter(|request| request.contains("/placed? GET")).count(), 1);
    assert_eq!(home.run(&["resume", &thread.0]).await.expect_code(0).stdout, "Back.\n", "it is safe to resume again");
    home.run(&["resume", "nothing"]).await.expect_code(2);
}
