//! Which browsers are used, and the proxies for them and for the model, from the settings and the environment.

use std::sync::Arc;

use errand_browser::{Access, Keep, Options, Proxy, Remote, Sealed};
use errand_protocol::{BrowserSettings, BrowserSource, Error, ErrorCode, Guarded, Settings};
use futures::{FutureExt, TryFutureExt};
use http::header::{HeaderMap, HeaderValue};
use secrecy::ExposeSecret;
use url::Url;

use super::guarded::{Kind, MOST_REMOTES, is_unset, reveal};
use super::{Configuration, Environment, invalid, validation};

pub const CDP: &str = "ERRAND_CDP";
pub const CDP_KEEP: &str = "ERRAND_CDP_KEEP";
const CDP_HEADERS: &str = "ERRAND_CDP_HEADERS";
const BROWSER_PROXY: &str = "ERRAND_BROWSER_PROXY";
const MODEL_PROXY: &str = "ERRAND_MODEL_PROXY";
const BROWSERBASE_KEY: &str = "BROWSERBASE_API_KEY";
const BROWSERBASE_PROJECT: &str = "BROWSERBASE_PROJECT_ID";
pub(super) const OVERRIDES: [&str; 6] =
    [CDP, CDP_KEEP, BROWSER_PROXY, MODEL_PROXY, BROWSERBASE_KEY, BROWSERBASE_PROJECT];
/// Each with the variable that moves it.
const BROWSERBASE: (&str, &str) = ("BROWSERBASE_BASE_URL", "https://api.browserbase.com");
const BROWSER_INDEX: (&str, &str) = (
    "ERRAND_BROWSER_INDEX_URL",
    "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json",
);

impl Environment {
    fn text(&self, name: &str) -> Option<String> {
        self.parse(name, |text| Ok(validation::unwrap_pasted(text).to_owned())).ok().flatten()
    }

    fn guarded(&self, name: &str) -> Option<Guarded> {
        self.text(name).map(|text| Guarded { text, ..Guarded::default() })
    }

    /// Empty for Browserbase.
    fn remotes(&self) -> Option<Vec<Guarded>> {
        let headers: Vec<_> = self.text(CDP_HEADERS).unwrap_or_default().lines().map(str::to_owned).collect();
        let remote = |text: &str| Guarded { text: text.to_owned(), headers: headers.clone(), kept: None };
        let listed = self.text(CDP)?;
        if listed.eq_ignore_ascii_case("browserbase") {
            return Some(Vec::new());
        }
        Some(listed.split_whitespace().map(|text| remote(text.trim_end_matches(','))).collect())
    }

    /// The settings get only what may be shown. The secrets are read from the variables when they are used.
    pub(super) fn apply_browsing(&self, Settings { browser, model, .. }: &mut Settings) -> Result<(), Error> {
        let shown = |kind: Kind, typed: &Guarded| {
            kind.plain_part(typed).map(|(text, _)| Guarded { text, ..Guarded::default() })
        };
        if let Some(remotes) = self.remotes() {
            validation::within("The number of browsers", remotes.len(), 0..=MOST_REMOTES)?;
            browser.source = if remotes.is_empty() { BrowserSource::Browserbase } else { BrowserSource::Running };
            browser.remotes = remotes.iter().map(|remote| shown(Kind::Remote, remote)).collect::<Result<_, _>>()?;
        }
        browser.keep = self.parse(CDP_KEEP, validation::keyword)?.unwrap_or(browser.keep);
        for (name, kind, setting) in
            [(BROWSER_PROXY, Kind::BrowserProxy, &mut browser.proxy), (MODEL_PROXY, Kind::ModelProxy, &mut model.proxy)]
        {
            let typed = |text: &str| shown(kind, &Guarded { text: text.to_owned(), ..Guarded::default() });
            if let Some(proxy) = self.parse(name, typed)? {
                *setting = proxy;
            }
        }
        if let Some(project) = self.text(BROWSERBASE_PROJECT) {
            browser.browserbase_project = project;
        }
        Ok(())
    }

    /// Puts back what was saved `before` wherever a variable lies over it.
    pub(super) fn remove_browsing(&self, Settings { browser, model, .. }: &mut Settings, before: &Settings) {
        if self.has(CDP) {
            (browser.source, browser.remotes) = (before.browser.source, before.browser.remotes.clone());
        }
        if self.has(CDP_KEEP) {
            browser.keep = before.browser.keep;
        }
        if self.has(BROWSER_PROXY) {
            browser.proxy = before.browser.proxy.clone();
        }
        if self.has(MODEL_PROXY) {
            model.proxy = before.model.proxy.clone();
        }
        if self.has(BROWSERBASE_PROJECT) {
            browser.browserbase_project.clone_from(&before.browser.browserbase_project);
        }
    }

