//! Plans, subagents, reviews and limits in the real window.

use std::collections::VecDeque;

use errand_protocol::Price;
use errand_tests::cli::eventually;
use errand_tests::model::{Gate, MODEL_NAME, Reply, ScriptedModel};
use errand_tests::site::Site;
use errand_tests::window::{Desktop, Window};
use fantoccini::key::Key;
use serde_json::{Value, json};

const CHAT: &str = "[role=log]";
const LIVE_VIEW: &str = "[aria-label='Live browser']";
const PLAN: &str = "[aria-label='Current plan']";
const METER: &str = "main header";
const SHOPS: [(&str, [u8; 3]); 3] = [("Alder", [200, 90, 60]), ("Birch", [60, 140, 90]), ("Cedar", [60, 90, 200])];

fn plan(items: &[(&str, &str, bool)]) -> Value {
    let todo = |(content, status, parallel): &(&str, &str, bool)| json!({"content": content, "status": status, "parallel": parallel});
    json!({"todos": items.iter().map(todo).collect::<Vec<_>>()})
}

fn card_of(shop: &str) -> String {
    format!("[aria-label='Subagents'] [aria-label='{shop} shop']")
}

async fn shows_page_of(window: &Window, shop: usize) {
    let (name, colour) = SHOPS[shop];
    window.sees(LIVE_VIEW, &format!("/{name}")).await;
    let is_near = |pixel: [u8; 3]| pixel.iter().zip(colour).all(|(seen, wanted)| seen.abs_diff(wanted) < 12);
    let canvas = format!("{LIVE_VIEW} canvas");
    window.paints(&canvas, |page| is_near(page.get_pixel(page.width() / 2, page.height() / 2).0)).await;
}

#[tokio::test]
async fn a_plan_is_edited_and_approved_and_its_subagents_are_watched_and_answered() {
    let site = Site::start().await;
    let pages = SHOPS.map(|(name, [red, green, blue])| {
        let style = format!("background: rgb({red} {green} {blue})");
        site.page(name, &format!("<title>{name}</title><body style='{style}'><h1>{name} kettle</h1>"))
    });
    let (before_asking, last_words, progress) = (Gate::new(), Gate::new(), Gate::new());
    let drafted = ["Compare the prices", "Price it at Alder", "Order the dearest", "Price it at Birch"];
    let underway = |status| {
        let shops = ["Price it at Alder", "Price it at Birch", "Price it at Cedar"].map(|item| (item, status, true));
        plan(&[&shops[..], &[("Name the cheapest", "pending", false)]].concat())
    };
    let delegation = SHOPS.iter().fold(Reply::call("write_todos", underway("in_progress")), |reply, (name, _)| {
        reply.and_call("task", json!({"title": format!("{name} shop"), "description": format!("Visit {name}.")}))
    });
    let mut main = VecDeque::from([
        Reply::call("write_todos", plan(&drafted.map(|item| (item, "pending", false)))),
        delegation,
        Reply::call("write_todos", underway("completed")),
        Reply::call("list_files", json!({})).held(&progress),
        Reply::text("**Birch** is the cheapest."),
    ]);
    let question = Reply::call("ask_user", json!({"question": "Which size of kettle?", "options": ["Small", "Large"]}));
    let mut crew = [
        vec![Reply::text("It costs **31** at Alder.").held(&last_words)],
        vec![question.held(&before_asking), Reply::text("A large one costs 24 at Birch.")],
        vec![Reply::error(400, "No kettles today").held(&last_words)],
    ]
    .map(VecDeque::from);
    for (script, page) in crew.iter_mut().zip(&pages) {
        script.push_front(Reply::call("browser_navigate", json!({"url": page})));
    }
    let model = ScriptedModel::decide(move |seen| {
        let task = seen.texts("user").concat();
        let shop = SHOPS.iter().position(|(name, _)| task.contains(&format!("Visit {name}.")));
        shop.map_or(&mut main, |shop| &mut crew[shop]).pop_front().unwrap()
    })
    .await;
    let desktop = Desktop::start(model.environment());
    desktop.home.change_settings(|settings| (settings.max_subagents, settings.reflect) = (3, false));
    let window = desktop.open().await;

    window.click("Plan first").await;
    window.send(&format!("Find the cheapest kettle at {}", site.url(""))).await;
    window.fill("Item 1", "Name the cheapest").await;
    window.click("Remove item 3").await;
    window.click("Add an item").await;
    window.press("Price it at Cedar").await;
    window.drag_above("[aria-label='Move item 3']", "[aria-label='Move item 1']").await;
    assert_eq!(window.value_of("Item 1").await, "Price it at Birch");
    window.click("Move item 2").await;
    for _ in 0..2 {
        window.press(&Key::Down.to_string()).await;
    }
    for item in 1..=3 {
        window.click(&format!("Run item {item} side by side with its neighbours")).await;
    }
    window.audit("plan-approval").await;
    assert_eq!(model.requests().len(), 1, "the run went on before its plan was approved");
    window.click("Approve").await;
    let approved = "1. Price it at Birch (parallel)\n2. Price it at Alder (parallel)\n3. Price it at Cedar (parallel)\n\
        4. Name the cheapest";
    let told = model.wait_for_request(2).await.texts("user").concat();
    assert!(told.contains(approved), "{told}");

    window.sees(PLAN, "Side by side").await;
    for (shop, (name, _)) in SHOPS.iter().enumerate() {
        window.sees(&card_of(name), "Working").await;
        window.click(&format!("Watch {name} shop")).await;
        shows_page_of(&window, shop).await;
    }
    window.audit("subagents").await;
    before_asking.open();
    window.sees("[aria-label=Question] h3", "Birch shop").await;
    window.sees(&card_of("Birch"), "Needs you").await;
    shows_page_of(&window, 1).await;
    window.audit("subagent-question").await;
    window.click("Large").await;
    window.sees(&card_of("Birch"), "A large one costs 24").await;
    window.no_longer_sees(LIVE_VIEW, "Birch").await;
    window.click_on("[aria-label='Whose browser'] [title='Cedar shop']").await;
    shows_page_of(&window, 2).await;

    window.click("Edit the plan").await;
    window.fill("Item 4", "Name the cheapest, in bold").await;
    last_words.open();
    window.sees(PLAN, "3 of 4").await;
    window.sees(&card_of("Cedar"), "No kettles today").await;
    assert_eq!(window.value_of("Item 4").await, "Name the cheapest, in bold");
    window.audit("plan-editing").await;
    progress.reached().await;
    window.click("Save the plan").await;
    window.sees(CHAT, "You changed the plan").await;
    progress.open();
    window.sees(CHAT, "Birch is the cheapest.").await;
    let told = model.requests().pop().unwrap().texts("user").concat();
    assert!(told.contains("3. Price it at Cedar (parallel) (completed)\n4. Name the cheapest, in bold"), "{told}");
    assert!(!window.text_of(CHAT).await.contains("Updated the plan"));
    window.sees(METER, "11/").await;

    window.click_on(&format!("{} button", card_of("Alder"))).await;
    window.sees(&card_of("Alder"), "Visit Alder.").await;
    window.click_on(&format!("{} .work-line", card_of("Alder"))).await;
    window.holds(&format!("document.querySelector({:?})?.naturalWidth > 0", card_of("Alder") + " img")).await;
    window.audit("subagent-opened").await;
}

