//! Searches the web through DuckDuckGo's HTML page, a SearXNG or Brave's API.
//!
//! An empty list always means that the service found nothing. A challenge or an outage is an error.

mod answers;

use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use reqwest::StatusCode;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

const PATIENCE: Duration = Duration::from_secs(20);
const BEFORE_RETRY: Duration = Duration::from_millis(1_200);
const LARGEST_ANSWER: usize = 5_000_000;

pub struct Service {
    pub kind: Kind,
    /// Where the query is sent.
    pub address: Url,
}

pub enum Kind {
    DuckDuckGo,
    Searxng,
    Brave { key: SecretString },
}

#[derive(Debug, PartialEq)]
pub struct Hit {
    pub title: String,
    pub address: Url,
    pub snippet: String,
}

/// Each completes a sentence that starts with the service's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("answered with a bot challenge")]
    Challenge,
    #[error("is not available: {0}")]
    Outage(String),
    /// Asking again would not help.
    #[error("{0}")]
    SetUp(&'static str),
}

impl Service {
    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::DuckDuckGo => "DuckDuckGo",
            Kind::Searxng => "SearXNG",
            Kind::Brave { .. } => "Brave Search",
        }
    }

    /// A challenge or an outage is tried once more.
    pub async fn search(&self, query: &str) -> Result<Vec<Hit>, Error> {
        match self.ask(query).await {
            Err(Error::Challenge | Error::Outage(_)) => {
                tokio::time::sleep(BEFORE_RETRY).await;
                self.ask(query).await
            }
            answered => answered,
        }
    }

    async fn ask(&self, query: &str) -> Result<Vec<Hit>, Error> {
        let (status, body) = self.fetch(query).await.map_err(|error| {
            Error::Outage(
                if error.is_timeout() { "it did not answer in time" } else { "it cannot be reached" }.to_owned(),
            )
        })?;
        match (&self.kind, status.as_u16()) {
            (Kind::DuckDuckGo, 200 | 202) => answers::of_duckduckgo(&body),
            (Kind::DuckDuckGo, 403 | 418 | 429) | (Kind::Searxng, 429) => Err(Error::Challenge),
            (Kind::Searxng, 200) => answers::of_searxng(&body),
            (Kind::Searxng, 403) => {
                Err(Error::SetUp("does not allow JSON. Add json to search.formats in its settings"))
            }
            (Kind::Searxng, 300..400 | 404) => Err(Error::SetUp("is not at that address. Correct it in Settings")),
            (Kind::Brave { .. }, 200) => answers::of_brave(&body),
            (Kind::Brave { .. }, 401 | 403 | 422) if body.to_lowercase().contains("token") => {
                Err(Error::SetUp("refused the key. Enter it again in Settings"))
            }
            _ => Err(Error::Outage(format!("it answered {status}"))),
        }
    }

    async fn fetch(&self, query: &str) -> reqwest::Result<(StatusCode, String)> {
        // A redirect would take the query, and any key, to an address that nobody chose.
        let mut client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(PATIENCE);
        let is_loopback =
            |host: &&str| matches!(host.rsplit('.').next(), Some("localhost")) || ["127.0.0.1", "[::1]"].contains(host);
        if let Some(host) = self.address.host_str().filter(is_loopback) {
            // A browser takes every name under `localhost` for this computer, but not every system's resolver does.
            let addresses = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
            client = client.no_proxy().resolve_to_addrs(host, &addresses);
        }
        let client =
            client.user_agent(concat!("Mozilla/5.0 (compatible; Errand/", env!("CARGO_PKG_VERSION"), ")")).build()?;
        let mut address = self.address.clone();
        address.query_pairs_mut().append_pair("q", query);
        if let Kind::Searxng = self.kind {
            address.query_pairs_mut().append_pair("format", "json");
        }
        let request = match &self.kind {
            Kind::DuckDuckGo | Kind::Searxng => client.get(address),
            Kind::Brave { key } => client
                .get(address)
                .header("accept", "application/json")
                .header("x-subscription-token", key.expose_secret()),
        };
        let (mut response, mut body) = (request.send().await?, Vec::new());
        while let Some(chunk) = response.chunk().await?.filter(|_| body.len() < LARGEST_ANSWER) {
            body.extend(chunk);
        }
        Ok((response.status(), String::from_utf8_lossy(&body).into_owned()))
    }
}
