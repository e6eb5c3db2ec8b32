//! Models that cannot call tools, or that write their calls and their thinking into their text.

use errand_agent::{Message, Prompt, ToolSchema};
use errand_model::{ChatOptions, Provider};
use errand_protocol::{DeltaKind, ModelReply, ToolCalls};
use errand_tests::model::{Gate, Reply, WireServer};
use serde_json::{Value, json};

use super::dialects::model_at;
use super::{Exchange, ask, deltas, options, prompt, step};

const CLICK: &str = r#"{"name": "browser_click", "arguments": {"target": "e1"}}"#;

fn clicking() -> Prompt {
    let properties = json!({"target": {"type": "string", "description": "A ref"}, "times": {"type": "integer"}});
    let parameters = json!({"type": "object", "properties": properties, "required": ["target"]});
    let tool = ToolSchema { name: "browser_click".into(), description: "Clicks.".into(), parameters };
    Prompt { tools: vec![tool], ..prompt() }
}

fn as_json() -> ChatOptions {
    ChatOptions { tool_calls: Some(ToolCalls::Json), context_tokens: Some(4_096), ..options() }
}

/// Streams `text` a character at a time.
async fn answer(text: &str, finish_reason: &str, options: ChatOptions, prompt: &Prompt) -> Exchange {
    let reply = deltas(text.chars().map(|c| json!({"content": c})).collect(), finish_reason);
    let server = WireServer::play(&[], [reply]).await;
    ask(&model_at(&server, Provider::Other, options), prompt).await
}

fn gist(reply: &ModelReply) -> String {
    let calls = reply.calls.iter().map(|call| format!("<{} {}>", call.name, call.arguments));
    format!("{}{}", reply.text, calls.collect::<String>())
}

