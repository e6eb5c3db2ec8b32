//! Requests that fail: which are repeated, after how long, and what the person is told.

use std::time::Duration;

use errand_agent::Progress;
use errand_model::{ChatModel, ChatOptions};
use errand_protocol::{ErrorCode, ToolCalls};
use errand_tests::model::{Gate, Reply, ScriptedModel, unreachable_url};
use futures::future::join_all;
use serde_json::json;

use super::{KEY, PATIENCE, ask, client, options, play, prompt, service};

#[tokio::test]
async fn a_passing_failure_is_retried_and_its_pieces_are_void() {
    let started = json!({"choices": [{"delta": {"content": "Void"}}]});
    let cases = [
        (Reply::call("look", json!({})).and_text("Void").cut(), ErrorCode::ModelStreamCut),
        (Reply::chunks([started.clone()]), ErrorCode::ModelStreamCut),
        (Reply::chunks([]), ErrorCode::ModelStreamCut),
        (Reply::sse(["data: {\"choices\": [\n\n"]), ErrorCode::ModelStreamCut),
        (Reply::text("Void").finish_reason("error"), ErrorCode::ModelStreamCut),
        (Reply::chunks([started, json!({"error": {"code": 502, "message": "Upstream"}})]), ErrorCode::ModelUnreachable),
        (Reply::body(502, "text/html", "<h1>Bad gateway</h1>"), ErrorCode::ModelUnreachable),
        (Reply::error(408, "Slow"), ErrorCode::ModelUnreachable),
        (Reply::body(429, "text/plain", "Slow down"), ErrorCode::ModelRateLimited),
        (
            Reply::json(429, json!([{"error": {"code": 429, "message": "Input token count"}}])),
            ErrorCode::ModelRateLimited,
        ),
        (Reply::error(400, "Odd").header("x-should-retry", "true"), ErrorCode::ModelRejected),
    ];
    join_all(cases.into_iter().enumerate().map(|(case, (failure, code))| async move {
        let exchange = play([failure, Reply::text("Done")]).await;
        let [.., Progress::Retrying { error, attempt: 1, .. }, Progress::Delta { .. }] = &exchange.progress[..] else {
            panic!("case {case}: {:?}", exchange.progress)
        };
        assert_eq!(error.code, code, "case {case}");
        let reply = exchange.result.unwrap();
        assert_eq!((reply.text.as_str(), reply.calls.len()), ("Done", 0), "case {case}");
    }))
    .await;
}

#[tokio::test]
async fn a_lasting_failure_is_explained_at_once() {
    let error = |status, error| Reply::json(status, json!({"error": error}));
    let overflow = json!({"code": 500, "type": "exceed_context_size_error", "message": "Too big", "n_ctx": 4096});
    let routed = json!({"code": 400, "message": "Provider returned error", "metadata": {"raw": "prompt is too long"}});
    let cases = [
        (
            Reply::json(400, json!([{"error": {"code": 400, "message": "API key not valid."}}])),
            ErrorCode::ModelAuth,
            "not valid",
        ),
        (error(429, json!({"code": "insufficient_quota", "message": "Pay"})), ErrorCode::ModelRejected, "no credit"),
        (Reply::error(404, "model 'x' not found"), ErrorCode::ModelRejected, "model 'x' not found"),
        (
            error(400, json!({"code": "context_length_exceeded", "message": "No"})),
            ErrorCode::ContextOverflow,
            "new thread",
        ),
        (error(500, overflow), ErrorCode::ContextOverflow, "Too big"),
        (error(200, json!("Loaded with a context length of only 4096")), ErrorCode::ContextOverflow, "4096"),
        (Reply::chunks([json!({"error": routed})]), ErrorCode::ContextOverflow, "prompt is too long"),
        (Reply::error(503, "Gone").header("x-should-retry", "false"), ErrorCode::ModelUnreachable, "HTTP 503"),
        (Reply::error(429, "Later").header("retry-after", "7200"), ErrorCode::ModelRateLimited, "120 minutes"),
        (
            Reply::error(429, "Later").header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"),
            ErrorCode::ModelRateLimited,
            "a wait of",
        ),
        (Reply::body(200, "text/html", "<h1>Sign in to the Wi-Fi</h1>"), ErrorCode::ModelRejected, "end in /v1"),
        (Reply::text("So").finish_reason("content_filter"), ErrorCode::ModelRejected, "content filter"),
        (Reply::error(400, &"é\u{1b}\n".repeat(9_000)), ErrorCode::ModelRejected, "é é …"),
    ];
    for (failure, code, words) in cases {
        let error = play([failure]).await.result.unwrap_err();
        assert_eq!(error.code, code, "{error}");
        assert!(error.to_string().contains(words) && error.cause.len() < 1_000, "{words:?} is not in: {error}");
    }
}

