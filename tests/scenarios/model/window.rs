//! Setting a service up in the real window, and choosing how its model works.

use errand_protocol::{Api, Effort, ModelChoice};
use errand_tests::model::{Reply, ScriptedModel, WireServer};
use errand_tests::window::{Desktop, Window};
use fantoccini::key::Key;

use super::events;

/// WebDriver does not scroll to an option as it does to other controls.
async fn select(window: &Window, value: &str) {
    let option = format!("option[value={value}]");
    window.holds(&format!("!document.querySelector('{option}').parentNode.scrollIntoView({{block: 'center'}})")).await;
    window.click_on(&option).await;
}

#[tokio::test]
async fn a_gateway_is_given_its_api_and_the_subagents_another_services_model() {
    let gateway = WireServer::start(|seen| {
        let words = events::responses().into_iter().filter(|event| event["item"]["type"] != "function_call");
        if seen.body.is_null() { Reply::models(&["large", "medium"]) } else { Reply::named_events(words) }
    })
    .await;
    let local = ScriptedModel::play([]).await;
    local.answer_models(Reply::models(&["gemma-small", "qwen-medium", "qwen-small"]));
    let desktop = Desktop::start([("ERRAND_LM_STUDIO_URL", local.base_url())]);
    let window = desktop.open().await;
    window.sees("main", "Running here, with 3 models").await;
    window.click("Azure OpenAI").await;
    window.sees("main", "target URI of a deployment").await;
    window.audit("first-run-azure").await;

    window.click("Other").await;
    window.fill("Address", &gateway.url("/v1")).await;
    select(&window, "responses").await;
    window.fill("Model", "large").await;
    window.click("Test and start").await;
    window.sees("main", "What needs doing?").await;
    window.photograph("model-in-composer").await;

    window.press(&format!("{},", Key::Control)).await;
    window.sees("dialog", "Running here").await;
    window.photograph("model-settings").await;
    select(&window, "high").await;
    window.click("Same as the thread").await;
    window.sees(".model-menu", "medium").await;
    window.click_on(".model-menu-services button:nth-child(2)").await;
    window.sees(".model-menu", "gemma-small").await;
    window.audit("model-menu").await;
    window.fill("Find a model", &format!("qwen{}{}", Key::Down, Key::Enter)).await;
    window.no_longer_sees("dialog", "Same as the thread").await;
    window.audit("model-behaviour").await;
    window.click("Save").await;
    window.no_longer_sees("dialog", "Settings").await;

    window.send("Say something").await;
    window.sees("[role=log]", "Looking.").await;
    assert!(gateway.bodies().iter().any(|body| body["reasoning"]["effort"] == "high"));
    let saved = desktop.home.store().read_settings().unwrap().model;
    let subagent = ModelChoice { base_url: local.base_url(), name: "qwen-small".into() };
    assert_eq!((saved.api, saved.effort, saved.subagent), (Some(Api::Responses), Some(Effort::High), Some(subagent)));
}
