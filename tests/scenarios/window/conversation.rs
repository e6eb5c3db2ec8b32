//! Talking to a run: steering, stopping, editing, answering and recovering.

use errand_tests::model::{Gate, Reply, ScriptedModel};
use errand_tests::window::Desktop;
use fantoccini::key::Key;
use serde_json::json;

use super::{ALERT, CHAT, THREADS};

const SCROLLER: &str = "document.querySelector('.conversation')";

#[tokio::test]
async fn a_run_is_steered_stopped_edited_retried_and_copied() {
    let (first, never) = (Gate::new(), Gate::new());
    let model = ScriptedModel::play([
        Reply::text("Trains leave **hourly").reasoning("Timetables first.").stalled(&first),
        Reply::text("Looking at buses").stalled(&never),
    ])
    .await;
    let desktop = Desktop::start(model.environment());
    let window = desktop.open().await;

    window.send("Plan a trip").await;
    window.sees("main strong", "hourly").await;
    window.sees("main", "Timetables first.").await;
    window.holds("document.querySelector('nav [aria-label=Running]') !== null").await;

    window.send("By bus, please").await;
    window.sees(CHAT, "By bus, please").await;
    first.open();
    assert!(model.wait_for_request(2).await.last_text().contains("By bus, please"));
    window.sees("main", "Looking at buses").await;
    window.click("Stop").await;
    window.sees(CHAT, "Stopped.").await;
    assert_eq!(window.text_of("main").await.matches("Looking at buses").count(), 1);

    model.push(Reply::error(503, "Too busy").header("retry-after", "30"));
    window.click("Continue").await;
    window.sees("main", "Retrying").await;
    window.sees("main", "Too busy").await;
    window.press(&format!("{}.", Key::Control)).await;
    window.no_longer_sees("main", "Retrying").await;

    model.push(Reply::error(400, "No such timetable"));
    window.click("Edit and retry").await;
    window.fill("Edited message", "By boat, please").await;
    window.click("Retry").await;
    window.sees(ALERT, "No such timetable").await;
    window.audit("failure").await;
    let chat = window.text_of(CHAT).await;
    assert!(chat.contains("Plan a trip") && chat.contains("By boat") && !chat.contains("By bus"), "{chat}");

    model.push(Reply::text("Take the *ferry*."));
    window.click("Try again").await;
    window.sees(CHAT, "Take the ferry.").await;
    let sent = model.requests().pop().unwrap().texts("user").concat();
    assert!(sent.contains("By boat") && !sent.contains("By bus"), "{sent}");

    window.click("Copy the answer").await;
    window.holds("document.querySelector('[aria-label=Copied]') !== null").await;
    window.press(&format!("{}l", Key::Control)).await;
    window.press(&format!("{}v", Key::Control)).await;
    window.holds("document.querySelector('textarea').value === 'Take the *ferry*.'").await;
}

#[tokio::test]
async fn a_question_outlasts_a_restart_and_the_chat_follows_only_from_its_end() {
    let more = Gate::new();
    let long: String = (1..=80).map(|number| format!("Paragraph {number}.\n\n")).collect();
    let model = ScriptedModel::play([
        Reply::call("ask_user", json!({"question": "Which size?", "options": ["Small", "Large"]})),
        Reply::call("ask_user", json!({"question": "Which colour?"})),
        Reply::call("request_confirmation", json!({"action": "Order a large green hat"})),
        Reply::text(&long),
        Reply::text("One more thing.").held(&more),
    ])
    .await;
    let desktop = Desktop::start(model.environment());
    let window = desktop.open().await;
    window.send("Buy a hat").await;
    window.sees(CHAT, "Which size?").await;
    window.quit().await;

    let window = desktop.open().await;
    window.sees(THREADS, "Needs you").await;
    window.audit("question").await;
    window.click("Large").await;
    assert!(model.wait_for_request(2).await.last_result().contains("Large"));
    window.sees(CHAT, "Which colour?").await;
    window.send("Green").await;
    assert!(model.wait_for_request(3).await.last_result().contains("Green"));
    window.click("Deny").await;
    window.sees(CHAT, "Denied").await;

    let at_end = format!(
        "{SCROLLER}.scrollTop > 0 && {SCROLLER}.scrollHeight - {SCROLLER}.scrollTop - {SCROLLER}.clientHeight < 2"
    );
    window.sees(CHAT, "Paragraph 80.").await;
    window.holds(&at_end).await;
    window.send("Anything else?").await;
    window.sees(CHAT, "Anything else?").await;
    window.holds(&format!("({SCROLLER}.scrollTop = 100)")).await;
    window.holds("document.querySelector('[aria-label=\"Jump to the latest\"]') !== null").await;
    more.open();
    window.sees(CHAT, "One more thing.").await;
    assert_eq!(window.holds(&format!("{SCROLLER}.scrollTop")).await, 100);
    window.click("Jump to the latest").await;
    window.holds(&at_end).await;
}
