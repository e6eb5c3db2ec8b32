//! Tidies what a person typed or pasted into the settings, and holds each value to its limits.

use std::fmt::Display;
use std::ops::RangeInclusive;

use errand_policy::site_pattern;
use errand_protocol::{AskRule, BrowserSource, Error, ModelChoice, Price, Settings};
use secrecy::SecretString;
use serde::de::DeserializeOwned;

use super::address::Address;
use super::guarded::MOST_REMOTES;
use super::invalid;
use crate::input::MOST_ATTEMPTS;

const CONTEXT_TOKENS: RangeInclusive<u32> = 1_024..=100_000_000;
/// Cloud access tokens, the longest keys in use, run to about 2,000 characters.
const KEY_LIMIT: usize = 8_192;

pub(super) fn clean(mut settings: Settings) -> Result<Settings, Error> {
    let Settings { model, browser, disabled_tools, max_steps, max_minutes, max_cost, safety, .. } = &mut settings;
    model.base_url = match model.base_url.trim() {
        "" => String::new(),
        text => Address::parse(text)?.as_str().to_owned(),
    };
    model.name = model_name(&model.name)?;
    model.subagent = model.subagent.take().map(clean_choice).transpose()?;
    model.temperature.map(|temperature| within("The temperature", temperature, 0.0..=2.0)).transpose()?;
    model.context_tokens.map(|tokens| within("The context size in tokens", tokens, CONTEXT_TOKENS)).transpose()?;
    within("The model's timeout in seconds", model.timeout_seconds, 1..=3_600)?;

    browser.executable = browser.executable.as_deref().map(executable).transpose()?.filter(|path| !path.is_empty());
    within("The viewport's width", browser.viewport_width, 320..=7_680)?;
    within("The viewport's height", browser.viewport_height, 240..=4_320)?;
    within("The device scale", browser.device_scale, 0.5..=4.0)?;
    within("The action timeout in seconds", browser.action_timeout_seconds, 1..=600)?;
    within("The navigation timeout in seconds", browser.navigation_timeout_seconds, 1..=600)?;
    within("The minutes after which an idle browser is closed", browser.idle_minutes, 1.0..=10_000.0)?;
    within("The number of browsers", browser.remotes.len(), 0..=MOST_REMOTES)?;
    if browser.source == BrowserSource::Running && browser.remotes.is_empty() {
        return Err(invalid("No running browser is named.", "Give its address, such as http://localhost:9222."));
    }
    browser.browserbase_project = line("The Browserbase project", &browser.browserbase_project, 200)?;

    within("The number of steps in a run", *max_steps, 1..=10_000)?;
    within("The minutes in a run", *max_minutes, 1.0..=10_000.0)?;
    max_cost.map(|cost| within("The cost of a run in dollars", cost, 0.001..=10_000.0)).transpose()?;
    model.prices.retain(|_, price| *price != Price::default());
    for price in model.prices.values().flat_map(|price| [price.input, price.cached, price.output]).flatten() {
        within("A price in dollars for a million tokens", price, 0.0..=10_000.0)?;
    }
    within("The number of disabled tools", disabled_tools.len(), 0..=1_000)?;
    for name in disabled_tools {
        *name = line("A tool's name", name, 128)?;
    }
    for list in [&mut safety.allowed_sites, &mut safety.blocked_sites, &mut browser.proxy_bypass] {
        within("The number of sites in a list", list.len(), 0..=1_000)?;
        *list =
            list.iter().filter(|typed| !typed.trim().is_empty()).map(|typed| site(typed)).collect::<Result<_, _>>()?;
    }
    within("The number of rules", safety.always_ask.len(), 0..=200)?;
    for rule in &mut safety.always_ask {
        rule.site = if rule.site.trim().is_empty() { String::new() } else { site(&rule.site)? };
        rule.words = line("A rule's words", &rule.words, 200)?;
    }
    safety.always_ask.retain(|rule| *rule != AskRule::default());
    settings.output_folder = settings.output_folder.as_deref().map(output_folder).transpose()?.flatten();
    within("The number of subagents at once", settings.max_subagents, 1..=8)?;
    within("The number of attempts", settings.ralph_attempts, 1..=MOST_ATTEMPTS)?;
    settings.search = super::search::clean(settings.search)?;
    Ok(settings)
}

