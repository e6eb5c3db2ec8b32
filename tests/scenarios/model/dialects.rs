//! OpenAI's Responses API, Anthropic's Messages API, and what Azure, OpenRouter and Gemini add to Chat Completions.

use errand_agent::{Message, Prompt};
use errand_model::{ChatModel, ChatOptions, Provider};
use errand_protocol::{Api, DeltaKind, Effort, ErrorCode, ModelReply};
use errand_tests::model::{Reply, WireServer};
use futures::future::join_all;
use serde_json::{Value, json};

use super::events::{self, ARGUMENTS, anthropic_error};
use super::{KEY, PATIENCE, ask, options, prompt, prompt_after, service, step};

pub(super) fn model_at(server: &WireServer, provider: Provider, options: ChatOptions) -> ChatModel {
    ChatModel::new(service(&server.url("/v1"), PATIENCE).run_by(provider), options)
}

pub(super) fn usual_reply(provider: Provider) -> Reply {
    match provider {
        Provider::OpenAi | Provider::Azure => Reply::named_events(events::responses()),
        Provider::Anthropic => Reply::named_events(events::anthropic("signed-1", "tool_use")),
        Provider::Ollama => Reply::lines(events::ollama()),
        _ => Reply::text("Looking.")
            .reasoning("Plan.\n\nCheck.")
            .and_call("look", ARGUMENTS.parse().unwrap())
            .usage(900, 800, 20),
    }
}

const DIALECTS: [Provider; 4] = [Provider::OpenAi, Provider::Anthropic, Provider::Ollama, Provider::DeepSeek];

/// The request that follows a usual reply, whose result has an image.
async fn second_request(provider: Provider, options: ChatOptions) -> (WireServer, Value) {
    let server = WireServer::play(&[], vec![usual_reply(provider); 2]).await;
    let model = model_at(&server, provider, options);
    let first = ask(&model, &prompt()).await.result.unwrap();
    let from_log = serde_json::from_value(serde_json::to_value(first).unwrap()).unwrap();
    ask(&model, &prompt_after(&from_log, Some(b"jpeg"))).await.result.unwrap();
    let body = server.bodies().remove(1);
    (server, body)
}

#[tokio::test]
async fn every_dialect_gives_the_same_reply() {
    for provider in DIALECTS {
        let server = WireServer::play(&[], [usual_reply(provider)]).await;
        let exchange = ask(&model_at(&server, provider, options()), &prompt()).await;
        let shown = [DeltaKind::Reasoning, DeltaKind::Text].map(|kind| exchange.streamed(kind));
        let ModelReply { text, reasoning, calls, usage, .. } = exchange.result.unwrap();
        assert_eq!([&reasoning, &text], ["Plan.\n\nCheck.", "Looking."], "{provider:?}");
        assert_eq!(shown, [reasoning, text]);
        assert!(matches!(&calls[..], [call] if call.name == "look" && call.arguments == ARGUMENTS), "{calls:?}");
        let (usage, cached) = (usage.unwrap(), if provider == Provider::Ollama { 0 } else { 800 });
        assert_eq!((usage.input_tokens, usage.cached_tokens, usage.output_tokens), (900, cached, 20), "{provider:?}");
    }
}

#[tokio::test]
async fn responses_are_stateless_and_get_their_reasoning_back() {
    let (server, body) =
        second_request(Provider::OpenAi, ChatOptions { effort: Some(Effort::High), ..options() }).await;
    let image = json!({"type": "input_image", "image_url": "data:image/jpeg;base64,anBlZw==", "detail": "auto"});
    let expected = json!({
        "model": "scripted", "stream": true, "store": false, "instructions": "Be brief.", "temperature": 0.25,
        "reasoning": {"effort": "high", "summary": "auto"}, "include": ["reasoning.encrypted_content"],
        "tools": [{"type": "function", "name": "look", "description": "Looks.", "parameters": {"type": "object"}, "strict": false}],
        "input": [
            {"role": "user", "content": "Go"},
            events::reasoning_item(),
            {"role": "assistant", "content": "Looking.", "phase": "commentary"},
            {"type": "function_call", "call_id": "call_1", "name": "look", "arguments": ARGUMENTS},
            {"type": "function_call_output", "call_id": "call_1", "output": [{"type": "input_text", "text": "Seen"}, image]},
        ],
    });
    assert_eq!(body, expected);
    assert_eq!(server.targets(), ["/v1/responses"; 2]);
}