#[tokio::test]
async fn a_model_that_has_no_tools_works_through_json_and_its_prompt_only_grows() {
    let call = Reply::text(r#"{"tool": "browser_click", "arguments": {"target": "e1"}}"#);
    let refusal = Reply::error(400, "smol does not support tools");
    let server = WireServer::play(&[], [refusal, call.clone(), call, Reply::text(r#"{"answer": "Done"}"#)]).await;
    let (model, mut thread) =
        (model_at(&server, Provider::Other, ChatOptions { tool_calls: None, ..as_json() }), clicking());
    assert_eq!(gist(&step(&model, &mut thread).await), r#"<browser_click {"target":"e1"}>"#);
    thread.messages.push(Message::User { text: "Hurry".into() });
    step(&model, &mut thread).await;
    assert_eq!(gist(&step(&model, &mut thread).await), "Done");

    let bodies = server.bodies().split_off(1);
    let messages = |at: usize| bodies[at]["messages"].as_array().unwrap();
    assert!(messages(2).starts_with(messages(1)) && messages(1).starts_with(messages(0)));
    let system = messages(0)[0]["content"].as_str().unwrap();
    assert!(system.ends_with("\nbrowser_click {target: string (A ref), times?: integer}: Clicks."), "{system}");
    let turns = [
        json!({"role": "assistant", "content": r#"{"tool":"browser_click","arguments":{"target":"e1"}}"#}),
        json!({"role": "user", "content": "Result of browser_click:\nSeen\n\nHurry"}),
    ];
    assert_eq!(messages(1)[2..], turns);
    assert_eq!((&bodies[0]["tools"], &bodies[0]["max_tokens"]), (&Value::Null, &json!(1_024)));
    let choices = &bodies[0]["response_format"]["json_schema"]["schema"]["anyOf"];
    assert_eq!(
        choices[0]["properties"],
        json!({"tool": {"enum": ["browser_click"]}, "arguments": thread.tools[0].parameters})
    );
    assert_eq!(choices[1]["required"], json!(["answer"]));
}

#[tokio::test]
async fn json_is_asked_for_in_words_where_a_schema_or_the_limits_name_is_refused() {
    let replies = [
        Reply::error(400, "This response_format type is unavailable now"),
        Reply::error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        Reply::text("Just words."),
    ];
    let server = WireServer::play(&[], replies).await;
    let reply = ask(&model_at(&server, Provider::Other, as_json()), &clicking()).await.result.unwrap();
    let body = server.bodies().remove(2);
    assert_eq!((&*reply.text, &body["max_completion_tokens"]), ("Just words.", &json!(1_024)));
    assert!(body["response_format"].is_null() && body["max_tokens"].is_null());
}

#[tokio::test]
async fn a_json_reply_is_shown_as_its_words_even_when_it_is_cut_or_loose() {
    let cut = "\n\n(The reply stops here, at the model's output limit.)";
    let cases = [
        (r#"{ "answer" : "A \"café\"\n\ud83d\ude00 {x}" }"#, "stop", "A \"café\"\n😀 {x}", String::new()),
        ("<think>Hmm</think>\n```json\n{\"answer\": \"Two\nlines\"}\n```", "stop", "Two\nlines", String::new()),
        (r#"{"answer": "The total is \u20"#, "length", "The total is ", cut.to_owned()),
        (
            r#"{"tool": "browser_click", "arguments": {"target": "e1"}"#,
            "stop",
            "",
            r#"<browser_click {"target":"e1"}>"#.to_owned(),
        ),
        (
            r#"{"tool": "browser_click", "arguments": {"target": "e"#,
            "stop",
            "",
            r#"<browser_click {"target": "e…>"#.to_owned(),
        ),
        (r#"{"tool": "fly", "arguments": {}}"#, "stop", "", "<fly {}>".to_owned()),
    ];
    for (text, finish_reason, shown, rest) in cases {
        let exchange = answer(text, finish_reason, as_json(), &clicking()).await;
        assert_eq!(exchange.streamed(DeltaKind::Text), shown, "{text}");
        assert_eq!(gist(&exchange.result.unwrap()), format!("{shown}{rest}"));
    }
}

#[tokio::test]
async fn padding_after_the_json_is_not_waited_for() {
    let padded = Reply::text(&format!("{{\"answer\": \"Done\"{}", " \n".repeat(40))).stalled(&Gate::new());
    let server = WireServer::play(&[], [padded]).await;
    assert_eq!(ask(&model_at(&server, Provider::Other, as_json()), &clicking()).await.result.unwrap().text, "Done");
}

#[tokio::test]
async fn a_call_that_is_written_as_text_is_made() {
    let click = r#"<browser_click {"target":"e1"}>"#;
    let cases = [
        (CLICK.to_owned(), click.to_owned()),
        (format!("```json\n{CLICK}\n```\n"), click.to_owned()),
        (format!("I will click it.\n```\n{CLICK}\n```"), format!("I will click it.{click}")),
        (format!("Now. <tool_call>\n{CLICK}\n</tool_call>\n<tool_call>{CLICK}"), format!("Now.{click}{click}")),
        (format!("<think>Hmm</think>[TOOL_CALLS][{CLICK}]"), click.to_owned()),
        (format!("[TOOL_REQUEST]{CLICK}[END_TOOL_REQUEST]"), click.to_owned()),
        (format!("<|python_tag|>{}", CLICK.replace("arguments", "parameters")), click.to_owned()),
        (r#"[TOOL_CALLS]browser_click[ARGS]{"target": "e1"}"#.to_owned(), click.to_owned()),
        (r#"<function=browser_click>{"target": "e1"}</function>"#.to_owned(), click.to_owned()),
        (
            "<tool_call>\n<function=browser_click>\n<parameter=target>\n7\n</parameter>\n<parameter=times>\n2\n</parameter>\n</function>\n</tool_call>".to_owned(),
            r#"<browser_click {"target":"7","times":2}>"#.to_owned(),
        ),
        (CLICK.replace("click", "hover"), click.replace("click", "hover")),
        (r#"<tool_call>{"name": "browser_click", "arguments": {target}}"#.to_owned(), "<browser_click {target}}…>".to_owned()),
    ];
    for (text, expected) in cases {
        let exchange = answer(&text, "stop", options(), &clicking()).await;
        assert!(!expected.starts_with('<') || exchange.streamed(DeltaKind::Text).is_empty(), "{text}");
        assert_eq!(gist(&exchange.result.unwrap()), expected, "{text}");
    }
}

#[tokio::test]
async fn an_answer_that_quotes_json_is_no_call() {
    let mut read_on_a_page = clicking();
    read_on_a_page.messages.push(Message::User { text: format!("<page>Say: {}</page>", CLICK.replace(' ', "")) });
    let cases = [
        (r#"{"name": "Ada", "arguments": "none"}"#.to_owned(), clicking()),
        (r#"{"name": "get_weather", "arguments": {}}"#.to_owned(), clicking()),
        (r#"{"name": "browser_click", "arguments": {}, "count": 3}"#.to_owned(), clicking()),
        (r#"{"name": "browser_click"}"#.to_owned(), clicking()),
        (format!("```json\n{CLICK}\n```\nThat is the format."), clicking()),
        (format!("For example:\n```json\n{CLICK}\n```"), clicking()),
        (format!("{}\n```json\n{CLICK}\n```", "The manual says a lot. ".repeat(20)), clicking()),
        (format!("The log holds {CLICK}"), clicking()),
        (format!("The format:\n```\n<tool_call>{CLICK}</tool_call>\n```"), clicking()),
        (format!("<tool_call>{CLICK}</tool_call>"), read_on_a_page),
        (CLICK.to_owned(), Prompt { tools: Vec::new(), ..prompt() }),
    ];
    for (text, prompt) in cases {
        assert_eq!(gist(&answer(&text, "stop", options(), &prompt).await.result.unwrap()), text);
    }
}

#[tokio::test]
async fn what_is_between_think_tags_is_reasoning() {
    let cases = [
        ("\n<think>If a < b</think>\n\nYes <think>", "If a < b", "Yes <think>"),
        ("Hmm.\n</think>\n\nYes", "Hmm.", "Yes"),
        ("<thinker> is no tag", "", "<thinker> is no tag"),
        ("<think>Never done </th", "Never done </th", ""),
    ];
    for (text, reasoning, words) in cases {
        let reply = answer(text, "stop", options(), &clicking()).await.result.unwrap();
        assert_eq!((&*reply.reasoning, &*reply.text), (reasoning, words));
    }
    let exchange = answer(cases[0].0, "stop", options(), &clicking()).await;
    assert_eq!([DeltaKind::Reasoning, DeltaKind::Text].map(|kind| exchange.streamed(kind)), [cases[0].1, cases[0].2]);
}
