//! OpenAI's Responses API, used without its storage: the reasoning comes encrypted, and goes back with each request.

use errand_protocol::{DeltaKind, Effort, Usage};
use serde_json::{Value, json};

use super::{PARTS, Reader, effort_name, put, replay};
use crate::assembly::{Assembly, Ending, PART_SIZE};
use crate::concession::Concession;
use crate::failure::Failure;
use crate::json::{self, count, items, text, words};
use crate::request::{Image, Request, Turn, identifier};

pub(super) fn body(request: &Request) -> Value {
    let terms = request.terms;
    let mut body = json!({"model": request.model, "stream": true, "store": false});
    put(&mut body, "instructions", Some(request.system.as_str()).filter(|system| !system.is_empty()));
    put(&mut body, "temperature", request.temperature);
    put(&mut body, "max_output_tokens", request.reply_tokens);
    if let Some(effort) = request.effort {
        body["reasoning"]["effort"] = effort_name(effort).into();
    }
    // Nobody reads the reasoning of a side call, and no request follows it.
    if !request.tools.is_empty() {
        if request.effort != Some(Effort::Off) && !terms.has(Concession::NoSummary) {
            body["reasoning"]["summary"] = "auto".into();
        }
        if !terms.has(Concession::NoEncryptedReasoning) {
            body["include"] = json!(["reasoning.encrypted_content"]);
        }
        // Left unsaid, `strict` makes the model fill in every optional argument.
        let tools = request.tools.iter().map(|tool| {
            json!({
                "type": "function", "name": tool.name, "description": tool.description,
                "parameters": tool.parameters, "strict": false,
            })
        });
        body["tools"] = tools.collect();
    }
    if let Some(schema) = &request.schema {
        body["text"]["format"] = json!({"type": "json_schema", "name": "reply", "schema": schema, "strict": false});
    }
    body["input"] = request.turns.iter().flat_map(input).collect();
    body
}

fn input(turn: &Turn) -> Vec<Value> {
    match turn {
        Turn::User { text, images } => vec![json!({"role": "user", "content": content(text, images)})],
        Turn::Reply(reply) => replay(
            reply,
            assistant_message,
            |call| json!({"type": "function_call", "call_id": identifier(&call.id), "name": call.name, "arguments": call.arguments}),
        ),
        Turn::Result { call_id, text, image, .. } => {
            let output = content(text, image.as_slice());
            vec![json!({"type": "function_call_output", "call_id": identifier(call_id), "output": output})]
        }
    }
}

fn content(text: &str, images: &[Image]) -> Value {
    if images.is_empty() {
        return text.into();
    }
    let images = images.iter().map(|image| json!({"type": "input_image", "image_url": image.url(), "detail": "auto"}));
    [json!({"type": "input_text", "text": text})].into_iter().chain(images).collect()
}

fn assistant_message(text: &str) -> Value {
    json!({"role": "assistant", "content": text})
}

#[derive(Default)]
pub(super) struct Events {
    parts: Vec<Value>,
    /// Whether the text of the item that is being written has come in deltas.
    has_streamed: bool,
}

impl Reader for Events {
    fn take(&mut self, event: &Value, assembly: &mut Assembly) -> Result<(), Failure> {
        match text(&event["type"]) {
            "response.output_text.delta" | "response.refusal.delta" => {
                if !std::mem::replace(&mut self.has_streamed, true) {
                    assembly.start_paragraph(DeltaKind::Text);
                }
                assembly.add(DeltaKind::Text, text(&event["delta"]));
            }
            "response.reasoning_summary_part.added" => assembly.start_paragraph(DeltaKind::Reasoning),
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
                assembly.add(DeltaKind::Reasoning, text(&event["delta"]));
            }
            "response.output_item.done" => self.take_item(&event["item"], assembly),
            "response.completed" | "response.incomplete" => self.end(&event["response"], assembly),
            "response.failed" => return Err(Failure::in_body(&event["response"]).unwrap_or(Failure::Cut)),
            // From a server that does not stream.
            _ if event["object"] == "response" => {
                items(&event["output"]).iter().for_each(|item| self.take_item(item, assembly));
                self.end(event, assembly);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Events {
    fn take_item(&mut self, item: &Value, assembly: &mut Assembly) {
        assembly.size += PART_SIZE;
        match text(&item["type"]) {
            "function_call" => {
                assembly.add_call(text(&item["call_id"]), text(&item["name"]), json::arguments(&item["arguments"]));
                self.parts.push(Value::Null);
            }
            // Without its content it could be sent back only by an id, under which nothing was stored.
            "reasoning" if words(&item["encrypted_content"]).is_some() => {
                assembly.size += text(&item["encrypted_content"]).len();
                self.parts.push(json!({
                    "type": "reasoning", "id": item["id"], "summary": items(&item["summary"]),
                    "encrypted_content": item["encrypted_content"],
                }));
            }
            "message" => {
                let parts = items(&item["content"]).iter();
                let whole: String = parts.map(|part| words(&part["text"]).unwrap_or(text(&part["refusal"]))).collect();
                if !std::mem::take(&mut self.has_streamed) {
                    assembly.add(DeltaKind::Text, &whole);
                }
                let mut message = assistant_message(&whole);
                // A model that is not shown which of its messages were asides starts to end its turns early.
                put(&mut message, "phase", words(&item["phase"]));
                self.parts.push(message);
            }
            _ => {}
        }
    }

    fn end(&mut self, response: &Value, assembly: &mut Assembly) {
        let usage = &response["usage"];
        assembly.reply.usage = usage["input_tokens"].as_u64().map(|input_tokens| Usage {
            input_tokens,
            cached_tokens: count(&usage["input_tokens_details"]["cached_tokens"]),
            output_tokens: count(&usage["output_tokens"]),
            cost: None,
        });
        assembly.ending = Some(match words(&response["incomplete_details"]["reason"]) {
            None => Ending::Whole,
            Some("content_filter") => Ending::Filtered,
            Some(_) => Ending::AtLimit,
        });
        // Reasoning that led to nothing is refused when it comes back.
        while self.parts.pop_if(|part| part["type"] == "reasoning").is_some() {}
        if self.parts.iter().any(|part| part["type"] == "reasoning" || part["phase"].is_string()) {
            assembly.reply.opaque.insert(PARTS.to_owned(), std::mem::take(&mut self.parts).into());
        }
    }
}
