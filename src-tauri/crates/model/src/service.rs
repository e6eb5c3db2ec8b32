//! One endpoint with its key, reached through async-openai.

use std::time::Duration;

use async_openai::Client;
use async_openai::config::Config;
use errand_protocol::{Api, Error, ErrorCode};
use futures::StreamExt;
use http::header::{HeaderMap, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use crate::failure::Failure;
use crate::patience::Patience;
use crate::provider::{Provider, deployment, is_loopback};
use crate::transport::{self, Expected, Interruption};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For an address of Azure's older form that names none.
const AZURE_VERSION: &str = "2024-10-21";

#[derive(Clone)]
pub struct Service {
    http: reqwest::Client,
    base_url: Url,
    key: Option<SecretString>,
    provider: Provider,
    api: Option<Api>,
    silence: Duration,
}

fn client(base_url: &Url, proxy: Option<Url>) -> Result<reqwest::Client, Error> {
    let build = || {
        // A redirect would take the prompt, which holds the person's pages, to an address that they did not choose.
        let mut http =
            reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT);
        if is_loopback(base_url) {
            http = http.no_proxy();
            if base_url.scheme() == "http" {
                // Reading the system's certificates is nearly all the cost of a new client.
                http = http.tls_certs_only([]);
            }
        } else if let Some(proxy) = proxy {
            http = http.proxy(reqwest::Proxy::all(proxy)?);
        }
        http.tcp_nodelay(true).user_agent(concat!("Errand/", env!("CARGO_PKG_VERSION"))).build()
    };
    build().map_err(|error| {
        Error::new(
            ErrorCode::ModelUnreachable,
            format!("Secure connections could not be set up: {}.", transport::root_cause(&error.without_url())),
            "Check that the system's certificates are installed.",
        )
    })
}

impl Service {
    /// Contacts nothing yet. `silence` is how long the service may send nothing, before or during an answer.
    pub fn new(base_url: Url, key: Option<SecretString>, silence: Duration) -> Result<Self, Error> {
        let http = client(&base_url, None)?;
        if let Some(key) = &key {
            secret_header(key.expose_secret())?;
        }
        Ok(Self { http, provider: Provider::of(&base_url), base_url, key, api: None, silence })
    }

    /// `proxy` may hold a username and a password. A service on this computer is still reached directly.
    pub fn through(self, proxy: Url) -> Result<Self, Error> {
        Ok(Self { http: client(&self.base_url, Some(proxy))?, ..self })
    }

    /// For an address that does not show whose it is.
    pub fn run_by(self, provider: Provider) -> Self {
        Self { provider, ..self }
    }

    /// `None` is the provider's own API.
    pub fn speaking(self, api: Option<Api>) -> Self {
        Self { api, ..self }
    }

    pub fn api(&self) -> Api {
        self.api.unwrap_or_else(|| self.provider.api(&self.base_url))
    }

    /// The names of the models on offer, sorted.
    pub async fn list_models(&self) -> Result<Vec<String>, Error> {
        if let Some(deployment) = deployment(&self.base_url) {
            return Ok(vec![deployment.to_owned()]);
        }
        let mut url = self.url("/models");
        if self.api() == Api::Anthropic {
            // It gives twenty unless it is asked for more.
            url.query_pairs_mut().append_pair("limit", "1000");
        }
        let list = self.fetch(url, None, self.silence).await.map_err(|failure| self.explain(&failure))?;
        let models = match list.get("data").unwrap_or(&list) {
            Value::Array(models) => models.as_slice(),
            // Ollama, before any model is pulled.
            Value::Null => &[],
            _ => return Err(self.explain(&Failure::in_body(&list).unwrap_or(Failure::NotAModelService))),
        };
        let mut names: Vec<_> = models.iter().filter_map(|model| model["id"].as_str()).map(str::to_owned).collect();
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }

    pub(crate) fn provider(&self) -> Provider {
        self.provider
    }

    pub(crate) fn chosen_api(&self) -> Option<Api> {
        self.api
    }

    /// Names a model such that no other, here or at another service, has the same name.
    pub(crate) fn author(&self, model: &str) -> String {
        format!("{:?} {} {model}", self.api(), self.base_url)
    }

