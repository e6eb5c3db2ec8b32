//! A reply comes out as it was meant, wherever its words and the bytes on the wire are cut.

use std::convert::Infallible;

use axum::Router;
use axum::body::Body;
use axum::serve::ListenerExt;
use errand_agent::{Message, Model, Progress, Prompt, ToolSchema};
use errand_model::{ChatModel, ChatOptions, Service};
use errand_protocol::{Api, DeltaKind, ModelReply, ToolCalls};
use errand_tests::cli::PATIENCE;
use parking_lot::Mutex;
use proptest::prelude::*;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Notify;

use super::{jumble, one_of, seeded};

const SCRAPS: &[&str] =
    &["word", " ", "\n", "é", "表", "🙂", "\"", "\\", "\\n", "<", "</th", "}", "data: ", "[DONE]", "\u{2028}"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dialect {
    Chat,
    /// Chat Completions, with the reasoning in the text and no index on a call's pieces.
    Tagged,
    /// Chat Completions, from a model that is asked for JSON since it cannot call tools.
    Json,
    Responses,
    Anthropic,
    Ollama,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Meant {
    reasoning: String,
    text: String,
    /// Each with its name and arguments.
    calls: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
struct Stream {
    dialect: Dialect,
    meant: Meant,
    /// These are gone through again and again: the lengths of pieces in characters, and of packets in bytes.
    pieces: Vec<usize>,
    packets: Vec<usize>,
    line_end: &'static str,
}

prop_compose! {
    fn stream()(
        dialect in prop::sample::select(&[
            Dialect::Chat, Dialect::Tagged, Dialect::Json, Dialect::Responses, Dialect::Anthropic, Dialect::Ollama,
        ][..]),
        (reasoning, text) in (jumble(SCRAPS, 6), jumble(SCRAPS, 10)),
        calls in prop::collection::vec((one_of(&["look", "type"]), jumble(SCRAPS, 4)), 0..4),
        pieces in prop::collection::vec(1..12_usize, 1..5),
        packets in prop::collection::vec(1..300_usize, 1..5),
        line_end in one_of(&["\n", "\r\n"]),
    ) -> Stream {
        let calls = calls.into_iter().map(|(name, at)| (name.to_owned(), json!({"at": at}).to_string())).collect();
        let meant = Meant { reasoning: format!("So{reasoning}"), text: format!("Well{text}"), calls };
        let meant = if dialect == Dialect::Json { Meant { text: meant.text, ..Meant::default() } } else { meant };
        Stream { dialect, meant, pieces, packets, line_end }
    }
}

fn cut<'a, T>(mut rest: &'a [T], lengths: &'a [usize]) -> impl Iterator<Item = &'a [T]> {
    lengths.iter().cycle().map_while(move |length| {
        let piece;
        (piece, rest) = rest.split_at(rest.len().min(*length));
        (!piece.is_empty()).then_some(piece)
    })
}

impl Stream {
    fn each(&self, text: &str, event: impl Fn(String) -> Value) -> Vec<Value> {
        cut(&Vec::from_iter(text.chars()), &self.pieces).map(String::from_iter).map(event).collect()
    }

    /// The last one says that the reply is whole.
    fn events(&self) -> Vec<Value> {
        match self.dialect {
            Dialect::Chat | Dialect::Tagged | Dialect::Json => self.chunks(),
            Dialect::Responses => self.responses(),
            Dialect::Anthropic => self.anthropic(),
            Dialect::Ollama => self.ollama(),
        }
    }

    fn chunks(&self) -> Vec<Value> {
        let Meant { reasoning, text, calls } = &self.meant;
        let content = |text: &str| self.each(text, |piece| json!({"content": piece}));
        let mut deltas = match self.dialect {
            Dialect::Tagged => content(&format!("<think>\n{reasoning}</think>\n\n{text}")),
            Dialect::Json => content(&json!({"answer": text}).to_string().replace('🙂', r"\ud83d\ude42")),
            _ => [self.each(reasoning, |piece| json!({"reasoning_content": piece})), content(text)].concat(),
        };
        let mut pieces = Vec::new();
        for (number, (name, arguments)) in calls.iter().enumerate() {
            let index = (self.dialect == Dialect::Chat).then_some(number);
            let start = json!({"index": index, "id": format!("call_{number}"), "function": {"name": name}});
            let rest = self.each(arguments, |piece| json!({"index": index, "function": {"arguments": piece}}));
            pieces.extend([start].into_iter().chain(rest).enumerate());
        }
        if self.dialect == Dialect::Chat {
            // With an index, the pieces of several calls may come by turns.
            pieces.sort_by_key(|(place, _)| *place);
        }
        deltas.extend(pieces.into_iter().map(|(_, piece)| json!({"tool_calls": [piece]})));
        let chunks = deltas.into_iter().map(|delta| json!({"choices": [{"delta": delta}]}));
        chunks.chain([json!({"choices": [{"finish_reason": "stop"}]})]).collect()
    }

    fn responses(&self) -> Vec<Value> {
        let Meant { reasoning, text, calls } = &self.meant;
        let deltas = |kind, text| self.each(text, |piece| json!({"type": kind, "delta": piece}));
        let mut events = deltas("response.reasoning_summary_text.delta", reasoning);
        events.extend(deltas("response.output_text.delta", text));
        let calls =
            calls.iter().map(|(name, given)| json!({"type": "function_call", "name": name, "arguments": given}));
        let items = [json!({"type": "message", "content": [{"text": text}]})].into_iter().chain(calls);
        events.extend(items.map(|item| json!({"type": "response.output_item.done", "item": item})));
        events.push(json!({"type": "response.completed", "response": {}}));
        events
    }

    fn anthropic(&self) -> Vec<Value> {
        let Meant { reasoning, text, calls } = &self.meant;
        let block = |start: Value, field: &str, text: &str| {
            let deltas = self.each(text, |piece| json!({"type": "content_block_delta", "delta": {field: piece}}));
            [vec![json!({"type": "content_block_start", "content_block": start})], deltas].concat()
        };
        let mut events = block(json!({"type": "thinking"}), "thinking", reasoning);
        events.extend(block(json!({"type": "text"}), "text", text));
        for (name, arguments) in calls {
            events.extend(block(json!({"type": "tool_use", "name": name, "input": {}}), "partial_json", arguments));
        }
        events.push(json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}}));
        events
    }

    fn ollama(&self) -> Vec<Value> {
        let Meant { reasoning, text, calls } = &self.meant;
        let mut lines = self.each(reasoning, |piece| json!({"message": {"thinking": piece}}));
        lines.extend(self.each(text, |piece| json!({"message": {"content": piece}})));
        for (name, arguments) in calls {
            let function = json!({"name": name, "arguments": arguments.parse::<Value>().unwrap()});
            lines.push(json!({"message": {"tool_calls": [{"function": function}]}}));
        }
        lines.push(json!({"done": true}));
        lines
    }

    fn bytes(&self) -> Vec<u8> {
        let end = self.line_end;
        let framed = self.events().into_iter().map(|event| match self.dialect {
            Dialect::Ollama => format!("{event}\n"),
            _ => format!("data: {event}{end}{end}"),
        });
        framed.collect::<String>().into_bytes()
    }

    /// What the client makes of these bytes, unless it fails or asks again, and what it showed meanwhile.
    #[tokio::main(flavor = "current_thread")]
    async fn receive(&self, bytes: &[u8]) -> (Option<ModelReply>, Meant) {
        let packets: Vec<_> = cut(bytes, &self.packets).map(|packet| Ok::<_, Infallible>(packet.to_vec())).collect();
        let (api, kind) = match self.dialect {
            Dialect::Ollama => (Api::Ollama, "application/x-ndjson"),
            Dialect::Responses => (Api::Responses, "text/event-stream"),
            Dialect::Anthropic => (Api::Anthropic, "text/event-stream"),
            _ => (Api::Chat, "text/event-stream"),
        };
        let answer =
            async move |_: String| ([("content-type", kind)], Body::from_stream(futures::stream::iter(packets)));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = format!("http://{}/v1", listener.local_addr().unwrap());
        let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());

        let service = Service::new(address.parse().unwrap(), None, PATIENCE).unwrap().speaking(Some(api));
        let tool_calls = (self.dialect == Dialect::Json).then_some(ToolCalls::Json);
        let model = ChatModel::new(service, ChatOptions { name: "scripted".into(), tool_calls, ..Default::default() });
        let tool =
            ToolSchema { name: "look".into(), description: String::new(), parameters: json!({"type": "object"}) };
        let messages = vec![Message::User { text: "Go".into() }];
        let prompt = Prompt { system: String::new(), messages, tools: vec![tool] };
        let (shown, retrying) = (Mutex::new(Meant::default()), Notify::new());
        let report = |progress| match progress {
            Progress::Delta { kind: DeltaKind::Text, text } => shown.lock().text += &text,
            Progress::Delta { kind: DeltaKind::Reasoning, text } => shown.lock().reasoning += &text,
            Progress::Retrying { .. } => retrying.notify_one(),
            Progress::Working { .. } => {}
        };
        let reply = tokio::select! {
            reply = model.reply(&prompt, &report) => reply.ok(),
            () = retrying.notified() => None,
        };
        (reply, shown.into_inner())
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_reply_is_what_was_meant_and_what_was_shown(stream in stream()) {
        let (reply, shown) = stream.receive(&stream.bytes());
        let ModelReply { reasoning, text, calls, .. } = reply.expect("the reply was refused");
        let ids: std::collections::HashSet<_> = calls.iter().map(|call| &call.id).filter(|id| !id.is_empty()).collect();
        prop_assert_eq!(ids.len(), calls.len());
        let calls = calls.into_iter().map(|call| (call.name, call.arguments)).collect();
        prop_assert_eq!(&Meant { reasoning, text, calls }, &stream.meant);
        prop_assert_eq!(shown, Meant { calls: Vec::new(), ..stream.meant });
    }

    #[test]
    fn a_stream_that_ends_early_is_never_taken_for_a_reply(stream in stream(), end in any::<prop::sample::Index>()) {
        let bytes = stream.bytes();
        let (reply, shown) = stream.receive(&bytes[..end.index(bytes.trim_ascii_end().len())]);
        prop_assert_eq!(reply, None);
        prop_assert!(stream.meant.text.starts_with(&shown.text), "{:?}", shown);
    }
}
