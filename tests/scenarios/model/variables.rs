//! The services' own variables: enough by themselves for a run, and never of use to another service.

use errand_model::Provider;
use errand_protocol::{Api, KeySource, ModelChoice, Settings, Theme};
use errand_tests::model::{Received, Reply, WireServer};

use super::dialects::usual_reply;
use super::{Home, ask, events, prompt, settings_for};

/// Ends a run at once, in the dialect of the path.
async fn any_service() -> WireServer {
    WireServer::start(|seen| match &seen.target {
        target if target.contains("/responses") => Reply::named_events(
            events::responses().into_iter().filter(|event| event["item"]["type"] != "function_call"),
        ),
        target if target.contains("/messages") => usual_reply(Provider::Anthropic),
        _ => Reply::text("Looking."),
    })
    .await
}

/// The target, the model and the credentials of the first request for a reply.
fn gist(server: &WireServer) -> String {
    let Received { target, headers, body } =
        server.received().into_iter().find(|seen| seen.body["stream"] == true).unwrap();
    let keys = headers.iter().filter(|(_, value)| value.to_str().unwrap().contains("-secret"));
    let keys = keys.map(|(name, value)| format!(" {name}: {}", value.to_str().unwrap()));
    format!("{target} {}{}", body["model"].as_str().unwrap(), keys.collect::<String>())
}

#[tokio::test]
async fn a_services_own_variables_are_enough_for_a_run() {
    type Variables = &'static [(&'static str, &'static str)];
    let cases: [(&str, Variables, &str); 5] = [
        (
            "OPENAI_BASE_URL",
            &[("OPENAI_API_KEY", "openai-secret"), ("OPENAI_MODEL", "gpt")],
            "/chat/completions gpt authorization: Bearer openai-secret",
        ),
        (
            "AZURE_OPENAI_ENDPOINT",
            &[
                ("AZURE_OPENAI_API_KEY", "azure-secret"),
                ("DEPLOYMENT_NAME", "mine"),
                ("OPENAI_API_KEY", "openai-secret"),
            ],
            "/openai/v1/responses mine api-key: azure-secret",
        ),
        (
            "AZURE_OPENAI_ENDPOINT",
            &[
                ("AZURE_OPENAI_API_KEY", "azure-secret"),
                ("DEPLOYMENT_NAME", "mine"),
                ("OPENAI_API_VERSION", "2024-12-01-preview"),
            ],
            "/openai/deployments/mine/chat/completions?api-version=2024-12-01-preview mine api-key: azure-secret",
        ),
        (
            "AZURE_OPENAI_ENDPOINT",
            &[
                ("AZURE_OPENAI_AD_TOKEN", "eyJ-secret"),
                ("AZURE_OPENAI_DEPLOYMENT", "mine"),
                ("OPENAI_API_VERSION", "preview"),
            ],
            "/openai/v1/responses mine authorization: Bearer eyJ-secret",
        ),
        (
            "LMSTUDIO_BASE_URL",
            &[("LMSTUDIO_MODEL", "qwen"), ("LMSTUDIO_API_KEY", "studio-secret"), ("OPENAI_API_KEY", "openai-secret")],
            "/v1/chat/completions qwen authorization: Bearer studio-secret",
        ),
    ];
    for (address, variables, expected) in cases {
        let server = any_service().await;
        let home = errand_tests::cli::Home::new().with([(address, &*server.url("/")), ("ERRAND_LM_STUDIO_URL", "")]);
        let finished = home.with(variables.to_vec()).run(&["run", "Say something"]).await;
        assert_eq!((finished.code, finished.stdout.trim()), (Some(0), "Looking."), "{}", finished.stderr);
        assert_eq!(gist(&server), expected);
    }
}

#[tokio::test]
async fn no_key_reaches_another_service() {
    let (main, azure, studio) = (any_service().await, any_service().await, any_service().await);
    let (stranger, home) = (any_service().await, Home::new());
    let addresses = [main.url("/v1"), azure.url("/openai/v1"), studio.url("/v1"), stranger.url("/openai/v1")];
    let configuration = home.with(&[
        ("ERRAND_BASE_URL", &addresses[0]),
        ("ERRAND_API_KEY", "main-secret"),
        ("ERRAND_API", "anthropic"),
        ("AZURE_OPENAI_ENDPOINT", &azure.url("")),
        ("AZURE_OPENAI_API_KEY", "azure-secret"),
        ("ERRAND_LM_STUDIO_URL", &addresses[2]),
        ("LMSTUDIO_API_KEY", "studio-secret"),
        ("OPENAI_API_KEY", "openai-secret"),
        ("ANTHROPIC_API_KEY", "anthropic-secret"),
    ]);
    for base_url in addresses.clone() {
        let connected = configuration.connect(Some(&ModelChoice { base_url, name: "m".into() })).await.unwrap();
        ask(&*connected.model, &prompt()).await.result.unwrap();
    }
    let expected = [
        "/v1/messages m x-api-key: main-secret",
        "/openai/v1/responses m api-key: azure-secret",
        "/v1/chat/completions m authorization: Bearer studio-secret",
        "/openai/v1/chat/completions m",
    ];
    assert_eq!([&main, &azure, &studio, &stranger].map(gist), expected);
    assert!(!format!("{:?}", stranger.received()).contains("-secret"));

    let moved = home.with(&[("OPENAI_BASE_URL", &addresses[0]), ("OPENAI_API_KEY", "gateway-secret")]);
    let choice = ModelChoice { base_url: "https://api.openai.com/v1".into(), name: "m".into() };
    assert_eq!(moved.connect(Some(&choice)).await.err().unwrap().cause, "OpenAI needs an API key.");
}

#[tokio::test]
async fn they_only_fill_a_gap_in_the_settings() {
    let home = Home::new();
    let openai = home.with(&[("OPENAI_API_KEY", "openai-secret"), ("OPENAI_MODEL", "gpt")]);
    let view = openai.view(Vec::new()).await.unwrap();
    assert_eq!((&*view.settings.model.base_url, &*view.settings.model.name), ("https://api.openai.com/v1", "gpt"));
    assert!(view.configured && view.has_key && view.overrides.is_empty());

    openai.save(Settings { theme: Theme::Dark, ..view.settings }, KeySource::Current).await.unwrap();
    assert!(!home.holds("api.openai.com"));
    for (set, missing) in [("OPENAI_API_KEY", "OPENAI_MODEL"), ("DEPLOYMENT_NAME", "AZURE_OPENAI_ENDPOINT")] {
        let error = home.with(&[(set, "x")]).model().await.err().unwrap();
        assert!(error.next_step.contains(missing), "{error}");
    }

    let mut saved = settings_for("https://models.example/v1");
    saved.model.api = Some(Api::Responses);
    openai.save(saved.clone(), KeySource::Current).await.unwrap();
    assert_eq!(openai.settings().unwrap().model, saved.model);
    assert_eq!(home.with(&[("ERRAND_BASE_URL", "https://other.example/v1")]).settings().unwrap().model.api, None);
}