#[tokio::test]
async fn anthropic_gets_its_thinking_back_in_order_and_is_told_what_to_cache() {
    let (server, body) =
        second_request(Provider::Anthropic, ChatOptions { effort: Some(Effort::Low), ..options() }).await;
    let mark = json!({"type": "ephemeral"});
    let image = json!({"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": "anBlZw=="}});
    let expected = json!({
        "model": "scripted", "stream": true, "max_tokens": 32_000,
        "thinking": {"type": "adaptive", "display": "summarized"}, "output_config": {"effort": "low"},
        "tools": [{"name": "look", "description": "Looks.", "input_schema": {"type": "object"}}],
        "system": [{"type": "text", "text": "Be brief.", "cache_control": mark}],
        "messages": [
            {"role": "user", "content": [{"type": "text", "text": "Go", "cache_control": mark}]},
            {"role": "assistant", "content": [
                {"type": "thinking", "thinking": "Plan.\n\nCheck.", "signature": "signed-1"},
                {"type": "text", "text": "Looking."},
                {"type": "redacted_thinking", "data": "sealed-1"},
                {"type": "tool_use", "id": "call_1", "name": "look", "input": {"at": "the café"}},
            ]},
            {"role": "user", "content": [{
                "type": "tool_result", "tool_use_id": "call_1", "content": [{"type": "text", "text": "Seen"}, image],
                "cache_control": mark,
            }]},
        ],
    });
    assert_eq!(body, expected);
    let seen = server.received().remove(0);
    assert_eq!((&*seen.target, seen.headers.get("authorization")), ("/v1/messages", None));
    assert!(seen.headers["x-api-key"] == KEY && seen.headers["anthropic-version"] == "2023-06-01");
}

#[tokio::test]
async fn cache_marks_move_with_the_prompt_and_change_nothing_else() {
    const MARK: &str = r#","cache_control":{"type":"ephemeral"}"#;
    let cases = [
        (Provider::Anthropic, "claude", [2, 3, 3, 3, 0]),
        (Provider::OpenRouter, "anthropic/claude", [2, 3, 3, 3, 0]),
        (Provider::OpenRouter, "qwen/qwen", [0; 5]),
    ];
    for (provider, name, marks) in cases {
        let server = WireServer::play(&[], vec![usual_reply(provider); 5]).await;
        let (model, mut growing) =
            (model_at(&server, provider, ChatOptions { name: name.into(), ..options() }), prompt());
        for _ in 0..4 {
            step(&model, &mut growing).await;
        }
        ask(&model, &Prompt { tools: Vec::new(), ..prompt() }).await.result.unwrap();

        let bodies = server.bodies();
        assert_eq!(bodies.iter().map(|body| body.to_string().matches(MARK).count()).collect::<Vec<_>>(), marks);
        for pair in bodies[..4].windows(2) {
            let [earlier, later] = [0, 1].map(|at| pair[at]["messages"].to_string().replace(MARK, ""));
            assert!(later.starts_with(earlier.strip_suffix(']').unwrap()), "{earlier}\n{later}");
            let last = pair[0]["messages"].as_array().unwrap().len() - 1;
            assert_eq!(pair[0]["messages"][last], pair[1]["messages"][last], "the earlier mark stays for one step");
        }
    }
}

#[tokio::test]
async fn no_model_is_sent_the_items_of_another() {
    for author in DIALECTS {
        let own = WireServer::play(&[], vec![usual_reply(author); 3]).await;
        let mut thread = prompt();
        step(&model_at(&own, author, options()), &mut thread).await;
        let has_items =
            |body: Value| ["Plan.", "sealed-1", "signed-1"].iter().any(|item| body.to_string().contains(item));

        ask(&model_at(&own, author, options()), &thread).await.result.unwrap();
        ask(&model_at(&own, author, ChatOptions { name: "other".into(), ..options() }), &thread).await.result.unwrap();
        assert_eq!(own.bodies().into_iter().map(has_items).collect::<Vec<_>>(), [false, true, false], "{author:?}");
        assert!(!own.bodies()[1].to_string().contains("errand"));
        for heir in DIALECTS {
            let other = WireServer::play(&[], [usual_reply(heir)]).await;
            ask(&model_at(&other, heir, options()), &thread).await.result.unwrap();
            let body = other.bodies().remove(0);
            assert!(["Looking.", "the café", "Seen"].iter().all(|kept| body.to_string().contains(kept)), "{body}");
            assert!(!has_items(body), "{author:?} to {heir:?}");
        }
    }
}

#[tokio::test]
async fn thinking_that_a_compaction_made_stale_is_dropped_once_and_later_thinking_is_kept() {
    let signed = |signature| Reply::named_events(events::anthropic(signature, "tool_use"));
    let stale = "messages.1.content.0: Invalid `signature` in `thinking` block. It is bound to another conversation.";
    let replies = [signed("old"), anthropic_error(400, "invalid_request_error", stale), signed("new"), signed("last")];
    let server = WireServer::play(&[], replies).await;
    let (model, mut thread) = (model_at(&server, Provider::Anthropic, options()), prompt());
    step(&model, &mut thread).await;
    thread.messages[0] = Message::User { text: "Your notes".into() };
    step(&model, &mut thread).await;
    step(&model, &mut thread).await;
    let signatures = |body: &Value| ["\"old\"", "\"new\""].map(|signature| body.to_string().contains(signature));
    assert_eq!(
        server.bodies()[1..].iter().map(signatures).collect::<Vec<_>>(),
        [[true, false], [false, false], [false, true]]
    );
    assert_eq!(server.bodies()[3]["thinking"]["type"], "adaptive");
}

