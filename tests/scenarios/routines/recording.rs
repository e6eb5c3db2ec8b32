//! An errand is done once by a model, saved, and replayed with other values and no model.

use errand_protocol::{Command, RoutineChoices, RoutinesRequest};
use errand_shop::{Deed, Money, PASSWORD};
use errand_tests::model::Reply;
use errand_tests::office;
use errand_tests::site::Site;
use errand_tests::wiki::Wiki;
use expect_test::expect;
use serde_json::json;

use super::errands::{self, Errand, click_in_row, downloads_of, login, orders_of, signed_in_at, total_of, type_into};
use super::world::{in_words, world};
use crate::harness::{click, navigate};

#[tokio::test]
async fn three_invoices_are_five_in_another_month_with_a_fresh_sheet() {
    let mut world = world!();
    let thread = world.perform(errands::invoices(&world.shop)).await;
    let repetition = world.draft(&thread, &[]).await.repetitions.remove(0);
    assert_eq!(repetition.rule, "each row whose Date is in {month}, on every page");
    assert_eq!((repetition.rows.join(" "), repetition.chosen), ("PS-1014 PS-1013 PS-1012".to_owned(), true));
    let declined = world.draft(&thread, &[false]).await.outline.steps;
    assert!(declined.iter().any(|step| step.sentence.contains("in the row of “PS-1013”")), "{declined:#?}");

    let routine = world.save(thread, "Invoices").await;
    expect![[r#"
        month = last month
        1 Open site → The page is “Good things for a tidy desk”
        2 Click “Orders”
        3 Sign in with the saved login [optional] → The sign-in is accepted
        4 For each row whose Date is in {month}, on every page, noting each in rows.csv
        4.1 Click “Download” in that row → A file is downloaded
        5 Make totals.xlsx
    "#]]
    .assert_eq(&in_words(&routine));
    assert!(!routine.text.contains(PASSWORD));
    let folder = world.home.folder().join("Invoices").display().to_string();
    world.change(RoutinesRequest::SetFolder { name: "Invoices".into(), folder: Some(folder.clone()) }).await;
    world.restart().await;
    let asked = world.model_requests();

    let orders = orders_of(&world.shop, 2);
    let ran = world.run("Invoices", &[("month", "2 months ago")]).await.well();
    assert_eq!((orders.len(), world.shop.take_deeds()), (5, downloads_of(&orders)));
    assert!(orders.iter().all(|order| ran.file(&order.invoice_name()).starts_with(&folder)));
    let sheet = office::sheet_as_shown(ran.file("totals.xlsx")).await;
    let rows: String = orders.iter().map(|order| format!("{},{}\n", order.number, order.total)).collect();
    assert_eq!(sheet, format!("Order,Total\n{rows}Total,{}\n", total_of(&orders)));

    world.run("Invoices", &[]).await.well();
    assert_eq!(world.shop.take_deeds(), downloads_of(&orders_of(&world.shop, 1)));
    let ran = world.run("Invoices", &[("month", "2001-01")]).await.well();
    assert!(ran.result.answer.contains("0 rows") && world.shop.deeds().is_empty(), "{ran:#?}");
    world.restart().await;
    assert_eq!(world.model_requests(), asked);
    world.app.quit().await;
}

#[tokio::test]
async fn what_the_task_gave_becomes_parameters_and_what_was_told_is_read_afresh() {
    let world = world!();
    let mut saved = String::new();
    for (name, errand) in
        [("Order", errands::ordering as fn(&_) -> _), ("Pay", errands::paying), ("Balance", errands::balance)]
    {
        saved += &(in_words(&world.record(name, errand(&world.shop)).await) + "\n");
    }
    expect![[r#"
        search_products = desk lamp
        quantity = 2
        delivery = Express
        note = Ring twice
        1 Open site → The page is “Good things for a tidy desk”
        2 Click “Sign in” [optional]
        3 Sign in with the saved login [optional] → The sign-in is accepted
        4 Click “Products” → The page is “Products”
        5 Type {search_products} into “Search products” and press Enter → The page is /products
        6 Click {search_products} → The page is {search_products}
        7 Type {quantity} into “Quantity” → The field holds it
        8 Type {delivery} into “Delivery” → The field holds it
        9 Type {note} into “Note” → The field holds it
        10 Click “Place order” [Order] → The page is “Order placed” and it shows “order placed”

        order = PS-1016
        1 Open site → The page is “Good things for a tidy desk”
        2 Click “Orders”
        3 Sign in with the saved login [optional] → The sign-in is accepted
        4 Click “Pay” in the row of {order} [Pay] → The page is /orders and it shows “payment received”

        1 Open site → The page is “Good things for a tidy desk”
        2 Click “Account”
        3 Sign in with the saved login [optional] → The sign-in is accepted
        4 Read {balance} beside “Balance”

    "#]]
    .assert_eq(&saved);
    let world = world.without_model().await;

    let note = "=1+1 <b>{note}</b> & “so” on";
    let values = [("search_products", "pencil"), ("quantity", "3"), ("delivery", "Collect"), ("note", note)];
    assert_eq!(world.run_approving("Order", &values).await.well().questions.len(), 1);
    let (item, delivery, note) = ("Pencil set".into(), "Collect".into(), note.into());
    assert_eq!(world.shop.take_deeds(), [Deed::Ordered { item, quantity: 3, delivery, note, total: Money(2760) }]);

    world.run_approving("Pay", &[("order", "PS-1010")]).await.well();
    assert!(matches!(&world.shop.take_deeds()[..], [Deed::Paid { order, .. }] if order == "PS-1010"));
    let balance = world.shop.balance().to_string();
    assert_eq!(world.run("Balance", &[]).await.well().readings(), [("balance", balance.as_str())]);

    world.run_approving("Pay", &[("order", "PS-1010")]).await.stopped_with("No row with that control says “PS-1010”");
    world.run_approving("Order", &[("search_products", "pen")]).await.well();
    assert!(matches!(&world.shop.take_deeds()[..], [Deed::Ordered { item, .. }] if item == "Fountain pen"));
    world.run_approving("Order", &[("search_products", "kettle")]).await.stopped_with("Step 6 (Click");
    assert_eq!(world.shop.deeds(), []);
    world.app.quit().await;
}

#[tokio::test]
async fn a_table_and_the_document_made_from_it_are_fresh_on_each_run() {
    let world = world!();
    let content = "# Delivered orders\n\n![](outputs/orders.csv)";
    let choose = Reply::with(|request| {
        Reply::call("browser_select_option", json!({"target": request.ref_of("\"Status"), "values": ["Delivered"]}))
    });
    let mut replies = signed_in_at(&world.shop, "link \"Orders");
    replies.extend([
        choose,
        click("button \"Search"),
        Reply::call("browser_extract", json!({"filename": "orders.csv", "maxPages": 10})),
        Reply::call("create_document", json!({"path": "Delivered orders.pdf", "content": content})),
        Reply::text("Here they are."),
    ]);
    let task = format!("Make a PDF of my delivered orders at {}", world.shop.origin());
    expect![[r#"
        status = Delivered
        1 Open site → The page is “Good things for a tidy desk”
        2 Click “Orders”
        3 Sign in with the saved login [optional] → The sign-in is accepted
        4 Choose {status} in “Status” → The field holds it
        5 Click “Search” → The page is /orders
        6 Save the table of Order, Date, Item, Status, Total, Invoice, Payment as orders.csv
        7 Make {status} orders.pdf
    "#]]
    .assert_eq(&in_words(&world.record("Report", Errand { task, replies }).await));
    let world = world.without_model().await;

    let ran = world.run("Report", &[("status", "Unpaid")]).await.well();
    let text = office::pdf_pages(ran.file("Unpaid orders.pdf").as_ref()).await.concat();
    let listed: Vec<_> = text.split_whitespace().filter(|word| word.starts_with("PS-")).collect();
    assert!(text.starts_with("Unpaid orders") && listed == ["PS-1016", "PS-1013", "PS-1010"], "{text}");
    world.app.quit().await;
}

#[tokio::test]
async fn a_total_moves_with_the_rows_and_fixed_cells_are_left_to_a_model() {
    let world = world!();
    let site = Site::start().await;
    let expenses = |rows: &[(&str, &str)]| {
        let rows: String = rows.iter().map(|(item, amount)| format!("<tr><td>{item}<td>{amount}")).collect();
        site.page("expenses", &format!("<table><tr><th>Item<th>Amount{rows}</table>"))
    };
    let rows = [("Paper", "42.50"), ("Tickets", "318.00"), ("Monitor", "1,249.99"), ("Chair", "200.00")];
    let page = expenses(&rows[..3]);
    let make = |content| Reply::call("create_document", json!({"path": "costs.xlsx", "content": content}));
    let errand = |ending: [Reply; 2]| {
        let start = [navigate(&page), Reply::call("browser_extract", json!({"filename": "costs.csv"}))];
        let replies = start.into_iter().chain(ending).chain([Reply::text("Done.")]).collect();
        Errand { task: format!("Put {page} in a sheet with a total"), replies }
    };
    let cells = json!([{"cell": "A5", "value": "Total"}, {"cell": "B5", "formula": "=SUM(B2:B4)"}]);
    let by_hand = [make("![](costs.csv)"), Reply::call("set_cells", json!({"path": "costs.xlsx", "cells": cells}))];
    let steps = in_words(&world.record("Cells", errand(by_hand)).await);
    assert!(steps.contains("4 Ask the model: Use set_cells"), "{steps}");

    let redrafted = [make("![](costs.csv)\n\nThat is 3 rows."), make("![](costs.csv)\n| Total | =SUM |")];
    world.record("Costs", errand(redrafted)).await;
    let world = world.without_model().await;
    expenses(&rows);
    let sheet = office::sheet_as_shown(world.run("Costs", &[]).await.well().file("costs.xlsx")).await;
    assert!(sheet.ends_with("Chair,200.00\nTotal,\"1,810.49\"\n"), "{sheet}");
    world.app.quit().await;
}

#[tokio::test]
async fn a_figure_above_its_caption_is_known_by_that_caption() {
    let world = world!();
    let site = Site::start().await;
    let tiles = |figures: [(u32, &str); 3]| {
        let tiles = figures.map(|(figure, caption)| format!("<div><h3>{figure}</h3><p>{caption}</p></div>"));
        site.page("desk", &format!("<h1>Desk</h1>{}", tiles.concat()))
    };
    let desk = tiles([(14, "Members"), (37, "Open tickets"), (52, "Projects")]);
    let replies = vec![navigate(&desk), Reply::text("There are 37.")];
    world.record("Tickets", Errand { task: format!("How many open tickets are at {desk}?"), replies }).await;
    tiles([(53, "Projects"), (15, "Members"), (29, "Open tickets")]);
    assert_eq!(world.run("Tickets", &[]).await.well().readings(), [("open_tickets", "29")]);
    world.app.quit().await;
}

#[tokio::test]
async fn a_row_is_found_at_the_end_of_a_long_list_and_never_in_another() {
    let world = world!();
    let site = Site::start().await;
    let lists = |open: std::ops::Range<u32>| {
        let row = |number| format!("<tr><td>T-{number}<td>Floor {}<td><button>Show</button>", number - 1000);
        let list = |title, rows: String| format!("<h2>{title}</h2><table><tr><th>Ticket<th>Place<th>{rows}</table>");
        let show = "out.textContent = 'Showing ' + event.target.closest('tr').cells[0].textContent";
        let lists = list("Open", open.map(row).collect()) + &list("Archive", (5000..5003).map(row).collect());
        site.page(
            "tickets",
            &format!("<label>Copies <input></label><p id=out></p><div onclick=\"{show}\">{lists}</div>"),
        )
    };
    // The row has a 3 in it, as the value that was typed does, by chance.
    let page = lists(1000..1006);
    let replies =
        vec![navigate(&page), type_into("Copies", "3", false), click_in_row("T-1003", "Show"), Reply::text("Done.")];
    world.record("Show", Errand { task: format!("Set 3 copies and show T-1003 at {page}"), replies }).await;
    let world = world.without_model().await;

    lists(1000..2100);
    let ran = world.run("Show", &[("ticket", "T-2090")]).await.well();
    let log = serde_json::to_string(&world.app.log(&ran.thread).await).unwrap();
    assert!(log.contains("Showing T-2090"), "{ran:#?}");
    lists(1000..1006);
    world.run("Show", &[("ticket", "T-5001")]).await.stopped_with("No row with that control says “T-5001”");
    world.app.quit().await;
}

#[tokio::test]
async fn a_choice_that_took_judgement_stays_the_models() {
    let world = world!();
    let replies = vec![navigate(&format!("{}/products", world.shop.origin())), click("\"Envelope pack")];
    let replies = [replies, vec![Reply::text("It has 400 in stock.")]].concat();
    let task = format!("How many of the cheapest product are in stock at {}?", world.shop.origin());
    expect![[r#"
        1 Open site/products → The page is “Products”
        2 Ask the model: Choose the cheapest row, as the task asks, and act on it as was done the first time: Click “Envelope pack”.
        3 Read {in_stock} beside “In stock”
    "#]].assert_eq(&in_words(&world.record("Cheapest", Errand { task, replies }).await));

    world.shop.set_price("ink-bottle", Money(100));
    world.script([super::repair::click_in_brief("\"Ink bottle"), Reply::text("I opened the ink bottle.")]);
    assert_eq!(world.run("Cheapest", &[]).await.well().readings(), [("in_stock", "160")]);

    let world = world.without_model().await;
    assert!(world.run("Cheapest", &[]).await.stopped_with("Step 2 needs a model.").steps.is_empty());
    let thread = world.app.threads("").await.remove(0).id;
    let of_a_run = Command::DraftRoutine { thread, choices: RoutineChoices::default() };
    assert!(world.app.refusal(of_a_run).await.cause.contains("is a run of the routine Cheapest"));
    world.app.quit().await;
}

#[tokio::test]
async fn on_dokuwiki_each_page_found_is_visited_and_a_note_is_saved() {
    let mut world = world!();
    let wiki = Wiki::start("editor", PASSWORD).await;
    world.save_login(&wiki.origin, "editor").await;
    let pages = ["kettle", "toaster", "drill", "sander", "jigsaw", "lathe"];
    for (page, room) in pages.into_iter().zip(["kitchen"; 2].into_iter().chain(["workshop"; 4])) {
        wiki.put(
            &format!("pages/{page}.txt"),
            &format!("====== The {page} ======\nIn the {room}. {{{{:{page}.zip|Manual}}}}"),
        );
        wiki.put(&format!("media/{page}.zip"), &format!("How to use the {page}"));
    }
    wiki.index().await;
    let back = || Reply::call("browser_navigate_back", json!({}));
    let replies = vec![
        navigate(&format!("{}/doku.php", wiki.origin)),
        click("Log In"),
        login(),
        type_into("\"Search\"", "kitchen", true),
        click_in_row("Fulltext results", "link \"kettle"),
        click("link \"Manual"),
        back(),
        click_in_row("Fulltext results", "link \"toaster"),
        click("link \"Manual"),
        navigate(&format!("{}/doku.php?id=checked&do=edit", wiki.origin)),
        Reply::call("browser_type", json!({"target": "#wiki__text", "text": "Manuals fetched"})),
        click("button \"Save"),
        Reply::text("Both manuals are downloaded, and the note is saved."),
    ];
    let task = format!(
        "On {}, search for kitchen and download the manual of every page found. Then write \"Manuals fetched\" on the page checked.",
        wiki.origin
    );
    expect![[r#"
        search = kitchen
        id = checked
        wikitext = Manuals fetched
        1 Open site/doku.php → The page is “Notes”
        2 Click “Log In” [optional]
        3 Sign in with the saved login [optional] → The sign-in is accepted
        4 Type {search} into “Search” and press Enter → The page is “Search”
        5 For each row, on every page
        5.1 Click the link in that row → The page is /doku.php
        5.2 Click “Manual” → A file is downloaded
        6 Open site/doku.php?id={id}&do=edit → The page is /doku.php
        7 Type {wikitext} into “wikitext” → The field holds it
        8 Click “Save” [Post] → The page is /doku.php
    "#]]
    .assert_eq(&in_words(&world.record("Manuals", Errand { task, replies }).await));
    assert_eq!(wiki.page("checked"), "Manuals fetched");
    world.restart().await;
    let asked = world.model_requests();

    let values = [("search", "workshop"), ("id", "tools"), ("wikitext", "All four are in")];
    let ran = world.run_approving("Manuals", &values).await.well();
    assert_eq!((ran.result.files.len(), ran.questions.len()), (4, 1), "{ran:#?}");
    for page in &pages[2..] {
        let manual = std::fs::read_to_string(ran.file(&format!("{page}.zip"))).unwrap();
        assert_eq!(manual, format!("How to use the {page}"));
    }
    assert_eq!([wiki.page("tools"), wiki.page("checked")], ["All four are in", "Manuals fetched"]);
    world.restart().await;
    assert_eq!(world.model_requests(), asked);
    world.app.quit().await;
}
