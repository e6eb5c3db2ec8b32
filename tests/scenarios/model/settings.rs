//! Saving settings, the environment's overrides, and finding a model on the first run.

use errand_engine::settings::Environment;
use errand_protocol::{Discovered, ErrorCode, KeySource, Settings, Theme};
use errand_tests::model::{Gate, Reply, ScriptedModel};

use super::{Home, KEY, ask, endpoint, prompt, settings_for};

#[tokio::test]
async fn addresses_are_taken_as_people_paste_them() {
    let home = Home::new();
    let configuration = home.with(&[]);
    let cases = [
        ("  https://models.example/v1/ \n", "https://models.example/v1"),
        ("\"HTTPS://Models.Example:443/v1/chat/completions\"", "https://models.example/v1"),
        ("https://models.example/chat/completions", "https://models.example"),
        ("models.example/api/v1/models#top", "https://models.example/api/v1"),
        ("https://models.example/d/chat/completions?api-version=2", "https://models.example/d?api-version=2"),
        ("localhost:11434", "http://localhost:11434/v1"),
        ("192.168.1.20:1234/", "http://192.168.1.20:1234/v1"),
        ("[::1]:8000/v1", "http://[::1]:8000/v1"),
        ("gpu-box:8000/v1", "http://gpu-box:8000/v1"),
        ("mine.openai.azure.com/", "https://mine.openai.azure.com/openai/v1"),
        ("https://api.anthropic.com/v1/messages", "https://api.anthropic.com/v1"),
        ("http://localhost:11434/api/chat", "http://localhost:11434/v1"),
        ("openrouter.ai", "https://openrouter.ai/api/v1"),
    ];
    for (pasted, expected) in cases {
        for text in [pasted, expected] {
            configuration.save(settings_for(text), KeySource::Current).await.unwrap();
            assert_eq!(configuration.settings().unwrap().model.base_url, expected);
        }
    }
}

#[tokio::test]
async fn a_bad_value_is_named_and_nothing_is_saved() {
    let home = Home::new();
    type Spoil = fn(&mut Settings);
    let cases: [(Spoil, &str); 12] = [
        (|settings| settings.model.base_url = "ftp://models.example".into(), "not a web address"),
        (|settings| settings.model.base_url = KEY.into(), "not a web address"),
        (|settings| settings.model.base_url = format!("https://me:{KEY}@models.example"), "plain text"),
        (|settings| settings.model.base_url = format!("https://models.example/v1?key={KEY}"), "plain text"),
        (|settings| settings.model.base_url = "x".repeat(3_000), "2000 characters"),
        (|settings| settings.model.name = "two\nlines".into(), "one line"),
        (|settings| settings.model.temperature = Some(f64::NAN), "temperature"),
        (|settings| settings.model.context_tokens = Some(8), "from 1024"),
        (|settings| settings.model.timeout_seconds = 0, "timeout"),
        (|settings| settings.browser.viewport_width = 100_000, "width cannot be 100000"),
        (|settings| settings.browser.device_scale = 0.0, "scale"),
        (|settings| settings.max_steps = 0, "steps"),
    ];
    for (spoil, words) in cases {
        let mut settings = Settings { theme: Theme::Dark, ..Settings::default() };
        spoil(&mut settings);
        let error = home.with(&[]).save(settings, KeySource::Current).await.unwrap_err();
        assert_eq!(error.code, ErrorCode::InvalidInput);
        assert!(error.to_string().contains(words) && !error.to_string().contains(KEY), "{error}");
    }
    assert_eq!(home.with(&[]).settings().unwrap(), Settings::default());
}