#[tokio::test]
async fn each_dialect_gives_way_to_an_objection() {
    let openai = |param: &str, message: &str| {
        Reply::json(400, json!({"error": {"message": message, "type": "invalid_request_error", "param": param}}))
    };
    let anthropic = |message| anthropic_error(400, "invalid_request_error", message);
    let cases = [
        (Provider::OpenAi, openai("temperature", "Unsupported parameter."), "/temperature", Value::Null),
        (
            Provider::OpenAi,
            openai("reasoning.summary", "Your organization must be verified."),
            "/reasoning",
            json!({"effort": "high"}),
        ),
        (
            Provider::OpenAi,
            openai("reasoning.effort", "Unsupported parameter."),
            "/reasoning",
            json!({"summary": "auto"}),
        ),
        (
            Provider::OpenAi,
            openai("include", "Encrypted content is not supported with this model."),
            "/include",
            Value::Null,
        ),
        (
            Provider::OpenAi,
            openai("", "The encrypted content could not be verified."),
            "/input/1/role",
            json!("assistant"),
        ),
        (
            Provider::Anthropic,
            anthropic("adaptive thinking is not supported on this model"),
            "/thinking",
            json!({"type": "enabled", "budget_tokens": 16_000}),
        ),
        (
            Provider::Anthropic,
            anthropic("This model does not support the effort parameter."),
            "/output_config",
            Value::Null,
        ),
        (Provider::Anthropic, anthropic("max_tokens: 32000 > 8192, which is the maximum"), "/max_tokens", json!(8_192)),
        (
            Provider::Ollama,
            Reply::json(400, json!({"error": "\"smol\" does not support thinking"})),
            "/think",
            Value::Null,
        ),
        (
            Provider::Other,
            openai("reasoning_effort", "Function tools with reasoning_effort are not supported."),
            "/reasoning_effort",
            json!("none"),
        ),
        (Provider::Other, openai("reasoning_effort", "Unsupported parameter."), "/reasoning_effort", Value::Null),
        (
            Provider::Gemini,
            Reply::json(
                400,
                json!([{"error": {"code": 400, "message": "Function call is missing a thought_signature."}}]),
            ),
            "/messages/2/tool_calls/0/extra_content/google/thought_signature",
            json!("skip_thought_signature_validator"),
        ),
    ];
    for (provider, objection, pointer, expected) in cases {
        let server = WireServer::play(&[], [usual_reply(provider), objection, usual_reply(provider)]).await;
        let (model, mut thread) =
            (model_at(&server, provider, ChatOptions { effort: Some(Effort::High), ..options() }), prompt());
        step(&model, &mut thread).await;
        step(&model, &mut thread).await;
        let [before, after] = [1, 2].map(|at| server.bodies()[at].pointer(pointer).cloned().unwrap_or_default());
        assert!(before != expected && after == expected, "{provider:?} {pointer}: {before}, then {after}");
    }
}

