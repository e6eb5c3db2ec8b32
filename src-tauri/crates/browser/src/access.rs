//! Addresses that may hold secrets: those of remote browsers, of Browserbase and of proxies.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use reqwest::header::HeaderMap;
use reqwest::{Client, ClientBuilder};
use url::{Host, Url};

const CONNECT_PATIENCE: Duration = Duration::from_secs(10);

/// No error may quote any part of it.
#[derive(Clone)]
pub struct Access {
    pub url: Url,
    pub headers: HeaderMap,
}

/// An `Access` that is fetched only when it is about to be used, since that may raise the keyring's prompt.
#[derive(Clone)]
pub struct Sealed {
    /// What it is called in messages.
    pub name: String,
    /// Differs when the secrets do.
    pub version: Option<String>,
    /// An error is in whole sentences.
    pub open: Arc<dyn Fn() -> BoxFuture<'static, Result<Access, String>> + Send + Sync>,
}

impl PartialEq for Sealed {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.version) == (&other.name, &other.version)
    }
}

impl fmt::Debug for Sealed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// It follows no redirect, which could take the headers to another host.
pub(crate) fn client_for(url: &Url) -> ClientBuilder {
    let client = Client::builder().redirect(reqwest::redirect::Policy::none()).connect_timeout(CONNECT_PATIENCE);
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        _ => url.domain().is_some_and(|name| name.rsplit('.').next() == Some("localhost")),
    };
    if is_loopback { client.no_proxy() } else { client }
}

/// The innermost error is the one that says what happened, such as "Connection refused", and it has no address in it.
pub(crate) fn cause_of(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
