//! Anthropic's Messages API, which alone of its endpoints caches prompts and returns signed thinking.

use errand_protocol::{DeltaKind, Effort, Usage};
use serde_json::{Value, json};

use super::{PARTS, Reader, effort_name, mark_for_cache, mark_latest_turns, put, replay};
use crate::assembly::{Assembly, Ending, PART_SIZE};
use crate::concession::Concession;
use crate::failure::Failure;
use crate::json::{self, items, text, words};
use crate::request::{Image, Request, Turn, arguments_of, identifier};

/// The API needs a limit, which covers the thinking too.
const REPLY_TOKENS: u32 = 32_000;
const SHORTER_REPLY_TOKENS: u32 = 8_192;

/// No temperature is sent: current models take none, and older ones none while they think.
pub(super) fn body(request: &Request) -> Value {
    let limit = if request.terms.has(Concession::ShorterReply) { SHORTER_REPLY_TOKENS } else { REPLY_TOKENS };
    let mut body = json!({"model": request.model, "stream": true, "max_tokens": limit});
    put(&mut body, "thinking", thinking(request, limit));
    if let Some(effort) = request.effort.filter(|effort| *effort != Effort::Off) {
        body["output_config"]["effort"] = effort_name(effort).into();
    }
    let (mut system, mut messages) = (content(&request.system, &[]), messages(&request.turns));
    // Writing to the cache costs extra, and no request follows a side call.
    if !request.tools.is_empty() {
        let tools = request.tools.iter();
        body["tools"] = tools
            .map(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters}))
            .collect();
        // The tools come before the system text, so this mark covers both, for every thread.
        system.iter_mut().for_each(mark_for_cache);
        mark_latest_turns(&mut messages);
    }
    put(&mut body, "system", Some(system).filter(|system| !system.is_empty()));
    body["messages"] = messages.into();
    body
}

fn thinking(request: &Request, limit: u32) -> Option<Value> {
    let budget = |share: u32| json!({"type": "enabled", "budget_tokens": limit / share});
    match request.chosen_effort {
        _ if request.terms.has(Concession::NoThinking) => None,
        Some(Effort::Off) => Some(json!({"type": "disabled"})),
        _ if !request.terms.has(Concession::ThinkingBudget) => {
            Some(json!({"type": "adaptive", "display": "summarized"}))
        }
        None => None,
        Some(Effort::Low) => Some(budget(8)),
        Some(Effort::Medium) => Some(budget(4)),
        Some(Effort::High) => Some(budget(2)),
    }
}

/// The results of a reply and whatever the person then said are one message.
fn messages(turns: &[Turn]) -> Vec<Value> {
    let is_reply = |turn: &Turn| matches!(turn, Turn::Reply(_));
    let messages = turns.chunk_by(|a, b| is_reply(a) == is_reply(b)).map(|turns| {
        let role = if turns.iter().all(is_reply) { "assistant" } else { "user" };
        json!({"role": role, "content": turns.iter().flat_map(blocks).collect::<Value>()})
    });
    messages.collect()
}

fn blocks(turn: &Turn) -> Vec<Value> {
    match turn {
        Turn::User { text, images } => content(text, images),
        Turn::Reply(reply) => replay(
            reply,
            text_block,
            |call| json!({"type": "tool_use", "id": identifier(&call.id), "name": call.name, "input": arguments_of(call)}),
        ),
        Turn::Result { call_id, text, image, .. } => {
            let content = content(text, image.as_slice());
            vec![json!({"type": "tool_result", "tool_use_id": identifier(call_id), "content": content})]
        }
    }
}

/// A block of text may not be blank.
fn content(text: &str, images: &[Image]) -> Vec<Value> {
    let source = |image: &Image| json!({"type": "base64", "media_type": "image/jpeg", "data": image.base64});
    let images = images.iter().map(|image| json!({"type": "image", "source": source(image)}));
    (!text.trim().is_empty()).then(|| text_block(text)).into_iter().chain(images).collect()
}

fn text_block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

