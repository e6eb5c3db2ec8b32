//! The variables that Errand reads, and how they lie over the saved settings without getting into them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use errand_protocol::{Error, ErrorCode, Settings};

use super::address::Address;
use super::{browsing, invalid, presets, validation};

const API: &str = "ERRAND_API";
pub(super) const API_KEY: &str = "ERRAND_API_KEY";
const BASE_URL: &str = "ERRAND_BASE_URL";
const CHROMIUM: &str = "ERRAND_CHROMIUM";
const CONTEXT: &str = "ERRAND_CONTEXT";
const EFFORT: &str = "ERRAND_EFFORT";
const HOME: &str = "ERRAND_HOME";
pub(super) const MODEL: &str = "ERRAND_MODEL";
const PERSON_HOME: &str = "HOME";
const TOOL_CALLS: &str = "ERRAND_TOOL_CALLS";

/// The `ERRAND_*` variables, `HOME` and the services' own variables. An empty one counts as unset.
#[derive(Clone)]
pub struct Environment {
    variables: Arc<BTreeMap<String, OsString>>,
}

impl Environment {
    pub fn from_process() -> Self {
        Self::from_pairs(std::env::vars_os())
    }

    /// Of two pairs with one name, the later counts.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>) -> Self {
        let named = pairs.into_iter().filter_map(|(name, value)| Some((name.into().into_string().ok()?, value.into())));
        let mut variables: BTreeMap<String, OsString> = named.collect();
        variables.retain(|name, value| {
            let is_ours = name.starts_with("ERRAND_") || name.starts_with("BROWSERBASE_") || presets::is_variable(name);
            (is_ours || name == PERSON_HOME) && !value.to_string_lossy().trim().is_empty()
        });
        Self { variables: Arc::new(variables) }
    }

    /// The absolute path of the folder for all data, which need not exist yet.
    pub fn home(&self) -> Result<PathBuf, Error> {
        let home = self.variables.get(HOME).map(PathBuf::from).or_else(|| Some(dirs::data_local_dir()?.join("errand")));
        home.and_then(|home| std::path::absolute(home).ok()).ok_or_else(|| {
            let next_step = "Set ERRAND_HOME to the full path of a folder.";
            Error::new(ErrorCode::Storage, "Errand cannot tell where to keep its data.", next_step)
        })
    }

    pub(super) fn person_home(&self) -> Option<PathBuf> {
        self.variables.get(PERSON_HOME).map(PathBuf::from).filter(|home| home.is_absolute())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    /// An error names the variable.
    pub(super) fn parse<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T, Error>) -> Result<Option<T>, Error> {
        let parsed = self.variables.get(name).map(|value| parse(&value.to_string_lossy())).transpose();
        parsed.map_err(|error| Error { cause: format!("{name} cannot be used. {}", error.cause), ..error })
    }

    pub(super) fn overrides(&self) -> Vec<String> {
        let names = [BASE_URL, MODEL, API_KEY, API, EFFORT, TOOL_CALLS, CONTEXT, CHROMIUM];
        names.into_iter().chain(browsing::OVERRIDES).filter(|name| self.has(name)).map(str::to_owned).collect()
    }

    pub(super) fn apply(&self, mut settings: Settings) -> Result<Settings, Error> {
        let Settings { model, browser, .. } = &mut settings;
        if let Some(address) = self.parse(BASE_URL, Address::parse)? {
            // What was saved for one service says nothing of another.
            if model.base_url != address.as_str() {
                (model.api, model.tool_calls) = (None, None);
            }
            model.base_url = address.as_str().to_owned();
        }
        if let Some(name) = self.parse(MODEL, validation::model_name)? {
            model.name = name;
        }
        self.complete(model)?;
        model.api = self.parse(API, validation::keyword)?.or(model.api);
        model.effort = self.parse(EFFORT, validation::keyword)?.or(model.effort);
        model.tool_calls = self.parse(TOOL_CALLS, validation::keyword)?.or(model.tool_calls);
        if let Some(tokens) = self.parse(CONTEXT, validation::context_tokens)? {
            model.context_tokens = Some(tokens);
        }
        if let Some(path) = self.parse(CHROMIUM, validation::executable)? {
            browser.executable = Some(path);
        }
        self.apply_browsing(&mut settings)?;
        Ok(settings)
    }

    /// The page sends back the values in force. Those that it left alone go back to what was saved `before`.
    pub(super) fn remove_from(&self, mut settings: Settings, before: Settings) -> Result<Settings, Error> {
        fn restore<T: PartialEq>(sent: &mut T, in_force: T, saved: T) {
            if *sent == in_force {
                *sent = saved;
            }
        }
        let in_force = self.apply(before.clone())?;
        // A service and a model that only filled a gap are saved together, once either is changed.
        let is_same =
            (&settings.model.base_url, &settings.model.name) == (&in_force.model.base_url, &in_force.model.name);
        if is_same || self.has(BASE_URL) {
            restore(&mut settings.model.base_url, in_force.model.base_url, before.model.base_url);
        }
        if is_same || self.has(MODEL) {
            restore(&mut settings.model.name, in_force.model.name, before.model.name);
        }
        restore(&mut settings.model.api, in_force.model.api, before.model.api);
        restore(&mut settings.model.effort, in_force.model.effort, before.model.effort);
        restore(&mut settings.model.tool_calls, in_force.model.tool_calls, before.model.tool_calls);
        restore(&mut settings.model.context_tokens, in_force.model.context_tokens, before.model.context_tokens);
        restore(&mut settings.browser.executable, in_force.browser.executable, before.browser.executable);
        Ok(settings)
    }

    /// `ERRAND_API_KEY` goes to the endpoint in force, so that endpoint may not change under it.
    pub(super) fn check_move(&self, from: &str, to: &str) -> Result<(), Error> {
        if self.has(API_KEY) && !self.has(BASE_URL) && !from.is_empty() && from != to {
            return Err(invalid(
                format!("{API_KEY} holds the key for {from}, and would be sent to the new address."),
                format!("Start Errand without {API_KEY} to change the address."),
            ));
        }
        Ok(())
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.variables.keys()).finish()
    }
}
