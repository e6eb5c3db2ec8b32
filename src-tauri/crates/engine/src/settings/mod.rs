//! The settings in force, which are the saved ones under the environment's, and the model that they describe.

mod address;
mod browsing;
mod discovery;
mod environment;
mod guarded;
mod keys;
mod presets;
mod search;
mod validation;
mod variables;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use errand_agent::Model;
use errand_model::{ChatModel, ChatOptions, Provider, Service};
use errand_protocol::{
    BrowserSource, Discovered, Endpoint, Error, ErrorCode, KeySource, ModelChoice, ModelSettings, Settings,
    SettingsView, ToolInfo,
};
use errand_store::Store;

use address::Address;
pub use browsing::{CDP, CDP_KEEP};
pub use environment::Environment;
use keys::Key;
pub(crate) use validation::clean_choice;

const LISTING_TIMEOUT: Duration = Duration::from_secs(15);

/// Reads the store afresh for every call, so it sees what another Errand process has saved.
#[derive(Clone)]
pub struct Configuration {
    environment: Environment,
    store: Store,
}

/// A model that is ready to be asked, and what is known of it.
#[derive(Clone)]
pub struct Connected {
    pub model: Arc<dyn Model>,
    pub settings: ModelSettings,
}

impl Configuration {
    pub fn new(environment: Environment, store: Store) -> Self {
        Self { environment, store }
    }

    /// The person's own home folder, as opposed to Errand's.
    pub fn person_home(&self) -> Option<std::path::PathBuf> {
        self.environment.person_home()
    }

    pub fn settings(&self) -> Result<Settings, Error> {
        self.environment.apply(self.store.read_settings()?)
    }

    /// Does not touch the keyring, so opening the app never raises an unlock prompt.
    pub async fn view(&self, tools: Vec<ToolInfo>) -> Result<SettingsView, Error> {
        let settings = self.settings()?;
        let has_key = Address::parse(&settings.model.base_url)
            .and_then(|address| Key::find(&self.environment, &settings.model, &address, KeySource::Current))
            .is_ok_and(|key| key.is_some());
        let browser = errand_browser::find_executable(settings.browser.executable.as_deref().map(Path::new));
        Ok(SettingsView {
            overrides: self.environment.overrides(),
            configured: is_configured(&settings.model),
            has_key,
            keyed_addresses: settings.model.keys.keys().cloned().collect(),
            presets: presets::all(),
            tools,
            browser: browser.as_ref().ok().map(|path| path.display().to_string()),
            browser_error: browser
                .err()
                .filter(|_| settings.browser.source == BrowserSource::Own)
                .map(|error| errand_tools::browser::to_protocol(&error)),
            settings,
        })
    }

    /// `key` is for the endpoint in `settings`. After an error, the saved settings are as they were.
    pub async fn save(&self, mut settings: Settings, key: KeySource) -> Result<(), Error> {
        let before = self.store.read_settings()?;
        self.environment.remove_browsing(&mut settings, &before);
        let kept_before = guarded::kept_in(&before);
        let keeping_secrets = guarded::take_secrets(&mut settings, &kept_before)?;
        let mut settings = validation::clean(settings)?;
        self.environment.check_move(&self.settings()?.model.base_url, &settings.model.base_url)?;
        settings.model.keys = before.model.keys.clone();
        keeping_secrets.await?;
        keys::save(&self.environment, &mut settings.model, key).await?;
        let settings = self.environment.remove_from(settings, before)?;
        self.store.write_settings(&settings)?;
        guarded::forget_unused(kept_before, &settings).await;
        Ok(())
    }

    pub async fn model(&self) -> Result<Arc<dyn Model>, Error> {
        Ok(self.connect(None).await?.model)
    }

