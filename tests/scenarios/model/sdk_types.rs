//! Errand's real requests, and the events that these tests script, type-checked against the makers' own SDKs.

use std::path::Path;

use errand_agent::{Message, Prompt};
use errand_model::{ChatOptions, Provider};
use errand_protocol::{Effort, ToolCalls};
use errand_tests::model::WireServer;
use serde_json::{Value, json};

use super::dialects::{model_at, usual_reply};
use super::{ask, events, options, prompt, prompt_after};

const TYPES: &str = r#"
import type Anthropic from "@anthropic-ai/sdk";
import type * as Ollama from "ollama";
import type OpenAI from "openai";
type Chat = OpenAI.ChatCompletionCreateParamsStreaming;
type Responses = OpenAI.Responses.ResponseCreateParamsStreaming;
// The server has two fields that its SDK lacks. `make test-live` shows that they work.
type OllamaChat = Ollama.ChatRequest & { truncate: false; shift: false };
// @ts-expect-error Without this, types that failed to load would pass anything.
({ model: "m", stream: true, input: [{ type: "function_call", call: "a" }] }) satisfies Responses;
"#;

/// A step with a result, an image and a further message, under each of the options, and a side call.
async fn requests(provider: Provider) -> Vec<Value> {
    let server = WireServer::start(move |_| usual_reply(provider)).await;
    let first = ask(&model_at(&server, provider, options()), &prompt()).await.result.unwrap();
    let mut thread = prompt_after(&first, Some(b"jpeg"));
    thread.messages.push(Message::User { text: "Hurry".into() });
    for (effort, tool_calls) in [(Effort::High, ToolCalls::Native), (Effort::Off, ToolCalls::Json)] {
        let options = ChatOptions {
            effort: Some(effort),
            tool_calls: Some(tool_calls),
            context_tokens: Some(8_192),
            ..options()
        };
        let model = model_at(&server, provider, options);
        ask(&model, &thread).await.result.unwrap();
        ask(&model, &Prompt { tools: Vec::new(), ..prompt() }).await.result.unwrap();
    }
    server.bodies()
}

#[tokio::test]
async fn requests_and_scripted_events_have_the_makers_types() {
    let failed = events::response("response.failed", json!({"error": {"code": "server_error", "message": "No"}}));
    let checks: [(&str, Vec<Value>); 7] = [
        ("Chat", requests(Provider::Gemini).await.into_iter().map(without_reasoning).collect()),
        ("Responses", requests(Provider::OpenAi).await),
        ("Anthropic.MessageCreateParamsStreaming", requests(Provider::Anthropic).await),
        ("OllamaChat", requests(Provider::Ollama).await),
        ("OpenAI.Responses.ResponseStreamEvent", [events::responses(), vec![failed]].concat()),
        ("Anthropic.RawMessageStreamEvent", events::anthropic("signed", "tool_use")),
        ("Partial<Ollama.ChatResponse>", events::ollama()),
    ];
    let lines = checks
        .iter()
        .flat_map(|(name, values)| values.iter().map(move |value| format!("({value}) satisfies {name};\n")));
    let source = TYPES.to_owned() + &lines.collect::<String>();

    let (folder, tests) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    std::os::unix::fs::symlink(tests.join("node_modules"), folder.path().join("node_modules")).unwrap();
    std::fs::write(folder.path().join("wire.mts"), &source).unwrap();
    let mut tsc = tokio::process::Command::new(tests.join("../ui/node_modules/.bin/tsc"));
    tsc.args(["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "wire.mts"]).current_dir(&folder);
    let output = tsc.output().await.unwrap();
    assert!(output.status.success(), "{}\n{source}", String::from_utf8_lossy(&output.stdout));
}

/// `reasoning_content` is DeepSeek's, and goes back only to the model that wrote it.
fn without_reasoning(mut body: Value) -> Value {
    for message in body["messages"].as_array_mut().unwrap() {
        message.as_object_mut().unwrap().remove("reasoning_content");
    }
    body
}
