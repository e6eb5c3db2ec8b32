//! Ollama's own chat API. Its compatible one cannot set the context's size, and drops the oldest messages unasked.

use errand_protocol::{DeltaKind, Effort, Usage};
use serde_json::{Value, json};

use super::{Reader, effort_name, functions, put};
use crate::assembly::{Assembly, Ending};
use crate::failure::Failure;
use crate::json::{self, count, items, text, words};
use crate::request::{Image, Request, Turn, arguments_of, with_images_after_results};

pub(super) fn body(mut request: Request) -> Value {
    // Without these it forgets the start of the thread: `truncate` before the reply, and `shift` during it.
    let mut body = json!({"model": request.model, "stream": true, "truncate": false, "shift": false, "options": {}});
    put(&mut body["options"], "num_ctx", request.context_tokens);
    put(&mut body["options"], "num_predict", request.reply_tokens);
    put(&mut body["options"], "temperature", request.temperature);
    let think = |effort| if effort == Effort::Off { json!(false) } else { json!(effort_name(effort)) };
    put(&mut body, "think", request.effort.map(think));
    put(&mut body, "format", request.schema.take());
    put(&mut body, "tools", (!request.tools.is_empty()).then(|| functions(&request)));
    let system = (!request.system.is_empty()).then(|| json!({"role": "system", "content": request.system}));
    body["messages"] = system.into_iter().chain(with_images_after_results(request.turns).iter().map(message)).collect();
    body
}

fn message(turn: &Turn) -> Value {
    match turn {
        Turn::User { text, images } if images.is_empty() => json!({"role": "user", "content": text}),
        Turn::User { text, images } => {
            let lines: Vec<_> = [text.clone()].into_iter().chain(images.iter().map(Image::caption)).collect();
            let images: Vec<_> = images.iter().map(|image| &image.base64).collect();
            json!({"role": "user", "content": lines.join("\n").trim_start(), "images": images})
        }
        Turn::Reply(reply) => {
            let mut message = json!({"role": "assistant", "content": reply.text});
            put(&mut message, "thinking", reply.opaque.get("thinking").cloned());
            let calls = reply
                .calls
                .iter()
                .map(|call| json!({"function": {"name": call.name, "arguments": arguments_of(call)}}));
            put(&mut message, "tool_calls", (!reply.calls.is_empty()).then(|| calls.collect::<Value>()));
            message
        }
        Turn::Result { tool, text, .. } => json!({"role": "tool", "tool_name": tool, "content": text}),
    }
}

pub(super) struct Lines;

impl Reader for Lines {
    fn take(&mut self, line: &Value, assembly: &mut Assembly) -> Result<(), Failure> {
        let message = &line["message"];
        if let Some(thinking) = words(&message["thinking"]) {
            assembly.add(DeltaKind::Reasoning, thinking);
            json::append(assembly.reply.opaque.entry("thinking").or_insert(Value::Null), &message["thinking"]);
        }
        assembly.add(DeltaKind::Text, text(&message["content"]));
        for call in items(&message["tool_calls"]) {
            let function = &call["function"];
            assembly.add_call(text(&call["id"]), text(&function["name"]), json::arguments(&function["arguments"]));
        }
        if line["done"] == true {
            assembly.ending = Some(if line["done_reason"] == "length" { Ending::AtLimit } else { Ending::Whole });
            let output_tokens = count(&line["eval_count"]);
            let usage = |input_tokens| Usage { input_tokens, output_tokens, ..Usage::default() };
            assembly.reply.usage = line["prompt_eval_count"].as_u64().map(usage);
        }
        Ok(())
    }
}
