//! Routines in the window.

use std::fs;

use errand_shop::{Deed, Design, Money, Shop};
use errand_tests::cli::eventually;
use errand_tests::model::{Gate, Reply, ScriptedModel, no_local_servers};
use errand_tests::shop;
use errand_tests::site::Site;
use errand_tests::window::{Desktop, Window};
use fantoccini::key::Key;
use serde_json::json;

const CHAT: &str = "[role=log]";
const HEADER: &str = "main > header";
const DIALOG: &str = "dialog[open]";
const STEPS: &str = "[aria-label=Steps]";
const HISTORY: &str = "[aria-label=History]";
const ROWS: &str = "[aria-label=Rows]";
const REPORT: &str = "[aria-label='The routine’s report']";
const SAMPLE: &str = "Practice shop orders";

/// Notes which panels have shown, and whether the agent was ever said to be thinking.
const WATCH: &str = "(window.seen = new Set(), new MutationObserver(() => {
    seen.add(document.querySelector('.side-panel')?.getAttribute('aria-label'));
    if (/Thinking|tokens/.test(document.body.textContent)) seen.add('a model');
}).observe(document.body, {subtree: true, childList: true, attributes: true}), true)";

fn on(words: &'static str, tool: &'static str, mut arguments: serde_json::Value) -> Reply {
    Reply::with(move |seen| {
        arguments["target"] = json!(seen.ref_of(words));
        Reply::call(tool, arguments.clone())
    })
}

async fn from_the_menu(window: &Window, item: &str) {
    window.click("More").await;
    window.click(item).await;
}

