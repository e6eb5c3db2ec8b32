//! Trying each thing that a run depends on, for real.

use errand_browser::Browser;
use errand_protocol::{BrowserSettings, Endpoint, Error, ErrorCode, KeySource, ModelSettings};
use errand_sandbox::{Backend, Sandbox};
use errand_store::{Store, create_home};
use errand_tools::browser::to_protocol;

use crate::settings::{Configuration, Environment};

pub struct Check {
    pub name: &'static str,
    /// What was found, or what is wrong.
    pub result: Result<String, Error>,
    /// Whether runs fail while this does.
    pub required: bool,
}

/// Reports each check as it ends. Without a home, a database and settings, the rest cannot be tried.
pub async fn diagnose(environment: Environment, mut report: impl FnMut(Check)) {
    let home = environment.home().and_then(|home| create_home(&home));
    report(required("home", home.clone().map(|home| home.display().to_string())));
    let Ok(home) = home else { return };

    let store = Store::open(&home).and_then(|store| store.check().map(|()| store));
    report(required("database", store.clone().map(|store| store.database_path().display().to_string())));
    let Ok(store) = store else { return };

    let configuration = Configuration::new(environment, store);
    let settings = match configuration.settings() {
        Ok(settings) => settings,
        Err(error) => return report(required("settings", Err(error))),
    };
    report(required("browser", try_browsers(&configuration, &settings.browser).await.map(|found| found.join("; "))));
    report(required("model", ask_model(&configuration, settings.model).await));
    // A run that does need the keyring has just failed the model's check.
    let result = configuration.keyring_status().await.map(|()| "available".to_owned());
    report(Check { name: "keyring", result, required: false });
    report(Check { name: "sandbox", result: try_sandbox().await, required: false });
}

fn required(name: &'static str, result: Result<String, Error>) -> Check {
    Check { name, result, required: true }
}

/// One at a time, so that a failure leaves no other half tried.
pub(crate) async fn try_browsers(
    configuration: &Configuration,
    settings: &BrowserSettings,
) -> Result<Vec<String>, Error> {
    let (options, remotes) = (configuration.browser_options(settings), configuration.remotes(settings));
    let mut found = Vec::new();
    for remote in &remotes {
        let version = remote.version(options.clone()).await.map_err(|error| to_protocol(&error))?;
        found.push(format!("{version:.100} at {}", remote.name()));
    }
    if remotes.is_empty() {
        let browser = Browser::new(options);
        let version = browser.version().await;
        browser.shutdown().await;
        found.push(version.map_err(|error| to_protocol(&error))?);
    }
    Ok(found)
}

async fn ask_model(configuration: &Configuration, settings: ModelSettings) -> Result<String, Error> {
    // This says what is missing, where the test would only find an address to be invalid.
    configuration.model().await?;
    let endpoint = Endpoint { base_url: settings.base_url.clone(), key: KeySource::Current, api: settings.api };
    configuration.test_connection(endpoint, &settings.name).await?;
    Ok(format!("{} answered at {}", settings.name, settings.base_url))
}

async fn try_sandbox() -> Result<String, Error> {
    match Sandbox::best().await.backend() {
        Backend::Unconfined { why } => Err(Error::new(
            ErrorCode::NotConfigured,
            format!("There is no sandbox ({why}), so every shell command asks first."),
            "On Linux, install bubblewrap.",
        )),
        backend => Ok(backend.to_string()),
    }
}