/// The blocks of a message are streamed one after another, so a delta belongs to the last.
#[derive(Default)]
pub(super) struct Events {
    parts: Vec<Value>,
    /// Fresh input, input written to the cache, input read from it, and output.
    tokens: [u64; 4],
}

impl Reader for Events {
    fn take(&mut self, event: &Value, assembly: &mut Assembly) -> Result<(), Failure> {
        match text(&event["type"]) {
            "message_start" => self.count(&event["message"]["usage"], assembly),
            "content_block_start" => self.start(&event["content_block"], assembly),
            "content_block_delta" => self.extend(&event["delta"], assembly),
            "message_delta" => self.end(&event["delta"]["stop_reason"], &event["usage"], assembly),
            // From a server that does not stream.
            "message" => {
                items(&event["content"]).iter().for_each(|block| self.start(block, assembly));
                self.end(&event["stop_reason"], &event["usage"], assembly);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Events {
    fn start(&mut self, block: &Value, assembly: &mut Assembly) {
        assembly.size += PART_SIZE;
        let mut show = |kind, text| {
            assembly.start_paragraph(kind);
            assembly.add(kind, text);
        };
        self.parts.push(match text(&block["type"]) {
            "tool_use" => {
                let input = Some(&block["input"]).filter(|input| **input != json!({}));
                assembly.add_call(
                    text(&block["id"]),
                    text(&block["name"]),
                    input.map(json::arguments).unwrap_or_default(),
                );
                Value::Null
            }
            "thinking" => {
                show(DeltaKind::Reasoning, text(&block["thinking"]));
                block.clone()
            }
            "redacted_thinking" => block.clone(),
            _ => {
                show(DeltaKind::Text, text(&block["text"]));
                text_block(text(&block["text"]))
            }
        });
    }

    fn extend(&mut self, delta: &Value, assembly: &mut Assembly) {
        match (self.parts.last_mut(), assembly.reply.calls.last_mut()) {
            (Some(Value::Null), Some(call)) => {
                call.arguments.push_str(text(&delta["partial_json"]));
                assembly.size += text(&delta["partial_json"]).len();
            }
            (Some(Value::Object(block)), _) => {
                for name in ["text", "thinking", "signature"].into_iter().filter(|name| delta[name].is_string()) {
                    json::append(block.entry(name).or_insert(Value::Null), &delta[name]);
                }
                assembly.size += text(&delta["signature"]).len();
                assembly.add(DeltaKind::Reasoning, text(&delta["thinking"]));
                assembly.add(DeltaKind::Text, text(&delta["text"]));
            }
            _ => {}
        }
    }

    /// Each count is the total so far, and a later event may leave any out.
    fn count(&mut self, usage: &Value, assembly: &mut Assembly) {
        let names = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];
        for (tokens, name) in self.tokens.iter_mut().zip(names) {
            *tokens = usage[name].as_u64().unwrap_or(*tokens);
        }
        let [fresh, written, cached_tokens, output_tokens] = self.tokens;
        let input_tokens = fresh.saturating_add(written).saturating_add(cached_tokens);
        assembly.reply.usage =
            (input_tokens > 0).then_some(Usage { input_tokens, cached_tokens, output_tokens, cost: None });
    }

    fn end(&mut self, reason: &Value, usage: &Value, assembly: &mut Assembly) {
        self.count(usage, assembly);
        assembly.ending = words(reason).map(|reason| match reason {
            "max_tokens" | "model_context_window_exceeded" => Ending::AtLimit,
            "refusal" => Ending::Filtered,
            _ => Ending::Whole,
        });
        self.parts.retain(|part| match text(&part["type"]) {
            "text" => !text(&part["text"]).trim().is_empty(),
            "thinking" => words(&part["signature"]).is_some(),
            _ => true,
        });
        if self.parts.iter().any(|part| text(&part["type"]).ends_with("thinking")) {
            assembly.reply.opaque.insert(PARTS.to_owned(), self.parts.clone().into());
        }
    }
}
