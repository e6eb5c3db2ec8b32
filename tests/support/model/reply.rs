//! One answer of the scripted model, and how it goes on the wire.

use std::sync::Arc;

use axum::body::Body;
use axum::response::Response;
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::Request;

/// Text and arguments are streamed in pieces of this many characters.
const PIECE: usize = 12;

type Decide = Arc<Mutex<dyn FnMut(&Request) -> Reply + Send>>;

#[derive(Clone, Default)]
pub struct Reply {
    decide: Option<Decide>,
    text: String,
    reasoning: String,
    calls: Vec<(String, String)>,
    usage: Option<Value>,
    finish_reason: Option<String>,
    /// A status and the pieces of a body, sent in place of all the above.
    raw: Option<(u16, Vec<String>)>,
    headers: Vec<(String, String)>,
    held: Option<Gate>,
    stalled: Option<Gate>,
    cut: bool,
}

impl Reply {
    pub fn text(text: &str) -> Self {
        Self::default().and_text(text)
    }

    pub fn call(name: &str, arguments: Value) -> Self {
        Self::default().and_call(name, arguments)
    }

    /// A call whose arguments need not be JSON.
    pub fn raw_call(name: &str, arguments: &str) -> Self {
        Self { calls: vec![(name.to_owned(), arguments.to_owned())], ..Self::default() }
    }

    /// Chosen when the request arrives.
    pub fn with(decide: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        Self { decide: Some(Arc::new(Mutex::new(decide))), ..Self::default() }
    }

    /// An error in OpenAI's shape.
    pub fn error(status: u16, message: &str) -> Self {
        Self::json(status, json!({"error": {"message": message, "type": "error", "param": null, "code": null}}))
    }

    pub fn models(names: &[&str]) -> Self {
        let data: Vec<_> = names.iter().map(|name| json!({"id": name, "object": "model"})).collect();
        Self::json(200, json!({"object": "list", "data": data}))
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::body(status, "application/json", &body.to_string())
    }

    pub fn body(status: u16, content_type: &str, body: &str) -> Self {
        Self { raw: Some((status, vec![body.to_owned()])), ..Self::default() }.header("content-type", content_type)
    }

    /// A stream of exactly these pieces.
    pub fn sse(pieces: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { raw: Some((200, pieces.into_iter().map(Into::into).collect())), ..Self::default() }
    }

    /// A stream with one event for each chunk, then `[DONE]`.
    pub fn chunks(chunks: impl IntoIterator<Item = Value>) -> Self {
        Self::sse(events(chunks))
    }

    /// A stream in which each event is named by its `type`, as OpenAI's Responses and Anthropic send them.
    pub fn named_events(events: impl IntoIterator<Item = Value>) -> Self {
        Self::sse(
            events
                .into_iter()
                .map(|data| format!("event: {}\n{}", data["type"].as_str().unwrap(), event(data.clone()))),
        )
    }

    /// One object a line, as Ollama streams them, in pieces that ignore where the lines end.
    pub fn lines(lines: impl IntoIterator<Item = Value>) -> Self {
        let text: String = lines.into_iter().map(|line| format!("{line}\n")).collect();
        Self::sse(pieces(&text)).header("content-type", "application/x-ndjson")
    }

    pub fn and_text(mut self, text: &str) -> Self {
        self.text.push_str(text);
        self
    }

    pub fn and_call(mut self, name: &str, arguments: Value) -> Self {
        self.calls.push((name.to_owned(), arguments.to_string()));
        self
    }

    pub fn reasoning(mut self, reasoning: &str) -> Self {
        self.reasoning.push_str(reasoning);
        self
    }

    /// Without this, usage is a token for every four bytes.
    pub fn usage(mut self, input: u64, cached: u64, output: u64) -> Self {
        self.usage = Some(usage(input, cached, output));
        self
    }

