//! A request as the scripted model received it: ways to read it, and the rules that the real service holds it to.

use std::sync::LazyLock;

use axum::http::HeaderMap;
use regex::Regex;
use serde_json::Value;

static REF: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[(e\d+)\]").unwrap());
static TOOL_NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new("^[a-zA-Z0-9_-]{1,64}$").unwrap());

#[derive(Clone, Debug)]
pub struct Request {
    pub headers: HeaderMap,
    pub body: Value,
}

impl Request {
    pub fn messages(&self) -> &[Value] {
        items(&self.body["messages"])
    }

    pub fn tool_names(&self) -> Vec<&str> {
        items(&self.body["tools"]).iter().filter_map(|tool| tool["function"]["name"].as_str()).collect()
    }

    pub fn is_side_call(&self) -> bool {
        self.body.get("tools").is_none()
    }

    /// The text of each message with this role: `system`, `user`, `assistant` or `tool`.
    pub fn texts(&self, role: &str) -> Vec<String> {
        self.messages().iter().filter(|message| message["role"] == role).map(text_of).collect()
    }

    /// The text of the last message, whatever its role.
    pub fn last_text(&self) -> String {
        self.messages().last().map(text_of).unwrap_or_default()
    }

    /// Empty before the first tool call.
    pub fn last_result(&self) -> String {
        self.texts("tool").pop().unwrap_or_default()
    }

    /// The `data:` URLs of all the images.
    pub fn images(&self) -> Vec<&str> {
        let parts = self.messages().iter().flat_map(|message| items(&message["content"]));
        parts.filter_map(|part| part["image_url"]["url"].as_str()).collect()
    }

    /// The ref, such as `e12`, on the first line that holds `words`, in the newest tool result that has one.
    pub fn find_ref(&self, words: &str) -> Option<String> {
        self.texts("tool").iter().rev().find_map(|result| {
            result.lines().filter(|line| line.contains(words)).find_map(|line| Some(REF.captures(line)?[1].to_owned()))
        })
    }

    /// Like `find_ref`, where the test fails without one.
    pub fn ref_of(&self, words: &str) -> String {
        self.find_ref(words).unwrap_or_else(|| panic!("no ref for {words:?}; the last result:\n{}", self.last_result()))
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        if self.body["model"].as_str().is_none_or(str::is_empty) || self.messages().is_empty() {
            return Err("a request needs a model and messages".to_owned());
        }
        if !self.is_side_call() && self.tool_names().is_empty() {
            return Err("`tools` may not be empty".to_owned());
        }
        for tool in items(&self.body["tools"]) {
            if !has_valid_name(tool) || tool["function"]["parameters"]["type"] != "object" {
                return Err(format!("invalid tool: {tool}"));
            }
        }
        let mut unanswered: Vec<&Value> = Vec::new();
        for message in self.messages() {
            if message["role"] == "tool" {
                let id = &message["tool_call_id"];
                let position = unanswered.iter().position(|call| call["id"] == *id);
                unanswered.remove(position.ok_or(format!("the tool message {id} answers no call just before it"))?);
                if items(&message["content"]).iter().any(|part| part["type"] != "text") {
                    return Err(format!("the tool message {id} holds an image"));
                }
            } else if unanswered.is_empty() {
                unanswered = items(&message["tool_calls"]).iter().collect();
                validate_calls(message)?;
            } else {
                break;
            }
            if message["content"].is_null() && message.get("tool_calls").is_none() {
                return Err(format!("a message has no content: {message}"));
            }
        }
        unanswered.first().map_or(Ok(()), |call| Err(format!("the tool call {} has no answer", call["id"])))
    }
}

fn validate_calls(message: &Value) -> Result<(), String> {
    let Some(calls) = message.get("tool_calls").map(items) else { return Ok(()) };
    let valid = |call: &Value| {
        let arguments = call["function"]["arguments"].as_str().and_then(|text| text.parse::<Value>().ok());
        has_valid_name(call)
            && arguments.is_some_and(|arguments| arguments.is_object())
            && call["id"].as_str().is_some_and(|id| !id.is_empty())
            && calls.iter().filter(|other| other["id"] == call["id"]).count() == 1
    };
    if calls.is_empty() || !calls.iter().all(valid) {
        return Err(format!("invalid tool calls: {message}"));
    }
    Ok(())
}

fn has_valid_name(tool_or_call: &Value) -> bool {
    tool_or_call["function"]["name"].as_str().is_some_and(|name| TOOL_NAME.is_match(name))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text_of(message: &Value) -> String {
    match &message["content"] {
        Value::String(text) => text.clone(),
        parts => items(parts).iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n"),
    }
}