pub(crate) fn clean_choice(ModelChoice { base_url, name }: ModelChoice) -> Result<ModelChoice, Error> {
    let base_url =
        if base_url.trim().is_empty() { String::new() } else { Address::parse(&base_url)?.as_str().to_owned() };
    match model_name(&name)? {
        name if name.is_empty() => Err(invalid("No model is named.", "Choose one from the list, or type its name.")),
        name => Ok(ModelChoice { base_url, name }),
    }
}

fn output_folder(typed: &str) -> Result<Option<String>, Error> {
    let typed = line("The output folder", typed, 4_096)?;
    let in_home = typed.strip_prefix("~/").zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
    match in_home.unwrap_or_else(|| typed.clone().into()) {
        _ if typed.is_empty() => Ok(None),
        path if path.is_absolute() => Ok(Some(path.to_string_lossy().into_owned())),
        _ => Err(invalid(format!("“{typed:.100}” is not a whole path."), "Choose a folder, or type its whole path.")),
    }
}

fn site(typed: &str) -> Result<String, Error> {
    let typed = line("A site", typed, 2_000)?;
    site_pattern(&typed).ok_or_else(|| {
        invalid(format!("“{typed:.100}” is not a site."), "Give one such as shop.example, and only one.")
    })
}

pub(super) fn model_name(text: &str) -> Result<String, Error> {
    // llama.cpp names a model by the path of its file.
    line("The model's name", text, 1_000)
}

/// One of a setting's few values, in any letter case.
pub(super) fn keyword<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    serde_json::from_value(unwrap_pasted(text).to_lowercase().into()).map_err(|error| {
        let error = error.to_string();
        let allowed = error.rsplit_once("expected ").map_or("another", |(_, allowed)| allowed).replace('`', "");
        invalid("It has none of the values that Errand knows.", format!("Give {allowed}."))
    })
}

pub(super) fn executable(text: &str) -> Result<String, Error> {
    line("The browser's path", text, 4_096)
}

pub(super) fn context_tokens(text: &str) -> Result<u32, Error> {
    let tokens = text.trim().replace([',', '_'], "").parse();
    let tokens =
        tokens.map_err(|_| invalid("The context size is not a number of tokens.", "Give one such as 32768."))?;
    within("The context size in tokens", tokens, CONTEXT_TOKENS)
}

/// No error quotes the key.
pub(super) fn key(text: &str) -> Result<SecretString, Error> {
    let key = unwrap_pasted(text);
    let key = key.strip_prefix("Bearer ").unwrap_or(key).trim_start();
    let problem = if key.is_empty() {
        "is empty".to_owned()
    } else if key.len() > KEY_LIMIT {
        format!("is longer than {KEY_LIMIT} characters")
    } else if !key.chars().all(|c| c.is_ascii_graphic()) {
        "has a space, a line break or an unusual character in it".to_owned()
    } else {
        return Ok(key.into());
    };
    Err(invalid(format!("The API key {problem}."), "Copy the whole key again from the service's site."))
}

/// Drops what comes along when text is copied from a page or a script: space, invisible marks and quotes.
pub(super) fn unwrap_pasted(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\u{200b}\u{feff}\"'`“”".contains(c))
}

fn line(what: &str, text: &str, limit: usize) -> Result<String, Error> {
    let text = unwrap_pasted(text);
    if text.chars().count() > limit || text.contains(char::is_control) {
        let cause = format!("{what} must be one line of at most {limit} characters.");
        return Err(invalid(cause, "Check what was entered there."));
    }
    Ok(text.to_owned())
}

pub(super) fn within<T: PartialOrd + Display>(what: &str, value: T, range: RangeInclusive<T>) -> Result<T, Error> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(invalid(format!("{what} cannot be {value}."), format!("Choose from {} to {}.", range.start(), range.end())))
}