    pub(super) fn moved(&self, (variable, usual): (&str, &str)) -> Result<Url, Error> {
        let parse = |text: &str| {
            let url = Url::parse(validation::unwrap_pasted(text)).ok().filter(|url| url.scheme().starts_with("http"));
            url.ok_or_else(|| invalid("It is not a web address.", "Give one that starts with https://."))
        };
        self.parse(variable, parse)?.map_or_else(|| parse(usual), Ok)
    }
}

impl Configuration {
    /// For Errand's own browser.
    pub(crate) fn browser_options(&self, settings: &BrowserSettings) -> Options {
        let proxy = self.environment.guarded(BROWSER_PROXY).unwrap_or_else(|| settings.proxy.clone());
        let proxy = (!is_unset(&proxy))
            .then(|| Proxy { address: seal(Kind::BrowserProxy, proxy), bypass: settings.proxy_bypass.clone() });
        Options { proxy, ..errand_tools::browser::options(settings) }
    }

    /// Empty where Errand's own browser is used.
    pub(crate) fn remotes(&self, settings: &BrowserSettings) -> Vec<Remote> {
        let keep = match settings.keep {
            errand_protocol::Keep::Nothing => Keep::Nothing,
            errand_protocol::Keep::SignIns => Keep::SignIns,
            errand_protocol::Keep::Tab => Keep::Tab,
        };
        match settings.source {
            BrowserSource::Own => Vec::new(),
            BrowserSource::Running => {
                let typed = self.environment.remotes().unwrap_or_else(|| settings.remotes.clone());
                let typed = typed.into_iter().filter(|remote| !is_unset(remote));
                typed.map(|remote| Remote::Running { address: seal(Kind::Remote, remote), keep }).collect()
            }
            BrowserSource::Browserbase => {
                let key = self.environment.guarded(BROWSERBASE_KEY).unwrap_or_else(|| settings.browserbase_key.clone());
                let api = self.environment.moved(BROWSERBASE);
                let project = Some(settings.browserbase_project.trim().to_owned()).filter(|id| !id.is_empty());
                let api = sealed("Browserbase".to_owned(), None, move || browserbase(api.clone(), key.clone()));
                vec![Remote::Browserbase { api, project }]
            }
        }
    }

    pub(crate) fn browser_index(&self) -> Result<Url, Error> {
        self.environment.moved(BROWSER_INDEX)
    }

    pub(super) async fn model_proxy(&self) -> Result<Option<Url>, Error> {
        let proxy = self.environment.guarded(MODEL_PROXY).unwrap_or(self.store.read_settings()?.model.proxy);
        if is_unset(&proxy) {
            return Ok(None);
        }
        Ok(Some(Kind::ModelProxy.parse(&reveal(proxy, "the model's proxy").await?)?.url))
    }
}

fn seal(kind: Kind, guarded: Guarded) -> Sealed {
    let plain = kind.plain_part(&guarded).map_or_else(|_| "the browser".to_owned(), |(plain, _)| plain);
    let name = plain.rsplit("://").next().unwrap_or_default().to_owned();
    sealed(name.clone(), Some(guarded.kept.clone().unwrap_or(plain)), move || {
        let (guarded, name) = (guarded.clone(), name.clone());
        async move { kind.parse(&reveal(guarded, &name).await?) }
    })
}

fn sealed<Opening>(name: String, version: Option<String>, open: impl Fn() -> Opening + Send + Sync + 'static) -> Sealed
where
    Opening: Future<Output = Result<Access, Error>> + Send + 'static,
{
    let open = move || open().map_err(|error| error.to_string()).boxed();
    Sealed { name, version, open: Arc::new(open) }
}

async fn browserbase(api: Result<Url, Error>, key: Guarded) -> Result<Access, Error> {
    if is_unset(&key) {
        let next_step = format!("Enter one in Settings, or set {BROWSERBASE_KEY}.");
        return Err(Error::new(ErrorCode::NotConfigured, "Browserbase needs a key.", next_step));
    }
    let key = validation::key(&reveal(key, "Browserbase").await?.text)?;
    let mut headers = HeaderMap::new();
    // A key that has passed the check is fit for a header.
    if let Ok(mut key) = HeaderValue::from_str(key.expose_secret()) {
        key.set_sensitive(true);
        headers.insert("x-bb-api-key", key);
    }
    Ok(Access { url: api?, headers })
}
