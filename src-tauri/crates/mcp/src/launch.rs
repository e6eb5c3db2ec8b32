//! How a server is reached, and which parts of that are secret.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use url::Url;

/// What the names of secrets hold.
const SECRET_NAMES: [&str; 9] =
    ["key", "token", "secret", "pass", "password", "auth", "authorization", "credential", "cookie"];
/// In characters. A shorter value under another name is a setting, such as a port or a region.
const SHORTEST_KEY: usize = 16;

/// It has no `Debug`, as it may hold keys.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub transport: Transport,
    /// For one call.
    pub timeout_seconds: u64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Transport {
    Stdio { command: String, args: Vec<String>, env: BTreeMap<String, String>, cwd: Option<String> },
    Http { url: String, headers: BTreeMap<String, String> },
}

impl Launch {
    /// The command line or the address. It may hold some of the `secrets`.
    pub fn summary(&self) -> String {
        match &self.transport {
            Transport::Stdio { command, args, .. } => format!("{command} {}", args.join(" ")).trim_end().to_owned(),
            Transport::Http { url, .. } => url.clone(),
        }
    }

    /// The environment variables or the headers.
    pub fn values(&self) -> &BTreeMap<String, String> {
        let (Transport::Stdio { env: values, .. } | Transport::Http { headers: values, .. }) = &self.transport;
        values
    }

    /// Whether it must not be written to a file.
    pub fn is_private(&self) -> bool {
        !self.values().is_empty() || !self.secrets().is_empty()
    }

    /// What to mask wherever it turns up. Plain settings are left out: masking `true` would garble every page.
    pub fn secrets(&self) -> Vec<String> {
        let mut found: Vec<_> = self.values().iter().flat_map(|(name, value)| secrets_in(name, value)).collect();
        match &self.transport {
            Transport::Http { url, .. } => found.extend(secrets_in("", url)),
            Transport::Stdio { args, .. } => {
                let mut flag = "";
                for argument in args {
                    // `--key=value`, `KEY=value` and `Header: value` carry their own name.
                    let own = argument.split_once(['=', ':']).filter(|(_, value)| !value.starts_with("//"));
                    let (name, value) = own.unwrap_or((flag, argument));
                    if !value.starts_with('-') && !value.contains("${") {
                        found.extend(secrets_in(name, value));
                    }
                    flag = if argument.starts_with('-') && own.is_none() { argument } else { "" };
                }
            }
        }
        found
    }
}

fn secrets_in(name: &str, value: &str) -> Vec<String> {
    let (name, value) = (name.to_lowercase(), value.trim());
    if let Some(url) = Url::parse(value).ok().filter(Url::has_host) {
        let path = url.path().split('/').filter(|part| looks_random(part));
        let login = url.password().or(Some(url.username()).filter(|user| looks_random(user)));
        let query = url.query_pairs().flat_map(|(name, value)| secrets_in(&name, &value));
        return path.chain(login).map(str::to_owned).chain(query).collect();
    }
    // `AUTH_METHOD=password` and `MAX_TOKENS=4096` are settings, but `DB_PASSWORD=tulip` is not.
    let is_plain = value.chars().all(|c| c.is_alphabetic() || c == '_') || value.parse::<f64>().is_ok();
    let is_named = SECRET_NAMES.iter().any(|word| if is_plain { name.ends_with(word) } else { name.contains(word) });
    let is_key = is_named && value.len() >= 4 && value.parse::<bool>().is_err() && !Path::new(value).exists();
    // A key within `Bearer KEY`, or within JSON, may be echoed alone.
    let words = value.split([' ', '"', ',', ';', '=']);
    let within = words.filter(|word| looks_random(word) || (is_key && word.len() >= 8 && value.ends_with(word)));
    let mut found: Vec<_> = is_key.then_some(value).into_iter().chain(within).map(str::to_owned).collect();
    found.dedup();
    found
}

/// Unlike the names of packages and files, a key mixes digits into a long run of letters.
fn looks_random(text: &str) -> bool {
    let is_mixed = |run: &str| run.len() >= 8 && run.contains(char::is_numeric) && run.contains(char::is_alphabetic);
    text.len() >= SHORTEST_KEY && !text.contains(['/', '@']) && text.split(['-', '_', '.']).any(is_mixed)
}
