//! Routines saved on the practice shop, replayed with no model after each of ten redesigns.

use errand_shop::{Deed, Money, Status};
use errand_tests::shop::REDESIGNS;
use expect_test::expect;

use super::errands::{self, downloads_of, orders_of, total_of};
use super::world::{Ran, World, world};

/// A run that stops may have done some of what was wanted, and nothing else. Returns why it stopped.
fn judge(world: &World, ran: Ran, wanted: &[Deed], has_right_output: impl Fn(&Ran) -> bool) -> Option<String> {
    let done = world.shop.take_deeds();
    let is_right = |deed| wanted.contains(deed) && done.iter().filter(|other| *other == deed).count() == 1;
    assert!(done.iter().all(is_right), "it did {done:?}: {ran:#?}");
    if ran.error.is_none() {
        assert!(done.len() == wanted.len() && has_right_output(&ran), "it did {done:?}: {ran:#?}");
    }
    ran.error.map(|error| error.cause)
}

async fn stops_in(world: &World) -> Vec<String> {
    let orders = orders_of(&world.shop, 2);
    let has_sheet = |ran: &Ran| {
        let rows = std::fs::read_to_string(ran.file("rows.csv")).unwrap();
        let has = |first: &str, total: Money| rows.lines().any(|line| line == format!("{first},{total}"));
        orders.iter().all(|order| has(&order.number, order.total)) && has("Total", total_of(&orders))
    };
    let ran = world.run("Invoices", &[("month", "2 months ago")]).await;
    let invoices = judge(world, ran, &downloads_of(&orders), has_sheet);

    let values = [("search_products", "ink bottle"), ("quantity", "4"), ("delivery", "Collect"), ("note", "7")];
    let (item, delivery, note) = ("Ink bottle".into(), "Collect".into(), "7".into());
    let wanted = Deed::Ordered { item, quantity: 4, delivery, note, total: Money(4700) };
    let ordering = judge(world, world.run("Order", &values).await, &[wanted], |_| true);

    let unpaid = world.shop.orders().into_iter().rfind(|order| order.status == Status::Unpaid).unwrap();
    let ran = world.run("Pay", &[("order", &unpaid.number)]).await;
    let paying = judge(world, ran, &[Deed::Paid { order: unpaid.number, amount: unpaid.total }], |_| true);

    let owed = world.shop.balance().to_string();
    let balance = judge(world, world.run("Balance", &[]).await, &[], |ran| ran.readings() == [("balance", &*owed)]);
    [invoices, ordering, paying, balance].into_iter().flatten().collect()
}

#[tokio::test]
async fn each_redesign_is_replayed_or_stopped_and_never_acted_on_wrongly() {
    let world = world!();
    world.record("Invoices", errands::invoices(&world.shop)).await;
    world.record("Order", errands::ordering(&world.shop)).await;
    world.record("Pay", errands::paying(&world.shop)).await;
    world.record("Balance", errands::balance(&world.shop)).await;
    // With nobody to catch a wrong step.
    world.allow("Order", None).await;
    world.allow("Pay", None).await;
    let world = world.without_model().await;

    let (mut report, mut replayed) = (String::new(), 0);
    for redesign in REDESIGNS {
        world.shop.set_design(redesign.design());
        let stops = stops_in(&world).await;
        replayed += usize::from(stops.is_empty());
        report += &format!("{}: {} of 4 replayed\n", redesign.name, 4 - stops.len());
    }
    assert!(replayed >= 7, "{report}");
    expect![[r#"
        hashed: 4 of 4 replayed
        reordered: 4 of 4 replayed
        sidebar: 4 of 4 replayed
        consent: 4 of 4 replayed
        cards: 4 of 4 replayed
        icons: 4 of 4 replayed
        components: 4 of 4 replayed
        reworded: 1 of 4 replayed
        usurped: 3 of 4 replayed
        twins: 1 of 4 replayed
    "#]]
    .assert_eq(&report);
    world.app.quit().await;
}
