//! Keeping the prompt within the model's context.

use std::sync::Arc;

use errand_protocol::{CompactionCause, EntryBody, ErrorCode, RunStatus};
use errand_tests::cli::Home;
use errand_tests::model::{Reply, Request, ScriptedModel};
use errand_tests::site::Site;
use parking_lot::Mutex;
use regex::Regex;
use serde_json::json;

use super::{count, told, write_file};
use crate::harness::{App, navigate, stage};

/// A service that is stingier than most: it counts the whole body, punctuation and all.
fn tokens(request: &Request) -> u64 {
    request.body.to_string().len() as u64 * 10 / 35
}

fn overflow() -> Reply {
    Reply::json(400, json!({"error": {"code": "context_length_exceeded", "message": "Too long"}}))
}

#[tokio::test]
async fn two_hundred_steps_fit_in_eight_thousand_tokens() {
    let site = Site::start().await;
    let rows: String =
        (0..300).map(|row| format!("<p>Order {row} of the ledger <a href='#{row}'>Open</a></p>")).collect();
    let url = site
        .page("ledger", &format!("<button onclick=\"this.nextSibling.textContent++\">Count</button><b>0</b>{rows}"));
    let (address, mut step) = (url.clone(), 0);
    let counter = Regex::new(r#"button "Count" \[(e\d+)\]"#).unwrap();
    let model = ScriptedModel::decide(move |request| {
        step += 1;
        let reply = match step {
            1 => Reply::call("write_todos", json!({"todos": ["Open the ledger", "Count on to the end"]})),
            2 => navigate(&address),
            201 => Reply::text("Counted."),
            _ if step % 25 == 0 => Reply::call("browser_read", json!({"part": step / 50 + 1})),
            _ if step % 40 == 0 => Reply::call("browser_snapshot", json!({})),
            // It knows only what is in its prompt, so the view has to outlast each compaction.
            _ => {
                Reply::call("browser_click", json!({"target": &counter.captures(&told(request)).expect("no view")[1]}))
            }
        };
        reply.usage(tokens(request), 0, 20)
    })
    .await;
    model.answer_side_calls(Reply::text(&"The ledger's code is KX-41. ".repeat(200)));
    let home = Home::new().with(model.environment()).with([("ERRAND_CONTEXT", "8000")]);
    let task = format!("Count at {url} until you are told to stop");
    let finished = home.run(&["run", "--max-steps", "201", &task]).await.expect_code(0);

    assert_eq!(finished.stderr.matches("- Clicked Count").count(), 186, "{}", finished.stderr);
    let (requests, summaries) = (model.requests(), model.side_calls());
    let largest = requests.iter().chain(&summaries).map(tokens).max().unwrap();
    assert!(largest < 7_600, "a request of {largest} tokens leaves no room for a reply");
    let afresh: Vec<_> =
        requests.windows(2).filter(|pair| !pair[1].messages().starts_with(pair[0].messages())).collect();
    assert!((3..20).contains(&afresh.len()), "{} compactions", afresh.len());
    for opening in afresh.iter().map(|pair| told(&pair[1])) {
        for kept in [task.as_str(), "2. Count on to the end", "KX-41", "(Now: ", "Order 0 of the ledger"] {
            assert!(opening.contains(kept), "{kept:?} is missing from:\n{opening}");
        }
    }
}

#[tokio::test]
async fn an_overflow_is_recovered_from_even_with_no_summary() {
    let (refusals, mut step) = (Arc::new(Mutex::new(0)), 0);
    let refused = refusals.clone();
    let model = ScriptedModel::decide(move |request| {
        if tokens(request) > 9_000 {
            *refused.lock() += 1;
            return overflow();
        }
        step += 1;
        if step > 30 { Reply::text("Written.") } else { write_file(&format!("{step}.txt"), &"word ".repeat(400)) }
    })
    .await;
    model.answer_side_calls(Reply::error(400, "No summaries today"));
    let home = Home::new().with(model.environment());
    let app = App::open(&home);
    let thread = app.complete("Write thirty files").await;

    assert_eq!(*refusals.lock(), 1, "the size that was refused is not tried again");
    let log = app.log(&thread).await;
    assert_eq!(count(&log, |body| matches!(body, EntryBody::Compacted { cause: CompactionCause::Overflow, .. })), 1);
    let last = told(model.requests().last().unwrap());
    assert!(last.starts_with("Write thirty files") && last.contains("Wrote 1.txt"), "{last}");
    app.quit().await;
}

#[tokio::test]
async fn a_task_that_cannot_fit_fails_with_its_cause() {
    let (home, model) = stage([overflow()]).await;
    let app = App::open(&home);
    let (status, error) = app.ending(&app.start("Too much").await).await;
    assert_eq!((status, error.unwrap().code), (RunStatus::Failed, ErrorCode::ContextOverflow));
    assert!(model.side_calls().is_empty());
    app.quit().await;
}
