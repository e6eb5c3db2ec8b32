//! The wire formats. Each writes a request and reads the events of a stream, and knows nothing of retries.

mod anthropic;
mod chunks;
mod completions;
mod ollama;
mod responses;

use errand_protocol::{Api, Effort, ToolCall};
use serde_json::{Value, json};
use url::Url;

use crate::Service;
use crate::assembly::Assembly;
use crate::failure::Failure;
use crate::prose::Markup;
use crate::request::{Reply, Request};

/// Among a reply's opaque items, its parts in the order written, with a null in the place of each call.
const PARTS: &str = "parts";

pub(crate) trait Reader: Send {
    fn take(&mut self, event: &Value, assembly: &mut Assembly) -> Result<(), Failure>;
}

pub(crate) struct Exchange {
    pub(crate) url: Url,
    pub(crate) body: Value,
    pub(crate) markup: Markup,
    pub(crate) reader: Box<dyn Reader>,
}

impl Exchange {
    pub(crate) fn new(service: &Service, request: Request) -> Self {
        let markup = match service.api() {
            _ if request.calls_as_json => Markup::Json,
            Api::Responses | Api::Anthropic => Markup::None,
            _ if request.tools.is_empty() => Markup::Thinking,
            _ => Markup::Calls,
        };
        let (url, body, reader): (_, _, Box<dyn Reader>) = match service.api() {
            Api::Chat => {
                (service.url("/chat/completions"), completions::body(request), Box::new(chunks::Chunks::default()))
            }
            Api::Responses => {
                (service.url("/responses"), responses::body(&request), Box::new(responses::Events::default()))
            }
            Api::Anthropic => {
                (service.url("/messages"), anthropic::body(&request), Box::new(anthropic::Events::default()))
            }
            Api::Ollama => (service.root_url("/api/chat"), ollama::body(request), Box::new(ollama::Lines)),
        };
        Self { url, body, markup, reader }
    }
}

/// A reply's parts in their first order, which signed reasoning depends on. Without those, `words` and the calls.
fn replay(reply: &Reply, words: impl Fn(&str) -> Value, call: impl Fn(&ToolCall) -> Value) -> Vec<Value> {
    let mut calls = reply.calls.iter().map(call);
    let mut parts: Vec<_> = match reply.opaque.get(PARTS).and_then(Value::as_array) {
        Some(parts) => {
            parts.iter().filter_map(|part| if part.is_null() { calls.next() } else { Some(part.clone()) }).collect()
        }
        None => (!reply.text.trim().is_empty()).then(|| words(&reply.text)).into_iter().collect(),
    };
    parts.extend(calls);
    parts
}

fn effort_name(effort: Effort) -> &'static str {
    match effort {
        Effort::Off => "none",
        Effort::Low => "low",
        Effort::Medium => "medium",
        Effort::High => "high",
    }
}

/// The tools as Chat Completions and Ollama take them.
fn functions(request: &Request) -> Value {
    let tools = request.tools.iter().map(|tool| {
        let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.parameters});
        json!({"type": "function", "function": function})
    });
    tools.collect()
}

/// Sets a field unless there is nothing to put in it, since few services take a null.
fn put(object: &mut Value, name: &str, value: Option<impl Into<Value>>) {
    if let Some(value) = value {
        object[name] = value.into();
    }
}

/// Asks Anthropic to cache the prompt up to and including this block.
fn mark_for_cache(block: &mut Value) {
    block["cache_control"] = json!({"type": "ephemeral"});
}

/// Marks the end of the prompt, for the next step to read, and the end of the last step's prompt, which the service
/// would find by itself only among the nearest twenty blocks.
fn mark_latest_turns(messages: &mut [Value]) {
    let last_reply = messages.iter().rposition(|message| message["role"] == "assistant");
    for end in [last_reply, Some(messages.len())].into_iter().flatten() {
        let blocks = messages[..end].last_mut().and_then(|message| message["content"].as_array_mut());
        if let Some(block) = blocks.and_then(|blocks| blocks.last_mut()) {
            mark_for_cache(block);
        }
    }
}
