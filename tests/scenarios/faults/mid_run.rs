//! A browser that dies in the middle of a step, and a model service that comes and goes.

use errand_protocol::{Outcome, ThreadId};
use errand_tests::cli::{Finished, eventually};
use errand_tests::model::Reply;
use errand_tests::site::Site;
use serde_json::json;

use super::{kill_browser, says};
use crate::harness::{SLOW_SHOP, click, navigate, outcomes, stage};

pub(super) fn orders(site: &Site) -> usize {
    site.received().iter().filter(|request| request.contains("/order?") && request.contains(" POST ")).count()
}

pub(super) fn overloaded() -> Reply {
    Reply::error(503, "The model is overloaded").header("retry-after", "0")
}

#[tokio::test]
async fn an_order_whose_browser_dies_is_unknown_and_not_repeated_unasked() {
    let site = Site::start().await;
    let shop = site.page("shop", SLOW_SHOP);
    let (home, model) = stage([navigate(&shop), click("Place order"), navigate(&shop), click("Place order")]).await;
    let run = home.command(&["run", "--approve", "all", &shop]).spawn().unwrap();
    eventually("the order", || (orders(&site) == 1).then_some(())).await;
    kill_browser(&home).await;

    let told = Finished::of(run).await.expect_code(3).stderr;
    says(&told, &["the browser failed", "may have gone through already"]);
    says(&model.requests()[2].last_result(), &["browser ended unexpectedly", "may or may not have happened"]);
    let log = home.store().entries(&home.store().threads("").unwrap()[0].id, 0).unwrap();
    assert_eq!((outcomes(&log), orders(&site)), (vec![Outcome::Done, Outcome::Unknown, Outcome::Done], 1));
}

#[tokio::test]
async fn a_service_that_flaps_is_waited_for_and_an_outage_costs_no_step() {
    let note = |name: &str| Reply::call("write_file", json!({"path": name, "content": "Milk"}));
    let limited = Reply::error(429, "Slow down").header("retry-after", "0");
    let flaps = [overloaded(), note("one.txt"), note("cut.txt").cut(), limited, overloaded(), note("two.txt")];
    let outage = std::iter::repeat_n(overloaded(), 5);
    let (home, model) = stage(flaps.into_iter().chain(outage).chain([overloaded(), Reply::text("Noted.")])).await;
    let told = home.run(&["run", "Take notes"]).await.expect_code(1).stderr;
    says(&told, &["was cut off before its end. Trying again", "error: ", "The model is overloaded"]);
    assert_eq!(told.matches("Trying again in").count(), 8, "{told}");

    let ThreadId(thread) = home.store().threads("").unwrap().remove(0).id;
    assert_eq!(home.run(&["resume", &thread]).await.expect_code(0).stdout, "Noted.\n");
    let results = model.requests().pop().unwrap().texts("tool");
    assert!(matches!(&results[..], [one, two] if one.contains("one.txt") && two.contains("two.txt")), "{results:?}");
    assert!(!home.path().join(format!("threads/{thread}/cut.txt")).exists());
}