#[tokio::test]
async fn failures_mean_the_same_in_every_dialect() {
    let created = || events::responses().remove(0);
    let in_stream = |event| Reply::named_events([created(), event]);
    let failed =
        |code| in_stream(events::response("response.failed", json!({"error": {"code": code, "message": "No"}})));
    let incomplete =
        |reason| in_stream(events::response("response.incomplete", json!({"incomplete_details": {"reason": reason}})));
    let overflow = json!({"type": "invalid_request_error", "code": "context_length_exceeded", "message": "Too long"});
    let without_end = |mut events: Vec<Value>| {
        events.truncate(events.len() - 2);
        events
    };
    let (openai, anthropic, ollama) = (Provider::OpenAi, Provider::Anthropic, Provider::Ollama);
    let cases = [
        (openai, in_stream(json!({"type": "error", "error": overflow})), Err(ErrorCode::ContextOverflow)),
        (
            openai,
            in_stream(json!({"type": "error", "code": "context_length_exceeded", "message": "No"})),
            Err(ErrorCode::ContextOverflow),
        ),
        (openai, failed("invalid_prompt"), Err(ErrorCode::ModelRejected)),
        (openai, incomplete("content_filter"), Err(ErrorCode::ModelRejected)),
        (openai, incomplete("max_output_tokens"), Err(ErrorCode::Limit)),
        (openai, failed("server_error"), Ok(ErrorCode::ModelUnreachable)),
        (openai, failed("rate_limit_exceeded"), Ok(ErrorCode::ModelRateLimited)),
        (openai, Reply::named_events(without_end(events::responses())), Ok(ErrorCode::ModelStreamCut)),
        (
            Provider::Azure,
            Reply::json(401, json!({"error": {"code": "401", "message": "Access denied"}})),
            Err(ErrorCode::ModelAuth),
        ),
        (
            anthropic,
            anthropic_error(400, "invalid_request_error", "prompt is too long: 210000 tokens"),
            Err(ErrorCode::ContextOverflow),
        ),
        (
            anthropic,
            anthropic_error(400, "invalid_request_error", "input length and `max_tokens` exceed context limit"),
            Err(ErrorCode::ContextOverflow),
        ),
        (anthropic, anthropic_error(413, "request_too_large", "Too large"), Err(ErrorCode::ContextOverflow)),
        (anthropic, anthropic_error(401, "authentication_error", "invalid x-api-key"), Err(ErrorCode::ModelAuth)),
        (anthropic, Reply::named_events(events::anthropic("s", "refusal")), Err(ErrorCode::ModelRejected)),
        (anthropic, anthropic_error(529, "overloaded_error", "Overloaded"), Ok(ErrorCode::ModelUnreachable)),
        (anthropic, anthropic_error(200, "overloaded_error", "Overloaded"), Ok(ErrorCode::ModelUnreachable)),
        (anthropic, Reply::named_events(without_end(events::anthropic("s", ""))), Ok(ErrorCode::ModelStreamCut)),
        (
            ollama,
            Reply::json(400, json!({"error": "the input length exceeds the context length"})),
            Err(ErrorCode::ContextOverflow),
        ),
        (ollama, Reply::lines([events::ollama_end("length", 4_090, 7)]), Err(ErrorCode::ContextOverflow)),
        (
            ollama,
            Reply::lines([events::ollama_line("So"), json!({"error": "runner stopped"})]),
            Ok(ErrorCode::ModelUnreachable),
        ),
        (ollama, Reply::lines(without_end(events::ollama())), Ok(ErrorCode::ModelStreamCut)),
        (Provider::Other, Reply::error(409, "Locked"), Ok(ErrorCode::ModelUnreachable)),
    ];
    // `Ok` holds the reason for a retry that then succeeded.
    join_all(cases.into_iter().enumerate().map(|(case, (provider, failure, expected))| async move {
        let server = WireServer::play(&[], [failure, usual_reply(provider)]).await;
        let model = model_at(&server, provider, ChatOptions { context_tokens: Some(4_096), ..options() });
        let exchange = ask(&model, &prompt()).await;
        let outcome = exchange.result.as_ref().map(|_| exchange.retried()).map_err(|error| error.code);
        assert_eq!(outcome, expected.map(|code| vec![code]), "case {case}: {:?}", exchange.result);
    }))
    .await;
}

#[tokio::test]
async fn a_gateway_that_does_not_stream_is_understood() {
    let call = json!({"type": "function_call", "call_id": "a", "name": "look", "arguments": ARGUMENTS});
    let output = json!([{"type": "message", "content": [{"type": "output_text", "text": "Looking."}]}, call]);
    let content = json!([{"type": "text", "text": "Looking."}, {"type": "tool_use", "id": "a", "name": "look", "input": {"at": "the café"}}]);
    for (provider, whole) in [
        (Provider::OpenAi, events::response("", json!({"output": output}))["response"].clone()),
        (Provider::Anthropic, json!({"type": "message", "content": content, "stop_reason": "tool_use"})),
    ] {
        let server = WireServer::play(&[], [Reply::json(200, whole)]).await;
        let reply = ask(&model_at(&server, provider, options()), &prompt()).await.result.unwrap();
        assert_eq!((&*reply.text, &*reply.calls[0].arguments), ("Looking.", ARGUMENTS));
    }
}

#[test]
fn the_dialect_follows_from_the_address() {
    let cases = [
        ("https://api.openai.com/v1", Api::Responses),
        ("https://eu.api.openai.com/v1", Api::Responses),
        ("https://mine.openai.azure.com/openai/v1", Api::Responses),
        ("https://mine.cognitiveservices.azure.com/openai?api-version=2025-04-01-preview", Api::Responses),
        ("https://mine.openai.azure.com/openai/deployments/chat?api-version=2024-10-21", Api::Chat),
        ("https://api.anthropic.com/v1", Api::Anthropic),
        ("https://openrouter.ai/api/v1", Api::Chat),
        ("https://api.openai.com.example/openai/v1", Api::Chat),
    ];
    for (address, api) in cases {
        assert_eq!(service(address, PATIENCE).api(), api, "{address}");
    }
}
