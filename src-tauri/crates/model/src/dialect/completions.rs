//! Writes a request for Chat Completions, which nearly every service offers.

use serde_json::{Value, json};

use super::{effort_name, functions, mark_for_cache, mark_latest_turns, put};
use crate::Provider;
use crate::concession::{Concession, Terms};
use crate::request::{Reply, Request, Turn, with_images_after_results};

/// Gemini's documented stand-in for the signature of a call that it did not make.
const UNSIGNED: &str = "skip_thought_signature_validator";

pub(super) fn body(mut request: Request) -> Value {
    let terms = request.terms;
    let mut body = json!({"model": request.model, "stream": true});
    put(&mut body, "stream_options", (!terms.has(Concession::NoUsage)).then(|| json!({"include_usage": true})));
    put(&mut body, "temperature", request.temperature);
    put(&mut body, "reasoning_effort", request.effort.map(effort_name));
    let limit_name = if terms.has(Concession::OtherLimitName) { "max_completion_tokens" } else { "max_tokens" };
    put(&mut body, limit_name, request.reply_tokens);
    if let Some(schema) = request.schema.take() {
        body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}});
    }
    if !request.tools.is_empty() {
        put(&mut body, "reasoning_effort", terms.has(Concession::ReasoningOff).then_some("none"));
        body["tools"] = functions(&request);
    }
    let system = (!request.system.is_empty()).then(|| json!({"role": "system", "content": request.system}));
    let turns = with_images_after_results(request.turns);
    let mut messages: Vec<_> = system.into_iter().chain(turns.iter().map(|turn| message(turn, terms))).collect();
    // Of OpenRouter's models, only Anthropic's have to be told what to cache.
    if request.provider == Provider::OpenRouter && request.model.contains("anthropic/") && !request.tools.is_empty() {
        ask_for_caching(&mut messages);
    }
    body["messages"] = messages.into();
    body
}

fn message(turn: &Turn, terms: &Terms) -> Value {
    match turn {
        Turn::User { text, images } if images.is_empty() => json!({"role": "user", "content": text}),
        Turn::User { text, images } => {
            let images = images.iter().flat_map(|image| {
                [text_part(&image.caption()), json!({"type": "image_url", "image_url": {"url": image.url()}})]
            });
            let parts = (!text.is_empty()).then(|| text_part(text)).into_iter().chain(images);
            json!({"role": "user", "content": parts.collect::<Value>()})
        }
        Turn::Reply(reply) => assistant_message(reply, terms),
        Turn::Result { call_id, text, .. } => json!({"role": "tool", "tool_call_id": call_id, "content": text}),
    }
}

fn assistant_message(reply: &Reply, terms: &Terms) -> Value {
    let mut message = Value::Object(reply.opaque.clone());
    message["role"] = "assistant".into();
    message["content"] = reply.text.as_str().into();
    if terms.has(Concession::ReasoningOnEveryReply) && message["reasoning_content"].is_null() {
        message["reasoning_content"] = "".into();
    }
    let calls = reply.calls.iter().enumerate().map(|(position, call)| {
        let mut item = Value::Object(call.opaque.clone());
        item["id"] = call.id.as_str().into();
        item["type"] = "function".into();
        item["function"] = json!({"name": call.name, "arguments": call.arguments});
        if terms.has(Concession::SignatureOnEveryCall) && position == 0 && item["extra_content"].is_null() {
            item["extra_content"] = json!({"google": {"thought_signature": UNSIGNED}});
        }
        item
    });
    put(&mut message, "tool_calls", (!reply.calls.is_empty()).then(|| calls.collect::<Value>()));
    message
}

/// Only a part can carry the mark. Every text becomes one, so that a message looks the same once the mark has moved on.
fn ask_for_caching(messages: &mut [Value]) {
    for message in messages.iter_mut().filter(|message| message["role"] != "assistant") {
        if let Some(mut part) = message["content"].as_str().filter(|text| !text.is_empty()).map(text_part) {
            if message["role"] == "system" {
                mark_for_cache(&mut part);
            }
            message["content"] = json!([part]);
        }
    }
    mark_latest_turns(messages);
}

fn text_part(text: &str) -> Value {
    json!({"type": "text", "text": text})
}
