//! What a routine may do unasked, from the window's engine and from the command line.

use errand_protocol::{Answer, RoutinesRequest};
use errand_shop::{Deed, Money};
use serde_json::Value;

use super::errands;
use super::world::{World, world};

fn totals(world: &World) -> Vec<Money> {
    let total = |deed| match deed {
        Deed::Ordered { total, .. } | Deed::Paid { amount: total, .. } => total,
        other => panic!("{other:?}"),
    };
    world.shop.take_deeds().into_iter().map(total).collect()
}

#[tokio::test]
async fn an_approval_covers_the_routines_own_step_up_to_its_ceiling() {
    let world = world!();
    world.record("Order", errands::ordering(&world.shop)).await;
    world.record("Pay", errands::paying(&world.shop)).await;
    let world = world.without_model().await;
    let lamps = |quantity| [("quantity", quantity), ("delivery", "Standard")];

    let rehearsed = world.follow(world.launch("Order", &[], true).await, Answer::Approved).await.well();
    assert!(
        rehearsed.result.answer.contains("The dry run stopped before step 10 (Click “Place order”)"),
        "{rehearsed:#?}"
    );
    assert_eq!(world.run("Order", &[]).await.stopped_with("It was not approved.").questions.len(), 1);
    assert_eq!((rehearsed.questions, totals(&world)), (vec![], vec![]));

    world.allow("Order", Some(100.0)).await;
    world.run("Order", &lamps("1")).await.well();
    let over = world.run("Order", &lamps("2")).await.stopped_with("It was not approved.");
    assert!(
        over.questions[0].card.as_ref().unwrap().reason.contains("2 × $64.00 is over this routine's ceiling of 100")
    );
    world.run("Pay", &[("order", "PS-1013")]).await.stopped_with("It was not approved.");
    assert_eq!(totals(&world), [Money(6400)]);

    let text = world.routine("Order").await.text.replace("\"Place order\"", "\"Place *\"");
    world.change(RoutinesRequest::Edit { name: "Order".into(), text }).await;
    world.run("Order", &lamps("1")).await.stopped_with("It was not approved.");
    world.follow(world.launch("Order", &lamps("1"), false).await, Answer::Always).await.well();
    world.run("Order", &lamps("1")).await.well();
    world.change(RoutinesRequest::Disallow { name: "Order".into() }).await;
    world.run("Order", &lamps("1")).await.stopped_with("It was not approved.");
    assert_eq!(totals(&world), [Money(6400); 2]);

    let text = world.routine("Pay").await.text.replace("\"consequence\": \"pay\"", "\"optional\": false");
    world.change(RoutinesRequest::Edit { name: "Pay".into(), text }).await;
    world.run_approving("Pay", &[("order", "PS-1013")]).await.stopped_with("which this step is not marked for");
    assert_eq!(totals(&world), []);
    world.app.quit().await;
}

#[tokio::test]
async fn the_command_line_saves_runs_exports_and_imports_with_no_grant_carried_over() {
    let world = world!();
    let thread = world.perform(errands::paying(&world.shop)).await;
    let world = world.without_model().await;
    let errand = async |line: &str, code| world.home.run(&line.split(' ').collect::<Vec<_>>()).await.expect_code(code);
    let saved = errand(&format!("routine save {thread} pay"), 0).await.stdout;
    assert!(saved.contains("--set order=\"PS-1016\"") && saved.contains("[paying: asks]"), "{saved}");
    assert!(errand(&format!("routine save {thread} PAY"), 2).await.stderr.contains("called “pay” already"));
    assert!(errand("routine run pay --set ordre=1", 2).await.stderr.contains("It takes: order."));

    let waiting = errand("routine run pay --set order=PS-1013 --json", 3).await;
    assert_eq!((&waiting.events()[0]["type"], totals(&world)), (&"started".into(), vec![]));
    let thread = waiting.last_event()["thread"].as_str().unwrap().to_owned();
    errand(&format!("resume {thread} --approve all"), 0).await;
    assert_eq!(totals(&world), [Money(2350)]);

    errand("routine allow pay --up-to 5", 0).await;
    errand("routine run pay --set order=PS-1010 --approve all", 3).await;
    errand("routine allow pay", 0).await;
    errand("routine export pay copy.json", 0).await;
    errand("routine import copy.json", 0).await;
    let stranger = world.run_approving("copy", &[("order", "PS-1001")]).await;
    let asked: Vec<_> = stranger.questions.iter().map(|question| &question.card.as_ref().unwrap().action).collect();
    assert_eq!(asked.len(), 2, "the site and the login: {asked:?}");
    assert!(world.routine("copy").await.outline.steps.iter().all(|step| !step.allowed));
    let paid = errand("routine run pay --set order=PS-1010 --json", 0).await.last_event();
    assert_eq!((&paid["status"], totals(&world).len()), (&"done".into(), 1));

    errand("routine remove copy", 0).await;
    let listed: Value = errand("routine list --json", 0).await.last_event();
    assert_eq!((&listed["name"], &listed["last_run"]["status"]), (&"pay".into(), &"done".into()));
    assert!(errand("routine show pay", 0).await.stdout.contains("[paying: allowed]"));
    world.app.quit().await;
}
