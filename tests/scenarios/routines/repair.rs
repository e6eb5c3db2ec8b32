//! A step that stops is repaired by the model, and the change waits for the person.

use errand_protocol::{Answer, Command, RoutinesRequest};
use errand_shop::Deed;
use errand_tests::model::Reply;
use errand_tests::site::Site;
use serde_json::json;

use super::errands::{self, Errand, type_into};
use super::world::{World, world};
use crate::harness::{click, navigate};

/// The model is shown the page with its brief, before any call of its own.
pub(super) fn click_in_brief(control: &'static str) -> Reply {
    Reply::with(move |request| {
        let brief = request.texts("user").concat();
        let line = brief.lines().rfind(|line| line.contains(control) && line.contains("[e"));
        let line = line.unwrap_or_else(|| panic!("no {control} in:\n{brief}"));
        Reply::call("browser_click", json!({"target": line.split_once('[').unwrap().1.split_once(']').unwrap().0}))
    })
}

const DESK: &str = "<h1>Desk</h1><a href=/meter>Meter</a>";
const REBUILT: &str =
    "<h1>Desk</h1><a href=/help>Help</a> <button onclick=\"location = '/meter'\">Electricity</button>";
const METER: &str = "<h1>Your meter</h1><label>Reading <input id=r></label>\
    <button onclick=\"done(r.value); this.after('Noted')\">Note it</button>";

/// A routine of four steps, whose second no longer fits the page.
async fn broken(world: &World) -> Site {
    let site = Site::start().await;
    site.page("meter", METER);
    let desk = site.page("desk", DESK);
    let replies = vec![navigate(&desk), click("Meter"), type_into("Reading", "4100", false), click("Note it")];
    let replies = [replies, vec![Reply::text("Done.")]].concat();
    world.record("Meter", Errand { task: format!("Note the reading 4100 at {desk}"), replies }).await;
    assert_eq!(site.take_reported().await, ["4100"]);
    site.page("desk", REBUILT);
    site
}

fn settle(accept: bool) -> RoutinesRequest {
    RoutinesRequest::SettleRepair { name: "Meter".into(), accept }
}

#[tokio::test]
async fn an_accepted_repair_needs_no_model_the_next_time_and_a_rejected_one_changes_nothing() {
    let world = world!();
    let site = broken(&world).await;
    let before = world.routine("Meter").await.text;
    for accept in [false, true] {
        let asked = world.model.requests().len();
        world.script([click_in_brief("Electricity")]);
        assert!(world.run("Meter", &[("reading", "4200")]).await.well().result.repaired);
        assert_eq!((site.take_reported().await, world.model.requests().len()), (vec!["4200".to_owned()], asked + 1));

        let routine = world.routine("Meter").await;
        let change = &routine.repair.unwrap().changes[0];
        assert_eq!(
            [&change.number, &change.before, &change.after.concat()],
            ["2", "Click “Meter”", "Click “Electricity”"]
        );
        assert_eq!(routine.text, before);
        let settled = world.change(settle(accept)).await.remove(0);
        assert_eq!((settled.repair, settled.text != before), (None, accept));
    }
    let again = Command::Routines { request: settle(true) };
    assert_eq!(world.app.refusal(again).await.cause, "No repair of that routine is waiting.");

    let world = world.without_model().await;
    assert!(!world.run("Meter", &[("reading", "4300")]).await.well().result.repaired);
    assert_eq!(site.take_reported().await, ["4300"]);
    world.app.quit().await;
}

#[tokio::test]
async fn a_step_that_is_not_repaired_fails_the_run_by_name() {
    let world = world!();
    let site = broken(&world).await;
    world.script([Reply::text("CANNOT: there is no meter here.")]);
    world.run("Meter", &[]).await.stopped_with("The model could not repair it. there is no meter here.");
    world.script([Reply::text("DONE")]);
    world.run("Meter", &[]).await.stopped_with("What it did is not what the step is for.");
    assert_eq!(world.routine("Meter").await.repair, None);

    let world = world.without_model().await;
    let ran = world.run("Meter", &[]).await.stopped_with("Step 2 (Click “Meter”) stopped. The page has no such link.");
    assert!(ran.error.unwrap().next_step.contains("set up a model"));
    site.page("desk", "<h1>Desk</h1><a href=/gas>Meter</a> <a href=/water>Meter</a>");
    world.run("Meter", &[]).await.stopped_with("2 controls fit, and nothing tells them apart.");
    assert_eq!(site.reported(), [""; 0]);
    world.app.quit().await;
}

#[tokio::test]
async fn after_a_repair_that_ends_on_another_page_an_allowed_step_asks_again() {
    let world = world!();
    let site = Site::start().await;
    let till =
        |name| format!("<h1>{name}</h1><button id=pay onclick=\"done('{name}'); this.after('Paid')\">Pay</button>");
    site.page("rent", &till("Rent"));
    site.page("gift", &till("Gift"));
    let desk = site.page("desk", "<h1>Desk</h1><a href=/rent>Rent</a>");
    let replies = vec![navigate(&desk), click("link \"Rent"), click("\"Pay"), Reply::text("Done.")];
    world.record("Rent", Errand { task: format!("Settle up at {desk}"), replies }).await;
    world.allow("Rent", None).await;
    site.take_reported().await;
    site.page("desk", "<h1>Desk</h1><a href=/gift>Donate</a> <button onclick=\"location = '/rent'\">Home</button>");

    world.script([click_in_brief("Donate"), Reply::text("DONE")]);
    let astray = world.run("Rent", &[]).await.stopped_with("Step 3 (Click “Pay”) stopped. It was not approved.");
    assert!(astray.questions[0].card.as_ref().unwrap().reason.contains("A repair led to another page"));
    world.script([click_in_brief("Home")]);
    world.run("Rent", &[]).await.well();
    assert_eq!(site.take_reported().await, ["Rent"]);
    world.app.quit().await;
}

#[tokio::test]
async fn a_routines_approval_does_not_cover_what_a_model_does_in_its_place() {
    let world = world!();
    world.record("Pay", errands::paying(&world.shop)).await;
    let text = world.routine("Pay").await.text.replace("\"Pay\"", "\"Settle\"").replace("/pay\"", "/settle\"");
    world.change(RoutinesRequest::Edit { name: "Pay".into(), text }).await;
    world.allow("Pay", None).await;
    for answer in [Answer::Denied, Answer::Approved] {
        world.script([click_in_brief("button \"Pay")]);
        let ran = world.follow(world.launch("Pay", &[("order", "PS-1013")], false).await, answer.clone()).await;
        let is_paid = matches!(&world.shop.take_deeds()[..], [Deed::Paid { order, .. }] if order == "PS-1013");
        assert_eq!(
            (ran.questions.len(), is_paid, ran.error.is_none()),
            (1, answer == Answer::Approved, is_paid),
            "{ran:#?}"
        );
    }
    let repaired = world.change(RoutinesRequest::SettleRepair { name: "Pay".into(), accept: true }).await.remove(0);
    let last = repaired.outline.steps.last().unwrap();
    assert_eq!(last.sentence, "Click “Pay” in the row of {order}");
    world.app.quit().await;
}