#[tokio::test]
async fn the_environment_overrides_saved_settings_without_entering_them() {
    let home = Home::new();
    let saved = settings_for("https://saved.example/v1");
    home.with(&[]).save(saved.clone(), KeySource::Current).await.unwrap();
    let variables = [
        ("ERRAND_BASE_URL", "https://other.example/v1/"),
        ("ERRAND_MODEL", " other "),
        ("ERRAND_CONTEXT", "32,768"),
        ("ERRAND_CHROMIUM", "/no/such/browser"),
    ];
    let overridden = home.with(&variables);

    let view = overridden.view(Vec::new()).await.unwrap();
    let model = &view.settings.model;
    assert_eq!(
        (&*model.base_url, &*model.name, model.context_tokens),
        ("https://other.example/v1", "other", Some(32_768))
    );
    assert_eq!(view.overrides, variables.map(|(name, _)| name));
    assert_eq!(view.browser_error.unwrap().code, ErrorCode::NoBrowser);

    overridden.save(Settings { theme: Theme::Dark, ..view.settings }, KeySource::Current).await.unwrap();
    assert_eq!(home.with(&[("ERRAND_MODEL", "")]).settings().unwrap(), Settings { theme: Theme::Dark, ..saved });
}

#[tokio::test]
async fn a_bad_variable_is_named() {
    let home = Home::new();
    let usable = [("ERRAND_BASE_URL", "https://models.example"), ("ERRAND_MODEL", "m")];
    for (name, value) in [
        ("ERRAND_BASE_URL", "not an address"),
        ("ERRAND_CONTEXT", "lots"),
        ("ERRAND_EFFORT", "lots"),
        ("ERRAND_API_KEY", "a\nb"),
    ] {
        let error = home.with(&[usable[0], usable[1], (name, value)]).model().await.err().unwrap();
        assert!(error.cause.starts_with(name) && !error.cause.contains(value), "{error}");
    }
}

#[test]
fn the_home_is_absolute_and_debug_output_shows_no_value() {
    let environment = Environment::from_pairs([("ERRAND_HOME", "my data"), ("ERRAND_API_KEY", KEY)]);
    assert_eq!(environment.home().unwrap(), std::env::current_dir().unwrap().join("my data"));
    assert_eq!(format!("{environment:?}"), r#"{"ERRAND_API_KEY", "ERRAND_HOME"}"#);
}

#[tokio::test]
async fn the_first_run_leads_from_a_local_server_to_a_reply() {
    let (ollama, hanging) = (ScriptedModel::decide(|_| Reply::text("OK")).await, ScriptedModel::play([]).await);
    ollama.answer_models(Reply::models(&["qwen", "gemma"]));
    hanging.answer_models(Reply::models(&["late"]).held(&Gate::new()));
    let home = Home::new();
    let configuration = home.with(&[
        ("ERRAND_OLLAMA_URL", &ollama.base_url()),
        ("ERRAND_LM_STUDIO_URL", &hanging.base_url()),
        ("GEMINI_API_KEY", KEY),
        ("OPENAI_API_KEY", " "),
    ]);
    assert!(!configuration.view(Vec::new()).await.unwrap().configured);
    assert_eq!(configuration.model().await.err().unwrap().code, ErrorCode::NotConfigured);

    let models = vec!["gemma".to_owned(), "qwen".to_owned()];
    let local = Discovered { name: "Ollama".into(), base_url: ollama.base_url(), key_variable: None, models };
    let hosted = Discovered {
        name: "Gemini".into(),
        base_url: "https://generativelanguage.googleapis.com/v1beta/openai".into(),
        key_variable: Some("GEMINI_API_KEY".into()),
        models: Vec::new(),
    };
    assert_eq!(configuration.discover().await.unwrap(), [local, hosted]);

    configuration.test_connection(endpoint(&ollama, KeySource::None), "qwen").await.unwrap();
    let mut settings = settings_for(&ollama.base_url());
    settings.model.temperature = Some(0.5);
    configuration.save(settings, KeySource::None).await.unwrap();
    assert!(configuration.view(Vec::new()).await.unwrap().configured);
    assert_eq!(ask(&*configuration.model().await.unwrap(), &prompt()).await.result.unwrap().text, "OK");
    let requests = ollama.requests();
    assert_eq!((&requests[0].body["model"], &requests[1].body["temperature"]), (&"qwen".into(), &0.5.into()));
    assert_eq!(super::authorizations(&ollama), [""; 5]);
}
