//! Replies as different services stream them.

use errand_agent::Model;
use errand_protocol::{DeltaKind, ErrorCode, ModelReply, Usage};
use errand_tests::model::{Gate, Reply, ScriptedModel};
use serde_json::{Value, json};

use super::{ask, client, deltas, play, prompt, prompt_after};

fn calls(reply: &ModelReply) -> Vec<(&str, &str)> {
    reply.calls.iter().map(|call| (call.name.as_str(), call.arguments.as_str())).collect()
}

#[tokio::test]
async fn text_reasoning_calls_and_usage_arrive_whole() {
    let (text, reasoning) = ("Je vérifie les commandes 注文 😀 maintenant.", "The orders page should list them.");
    let reply = Reply::text(text).reasoning(reasoning).usage(900, 800, 20);
    let exchange =
        play([reply.and_call("look", json!({"at": "a long \"quoted\" name"})).and_call("wait", json!({}))]).await;

    assert_eq!([DeltaKind::Text, DeltaKind::Reasoning].map(|kind| exchange.streamed(kind)), [text, reasoning]);
    let reply = exchange.result.unwrap();
    assert_eq!((reply.text.as_str(), reply.reasoning.as_str()), (text, reasoning));
    assert_eq!(calls(&reply), [("look", r#"{"at":"a long \"quoted\" name"}"#), ("wait", "{}")]);
    assert_eq!(reply.usage, Some(Usage { input_tokens: 900, cached_tokens: 800, output_tokens: 20, cost: None }));
}

#[tokio::test]
async fn text_is_reported_before_the_stream_ends() {
    let gate = Gate::new();
    let server = ScriptedModel::play([Reply::text("Early").stalled(&gate)]).await;
    let reply = client(&server).reply(&prompt(), &|_| gate.open()).await;
    assert_eq!(reply.unwrap().text, "Early");
}

#[tokio::test]
async fn two_calls_are_told_apart_however_they_are_labelled() {
    let piece = |index: Value, id: Value, name: &str, arguments: Value| json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]});
    let (none, first, second) = (|| Value::Null, || json!(r#"{"n":1}"#), || json!(r#"{"n":2}"#));
    let cases = [
        ("no index", vec![piece(none(), json!("a"), "look", first()), piece(none(), json!("b"), "look", second())]),
        ("no index or id", vec![piece(none(), json!(""), "look", first()), piece(none(), none(), "look", second())]),
        (
            "index always 0",
            vec![piece(json!(0), json!("a"), "look", first()), piece(json!(0), json!("b"), "look", second())],
        ),
        (
            "one id for all",
            vec![piece(json!(0), json!("a"), "look", first()), piece(json!(1), json!("a"), "look", second())],
        ),
        (
            "arguments as objects",
            vec![piece(json!(0), none(), "look", json!({"n": 1})), piece(json!(1), none(), "look", json!({"n": 2}))],
        ),
        (
            "interleaved, with names in pieces",
            vec![
                piece(json!(0), json!("a"), "lo", none()),
                piece(json!(1), json!("b"), "look", json!(r#"{"n""#)),
                piece(json!(0), none(), "ok", first()),
                piece(json!(1), none(), "", json!(":2}")),
            ],
        ),
        (
            "name and id repeated, then a new id on every piece",
            vec![
                piece(json!(0), json!("a"), "look", json!(r#"{"n""#)),
                piece(json!(0), json!("a"), "look", json!(":1}")),
                piece(json!(0), json!("a"), "look", json!("")),
                piece(json!(1), json!("b"), "look", json!(r#"{"n""#)),
                piece(json!(1), json!("c"), "", json!(":2}")),
                piece(json!(1), json!("d"), "", json!("")),
            ],
        ),
    ];
    for (case, pieces) in cases {
        let reply = play([deltas(pieces.into(), "stop")]).await.result.unwrap();
        assert_eq!(calls(&reply), [("look", r#"{"n":1}"#), ("look", r#"{"n":2}"#)], "{case}");
        assert!(reply.calls[0].id != reply.calls[1].id && reply.calls.iter().all(|call| !call.id.is_empty()), "{case}");
    }
}

#[tokio::test]
async fn an_id_from_an_earlier_reply_is_not_used_again() {
    let call = || deltas(json!([{"tool_calls": [{"id": "call_0", "function": {"name": "look"}}]}]), "tool_calls");
    let server = ScriptedModel::play([call(), call()]).await;
    let first = ask(&client(&server), &prompt()).await.result.unwrap();
    let second = ask(&client(&server), &prompt_after(&first, None)).await.result.unwrap();
    assert_eq!(first.calls[0].id, "call_0");
    assert_ne!(second.calls[0].id, "call_0");
    assert_eq!(calls(&second), [("look", "{}")]);
}

#[tokio::test]
async fn odd_framing_and_odd_chunks_give_the_same_text() {
    let whole = r#"{"choices":[{"delta":{"content":"Hello"},"finish_reason":"stop"}]}"#;
    let cases = [
        Reply::sse([": OPENROUTER PROCESSING\n\n".to_owned(), format!("data: {whole}\n\n")]),
        Reply::sse([format!("\u{feff}data:{whole}\r\n\r\ndata: [DONE]\r\n\r\n")]),
        Reply::sse(format!("data: {whole}\n\n").chars().map(String::from)),
        Reply::body(200, "text/plain", &format!("data: {whole}\n\n")),
        Reply::json(200, json!({"choices": [{"message": {"content": "Hello"}, "finish_reason": "stop"}]})),
        Reply::chunks([
            json!({"id": "", "choices": [], "prompt_filter_results": [], "usage": null, "error": null}),
            json!({"choices": [{"delta": {"content": "Hel", "tool_calls": null}, "finish_reason": ""}]}),
            json!({"id": "", "choices": [{"content_filter_results": {}}]}),
            json!(7),
            json!({"choices": [{"delta": {"content": [{"type": "text", "text": "lo"}]}, "finish_reason": "eos"}]}),
        ]),
        deltas(json!([{"content": null, "refusal": "Hello"}]), "stop"),
        Reply::sse([format!("data: {whole}\n\n")]).cut(),
    ];
    for (case, reply) in cases.into_iter().enumerate() {
        assert_eq!(play([reply]).await.result.unwrap().text, "Hello", "case {case}");
    }
}

#[tokio::test]
async fn a_providers_own_items_go_back_unchanged() {
    let call = json!({"tool_calls": [{"id": "a", "function": {"name": "look", "arguments": "{}"}}]});
    let signature = json!({"google": {"thought_signature": "c2ln"}});
    let detail = |text: &str, signature: Value| json!({"type": "reasoning.text", "index": 0, "text": text, "signature": signature});
    let encrypted = json!({"type": "reasoning.encrypted", "index": 0, "data": "ZGF0YQ"});
    let cases = [
        (
            json!([{"reasoning_content": "Let me "}, {"reasoning_content": "see."}, call]),
            "/reasoning_content",
            json!("Let me see."),
        ),
        (json!([{"reasoning_content": ""}, call]), "/reasoning_content", json!("")),
        (
            json!([call, {"tool_calls": [{"extra_content": signature}]}]),
            "/tool_calls/0/extra_content",
            signature.clone(),
        ),
        (json!([call, {"extra_content": signature}]), "/tool_calls/0/extra_content", signature.clone()),
        (
            json!([
                {"reasoning": "Let me ", "reasoning_details": [detail("Let me ", Value::Null)]},
                {"reasoning": "see.", "reasoning_details": [detail("see.", json!("c2ln")), encrypted]},
                call,
            ]),
            "/reasoning_details",
            json!([detail("Let me see.", json!("c2ln")), encrypted]),
        ),
    ];
    for (sent, pointer, expected) in cases {
        let server = ScriptedModel::play([deltas(sent, "stop"), Reply::text("Done")]).await;
        let reply = ask(&client(&server), &prompt()).await.result.unwrap();
        let from_log = serde_json::from_value(serde_json::to_value(reply).unwrap()).unwrap();
        ask(&client(&server), &prompt_after(&from_log, None)).await.result.unwrap();
        assert_eq!(server.requests()[1].messages()[2].pointer(pointer), Some(&expected));
    }
}

#[tokio::test]
async fn a_reply_that_hits_the_output_limit_says_so() {
    let reply = play([Reply::text("The totals are").finish_reason("length")]).await.result.unwrap();
    assert_eq!(reply.text, "The totals are\n\n(The reply stops here, at the model's output limit.)");

    let reply = play([Reply::raw_call("look", r#"{"at": "hal"#).finish_reason("length")]).await.result.unwrap();
    assert_eq!(calls(&reply), [("look", r#"{"at": "hal"#)]);

    for nothing_usable in [Reply::text("").reasoning("Hmm"), Reply::raw_call("look", "").and_text("First I")] {
        assert_eq!(play([nothing_usable.finish_reason("length")]).await.result.unwrap_err().code, ErrorCode::Limit);
    }
}

#[tokio::test]
async fn an_endless_reply_is_given_up() {
    let never = Gate::new();
    let piece = "x".repeat(50_000);
    let event = format!("data: {}\n\n", json!({"choices": [{"delta": {"content": piece}}]}));
    for pieces in [vec![event; 50], vec![piece; 50]] {
        let error = play([Reply::sse(pieces).stalled(&never)]).await.result.unwrap_err();
        assert_eq!(error.code, ErrorCode::Limit, "{error}");
    }
}
