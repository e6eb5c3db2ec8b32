//! Addresses and keys that may hold secrets: reading them as typed, and keeping the secret parts in the keyring.
//!
//! No error quotes what was typed.

use errand_browser::Access;
use errand_protocol::{Error, ErrorCode, Guarded, Settings};
use errand_vault::Slot;
use http::header::{HeaderMap, HeaderName, HeaderValue};
use secrecy::ExposeSecret;
use url::{Position, Url};

use super::invalid;
use super::validation::{self, unwrap_pasted};
use crate::{keyring, new_id};

const WHAT_IS_KEPT: &str = "tokens, keys and the passwords of proxies";
const LONGEST: usize = 8_192;
const MOST_HEADERS: usize = 20;
pub(super) const MOST_REMOTES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Remote,
    BrowserProxy,
    ModelProxy,
    Key,
}

impl Kind {
    /// For any kind but a key.
    pub(super) fn parse(self, Guarded { text, headers, .. }: &Guarded) -> Result<Access, Error> {
        let (what, example, schemes): (_, _, &[_]) = match self {
            Self::BrowserProxy => ("The browser's proxy", "http://proxy.example:3128", &["http", "https", "socks5"]),
            Self::ModelProxy => ("The model's proxy", "http://proxy.example:3128", &["http", "https"]),
            Self::Remote | Self::Key => {
                ("The browser's address", "http://localhost:9222", &["http", "https", "ws", "wss"])
            }
        };
        let text = unwrap_pasted(text);
        let whole = match text {
            _ if text.contains("://") => text.to_owned(),
            _ if text.parse::<u16>().is_ok() => format!("http://localhost:{text}"),
            _ => format!("http://{text}"),
        };
        let url = Url::parse(&whole).ok().filter(|url| url.has_host() && schemes.contains(&url.scheme()));
        let url = url.filter(|_| text.len() <= LONGEST && !text.contains(char::is_whitespace)).ok_or_else(|| {
            let next_step = format!("Give one such as {example}, of at most {LONGEST} characters.");
            invalid(
                format!("{what} is not one address of a kind that Errand knows ({}).", schemes.join(", ")),
                next_step,
            )
        })?;
        if url.scheme() == "socks5" && !url.username().is_empty() {
            return Err(invalid("Chromium cannot give a SOCKS proxy a password.", "Use an HTTP proxy for that."));
        }
        if self == Self::Remote && url.path().starts_with("/devtools/page/") {
            return Err(invalid("That is the address of one tab.", format!("Give the browser's, such as {example}.")));
        }
        Ok(Access { url, headers: parse_headers(headers)? })
    }

    /// What may be stored and shown of it, and whether that is all of it.
    pub(super) fn plain_part(self, typed: &Guarded) -> Result<(String, bool), Error> {
        if self == Self::Key {
            return validation::key(&typed.text).map(|_| (String::new(), false));
        }
        let Access { url, headers } = self.parse(typed)?;
        let plain = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]);
        let is_all = headers.is_empty() && url.as_str().trim_end_matches('/') == plain;
        Ok((plain, is_all))
    }
}

fn parse_headers(lines: &[String]) -> Result<HeaderMap, Error> {
    let lines: Vec<_> = lines.iter().map(|line| unwrap_pasted(line)).filter(|line| !line.is_empty()).collect();
    let header = |line: &&str| {
        let (name, value) = line.split_once(':').filter(|_| line.len() <= LONGEST)?;
        let mut value = HeaderValue::from_str(value.trim()).ok()?;
        value.set_sensitive(true);
        Some((name.trim().parse::<HeaderName>().ok()?, value))
    };
    let headers: Option<HeaderMap> = lines.iter().map(header).collect();
    headers.filter(|headers| headers.len() <= MOST_HEADERS).ok_or_else(|| {
        let next_step = format!("Write each as Name: value on a line of its own, and at most {MOST_HEADERS}.");
        invalid("A header for the browser cannot be read.", next_step)
    })
}

pub(super) fn is_unset(guarded: &Guarded) -> bool {
    guarded.kept.is_none() && unwrap_pasted(&guarded.text).is_empty()
}

fn all_in(Settings { browser, model, .. }: &mut Settings) -> impl Iterator<Item = (Kind, &mut Guarded)> {
    let single = [
        (Kind::BrowserProxy, &mut browser.proxy),
        (Kind::ModelProxy, &mut model.proxy),
        (Kind::Key, &mut browser.browserbase_key),
    ];
    browser.remotes.iter_mut().map(|remote| (Kind::Remote, remote)).chain(single)
}

/// The entries of the keyring that saved settings refer to.
pub(super) fn kept_in(settings: &Settings) -> Vec<Guarded> {
    let mut settings = settings.clone();
    all_in(&mut settings).map(|(_, guarded)| guarded.clone()).filter(|guarded| guarded.kept.is_some()).collect()
}

/// Takes the secrets out of `settings`. The future puts them into the keyring.
pub(super) fn take_secrets(
    settings: &mut Settings,
    kept_before: &[Guarded],
) -> Result<impl Future<Output = Result<(), Error>> + use<>, Error> {
    let mut secrets = Vec::new();
    for (kind, guarded) in all_in(settings).filter(|(_, guarded)| !kept_before.contains(guarded)) {
        let typed = Guarded { kept: None, ..std::mem::take(guarded) };
        if is_unset(&typed) {
            continue;
        }
        let (text, is_all) = kind.plain_part(&typed)?;
        *guarded = Guarded { text, headers: Vec::new(), kept: (!is_all).then(new_id) };
        let secret = serde_json::to_string(&typed).unwrap_or_default();
        secrets.extend(guarded.kept.as_deref().map(|id| (Slot::connection(id), secret.into())));
    }
    settings.browser.remotes.retain(|remote| !is_unset(remote));
    Ok(async move {
        for (slot, secret) in secrets {
            keyring::keeping(WHAT_IS_KEPT, move || slot.write(&secret)).await?;
        }
        Ok(())
    })
}

/// A failure does not stand in the way, since this is the way out for someone whose keyring is gone.
pub(super) async fn forget_unused(kept_before: Vec<Guarded>, settings: &Settings) {
    let kept = kept_in(settings);
    for id in kept_before.into_iter().filter(|old| !kept.contains(old)).filter_map(|old| old.kept) {
        let _ = keyring::keeping(WHAT_IS_KEPT, move || Slot::connection(&id).clear()).await;
    }
}

/// As it was typed. The entry holds the whole address, so a change to the settings cannot send a token elsewhere.
pub(super) async fn reveal(guarded: Guarded, name: &str) -> Result<Guarded, Error> {
    let Some(id) = guarded.kept else { return Ok(guarded) };
    let secret = keyring::keeping(WHAT_IS_KEPT, move || Slot::connection(&id).read()).await?;
    secret.and_then(|secret| serde_json::from_str(secret.expose_secret()).ok()).ok_or_else(|| {
        let cause = format!("The secret for {name} is no longer in the keyring.");
        Error::new(ErrorCode::Keyring, cause, "Enter it again in Settings.")
    })
}
