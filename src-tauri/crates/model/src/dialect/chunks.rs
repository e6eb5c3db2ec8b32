//! Reads the chunks of a Chat Completions stream, which no two services write alike.

use errand_protocol::{DeltaKind, ToolCall, Usage};
use serde_json::{Map, Value};

use super::Reader;
use crate::assembly::{Assembly, Ending};
use crate::failure::Failure;
use crate::json::{self, items, words};

#[derive(Default)]
pub(super) struct Chunks {
    /// The `index` that the service gave each of the reply's calls.
    indices: Vec<Option<u64>>,
}

impl Reader for Chunks {
    fn take(&mut self, chunk: &Value, assembly: &mut Assembly) -> Result<(), Failure> {
        assembly.reply.usage = usage(&chunk["usage"]).or(assembly.reply.usage);
        let choice = &chunk["choices"][0];
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        take_reasoning(delta, assembly);
        take_content(&delta["content"], DeltaKind::Text, assembly);
        take_content(&delta["refusal"], DeltaKind::Text, assembly);
        for piece in items(&delta["tool_calls"]) {
            self.take_call(piece, assembly);
        }
        // Gemini may send a signature apart from the call that it has to come back on.
        let reply = &mut assembly.reply;
        if let (Some(signature), Some(call)) = (reply.opaque.get("extra_content"), reply.calls.first_mut()) {
            call.opaque.entry("extra_content").or_insert_with(|| signature.clone());
        }
        assembly.ending = match words(&choice["finish_reason"]) {
            None => assembly.ending,
            Some("error" | "insufficient_system_resource") => Some(Ending::Broken),
            Some("content_filter") => Some(Ending::Filtered),
            Some("length") => Some(Ending::AtLimit),
            Some(_) => Some(Ending::Whole),
        };
        Ok(())
    }
}

fn take_reasoning(delta: &Value, assembly: &mut Assembly) {
    // A service that uses both names sends the same text under each.
    let text = words(&delta["reasoning_content"]).or(words(&delta["reasoning"]));
    assembly.add(DeltaKind::Reasoning, text.unwrap_or_default());
    let opaque = &mut assembly.reply.opaque;
    for name in ["reasoning_content", "reasoning"] {
        if delta[name].is_string() {
            json::append(opaque.entry(name).or_insert(Value::Null), &delta[name]);
        }
    }
    for detail in items(&delta["reasoning_details"]).iter().filter_map(Value::as_object) {
        if let Value::Array(details) = opaque.entry("reasoning_details").or_insert(Value::Array(Vec::new())) {
            add_reasoning_detail(details, detail);
        }
    }
    keep_extra_content(opaque, delta);
}

fn take_content(content: &Value, kind: DeltaKind, assembly: &mut Assembly) {
    assembly.add(kind, json::text(content));
    for part in items(content) {
        take_content(&part["thinking"], DeltaKind::Reasoning, assembly);
        take_content(&part["text"], kind, assembly);
    }
}

impl Chunks {
    fn take_call(&mut self, piece: &Value, assembly: &mut Assembly) {
        let (index, id) = (piece["index"].as_u64(), words(&piece["id"]));
        let (name, arguments) =
            (json::text(&piece["function"]["name"]), json::arguments(&piece["function"]["arguments"]));
        assembly.size += name.len() + arguments.len();
        let position = self.continued_call(&assembly.reply.calls, index, id, name, &arguments).unwrap_or_else(|| {
            assembly.add_call("", "", String::new());
            self.indices.push(index);
            self.indices.len() - 1
        });
        let call = &mut assembly.reply.calls[position];
        if call.id.is_empty() {
            call.id = id.unwrap_or_default().to_owned();
        }
        // Some services repeat the name with every piece, and LM Studio sends it in pieces too.
        if call.name != name {
            call.name.push_str(name);
        }
        call.arguments.push_str(&arguments);
        keep_extra_content(&mut call.opaque, piece);
    }

    /// The call that a piece belongs to, unless it starts one. Neither its index nor its id can be relied on alone.
    fn continued_call(
        &self,
        calls: &[ToolCall],
        index: Option<u64>,
        id: Option<&str>,
        name: &str,
        arguments: &str,
    ) -> Option<usize> {
        let mut candidates = (0..calls.len()).rev().filter(|&at| index.is_none() || self.indices[at] == index);
        let position = candidates.clone().find(|&at| Some(calls[at].id.as_str()) == id).or(candidates.next())?;
        let call = &calls[position];
        let has_new_id = id.is_some_and(|id| !call.id.is_empty() && call.id != id);
        let follows_whole_call = || {
            (name != call.name || !arguments.is_empty())
                && serde_json::from_str::<Map<String, Value>>(&call.arguments).is_ok()
        };
        let starts_another =
            if name.is_empty() { has_new_id && arguments.is_empty() } else { has_new_id || follows_whole_call() };
        (!starts_another).then_some(position)
    }
}

/// OpenRouter streams one block of reasoning as many details, and wants the block back whole.
fn add_reasoning_detail(details: &mut Vec<Value>, detail: &Map<String, Value>) {
    let is_piece = matches!(detail.get("type").and_then(Value::as_str), Some("reasoning.text" | "reasoning.summary"));
    match details.last_mut().and_then(Value::as_object_mut) {
        Some(last) if is_piece && ["type", "index"].iter().all(|name| last.get(*name) == detail.get(*name)) => {
            for (name, value) in detail {
                if name == "text" || name == "summary" {
                    json::append(last.entry(name).or_insert(Value::Null), value);
                } else if !value.is_null() && value != "" {
                    last.insert(name.clone(), value.clone());
                }
            }
        }
        _ => details.push(detail.clone().into()),
    }
}

fn keep_extra_content(opaque: &mut Map<String, Value>, holder: &Value) {
    if !holder["extra_content"].is_null() {
        opaque.insert("extra_content".to_owned(), holder["extra_content"].clone());
    }
}

fn usage(usage: &Value) -> Option<Usage> {
    let cached = usage["prompt_tokens_details"]["cached_tokens"].as_u64().or(usage["prompt_cache_hit_tokens"].as_u64());
    Some(Usage {
        cost: None,
        input_tokens: usage["prompt_tokens"].as_u64()?,
        cached_tokens: cached.unwrap_or_default(),
        output_tokens: json::count(&usage["completion_tokens"]),
    })
}