#[tokio::test]
async fn a_lack_of_tools_is_an_error_only_where_native_calls_are_insisted_on() {
    for (status, words) in [
        (400, "smol does not support tools"),
        (500, "tools param requires --jinja flag"),
        (404, "No endpoints found that support tool use"),
    ] {
        let server = ScriptedModel::decide(move |_| Reply::error(status, words)).await;
        let options = ChatOptions { tool_calls: Some(ToolCalls::Native), ..options() };
        let error =
            ask(&ChatModel::new(service(&server.base_url(), PATIENCE), options), &prompt()).await.result.unwrap_err();
        assert!(error.cause.contains(words) && error.next_step.contains("as JSON"), "{error}");
        assert!(ask(&client(&server), &prompt()).await.result.is_ok());
    }
}

#[tokio::test]
async fn the_wait_that_a_service_asks_for_is_honoured() {
    let limited = |name, value| Reply::error(429, "Slow down").header(name, value);
    let exchange = play([
        limited("retry-after", "-1"),
        limited("retry-after", "30").header("retry-after-ms", "125"),
        limited("retry-after", "0.25"),
        limited("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"),
        Reply::text("Done"),
    ])
    .await;
    assert!(exchange.delays()[0] >= Duration::from_millis(500));
    assert_eq!(exchange.delays()[1..], [125, 250, 0].map(Duration::from_millis));
}

#[tokio::test]
async fn retrying_ends() {
    let exchange = play(vec![Reply::error(503, "Overloaded").header("retry-after", "0"); 5]).await;
    assert!(exchange.result.unwrap_err().cause.contains("Overloaded"));
}

#[tokio::test]
async fn an_unreachable_service_is_tried_again_with_growing_waits() {
    let exchange = ask(&ChatModel::new(service(&unreachable_url(), PATIENCE), options()), &prompt()).await;
    assert!(matches!(exchange.delays()[..], [first, second] if first < second));
    let error = exchange.result.unwrap_err();
    assert_eq!(error.code, ErrorCode::ModelUnreachable);
    let address = unreachable_url().replace("http://", "").replace("/v1", "");
    assert!(error.cause.contains(&format!("{address}: Connection refused")), "{error}");
    assert!(error.next_step.starts_with("Start the model server"), "{error}");
}

#[tokio::test]
async fn silence_times_out_before_and_during_a_reply() {
    let never = Gate::new();
    join_all([Reply::text("Late").held(&never), Reply::text("Half").stalled(&never)].map(|reply| async {
        let server = ScriptedModel::decide(move |_| reply.clone()).await;
        let model = ChatModel::new(service(&server.base_url(), Duration::from_millis(300)), options());
        let exchange = ask(&model, &prompt()).await;
        assert_eq!(exchange.delays().len(), 1);
        assert_eq!(exchange.result.unwrap_err().code, ErrorCode::ModelTimeout);
    }))
    .await;
}

#[tokio::test]
async fn a_key_that_the_service_echoes_is_in_no_error() {
    let server = ScriptedModel::play([]).await;
    server.require_key("another");
    let refused = ask(&client(&server), &prompt()).await.result.unwrap_err();
    let unlisted = service(&server.base_url(), PATIENCE).list_models().await.unwrap_err();
    assert_eq!((refused.code, unlisted.code), (ErrorCode::ModelAuth, ErrorCode::ModelAuth));

    let exchange = play([
        Reply::error(500, &format!("{}{KEY}", "x".repeat(390))).header("retry-after", "0"),
        Reply::error(401, "Incorrect API key provided: sk-test-********cdef."),
    ])
    .await;
    for text in [refused.cause, unlisted.cause, format!("{:?}", exchange.progress), format!("{:?}", exchange.result)] {
        assert!(text.contains("[key]") && !text.contains("sk-test"), "{text}");
    }
}

#[tokio::test]
async fn a_redirect_takes_neither_the_key_nor_the_prompt_elsewhere() {
    let elsewhere = ScriptedModel::play([]).await;
    let location = format!("{}/chat/completions", elsewhere.base_url());
    let error = play([Reply::body(307, "text/plain", "").header("location", &location)]).await.result.unwrap_err();
    assert!(error.cause.contains(&location), "{error}");
    assert!(elsewhere.headers().is_empty());
}
