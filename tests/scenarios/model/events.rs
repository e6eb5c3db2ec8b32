//! Streams as OpenAI's Responses API, Anthropic and Ollama write them. `sdk_types` holds them to the makers' types.

use errand_tests::model::Reply;
use serde_json::{Value, json};

pub(super) const ARGUMENTS: &str = r#"{"at":"the café"}"#;

pub(super) fn reasoning_item() -> Value {
    let summary = ["Plan.", "Check."].map(|text| json!({"type": "summary_text", "text": text}));
    json!({"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": "sealed-1"})
}

/// Reasons in two parts, says "Looking." and calls `look`. Of 900 tokens read, 800 were cached.
pub(super) fn responses() -> Vec<Value> {
    let summary = |index: usize, text: &str| {
        let part = json!({"type": "summary_text", "text": ""});
        let mut events = [
            json!({"type": "response.reasoning_summary_part.added", "part": part}),
            json!({"type": "response.reasoning_summary_text.delta", "delta": text}),
        ];
        for event in &mut events {
            (event["item_id"], event["output_index"], event["summary_index"]) = ("rs_1".into(), 0.into(), index.into());
        }
        events
    };
    let delta = |text| json!({"type": "response.output_text.delta", "item_id": "msg_1", "output_index": 1, "content_index": 0, "delta": text, "logprobs": []});
    let done = |index: usize, item| json!({"type": "response.output_item.done", "output_index": index, "item": item});
    let content = json!([{"type": "output_text", "text": "Looking.", "annotations": []}]);
    let message = json!({"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "phase": "commentary", "content": content});
    let call =
        json!({"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "look", "arguments": ARGUMENTS});
    let mut events = vec![response("response.created", json!({}))];
    events.extend(summary(0, "Plan.").into_iter().chain(summary(1, "Check.")));
    events.extend([done(0, reasoning_item()), delta("Look"), delta("ing."), done(1, message), done(2, call)]);
    let usage = json!({
        "input_tokens": 900, "input_tokens_details": {"cached_tokens": 800, "cache_write_tokens": 0},
        "output_tokens": 20, "output_tokens_details": {"reasoning_tokens": 9}, "total_tokens": 920,
    });
    events.push(response("response.completed", json!({"usage": usage})));
    for (number, event) in events.iter_mut().enumerate() {
        event["sequence_number"] = number.into();
    }
    events
}

/// An event that carries the whole response, with these of its fields changed.
pub(super) fn response(kind: &str, changes: Value) -> Value {
    let mut response = json!({
        "id": "resp_1", "object": "response", "created_at": 1, "model": "scripted", "output": [], "output_text": "",
        "error": null, "incomplete_details": null, "instructions": null, "metadata": null, "parallel_tool_calls": true,
        "temperature": null, "tool_choice": "auto", "tools": [], "top_p": null,
    });
    response.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!({"type": kind, "sequence_number": 0, "response": response})
}

/// Thinks, says "Looking.", thinks in secret and calls `look`. Of 900 tokens read, 800 were cached.
pub(super) fn anthropic(signature: &str, stop_reason: &str) -> Vec<Value> {
    let usage = json!({
        "input_tokens": 10, "cache_creation_input_tokens": 90, "cache_read_input_tokens": 800, "output_tokens": 1,
        "cache_creation": null, "inference_geo": null, "output_tokens_details": null, "server_tool_use": null,
        "service_tier": null, "speed": null,
    });
    let message = json!({
        "id": "msg_1", "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage,
        "container": null, "diagnostics": null, "stop_details": null, "stop_reason": null, "stop_sequence": null,
    });
    let thinking = |text| json!({"type": "thinking_delta", "thinking": text});
    let input = |text: &str| json!({"type": "input_json_delta", "partial_json": text});
    let blocks = [
        (
            json!({"type": "thinking", "thinking": "", "signature": ""}),
            vec![thinking("Plan.\n\n"), thinking("Check."), json!({"type": "signature_delta", "signature": signature})],
        ),
        (
            json!({"type": "text", "text": "", "citations": null}),
            vec![json!({"type": "text_delta", "text": "Looking."})],
        ),
        (json!({"type": "redacted_thinking", "data": "sealed-1"}), vec![]),
        (
            json!({"type": "tool_use", "id": "call_1", "name": "look", "input": {}, "caller": {"type": "direct"}}),
            vec![input(""), input(&ARGUMENTS[..5]), input(&ARGUMENTS[5..])],
        ),
    ];
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, (block, deltas)) in blocks.into_iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.extend(
            deltas.into_iter().map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})),
        );
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    let delta = json!({"stop_reason": stop_reason, "stop_sequence": null, "stop_details": null, "container": null});
    let usage = json!({
        "output_tokens": 20, "input_tokens": null, "cache_creation_input_tokens": null, "cache_read_input_tokens": null,
        "output_tokens_details": null, "server_tool_use": null,
    });
    events.extend([json!({"type": "message_delta", "delta": delta, "usage": usage}), json!({"type": "message_stop"})]);
    events
}

pub(super) fn anthropic_error(status: u16, kind: &str, message: &str) -> Reply {
    let error = json!({"type": "error", "error": {"type": kind, "message": message}});
    if status == 200 { Reply::named_events([anthropic("", "")[0].clone(), error]) } else { Reply::json(status, error) }
}

/// Thinks, says "Looking." and calls `look`, having read 900 tokens.
pub(super) fn ollama() -> Vec<Value> {
    let call = json!({"function": {"name": "look", "arguments": ARGUMENTS.parse::<Value>().unwrap()}});
    let mut lines = vec![ollama_line("Look"), ollama_line("ing."), ollama_line(""), ollama_end("stop", 900, 20)];
    lines[0]["message"]["thinking"] = "Plan.\n\nCheck.".into();
    lines[2]["message"]["tool_calls"] = json!([call]);
    lines
}

pub(super) fn ollama_line(content: &str) -> Value {
    json!({"model": "scripted", "message": {"role": "assistant", "content": content}, "done": false})
}

pub(super) fn ollama_end(reason: &str, read: u32, written: u32) -> Value {
    json!({
        "model": "scripted", "message": {"role": "assistant", "content": ""}, "done": true, "done_reason": reason,
        "prompt_eval_count": read, "eval_count": written,
    })
}
