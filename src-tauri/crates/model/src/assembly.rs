//! Puts the chunks of a stream together into one reply. Any field of a chunk may be missing or of another type.

use std::collections::HashSet;

use errand_agent::{Message, Progress, Prompt};
use errand_protocol::{DeltaKind, ModelReply, ToolCall, Usage};
use serde_json::{Map, Value};

use crate::failure::{Failure, REPLY_LIMIT};

const CUT_SHORT: &str = "(The reply stops here, at the model's output limit.)";

#[derive(Default)]
pub(crate) struct Assembly {
    reply: ModelReply,
    /// The `index` that the service gave each of the reply's calls.
    indices: Vec<Option<u64>>,
    finish_reason: Option<String>,
    size: usize,
    has_begun: bool,
}

impl Assembly {
    pub(crate) fn take(&mut self, chunk: &Value, report: &dyn Fn(Progress)) -> Result<(), Failure> {
        if let Some(failure) = Failure::in_body(chunk) {
            return Err(failure);
        }
        self.has_begun = true;
        self.reply.usage = usage(&chunk["usage"]).or(self.reply.usage);
        let choice = &chunk["choices"][0];
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        self.take_reasoning(delta, report);
        self.take_content(&delta["content"], DeltaKind::Text, report);
        self.take_content(&delta["refusal"], DeltaKind::Text, report);
        for piece in items(&delta["tool_calls"]) {
            self.take_call(piece);
        }
        if let Some(reason) = words(&choice["finish_reason"]) {
            self.finish_reason = Some(reason.to_owned());
        }
        if self.size > REPLY_LIMIT { Err(Failure::TooLarge) } else { Ok(()) }
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// Once the service has said why it finished, only the usage can still be lost.
    pub(crate) fn is_finished(&self) -> bool {
        self.finish_reason.is_some()
    }

    pub(crate) fn finish(self, prompt: &Prompt) -> Result<ModelReply, Failure> {
        let mut reply = self.reply;
        reply.calls.retain(|call| !call.name.is_empty() || !call.arguments.is_empty());
        match self.finish_reason.as_deref() {
            None if !self.has_begun => return Err(Failure::Empty),
            None | Some("error" | "insufficient_system_resource") => return Err(Failure::Cut),
            Some("content_filter") => return Err(Failure::Filtered),
            Some("length") => {
                // A call cut off before its arguments would pass for one that has none.
                let dropped = reply.calls.pop_if(|call| call.arguments.is_empty());
                if reply.calls.is_empty() && (dropped.is_some() || reply.text.trim().is_empty()) {
                    return Err(Failure::OutOfRoom);
                }
                reply.text = format!("{}\n\n{CUT_SHORT}", reply.text).trim_start().to_owned();
            }
            Some(_) => {}
        }
        // Gemini may send a signature apart from the call that it has to come back on.
        if let (Some(signature), Some(call)) = (reply.opaque.get("extra_content"), reply.calls.first_mut()) {
            call.opaque.entry("extra_content").or_insert_with(|| signature.clone());
        }
        let mut used = call_ids(prompt);
        for call in &mut reply.calls {
            if call.id.is_empty() || !used.insert(call.id.clone()) {
                call.id = format!("call_{}", uuid::Uuid::new_v4().simple());
            }
            if call.arguments.trim().is_empty() {
                call.arguments = "{}".to_owned();
            }
        }
        Ok(reply)
    }

    fn take_reasoning(&mut self, delta: &Value, report: &dyn Fn(Progress)) {
        // A service that uses both names sends the same text under each.
        let text = words(&delta["reasoning_content"]).or(words(&delta["reasoning"]));
        self.append(DeltaKind::Reasoning, text.unwrap_or_default(), report);
        for name in ["reasoning_content", "reasoning"] {
            if delta[name].is_string() {
                append_field(&mut self.reply.opaque, name, &delta[name]);
            }
        }
        for detail in items(&delta["reasoning_details"]).iter().filter_map(Value::as_object) {
            let details = self.reply.opaque.entry("reasoning_details").or_insert(Value::Array(Vec::new()));
            if let Value::Array(details) = details {
                add_reasoning_detail(details, detail);
            }
        }
        keep_extra_content(&mut self.reply.opaque, delta);
    }

    fn take_content(&mut self, content: &Value, kind: DeltaKind, report: &dyn Fn(Progress)) {
        self.append(kind, content.as_str().unwrap_or_default(), report);
        for part in items(content) {
            self.take_content(&part["thinking"], DeltaKind::Reasoning, report);
            self.take_content(&part["text"], kind, report);
        }
    }

    fn append(&mut self, kind: DeltaKind, text: &str, report: &dyn Fn(Progress)) {
        self.size += text.len();
        if text.is_empty() || self.size > REPLY_LIMIT {
            return;
        }
        match kind {
            DeltaKind::Text => self.reply.text.push_str(text),
            DeltaKind::Reasoning => self.reply.reasoning.push_str(text),
        }
        report(Progress::Delta { kind, text: text.to_owned() });
    }

    fn take_call(&mut self, piece: &Value) {
        let (index, id) = (piece["index"].as_u64(), words(&piece["id"]));
        let name = piece["function"]["name"].as_str().unwrap_or_default();
        let arguments = match &piece["function"]["arguments"] {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            object => object.to_string(),
        };
        self.size += name.len() + arguments.len();
        let position = self.continued_call(index, id, name, &arguments).unwrap_or_else(|| {
            // Counted, so that the limit also bounds the number of calls.
            self.size += 1024;
            self.indices.push(index);
            self.reply.calls.push(ToolCall::default());
            self.indices.len() - 1
        });
        let call = &mut self.reply.calls[position];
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
    fn continued_call(&self, index: Option<u64>, id: Option<&str>, name: &str, arguments: &str) -> Option<usize> {
        let calls = &self.reply.calls;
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
                    append_field(last, name, value);
                } else if !value.is_null() && value != "" {
                    last.insert(name.clone(), value.clone());
                }
            }
        }
        _ => details.push(detail.clone().into()),
    }
}

fn append_field(object: &mut Map<String, Value>, name: &str, piece: &Value) {
    match object.entry(name).or_insert(Value::Null) {
        Value::String(text) => text.push_str(piece.as_str().unwrap_or_default()),
        other => *other = piece.clone(),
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
        output_tokens: usage["completion_tokens"].as_u64().unwrap_or_default(),
    })
}

fn call_ids(prompt: &Prompt) -> HashSet<String> {
    let ids = prompt.messages.iter().filter_map(|message| match message {
        Message::ToolResult { call_id, .. } => Some(call_id.clone()),
        _ => None,
    });
    ids.collect()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Services write an absent string as null or as "".
fn words(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}
