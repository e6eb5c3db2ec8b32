//! The list of threads, and what each one keeps for itself.

use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::window::Desktop;
use fantoccini::key::Key;

use super::{ALERT, CHAT, THREADS};

#[tokio::test]
async fn threads_from_the_window_and_the_cli_are_renamed_searched_and_deleted() {
    let model = ScriptedModel::play([Reply::text("It costs 41.20."), Reply::text("It leaves at noon.")]).await;
    let desktop = Desktop::start(model.environment());
    let window = desktop.open().await;
    window.send("Price a kettle").await;
    window.sees(CHAT, "It costs 41.20.").await;

    desktop.home.run(&["run", "Find a ferry"]).await.expect_code(0);
    window.sees(THREADS, "Today").await;

    window.fill("Message", "And a toaster").await;
    window.click("Find a ferry").await;
    window.sees(CHAT, "It leaves at noon.").await;
    assert_eq!(window.value_of("Message").await, "");
    window.click("Price a kettle").await;
    window.sees(CHAT, "It costs 41.20.").await;
    assert_eq!(window.value_of("Message").await, "And a toaster");

    // Neither the Enter that ends a composition nor a refused message may cost the draft.
    let composing = "new KeyboardEvent('keydown', {key: 'Enter', isComposing: true, bubbles: true, cancelable: true})";
    window.holds(&format!("document.activeElement.dispatchEvent({composing})")).await;
    assert_eq!(window.value_of("Message").await, "And a toaster");
    window.holds("document.execCommand('insertText', false, ' too'.repeat(25000))").await;
    window.press(&Key::Enter).await;
    window.sees(ALERT, "limit").await;
    assert_eq!(window.value_of("Message").await.len(), "And a toaster".len() + 100_000);

    window.click("Options for Price a kettle").await;
    window.audit("thread-menu").await;
    window.click("Rename").await;
    window.fill("Thread title", &format!("<b>Kitchen</b>{}", Key::Enter)).await;
    window.sees("main h1", "<b>Kitchen</b>").await;

    window.press(&format!("{}k", Key::Control)).await;
    window.press("noon").await;
    window.no_longer_sees(THREADS, "Kitchen").await;
    window.sees(THREADS, "Find a ferry").await;
    window.press(&Key::Down).await;
    window.press(&Key::Delete).await;
    window.click("Delete").await;
    window.sees(THREADS, "Nothing matches “noon”").await;
    window.fill("Search threads", "").await;
    window.sees(THREADS, "Kitchen").await;

    let listed = desktop.home.run(&["threads"]).await.stdout;
    assert!(listed.contains("<b>Kitchen</b>") && !listed.contains("ferry"), "{listed}");
}
