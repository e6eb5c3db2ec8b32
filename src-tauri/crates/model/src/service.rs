//! One endpoint with its key, reached through async-openai.

use std::sync::Arc;
use std::time::Duration;

use async_openai::Client;
use async_openai::config::Config;
use errand_protocol::{Error, ErrorCode};
use futures::StreamExt;
use http::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::{Host, Url};

use crate::failure::Failure;
use crate::transport::{self, Expected, Interruption};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Service {
    http: reqwest::Client,
    target: Arc<Target>,
    silence: Duration,
}

impl Service {
    /// Contacts nothing yet. `silence` is how long the service may send nothing, before or during an answer.
    pub fn new(base_url: Url, key: Option<SecretString>, silence: Duration) -> Result<Self, Error> {
        // A redirect would take the prompt, which holds the person's pages, to an address that they did not choose.
        let mut http =
            reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT);
        if is_loopback(&base_url) {
            http = http.no_proxy();
            if base_url.scheme() == "http" {
                // Reading the system's certificates is nearly all the cost of a new client.
                http = http.tls_certs_only([]);
            }
        }
        let http = http.tcp_nodelay(true).user_agent(concat!("Errand/", env!("CARGO_PKG_VERSION"))).build();
        let http = http.map_err(|error| {
            Error::new(
                ErrorCode::ModelUnreachable,
                format!("Secure connections could not be set up: {}.", transport::root_cause(&error)),
                "Check that the system's certificates are installed.",
            )
        })?;
        Ok(Self { http, target: Arc::new(Target::new(base_url, key)?), silence })
    }

    /// The names of the models on offer, sorted.
    pub async fn list_models(&self) -> Result<Vec<String>, Error> {
        let client = self.client(Expected::Json, Interruption::default());
        let list: Value = client.models().list_byot().await.map_err(|error| self.explain(&error.into()))?;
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

    /// Sends one completion request and passes on each chunk of the answer, until `take` or the stream fails.
    pub(crate) async fn stream(
        &self,
        body: &Value,
        mut take: impl FnMut(Value) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let interruption = Interruption::default();
        let client = self.client(Expected::Events, interruption.clone());
        let mut chunks = client.chat().create_stream_byot::<_, Value>(body).await?;
        while let Some(chunk) = chunks.next().await {
            take(chunk.map_err(|_| Failure::Cut)?)?;
        }
        interruption.lock().take().map_or(Ok(()), Err)
    }

    pub(crate) fn explain(&self, failure: &Failure) -> Error {
        let key = Some(self.target.key.expose_secret()).filter(|key| !key.is_empty());
        failure.explain(&self.target.base_url, key)
    }

    fn client(&self, expected: Expected, interruption: Interruption) -> Client<Arc<dyn Config>> {
        let (http, silence) = (self.http.clone(), self.silence);
        let send = move |request| transport::send(http.clone(), request, expected, silence, interruption.clone());
        let target: Arc<dyn Config> = self.target.clone();
        Client::build(self.http.clone(), target).with_http_service(tower::service_fn(send))
    }
}

/// Stands in for async-openai's own configuration, which would add the `OPENAI_*` variables to any service's requests.
struct Target {
    base_url: Url,
    key: SecretString,
    headers: HeaderMap,
}

impl Target {
    fn new(base_url: Url, key: Option<SecretString>) -> Result<Self, Error> {
        let mut headers = HeaderMap::new();
        if let Some(key) = key.as_ref().map(ExposeSecret::expose_secret) {
            headers.insert(AUTHORIZATION, secret_header(&format!("Bearer {key}"))?);
            // Anthropic lists its models through its native API only.
            if base_url.host_str() == Some("api.anthropic.com") {
                headers.insert("x-api-key", secret_header(key)?);
                headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
            }
        }
        Ok(Self { base_url, key: key.unwrap_or_default(), headers })
    }
}

impl Config for Target {
    fn headers(&self) -> HeaderMap {
        self.headers.clone()
    }

    fn url(&self, path: &str) -> String {
        let mut url = self.base_url.clone();
        url.set_path(&format!("{}{path}", self.base_url.path().trim_end_matches('/')));
        url.into()
    }

    fn query(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }

    fn api_base(&self) -> &str {
        self.base_url.as_str()
    }

    fn api_key(&self) -> &SecretString {
        &self.key
    }
}

fn secret_header(value: &str) -> Result<HeaderValue, Error> {
    let mut header = HeaderValue::from_str(value).map_err(|_| {
        Error::new(ErrorCode::InvalidInput, "The API key holds a character that cannot be sent.", "Enter it again.")
    })?;
    header.set_sensitive(true);
    Ok(header)
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unspecified(),
        None => false,
    }
}