    /// The chosen model, or else the one in Settings.
    pub async fn connect(&self, choice: Option<&ModelChoice>) -> Result<Connected, Error> {
        let mut settings = self.settings()?.model;
        if let Some(ModelChoice { base_url, name }) = choice.cloned() {
            settings = ModelSettings { name, ..at_address(settings, &base_url) };
        }
        if !is_configured(&settings) {
            let missing = if settings.base_url.is_empty() { "model service" } else { "model" };
            let variable = self.environment.missing_variable().filter(|_| settings.base_url.is_empty());
            return Err(Error::new(
                ErrorCode::NotConfigured,
                format!("No {missing} has been chosen yet."),
                match variable {
                    Some(variable) => format!("Choose one in the app's Settings, or set {variable} as well."),
                    None => "Choose one in the app's Settings, or set ERRAND_BASE_URL and ERRAND_MODEL.".to_owned(),
                },
            ));
        }
        let endpoint = Endpoint { base_url: settings.base_url.clone(), key: KeySource::Current, api: settings.api };
        let model = self.chat_model(endpoint, settings.clone()).await?;
        (settings.context_tokens, settings.vision) = (model.options().context_tokens, model.options().vision);
        Ok(Connected { model: Arc::new(model), settings })
    }

    pub async fn discover(&self) -> Result<Vec<Discovered>, Error> {
        discovery::discover(&self.environment).await
    }

    pub async fn list_models(&self, endpoint: Endpoint) -> Result<Vec<String>, Error> {
        self.service(endpoint, LISTING_TIMEOUT).await?.list_models().await
    }

    pub async fn test_connection(&self, endpoint: Endpoint, model: &str) -> Result<(), Error> {
        let name = validation::model_name(model)?;
        if name.is_empty() {
            return Err(invalid("No model is named.", "Choose one from the list, or type its name."));
        }
        self.chat_model(endpoint, ModelSettings { name, ..self.settings()?.model }).await?.test_connection().await
    }

    pub async fn keyring_status(&self) -> Result<(), Error> {
        keys::in_keyring(errand_vault::check).await
    }

    async fn chat_model(&self, endpoint: Endpoint, settings: ModelSettings) -> Result<ChatModel, Error> {
        let service = self.service(endpoint, Duration::from_secs(settings.timeout_seconds.into())).await?;
        let ModelSettings { name, temperature, vision, effort, tool_calls, context_tokens, .. } = settings;
        let options = ChatOptions { name, temperature, vision, effort, tool_calls, context_tokens };
        Ok(ChatModel::surveyed(service, options).await)
    }

    async fn service(&self, endpoint: Endpoint, silence: Duration) -> Result<Service, Error> {
        let address = Address::parse(&endpoint.base_url)?;
        // Keys go by the settings in force, so a thread's own service never gets the key of another.
        let key = Key::find(&self.environment, &self.settings()?.model, &address, endpoint.key)?;
        let key = match (key, presets::hosting(address.url())) {
            (Some(key), _) => Some(key.read().await?),
            (None, None) => None,
            (None, Some(hosted)) => {
                return Err(Error::new(
                    ErrorCode::ModelAuth,
                    format!("{} needs an API key.", hosted.name),
                    "Enter one in Settings, or set ERRAND_API_KEY.",
                ));
            }
        };
        let mut service = Service::new(address.url().clone(), key, silence)?.speaking(endpoint.api);
        if let Some(proxy) = self.model_proxy().await? {
            service = service.through(proxy)?;
        }
        // A resource may be behind a domain of the customer's own.
        let is_azure = self.environment.owner_of(&address).is_some_and(|known| known.provider == Provider::Azure);
        Ok(if is_azure { service.run_by(Provider::Azure) } else { service })
    }
}

/// What was set for one service says nothing of another. An empty address is the one in `settings`.
fn at_address(settings: ModelSettings, base_url: &str) -> ModelSettings {
    if base_url.is_empty() || base_url == settings.base_url {
        return settings;
    }
    let base_url = base_url.to_owned();
    ModelSettings { base_url, api: None, tool_calls: None, context_tokens: None, compact: None, ..settings }
}

fn is_configured(model: &ModelSettings) -> bool {
    !model.base_url.is_empty() && !model.name.is_empty()
}

fn invalid(cause: impl Into<String>, next_step: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidInput, cause, next_step)
}
