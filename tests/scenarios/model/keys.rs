//! Where API keys are kept and where they go, with a real keyring.

use errand_engine::settings::Configuration;
use errand_protocol::{Error, ErrorCode, KeySource};
use errand_tests::keyring::Keyring;
use errand_tests::model::{Reply, ScriptedModel};

use super::{Home, KEY, ask, authorizations, endpoint, prompt, settings_for};

const OPENAI: &str = "https://api.openai.com/v1";

fn typed(key: &str) -> KeySource {
    KeySource::Typed { key: key.to_owned() }
}

fn variable(name: &str) -> KeySource {
    KeySource::Environment { variable: name.to_owned() }
}

async fn open_server() -> ScriptedModel {
    ScriptedModel::decide(|_| Reply::text("OK")).await
}

async fn keyed_server() -> ScriptedModel {
    let server = open_server().await;
    server.require_key(KEY);
    server
}

async fn run(configuration: &Configuration) -> Result<(), Error> {
    ask(&*configuration.model().await?, &prompt()).await.result.map(drop)
}

async fn has_key(configuration: &Configuration) -> bool {
    configuration.view(Vec::new()).await.unwrap().has_key
}

#[tokio::test]
async fn a_key_lives_in_the_keyring_and_goes_only_to_its_own_endpoint() {
    let Some(mut keyring) = Keyring::of_this_process() else { return };
    keyring.unlock();
    let (home, own, other) = (Home::new(), keyed_server().await, open_server().await);
    let configuration = home.with(&[]);

    configuration.save(settings_for(&own.base_url()), typed(&format!(" \u{200b}Bearer {KEY}\r\n"))).await.unwrap();
    configuration.keyring_status().await.unwrap();
    assert_eq!(keyring.secrets(), [KEY]);
    assert!(home.holds(&own.base_url()) && !home.holds(KEY));
    assert!(has_key(&configuration).await);
    run(&home.with(&[])).await.unwrap();

    configuration.list_models(endpoint(&other, KeySource::Current)).await.unwrap();
    configuration.test_connection(endpoint(&other, KeySource::Current), "m").await.unwrap();
    run(&home.with(&[("ERRAND_BASE_URL", &other.base_url())])).await.unwrap();
    configuration.save(settings_for(&other.base_url()), KeySource::Current).await.unwrap();
    run(&configuration).await.unwrap();
    assert!(!has_key(&configuration).await);
    assert_eq!(authorizations(&other), [""; 7]);

    configuration.save(settings_for(&format!("{}/", own.base_url())), KeySource::Current).await.unwrap();
    run(&configuration).await.unwrap();

    configuration.save(settings_for(&own.base_url()), KeySource::None).await.unwrap();
    assert!(keyring.secrets().is_empty());
    assert!(run(&configuration).await.unwrap_err().cause.contains("needs an API key"));
}

#[tokio::test]
async fn a_missing_or_locked_keyring_is_explained_and_can_be_retried() {
    let Some(mut keyring) = Keyring::of_this_process() else { return };
    let (home, server) = (Home::new(), keyed_server().await);
    let configuration = home.with(&[]);
    let save = || configuration.save(settings_for(&server.base_url()), typed(KEY));

    let error = save().await.unwrap_err();
    assert_eq!(error.code, ErrorCode::Keyring);
    assert!(error.cause.contains("no keyring") && error.next_step.contains("ERRAND_API_KEY"), "{error}");
    assert_eq!(configuration.keyring_status().await, Err(error));
    assert!(!home.holds(KEY) && !configuration.view(Vec::new()).await.unwrap().configured);

    keyring.unlock();
    save().await.unwrap();

    keyring.lock();
    for result in [run(&configuration).await, save().await, configuration.keyring_status().await] {
        assert!(result.as_ref().unwrap_err().cause.contains("locked"), "{result:?}");
    }
    assert!(has_key(&configuration).await);

    keyring.unlock();
    run(&configuration).await.unwrap();

    errand_vault::Slot::model_key(&server.base_url()).clear().unwrap();
    assert!(run(&configuration).await.unwrap_err().cause.contains("no longer in the keyring"));
}

