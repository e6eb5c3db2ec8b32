//! Reads the configuration of servers as READMEs give it, for whichever client they were written.

use std::collections::BTreeMap;

use reqwest::header::{HeaderName, HeaderValue};
use serde_json::{Map, Value};
use url::Url;

use crate::{Error, Launch, Transport};

const LONGEST_TEXT: usize = 100_000;
const LONGEST_NAME: usize = 64;
const USUAL_TIMEOUT: u64 = 120;
const LONGEST_TIMEOUT: u64 = 3_600;
const OUTER_KEYS: [&str; 5] = ["mcpServers", "servers", "mcp_servers", "context_servers", "mcp"];
const ADDRESS_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];
const EXAMPLE: &str = r#"Paste JSON such as {"mcpServers": {"notes": {"command": "npx", "args": ["notes-server"]}}}."#;
const CORRECT: &str = "Correct it and add it again.";

pub struct Entry {
    pub name: String,
    pub on: bool,
    /// One server that cannot be used does not spoil the others.
    pub launch: Result<Launch, Error>,
}

/// No error quotes a value, which may be a key.
pub fn read_pasted(text: &str) -> Result<Vec<Entry>, Error> {
    if text.len() > LONGEST_TEXT {
        return Err(Error::new("The text is over the limit of 100 KB.", "Paste only the part that lists the servers."));
    }
    let mut json = parse(&unfenced(text.trim_start_matches('\u{feff}')))?;
    let is_list = |inner: &&Value| inner.is_object() && !is_server(inner);
    while let Some(inner) = OUTER_KEYS.iter().find_map(|key| json.get(key).filter(is_list)) {
        json = inner.clone();
    }
    if is_server(&json) {
        let unnamed = || Error::new("The server has no name.", r#"Put one before its opening brace: "notes": { … }"#);
        return Ok(vec![entry(json["name"].as_str().ok_or_else(unnamed)?, &json)]);
    }
    match json.as_object().filter(|servers| servers.values().any(Value::is_object)) {
        Some(servers) => Ok(servers.iter().map(|(name, server)| entry(name, server)).collect()),
        None => Err(Error::new("The text names no server.", EXAMPLE)),
    }
}

/// What stands in the first code fence, if there is one, on the lines where it stood.
fn unfenced(text: &str) -> String {
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    let lines: Vec<_> = text.lines().collect();
    // A selection may have caught only the closing fence.
    let opening = lines.iter().take_while(|line| !line.trim_start().starts_with(['{', '"'])).position(is_fence);
    let start = opening.map_or(0, |index| index + 1);
    let inside: Vec<_> = lines[start..].iter().copied().take_while(|line| !is_fence(line)).collect();
    "\n".repeat(start) + &inside.join("\n")
}

fn parse(text: &str) -> Result<Value, Error> {
    let read = |text: &str| jsonc_parser::parse_to_serde_value::<Value>(text, &Default::default());
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//"));
    let parsed = match first.and_then(|line| line.chars().next()) {
        Some('"') => read(&format!("{{{text}\n}}")),
        Some('{' | '/') => read(text),
        _ => return Err(Error::new("The text is not JSON.", EXAMPLE)),
    };
    parsed.map_err(|error| {
        let line = error.line_display().min(text.lines().count());
        let curly = text.lines().nth(line.saturating_sub(1)).is_some_and(|line| line.contains(['“', '”']));
        let fault =
            if curly { "It has curly quotes in place of straight ones".to_owned() } else { error.kind().to_string() };
        Error::new(format!("The JSON has a mistake on line {line}. {fault}."), CORRECT)
    })
}

fn is_server(json: &Value) -> bool {
    json["command"].is_string() || json["command"].is_array() || ADDRESS_KEYS.iter().any(|key| json[key].is_string())
}

fn entry(name: &str, server: &Value) -> Entry {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let launch = if name.is_empty() || name.chars().count() > LONGEST_NAME {
        Err(Error::new(format!("Its name must have 1 to {LONGEST_NAME} characters."), CORRECT))
    } else {
        transport(server).map(|transport| Launch { transport, timeout_seconds: timeout(server) })
    };
    Entry {
        name: format!("{name:.LONGEST_NAME$}"),
        on: server["disabled"] != true && server["enabled"] != false,
        launch,
    }
}

/// Some clients count in seconds and others in milliseconds.
fn timeout(server: &Value) -> u64 {
    let given = server["timeout"].as_u64().filter(|number| *number > 0);
    given
        .map_or(USUAL_TIMEOUT, |number| if number > LONGEST_TIMEOUT { number / 1_000 } else { number })
        .min(LONGEST_TIMEOUT)
}

fn transport(server: &Value) -> Result<Transport, Error> {
    let kind = [&server["type"], &server["transport"], &server["transportType"], &server["transport"]["type"]];
    let kind = kind.into_iter().find_map(Value::as_str).unwrap_or_default().to_lowercase().replace(['-', '_'], "");
    let server = Some(&server["transport"]).filter(|inner| is_server(inner)).unwrap_or(server);
    let address = ADDRESS_KEYS.iter().find_map(|key| server[key].as_str());
    match (kind.as_str(), address) {
        ("sse", _) => Err(Error::new(
            "It uses the old SSE transport, which Errand does not speak.",
            r#"Use its streamable HTTP address, which usually ends in /mcp, with "type": "http"."#,
        )),
        ("" | "http" | "streamablehttp" | "streamable" | "remote", Some(address)) => http(address, server),
        ("" | "stdio" | "local" | "http" | "streamablehttp" | "streamable" | "remote", _) => stdio(server),
        _ => {
            Err(Error::new(format!("Its transport, {kind:.20}, is not one that Errand speaks."), "Use stdio or http."))
        }
    }
}

fn stdio(server: &Value) -> Result<Transport, Error> {
    let mut words = match &server["command"] {
        // Some clients take a whole command line there.
        Value::String(line) if server["args"].is_null() && !std::path::Path::new(line).exists() => {
            if line.contains(['"', '\'']) {
                return Err(Error::new("Its command holds quoted arguments.", r#"List them under "args"."#));
            }
            line.split_whitespace().map(str::to_owned).collect()
        }
        Value::String(command) => vec![command.trim().to_owned()],
        list => texts(list, "command")?,
    };
    if words.first().is_none_or(String::is_empty) {
        return Err(Error::new(r#"It has neither a "command" nor a "url"."#, EXAMPLE));
    }
    if !server["envFile"].is_null() {
        return Err(Error::new(r#"Errand does not read its "envFile"."#, r#"Put that file's values under "env"."#));
    }
    words.extend(texts(&server["args"], "args")?);
    let env = pairs(server, if server["env"].is_null() { "environment" } else { "env" })?;
    if env.keys().any(|name| name.is_empty() || name.contains('=')) {
        return Err(Error::new(r#"A name under "env" is empty or holds an equals sign."#, CORRECT));
    }
    // A server may itself fill one of its variables into an argument.
    let unfilled =
        |word: &String| env.keys().fold(word.clone(), |word, name| word.replace(&format!("${{{name}}}"), ""));
    words.iter().try_for_each(|word| check_filled("command line", &unfilled(word)))?;
    let cwd = server["cwd"].as_str().filter(|cwd| !cwd.is_empty());
    cwd.into_iter().try_for_each(|cwd| check_filled("cwd", cwd))?;
    Ok(Transport::Stdio { command: words.remove(0), args: words, env, cwd: cwd.map(str::to_owned) })
}

fn http(address: &str, server: &Value) -> Result<Transport, Error> {
    check_filled("address", address)?;
    let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| Error::new("Its address does not start with http:// or https://.", CORRECT))?;
    let headers = pairs(server, "headers")?;
    let is_sendable =
        |name: &str, value: &str| HeaderName::try_from(name).is_ok() && HeaderValue::try_from(value).is_ok();
    match headers.iter().find(|(name, value)| !is_sendable(name, value)) {
        Some((name, _)) => {
            Err(Error::new(format!("The header {name:.20} has a character that no header may."), CORRECT))
        }
        None => Ok(Transport::Http { url: url.into(), headers }),
    }
}

fn texts(list: &Value, key: &str) -> Result<Vec<String>, Error> {
    let texts = match list {
        Value::Null => Some(Vec::new()),
        _ => list.as_array().and_then(|items| items.iter().map(text).collect()),
    };
    texts.ok_or_else(|| Error::new(format!(r#"Its "{key}" is not a list of strings."#), CORRECT))
}

fn pairs(server: &Value, key: &str) -> Result<BTreeMap<String, String>, Error> {
    let malformed = || Error::new(format!(r#"Its "{key}" is not an object of names and strings."#), CORRECT);
    let none = Map::new();
    let given = if server[key].is_null() { &none } else { server[key].as_object().ok_or_else(malformed)? };
    let pair = |(name, value): (&String, &Value)| {
        let value = text(value).ok_or_else(malformed)?;
        check_filled(name, &value).map(|()| (name.trim().to_owned(), value))
    };
    given.iter().filter(|(_, value)| !value.is_null()).map(pair).collect()
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn check_filled(place: &str, value: &str) -> Result<(), Error> {
    let has_variable = value.split_once("${").is_some_and(|(_, rest)| rest.contains('}'));
    if has_variable || value.to_lowercase().contains("<your") || (value.starts_with('<') && value.ends_with('>')) {
        let cause =
            format!("Its {place:.64} still holds a placeholder in ${{…}} or <…>, which Errand does not fill in.");
        return Err(Error::new(cause, "Put the real value in its place."));
    }
    Ok(())
}
