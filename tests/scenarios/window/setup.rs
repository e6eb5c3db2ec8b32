//! The first run and the settings.

use errand_tests::keyring::Keyring;
use errand_tests::model::{Reply, ScriptedModel};
use errand_tests::window::Desktop;
use fantoccini::key::Key;

use super::{ALERT, CHAT};

const KEY: &str = "made-up-key-123";

#[tokio::test]
async fn with_no_keyring_a_key_is_refused_but_a_local_server_works_and_settings_apply() {
    let (hosted, local) = (ScriptedModel::play([]).await, ScriptedModel::decide(|_| Reply::text("Hello there.")).await);
    hosted.push(Reply::text("Ready."));
    local.answer_models(Reply::models(&["large", "small"]));
    let desktop = Desktop::start([("ERRAND_OLLAMA_URL", local.base_url()), ("OPENAI_API_KEY", KEY.to_owned())]);
    let window = desktop.open().await;
    window.sees("main", "Key in OPENAI_API_KEY").await;
    window.sees("main", "Running here, with 2 models").await;

    window.click("Other").await;
    window.fill("Address", &hosted.base_url()).await;
    window.fill("API key", KEY).await;
    window.fill("Model", "scripted").await;
    window.click("Test and start").await;
    window.sees(ALERT, "keyring").await;
    window.sees(ALERT, "ERRAND_API_KEY").await;

    window.click("Ollama").await;
    window.click("small").await;
    window.click("Test and start").await;
    window.sees("main", "What needs doing?").await;

    window.press(&format!("{},", Key::Control)).await;
    window.click("Test connection").await;
    window.sees("dialog", "The model answered.").await;
    window.fill("Temperature", "7").await;
    window.click("Tools").await;
    window.click("Ask user").await;
    window.click("Appearance").await;
    window.click("Dark").await;
    window.click("Save").await;
    window.holds("document.activeElement.labels[0].innerText === 'Temperature'").await;
    window.fill("Temperature", "0.3").await;
    window.click("Save").await;
    window.no_longer_sees("dialog", "Settings").await;
    window.quit().await;

    let window = desktop.open().await;
    window.send("Say hello").await;
    window.sees(CHAT, "Hello there.").await;
    window.paints("main header", |header| header.get_pixel(2, 2).0.iter().all(|&level| level < 60)).await;
    let request = local.requests().pop().unwrap();
    assert_eq!((&request.body["model"], &request.body["temperature"]), (&"small".into(), &0.3.into()));
    assert!(request.tool_names().contains(&"request_confirmation") && !request.tool_names().contains(&"ask_user"));
    assert!(local.headers().iter().all(|headers| !format!("{headers:?}").contains(KEY)));
}

#[tokio::test]
async fn a_wrong_key_is_explained_and_the_right_one_is_kept_in_the_keyring() {
    let model = ScriptedModel::decide(|_| Reply::text("Hello there.")).await;
    model.require_key(KEY);
    let keyring = Keyring::start();
    let desktop = Desktop::start(keyring.environment());
    let window = desktop.open().await;
    window.sees("main", "No model server is running").await;

    window.click("Other").await;
    window.fill("Address", &model.base_url()).await;
    window.fill("Model", "scripted").await;
    window.fill("API key", "made-up-wrong-key").await;
    window.click("Test and start").await;
    window.sees(ALERT, "key").await;
    assert!(keyring.secrets().is_empty());

    window.fill("API key", KEY).await;
    window.click("List models").await;
    window.sees("[role=listbox]", "scripted").await;
    window.click("Test and start").await;
    window.sees("main", "What needs doing?").await;
    assert_eq!(keyring.secrets(), [KEY]);
    window.quit().await;

    let window = desktop.open().await;
    window.send("Say hello").await;
    window.sees(CHAT, "Hello there.").await;

    model.require_key("made-up-new-key");
    window.send("Say it again").await;
    window.click("Open settings").await;
    window.fill("API key", "made-up-new-key").await;
    window.click("Save").await;
    window.no_longer_sees("dialog", "Settings").await;
    window.click("Try again").await;
    window.holds("document.querySelectorAll('article[aria-label=Errand]').length === 2").await;
    assert_eq!(keyring.secrets(), ["made-up-new-key"]);
}

#[tokio::test]
async fn a_data_folder_that_cannot_be_made_is_explained() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let home = file.path().join("errand").display().to_string();
    let desktop = Desktop::start([("ERRAND_HOME", home.clone())]);
    let window = desktop.open().await;
    window.sees("h1", "Errand could not start").await;
    window.sees(ALERT, &home).await;
    window.audit("no-start").await;
}