#[tokio::test]
async fn a_local_server_and_keys_from_the_environment_need_no_keyring() {
    let Some(_bus_without_service) = Keyring::of_this_process() else { return };
    let (home, open, keyed) = (Home::new(), open_server().await, keyed_server().await);

    home.with(&[]).save(settings_for(&open.base_url()), KeySource::None).await.unwrap();
    run(&home.with(&[])).await.unwrap();
    run(&home.with(&[("ERRAND_BASE_URL", &keyed.base_url()), ("ERRAND_API_KEY", &format!("{KEY}\n"))])).await.unwrap();

    let with_variable = home.with(&[("OPENAI_API_KEY", KEY)]);
    with_variable.save(settings_for(OPENAI), variable("OPENAI_API_KEY")).await.unwrap();
    assert!(has_key(&with_variable).await && with_variable.model().await.is_ok());
    assert!(home.holds("OPENAI_API_KEY") && !home.holds(KEY));

    assert!(!has_key(&home.with(&[])).await);
    let error = home.with(&[]).model().await.err().unwrap();
    assert_eq!(error.cause, "The API key comes from OPENAI_API_KEY, which is not set.");
}

#[tokio::test]
async fn a_services_variable_serves_that_service_only() {
    let (home, server) = (Home::new(), open_server().await);
    let variables = |base_url| [("OPENAI_API_KEY", KEY), ("ERRAND_MODEL", "m"), ("ERRAND_BASE_URL", base_url)];
    let base_url = server.base_url();
    let configuration = home.with(&variables(&base_url));

    run(&configuration).await.unwrap();
    let listed = configuration.list_models(endpoint(&server, variable("OPENAI_API_KEY"))).await;
    assert_eq!(listed.unwrap_err().code, ErrorCode::InvalidInput);
    let saved = configuration.save(settings_for(&base_url), variable("OPENAI_API_KEY")).await;
    assert_eq!(saved.unwrap_err().code, ErrorCode::InvalidInput);
    assert_eq!(authorizations(&server), [""; 2]);

    assert!(has_key(&home.with(&variables(OPENAI))).await);
    let error = home.with(&variables("https://api.deepseek.com")).model().await.err().unwrap();
    assert_eq!(error.cause, "DeepSeek needs an API key.");
}

#[tokio::test]
async fn errand_api_key_stays_with_the_endpoint_in_force() {
    let (home, own, other) = (Home::new(), keyed_server().await, open_server().await);
    let configuration = home.with(&[("ERRAND_API_KEY", KEY)]);
    configuration.list_models(endpoint(&own, KeySource::Current)).await.unwrap();
    configuration.save(settings_for(&own.base_url()), KeySource::Current).await.unwrap();

    configuration.list_models(endpoint(&other, KeySource::Current)).await.unwrap();
    let error = configuration.save(settings_for(&other.base_url()), KeySource::Current).await.unwrap_err();
    assert!(error.cause.contains("ERRAND_API_KEY"), "{error}");
    run(&configuration).await.unwrap();
    assert_eq!(authorizations(&other), [""]);
}

#[tokio::test]
async fn a_mangled_key_is_refused_without_being_shown_or_sent() {
    let (home, server) = (Home::new(), open_server().await);
    for key in [" ".to_owned(), format!("{KEY}\r\nX-Other: 1"), format!("{KEY}…"), KEY.repeat(400)] {
        let error = home.with(&[]).list_models(endpoint(&server, typed(&key))).await.unwrap_err();
        assert!(error.code == ErrorCode::InvalidInput && !error.to_string().contains(KEY), "{error}");
    }
    assert!(server.headers().is_empty());
}