    pub fn finish_reason(mut self, reason: &str) -> Self {
        self.finish_reason = Some(reason.to_owned());
        self
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Sends nothing, not even a status, until the gate opens.
    pub fn held(mut self, gate: &Gate) -> Self {
        self.held = Some(gate.clone());
        self
    }

    /// Sends the reasoning, text and calls, but finishes the stream only when the gate opens.
    pub fn stalled(mut self, gate: &Gate) -> Self {
        self.stalled = Some(gate.clone());
        self
    }

    /// Sends the reasoning, text and calls, then breaks the connection.
    pub fn cut(mut self) -> Self {
        self.cut = true;
        self
    }

    pub(super) fn decided(self, request: &Request) -> Self {
        match &self.decide {
            Some(decide) => decide.lock()(request).decided(request),
            None => self,
        }
    }

    pub(super) async fn respond(self, request: &Request, serial: usize) -> Response {
        if let Some(gate) = &self.held {
            gate.pass().await;
        }
        let (status, content, ending) = match &self.raw {
            Some((status, pieces)) => (*status, pieces.clone(), Vec::new()),
            None => (200, self.deltas(serial).into_iter().map(event).collect(), events(self.ending(request))),
        };
        let mut response = Response::builder().status(status);
        if !self.headers.iter().any(|(name, _)| name == "content-type") {
            response = response.header("content-type", "text/event-stream");
        }
        for (name, value) in &self.headers {
            response = response.header(name, value);
        }
        let ending = async move {
            if let Some(gate) = &self.stalled {
                gate.pass().await;
            }
            if self.cut {
                // The server sends what it has buffered only when the body is not ready.
                tokio::task::yield_now().await;
                return Err(std::io::Error::other("cut"));
            }
            Ok(ending.concat())
        };
        response.body(Body::from_stream(stream::iter(content).map(Ok).chain(stream::once(ending)))).unwrap()
    }

    fn deltas(&self, serial: usize) -> Vec<Value> {
        let mut deltas = vec![json!({"role": "assistant", "content": ""})];
        deltas.extend(pieces(&self.reasoning).map(|piece| json!({"reasoning_content": piece})));
        deltas.extend(pieces(&self.text).map(|piece| json!({"content": piece})));
        for (index, (name, arguments)) in self.calls.iter().enumerate() {
            let (id, function) = (format!("call_{serial}_{index}"), json!({"name": name, "arguments": ""}));
            deltas.push(json!({"tool_calls": [{"index": index, "id": id, "type": "function", "function": function}]}));
            let fragment = |piece| json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]});
            deltas.extend(pieces(arguments).map(fragment));
        }
        deltas.into_iter().map(|delta| chunk(json!([{"index": 0, "delta": delta, "finish_reason": null}]))).collect()
    }

    fn ending(&self, request: &Request) -> Vec<Value> {
        let reason = self.finish_reason.as_deref().unwrap_or(if self.calls.is_empty() { "stop" } else { "tool_calls" });
        let mut chunks = vec![chunk(json!([{"index": 0, "delta": {}, "finish_reason": reason}]))];
        if request.body["stream_options"]["include_usage"] == true {
            let written = self.text.len() + self.calls.iter().map(|(_, arguments)| arguments.len()).sum::<usize>();
            let estimate = || usage(request.body.to_string().len() as u64 / 4, 0, written as u64 / 4 + 1);
            let mut last = chunk(json!([]));
            last["usage"] = self.usage.clone().unwrap_or_else(estimate);
            chunks.push(last);
        }
        chunks
    }
}

/// Keeps replies waiting until the test opens it.
#[derive(Clone, Default)]
pub struct Gate {
    open: watch::Sender<bool>,
    reached: watch::Sender<bool>,
}

impl Gate {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn open(&self) {
        self.open.send_replace(true);
    }

    /// Waits until a reply has come to the gate.
    pub async fn reached(&self) {
        let mut reached = self.reached.subscribe();
        let limit = std::time::Duration::from_secs(300);
        tokio::time::timeout(limit, reached.wait_for(|reached| *reached)).await.expect("no reply came").unwrap();
    }

    async fn pass(&self) {
        self.reached.send_replace(true);
        self.open.subscribe().wait_for(|open| *open).await.unwrap();
    }
}

fn usage(input: u64, cached: u64, output: u64) -> Value {
    json!({"prompt_tokens": input, "completion_tokens": output, "prompt_tokens_details": {"cached_tokens": cached}})
}

fn chunk(choices: Value) -> Value {
    json!({"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": choices})
}

fn event(chunk: Value) -> String {
    format!("data: {chunk}\n\n")
}

fn events(chunks: impl IntoIterator<Item = Value>) -> Vec<String> {
    chunks.into_iter().map(event).chain(["data: [DONE]\n\n".to_owned()]).collect()
}

fn pieces(text: &str) -> impl Iterator<Item = String> {
    let characters: Vec<char> = text.chars().collect();
    characters.chunks(PIECE).map(String::from_iter).collect::<Vec<_>>().into_iter()
}
