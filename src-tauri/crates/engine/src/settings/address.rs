//! A model service's address in one form, however it was pasted, since keys are bound to that form.

use errand_protocol::Error;
use url::{Host, Url};

use super::{invalid, presets};

const LENGTH_LIMIT: usize = 2_000;
const EXAMPLE: &str = "Enter one such as https://api.openai.com/v1 or http://localhost:11434/v1.";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Address(Url);

impl Address {
    /// No error quotes the text, which may be a key pasted into the wrong field.
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        let text = super::validation::unwrap_pasted(text);
        if text.is_empty() {
            return Err(invalid("The model service has no address.", EXAMPLE));
        }
        if text.len() > LENGTH_LIMIT {
            return Err(invalid(format!("The address is longer than {LENGTH_LIMIT} characters."), EXAMPLE));
        }
        let url = if text.contains("://") { Url::parse(text).ok() } else { with_likely_scheme(text) };
        let mut url = url
            .filter(|url| matches!(url.scheme(), "http" | "https") && !text.contains(char::is_whitespace))
            .ok_or_else(|| invalid("The model service's address is not a web address.", EXAMPLE))?;
        // The address is saved as plain text and shown in errors.
        let has_query = url.query_pairs().any(|(name, _)| name != "api-version");
        if !url.username().is_empty() || url.password().is_some() || has_query {
            return Err(invalid(
                "The address holds a name, a password or a query, which would be saved as plain text.",
                "Remove that part, and enter any key as the API key.",
            ));
        }
        url.set_fragment(None);
        let mut path = url.path().trim_end_matches('/');
        for method in ["/chat/completions", "/completions", "/responses", "/messages", "/models", "/api/chat"] {
            path = path.trim_end_matches(method);
        }
        let path = if path.is_empty() { presets::usual_path(&url) } else { path }.to_owned();
        url.set_path(&path);
        Ok(Self(url))
    }

    pub(super) fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    pub(super) fn url(&self) -> &Url {
        &self.0
    }

    pub(super) fn or_path(mut self, path: &str) -> Self {
        if self.0.path() == "/" {
            self.0.set_path(path);
        }
        self
    }

    /// A dated version means Azure's older form, in which each deployment has its own address.
    pub(super) fn at_azure(mut self, deployment: Option<&str>, version: Option<&str>) -> Self {
        let root =
            self.0.path().trim_end_matches('/').trim_end_matches("/openai/v1").trim_end_matches("/openai").to_owned();
        if self.0.query().is_some() {
            return self;
        }
        match (root.contains("/openai/deployments/"), deployment.zip(version)) {
            (true, _) => {}
            (false, Some((name, _))) => self.0.set_path(&format!("{root}/openai/deployments/{name}")),
            (false, None) => self.0.set_path(&format!("{root}/openai/v1")),
        }
        if let Some(version) = version.filter(|_| self.0.path().contains("/deployments/")) {
            self.0.query_pairs_mut().append_pair("api-version", version);
        }
        self
    }
}

/// A public name gets HTTPS. A machine named by its number or on the local network rarely has a certificate.
fn with_likely_scheme(text: &str) -> Option<Url> {
    let url = Url::parse(&format!("http://{text}")).ok()?;
    match url.host()? {
        // A lone word is more likely a key or a model's name than a host, and must not be looked up.
        Host::Domain(name) if !name.contains('.') => (name == "localhost" || url.port().is_some()).then_some(url),
        Host::Domain(name) if !name.ends_with(".local") && !name.ends_with(".localhost") => {
            Url::parse(&format!("https://{text}")).ok()
        }
        _ => Some(url),
    }
}