#[tokio::test]
async fn a_ralph_run_passes_at_its_second_attempt_and_a_limit_and_a_crash_only_pause() {
    let (second_review, never) = (Gate::new(), Gate::new());
    let model =
        ScriptedModel::play([Reply::text("The ferry leaves at 9."), Reply::text("At 9, for **12 euros**.")]).await;
    let mut reviews = VecDeque::from([
        Reply::text("MET: The time is given.\nMISSING: The fare is not given.\nVERDICT: FAIL"),
        Reply::text("MET: The time is given.\nMET: The fare is given.\nVERDICT: PASS").held(&second_review),
    ]);
    model.answer_side_calls(Reply::with(move |seen| {
        let is_review = seen.texts("system").concat().contains("VERDICT");
        if is_review { reviews.pop_front().unwrap() } else { Reply::text("The ferry") }
    }));
    let desktop = Desktop::start(model.environment());
    desktop.home.change_settings(|settings| settings.reflect = false);
    let window = desktop.open().await;

    window.click("Ralph").await;
    window.click_on("[aria-label=Attempts] [value='4']").await;
    window.audit("composer").await;
    window.send("When does the ferry leave, and what is the fare?").await;
    window.sees("[aria-label='Review of attempt 1']", "The fare is not given.").await;
    window.sees("[data-doubt=rejected]", "The ferry leaves at 9.").await;
    window.sees(CHAT, "Attempt 2 of 4").await;
    window.sees("[data-doubt=unreviewed]", "12 euros").await;
    window.sees("main", "Reviewing the answer").await;
    second_review.open();
    window.sees(CHAT, "Attempt 2 passed its review").await;
    assert!(!window.text_of("[data-doubt]").await.contains("12 euros"));
    window.sees(METER, "Cost unknown").await;
    window.audit("ralph").await;

    desktop.home.change_settings(|settings| {
        let price = Price { input: Some(2.0), cached: None, output: None };
        settings.model.prices.insert(MODEL_NAME.to_owned(), price);
    });
    window.click_on(".meter").await;
    window.click("Set the price").await;
    window.holds("document.activeElement.labels?.[0].innerText === 'Price of input'").await;
    window.fill("Price of output", "10").await;
    window.click("Runs").await;
    window.fill("Step limit", "2").await;
    window.audit("settings").await;
    window.click("Save").await;
    window.no_longer_sees("body", "Step limit").await;

    for _ in 0..2 {
        model.push(Reply::call("list_files", json!({})).usage(5_000, 0, 5_000));
    }
    window.click("Ralph").await;
    window.send("Look through my files").await;
    window.sees(CHAT, "Paused. The run reached its limit of steps (2).").await;
    for figure in ["2/2 steps", "20K tokens", "$0.12"] {
        window.sees(METER, figure).await;
    }
    window.click_on(".meter").await;
    window.sees("[aria-label='This run']", "2 of 2").await;
    window.audit("limit").await;
    window.press(&Key::Escape.to_string()).await;

    model.push(Reply::text("Nothing").held(&never));
    window.click("Continue").await;
    window.sees(METER, "0/2 steps").await;
    never.reached().await;
    window.kill().await;
    model.push(Reply::text("There are no files."));
    let window = desktop.open().await;
    window.sees(CHAT, "Paused. Errand was closed").await;
    window.audit("crash").await;
    window.click("Continue").await;
    window.sees(CHAT, "There are no files.").await;
    assert!(!window.text_of(CHAT).await.contains("Not reviewed"));

    let exported = desktop.home.folder().join("ferry.html");
    window.click_on(".thread-open").await;
    window.click_on(".thread-menu").await;
    window.click("Export as a page").await;
    desktop.answer_dialog("Save as", &exported).await;
    let page = || std::fs::read_to_string(&exported).ok().filter(|page| page.ends_with("</html>\n"));
    assert!(eventually("the export", page).await.contains("An answer that did not pass its review"));
}
