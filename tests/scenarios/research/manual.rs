//! Research over the Python manual, by a model that breaks every rule once.

use axum::routing::get;
use axum::{Json, Router};
use errand_tests::cli::Home;
use errand_tests::model::{Gate, Reply, ScriptedModel};
use errand_tests::site::Site;
use serde_json::json;

use super::record;
use crate::harness::{navigate, stage};
use crate::long::told;

const TASK: &str = "How many items does a heap need, and what is math.tau?";
const TAU: &str = "Tau is a circle constant equal to 2π, the ratio of a circle's circumference to its radius";

fn read(part: usize) -> Reply {
    Reply::call("browser_read", json!({"part": part}))
}

fn search(query: &str) -> Reply {
    Reply::call("web_search", json!({"query": query}))
}

#[tokio::test]
async fn every_rule_fires_and_a_false_quote_and_an_invented_number_are_caught() {
    let results =
        async || Json(json!({"results": [{"title": "math", "url": "https://docs.example/math", "content": "Tau"}]}));
    let site = Site::with_routes(Router::new().route("/search", get(results))).await;
    let [math, heapq] = ["math", "heapq"].map(|module| site.url(&format!("docs/library/{module}.html")));
    let script = [
        (search("python math tau"), &["docs.example/math"][..]),
        (search("Tau, math: Python"), &["You have made that search", "No page is open"]),
        (navigate(&math), &["link \"index\""]),
        (navigate(&math), &["That page is open", "You are on http", "no part of it whole"]),
        (read(1), &["1 (read): ", "\n2: ", "Parts read: 1. Unread: 2"]),
        (read(1), &["You have read part 1", "math.html, part 1", "repeat the call"]),
        (read(1), &["Progress check: 4 steps without a finding"]),
        (navigate(&heapq), &["You have recorded nothing from this page"]),
        (navigate(&heapq), &["Heap queue algorithm", "links shown before"]),
        // Two corrections are all that one turn gets.
        (navigate(&heapq), &["That page is open"]),
        (search("python math tau"), &["You have made that search"]),
        (navigate(&heapq), &["Heap queue algorithm"]),
        (record("Tau is 2π", TAU), &["Recorded as finding [1]", "Is the objective now covered?"]),
        (
            record("Heaps need 9 items", "Heaps are ternary trees of 9 items for which every parent node"),
            &[
                "not in any page or file",
                "Heaps are binary trees for which every parent node",
                "Objective check. It is: “How many items",
            ],
        ),
        (record("Heaps are binary trees", "heaps are binary trees"), &["[2]"]),
        (navigate(&math), &["Mathematical functions"]),
        (navigate(&site.url("docs/library/nothing.html")), &["404"]),
        (navigate(&math), &["Mathematical functions"]),
        (navigate(&site.url("docs/search.html?q=tau")), &["Search"]),
        (navigate(&math), &["You have opened that page three times"]),
        (navigate(&heapq), &["Heap queue algorithm"]),
        (read(1), &["Parts read: 1."]),
        (Reply::text("A draft that says 41."), &["2 findings from 2 sources", "Unread: 2", "COVERED"]),
        (Reply::text("COVERED: tau [1]\nMISSING: how many items"), &["No finding covers: how many items"]),
    ];
    let last = Reply::text("COVERED: tau [1]\nCOVERED: heaps [2]");
    let model = ScriptedModel::play(script.iter().map(|(reply, _)| reply.clone()).chain([last])).await;
    model.answer_side_calls(Reply::text("Tau equals 2π [1]. A heap needs 64 items [2]."));
    let home = Home::new().with(model.environment()).with([("ERRAND_SEARCH_URL", site.origin("shop"))]);
    let task = format!("{TASK} Use {}", site.origin("shop"));
    let finished = home.run(&["run", "--json", "--research", &task]).await.expect_code(0).last_event();

    for (step, (request, (_, expected))) in model.requests()[1..].iter().zip(script).enumerate() {
        let said = request.last_text();
        assert!(expected.iter().all(|words| said.contains(words)), "step {step} lacks one of {expected:?}:\n{said}");
    }
    let writer = &model.side_calls()[0];
    assert_eq!(writer.messages().len(), 2);
    assert!(writer.last_text().contains("[2] Heaps are binary trees") && !writer.last_text().contains("A draft"));
    let answer = finished["answer"].as_str().unwrap();
    assert!(answer.contains("**Not found in the sources**\n\n- 64 is not in the quotes"), "{answer}");
    assert!(answer.contains(&format!("<{heapq}>")) && !answer.contains("- 2 is not"), "{answer}");
    let report = std::fs::read_to_string(finished["files"][0].as_str().unwrap()).unwrap();
    assert!(report.contains(answer) && report.contains("**Heaps are binary trees** for which"), "{report}");
}

#[tokio::test]
async fn a_run_that_is_killed_leaves_its_report() {
    let (site, gate) = (Site::start().await, Gate::new());
    let math = site.url("docs/library/math.html");
    let (home, _model) = stage([navigate(&math), record("Tau is 2π", TAU), Reply::text("Never.").held(&gate)]).await;
    let mut child = home.command(&["run", "--research", &math]).spawn().unwrap();
    gate.reached().await;
    child.kill().await.unwrap();

    let folder = home.store().folder(&home.store().threads("").unwrap()[0].id);
    let report = std::fs::read_to_string(folder.join("research_report.md")).unwrap();
    assert!(report.contains("no answer yet") && report.contains("### [1] Tau is 2π") && report.contains(&math));
}

#[tokio::test]
async fn findings_and_what_was_tried_outlast_a_compaction() {
    let site = Site::start().await;
    let math = site.url("docs/library/math.html");
    let steps = [navigate(&math), record("Tau is 2π", TAU)].into_iter().chain((1..=8).map(read));
    let (home, model) = stage(steps.chain([read(2), Reply::text("Done."), Reply::text("COVERED: tau [1]")])).await;
    home.with([("ERRAND_CONTEXT", "6000")]).run(&["run", "--research", &math]).await.expect_code(0);

    let request = &model.requests()[11];
    let opening = &request.texts("user")[0];
    assert!(
        opening.contains("[1] Tau is 2π Quote: “Tau is a circle") && opening.contains("math.html Parts read: 1–"),
        "{opening}"
    );
    assert!(request.last_text().contains("You have read part 2"), "{}", told(request));
}