#[tokio::test]
async fn with_no_model_the_sample_runs_and_its_file_is_edited_exported_removed_and_imported() {
    let desktop = Desktop::start(no_local_servers());
    let window = desktop.open().await;
    window.sees("main", "No model yet?").await;
    window.audit("first-run").await;
    window.holds(WATCH).await;
    window.click("Run the sample").await;
    window.sees("[aria-label='File preview']", "PS-1016").await;
    window.sees(CHAT, "Orders.xlsx").await;
    window.sees(HEADER, "Routine, no model").await;
    assert_eq!(window.holds("[...seen].filter(Boolean)").await, json!(["Live browser", "File preview"]));
    window.audit("sample").await;

    window.click("Open the routine").await;
    window.sees(STEPS, "Only if needed").await;
    window.sees(HISTORY, "Orders.xlsx").await;
    from_the_menu(&window, "Edit the file").await;
    window.fill("The routine’s file", "{\n\"format\": 1,\noops\n}").await;
    window.click("Save file").await;
    window.sees("dialog [role=alert]", "line 3").await;
    let selected = "(field => field.value.slice(field.selectionStart, field.selectionEnd))(document.activeElement)";
    assert_eq!(window.holds(selected).await, "oops");
    window.audit("edit").await;
    window.press(&Key::Escape.to_string()).await;
    window.sees("dialog [role=alert]", "line 3").await;
    window.click("Cancel").await;

    let exported = desktop.home.folder().join("Copy.json");
    from_the_menu(&window, "Export").await;
    desktop.answer_dialog("Save as", &exported).await;
    eventually("the export", || fs::read_to_string(&exported).ok().filter(|text| text.contains("Orders.xlsx"))).await;
    from_the_menu(&window, "Remove").await;
    window.sees(DIALOG, SAMPLE).await;
    window.click("Remove").await;
    window.sees("main", "Do it once").await;
    window.audit("no-routines").await;

    window.click("Import").await;
    desktop.answer_dialog("Import a routine", &exported).await;
    assert_eq!(window.value_of("Name").await, "Copy");
    window.audit("import").await;
    window.click("Import routine").await;
    window.sees(HISTORY, "It has not run yet").await;
    let file = fs::read_dir(desktop.home.path().join("routines")).unwrap().next().unwrap().unwrap().path();
    fs::write(file, "{").unwrap();
    window.click("Routines").await;
    window.sees("main", "Its file has a fault").await;
    window.click("Copy").await;
    window.sees("main [role=alert]", "Edit the file").await;
    window.audit("fault").await;
    window.click("Edit the file").await;
    window.fill("The routine’s file", r#"{"format":1,"steps":[{"do":"model","task":"Say hello"}]}"#).await;
    window.click("Save file").await;
    window.sees(STEPS, "Needs a model").await;

    window.click("New errand").await;
    window.sees("main", "Run a sample routine").await;
    window.audit("new-thread").await;
    window.send("Find a ferry").await;
    window.sees("main", "Welcome to Errand").await;
    window.click("Not now").await;
    assert_eq!(window.value_of("Message").await, "Find a ferry");
}

#[tokio::test]
async fn errands_are_saved_then_run_allowed_scheduled_repaired_and_batched() {
    let model = ScriptedModel::play([]).await;
    let desktop = Desktop::start(model.environment());
    desktop.home.change_settings(|settings| settings.reflect = false);
    let window = desktop.open().await;
    let shop = shop::start().await;

    confirm_a_repetition(&window, &model).await;
    save_an_order(&window, &model, &shop).await;
    let asked = model.requests().len();
    run_allow_and_watch(&window, &shop).await;
    assert_eq!(model.requests().len(), asked);
    accept_a_repair(&window, &model, &shop).await;
    let asked = model.requests().len();
    run_a_batch(&desktop, &window, &shop).await;
    assert_eq!(model.requests().len(), asked);
}

async fn confirm_a_repetition(window: &Window, model: &ScriptedModel) {
    let site = Site::start().await;
    let last_month = jiff::ZonedDateTime::now().date().first_of_month().yesterday().unwrap();
    let dates = [last_month.tomorrow().unwrap(), last_month, last_month.first_of_month()];
    let rows = ["A-3", "A-2", "A-1"].iter().zip(dates).map(|(number, date)| {
        let link = format!("<a href='{}' download='{number}.txt'>Get {number}</a>", site.page(number, number));
        format!("<tr><td>{number}<td>{date}<td>{link}")
    });
    let table = format!("<h1>Bills</h1><table><tr><th>Bill<th>Date<th>File{}</table>", String::from_iter(rows));
    let page = site.page("bills", &table);
    model.push(Reply::call("browser_navigate", json!({"url": page})));
    model.push(on("Get A-2", "browser_click", json!({})));
    model.push(on("Get A-1", "browser_click", json!({})));
    model.push(Reply::text("I downloaded both."));
    window.send(&format!("Download last month's bills from {page}")).await;
    window.sees(CHAT, "I downloaded both.").await;
    window.click_on(".thread-open").await;
    window.click_on(".thread-menu").await;
    window.click("Save as routine").await;
    window.sees("[aria-label=Repetition]", "A-2").await;
    window.sees(STEPS, "For each row").await;
    window.fill("Name", "Bills").await;
    window.audit("save").await;
    window.click("Only these rows").await;
    window.no_longer_sees(STEPS, "For each row").await;
    window.click("Repeat for every row that matches").await;
    window.sees(STEPS, "For each row").await;
    window.click("Save routine").await;
    window.click("Run Bills").await;
    window.sees(DIALOG, "Today that is").await;
    window.audit("run").await;
    window.press(&Key::Enter.to_string()).await;
    window.sees(CHAT, "A-1.txt").await;
    window.sees(REPORT, "Saved 2 files").await;
}

async fn save_an_order(window: &Window, model: &ScriptedModel, shop: &Shop) {
    let page = format!("{}/products/desk-lamp", shop.origin());
    shop.set_price("desk-lamp", Money(4150));
    model.push(Reply::call("browser_navigate", json!({"url": page})));
    model.push(on("Quantity", "browser_type", json!({"text": "2"})));
    model.push(on("Place order", "browser_click", json!({})));
    model.push(Reply::text(&format!("Ordered. The price is {}.", Money(4150))));
    window.click("New errand").await;
    window.send(&format!("Order 2 lamps at {page} and tell me the price")).await;
    window.click("Approve").await;
    window.sees(CHAT, "Ordered.").await;
    window.audit("save-offer").await;
    window.click("Save as routine").await;
    window.sees(STEPS, "Orders · asks first").await;
    window.fill("Name", "bills").await;
    window.sees(DIALOG, "Replace the routine").await;
    window.fill("Name", "Lamps").await;
    window.click("Save routine").await;
    window.sees(HISTORY, "It has not run yet").await;
    assert_eq!(ordered(shop), [2]);
}

async fn run_allow_and_watch(window: &Window, shop: &Shop) {
    window.click("Dry run Lamps").await;
    window.fill("Quantity", "3").await;
    window.click("Dry run").await;
    window.sees(REPORT, "Place order").await;
    assert_eq!(ordered(shop), [0; 0]);

    window.click("Open the routine").await;
    window.click("Let it run unasked").await;
    window.fill("Ceiling", "500").await;
    window.audit("allow").await;
    window.click("Allow").await;
    window.sees("[aria-label=Approvals]", "may run unasked, up to 500").await;
    shop.set_price("desk-lamp", Money(3800));
    run_with(window, "3").await;
    window.sees(REPORT, "38.00").await;
    assert_eq!(ordered(shop), [3]);

    window.click("Open the routine").await;
    window.click("Set a schedule").await;
    window.click_on("dialog [value=weekly]").await;
    window.click("Thu").await;
    window.fill("Time", "5:30 pm").await;
    window.click_on("dialog [value=price]").await;
    window.click_on("dialog [value=below]").await;
    window.fill("This number", "40").await;
    window.sees(DIALOG, "Start Errand when I log in").await;
    window.audit("schedule").await;
    window.click("Save schedule").await;
    for words in ["Thursday at 17:30", "goes below 40", "Next run"] {
        window.sees("[aria-label=Schedule]", words).await;
    }
    let plot = window.holds("document.querySelector('.plot svg').getAttribute('aria-label')").await;
    assert!(plot.as_str().unwrap().contains("The lowest was 38 and the highest 41.5."), "{plot}");
    window.audit("routine").await;
    window.holds("(document.querySelector('.plot input').focus(), true)").await;
    window.press(&Key::Left.to_string()).await;
    window.sees(".plot figcaption", "41.50").await;
    window.audit("plot").await;
    window.click("Pause").await;
    window.no_longer_sees("[aria-label=Schedule]", "Next run").await;
}

async fn accept_a_repair(window: &Window, model: &ScriptedModel, shop: &Shop) {
    let folded = "{% extends 'built-in/product.html' %}{% block form %}\
        <details><summary>More options</summary>{{ super() }}</details>{% endblock %}";
    shop.set_design(Design::replacing([("product.html".to_owned(), folded.to_owned())]));
    model.push(Reply::error(400, "Not today"));
    run_with(window, "1").await;
    window.sees(CHAT, "The model did not finish this step.").await;
    window.sees(CHAT, "Run again from the start").await;
    window.audit("failed").await;

    let thinking = Gate::new();
    model.push(Reply::call("browser_snapshot", json!({})).held(&thinking));
    model.push(on("More options", "browser_click", json!({})));
    model.push(on("Quantity", "browser_type", json!({"text": "1"})));
    window.click("Run again from the start").await;
    window.sees(".hand-over", "Thinking").await;
    window.send("Hurry").await;
    thinking.open();
    window.sees(".hand-over", "Clicked More options").await;
    window.sees("[data-side=after]", "More options").await;
    window.sees(HEADER, "Routine, with a model").await;
    assert_eq!(window.value_of("Message").await, "Hurry");
    window.audit("repair").await;
    window.click("Routines").await;
    window.sees("main", "A repair waits for you").await;
    window.audit("routines").await;
    window.click("Lamps").await;
    window.click("Accept").await;
    window.sees(STEPS, "More options").await;
    assert_eq!(ordered(shop), [1]);
}

async fn run_a_batch(desktop: &Desktop, window: &Window, shop: &Shop) {
    let file = desktop.home.folder().join("lamps.csv");
    fs::write(&file, format!("Quantity\n1\n4\n2\n0\n{}", "1\n".repeat(1996))).unwrap();
    window.click("Choose a file").await;
    desktop.answer_dialog("Choose the rows", &file).await;
    window.sees("[aria-label='What you approve']", "Place order").await;
    window.sees("main", "Approve and run 2,000 rows").await;
    window.holds("document.querySelectorAll('tbody tr').length < 60").await;
    for ticked in ["All rows", "Row 1", "Row 3", "Row 4"] {
        window.click_on(&format!("[aria-label='{ticked}']")).await;
    }
    window.audit("batch-new").await;
    window.click("Approve and run 3 rows").await;
    window.sees("main", "Finished, 1 to check").await;
    window.sees(ROWS, "38.00").await;
    assert_eq!(ordered(shop), [1, 2]);
    window.sees(".news", "Lamps: the batch has ended").await;
    window.audit("batch-finished").await;
    window.click("Dismiss").await;
    window.click("Open the results").await;
    eventually("the results sheet", || desktop.opened_links().contains("results.xlsx").then_some(())).await;

    let listed = "String(document.querySelectorAll('.thread-row').length)";
    assert_eq!(window.holds(listed).await, "6");
    window.click("Open row 3").await;
    window.sees("[aria-label=Routine]", "In a batch").await;
    assert_eq!(window.holds(listed).await, "7");
    window.click("Back to the batch").await;
    window.sees(ROWS, "Skipped").await;
}

async fn run_with(window: &Window, quantity: &str) {
    window.click("Run Lamps").await;
    window.fill("Quantity", quantity).await;
    window.click("Run").await;
}

/// The quantities ordered since the last call, smallest first.
fn ordered(shop: &Shop) -> Vec<u32> {
    let quantity = |deed| if let Deed::Ordered { quantity, .. } = deed { quantity } else { panic!("{deed:?}") };
    let mut quantities = Vec::from_iter(shop.take_deeds().into_iter().map(quantity));
    quantities.sort_unstable();
    quantities
}
