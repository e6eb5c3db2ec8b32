//! The proxy through which Errand's own browser goes, and the answer to its demand for a password.

use std::collections::HashSet;

use chromiumoxide::cdp::browser_protocol::fetch::{
    AuthChallengeResponse, AuthChallengeResponseResponse as Decision, ContinueWithAuthParams,
};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use crate::cdp::Session;
use crate::{Error, Result, Sealed};

#[derive(Clone, Debug, PartialEq)]
pub struct Proxy {
    pub address: Sealed,
    /// Sites that are reached directly, with their subdomains. This computer always is.
    pub bypass: Vec<String>,
}

pub(crate) struct OpenProxy {
    url: Url,
    bypass: Vec<String>,
    /// A request that is challenged twice has had the password refused.
    answered: Mutex<HashSet<String>>,
}

impl Proxy {
    pub(crate) async fn open(&self) -> Result<OpenProxy> {
        let access = (self.address.open)().await.map_err(Error::Unreachable)?;
        Ok(OpenProxy { url: access.url, bypass: self.bypass.clone(), answered: Mutex::default() })
    }
}

impl OpenProxy {
    /// Any program can read a command line, so the password is not on it.
    pub(crate) fn flags(&self) -> [String; 2] {
        let bypass: Vec<_> = self.bypass.iter().flat_map(|site| [site.clone(), format!("*.{site}")]).collect();
        let server = &self.url[Position::BeforeHost..Position::AfterPort];
        [
            format!("--proxy-server={}://{server}", self.url.scheme()),
            format!("--proxy-bypass-list={}", bypass.join(";")),
        ]
    }

    pub(crate) fn answer(&self, root: &Session, request: &str) {
        let mut response = AuthChallengeResponse::new(Decision::CancelAuth);
        if !self.url.username().is_empty() && self.answered.lock().insert(request.to_owned()) {
            let plain = |text| Some(percent_decode_str(text).decode_utf8_lossy().into_owned());
            response = AuthChallengeResponse {
                response: Decision::ProvideCredentials,
                username: plain(self.url.username()),
                password: plain(self.url.password().unwrap_or_default()),
            };
        }
        root.post(ContinueWithAuthParams::new(request.to_owned(), response));
    }
}