    pub(crate) fn url(&self, path: &str) -> Url {
        let mut url = self.base_url.clone();
        url.set_path(&format!("{}{path}", self.base_url.path().trim_end_matches('/')));
        if url.query().is_none() && deployment(&url).is_some() {
            url.query_pairs_mut().append_pair("api-version", AZURE_VERSION);
        }
        url
    }

    /// A local server has its own API beside `/v1`.
    pub(crate) fn root_url(&self, path: &str) -> Url {
        let mut url = self.base_url.clone();
        url.set_path(&format!("{}{path}", self.base_url.path().trim_end_matches('/').trim_end_matches("/v1")));
        url
    }

    /// Gets JSON, or with a body posts for it, within `limit` in all.
    pub(crate) async fn fetch(&self, url: Url, body: Option<Value>, limit: Duration) -> Result<Value, Failure> {
        let client =
            self.client(url, Expected::Json, Patience { silence: limit, pulse: None }, Interruption::default());
        let answer = async {
            match body {
                Some(body) => client.chat().create_byot(body).await,
                None => client.models().list_byot().await,
            }
        };
        Ok(tokio::time::timeout(limit, answer).await.map_err(|_| Failure::Silent(limit))??)
    }

    /// Sends one request for a reply and passes on each event of the answer, until `take` or the stream fails.
    pub(crate) async fn stream(
        &self,
        url: Url,
        body: &Value,
        mut take: impl FnMut(Value) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let interruption = Interruption::default();
        let pulse = self.provider.is_local().then(|| self.http.get(self.url("/models")).headers(self.headers()).into());
        let client =
            self.client(url, Expected::Events, Patience { silence: self.silence, pulse }, interruption.clone());
        let mut events = client.chat().create_stream_byot::<_, Value>(body).await?;
        while let Some(event) = events.next().await {
            take(event.map_err(|_| Failure::Cut)?)?;
        }
        interruption.lock().take().map_or(Ok(()), Err)
    }

    pub(crate) fn explain(&self, failure: &Failure) -> Error {
        failure.explain(&self.base_url, self.key.as_ref().map(ExposeSecret::expose_secret))
    }

    fn headers(&self) -> HeaderMap {
        let mut headers = HeaderMap::new();
        if self.api() == Api::Anthropic {
            headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
        }
        let Some(key) = self.key.as_ref().map(ExposeSecret::expose_secret) else { return headers };
        let (name, value) = match self.provider {
            _ if self.api() == Api::Anthropic => ("x-api-key", secret_header(key)),
            // A token from Entra ID, which is a JWT, goes as a bearer's.
            Provider::Azure if !key.starts_with("eyJ") => ("api-key", secret_header(key)),
            _ => ("authorization", secret_header(&format!("Bearer {key}"))),
        };
        headers.extend(value.ok().map(|value| (HeaderName::from_static(name), value)));
        headers
    }

    fn client(&self, url: Url, expected: Expected, patience: Patience, interruption: Interruption) -> Client<Target> {
        let http = self.http.clone();
        let send =
            move |request| transport::send(http.clone(), request, expected, patience.clone(), interruption.clone());
        let target = Target { url, headers: self.headers(), no_key: SecretString::default() };
        Client::build(self.http.clone(), target).with_http_service(tower::service_fn(send))
    }
}

/// Sends a request to one URL, whichever of async-openai's methods makes it. Its own configuration would add the
/// `OPENAI_*` variables to any service's requests.
struct Target {
    url: Url,
    headers: HeaderMap,
    no_key: SecretString,
}

impl Config for Target {
    fn headers(&self) -> HeaderMap {
        self.headers.clone()
    }

    fn url(&self, _path: &str) -> String {
        self.url.to_string()
    }

    fn query(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }

    fn api_base(&self) -> &str {
        self.url.as_str()
    }

    fn api_key(&self) -> &SecretString {
        &self.no_key
    }
}

fn secret_header(value: &str) -> Result<HeaderValue, Error> {
    let mut header = HeaderValue::from_str(value).map_err(|_| {
        Error::new(ErrorCode::InvalidInput, "The API key holds a character that cannot be sent.", "Enter it again.")
    })?;
    header.set_sensitive(true);
    Ok(header)
}
