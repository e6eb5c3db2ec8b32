//! An OpenAI-compatible server on loopback that answers from a script and is as strict as the real service.
//!
//! Dropping it fails the test if it had to refuse a request: a malformed history, a script that ran out, or a
//! panic in a closure.

mod reply;
mod request;
mod wire;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpSocket};
use tokio::task::JoinHandle;

pub use reply::{Gate, Reply};
pub use request::Request;
pub use wire::{Received, WireServer};

pub const MODEL_NAME: &str = "scripted";

pub struct ScriptedModel {
    port: u16,
    script: Shared,
    server: JoinHandle<()>,
}

type Shared = Arc<Mutex<Script>>;

struct Script {
    replies: VecDeque<Reply>,
    fallback: Option<Reply>,
    side_reply: Reply,
    models_reply: Reply,
    key: Option<String>,
    requests: Vec<Request>,
    headers: Vec<HeaderMap>,
    refusals: Vec<String>,
}

impl ScriptedModel {
    /// Answers the requests that offer tools with `replies`, in order. Side calls take none of them.
    pub async fn play(replies: impl IntoIterator<Item = Reply>) -> Self {
        let script = Arc::new(Mutex::new(Script {
            replies: replies.into_iter().collect(),
            fallback: None,
            side_reply: Reply::text("A side reply"),
            models_reply: Reply::models(&[MODEL_NAME]),
            key: None,
            requests: Vec::new(),
            headers: Vec::new(),
            refusals: Vec::new(),
        }));
        let router = Router::new()
            .route("/v1/chat/completions", post(complete))
            .route("/v1/models", get(list_models))
            .layer(DefaultBodyLimit::disable())
            .with_state(script.clone());
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
        let server = tokio::spawn(async move { axum::serve(listener, router).await.unwrap() });
        Self { port, script, server }
    }

    /// Answers every request that offers tools with what `decide` makes of it.
    pub async fn decide(decide: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        let model = Self::play([]).await;
        model.script.lock().fallback = Some(Reply::with(decide));
        model
    }

    pub fn base_url(&self) -> String {
        format!("http://127.0.0.1:{}/v1", self.port)
    }

    /// The variables that point Errand at this server, with the key if one is required.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let mut variables = vec![("ERRAND_BASE_URL", self.base_url()), ("ERRAND_MODEL", MODEL_NAME.to_owned())];
        variables.extend(self.script.lock().key.clone().map(|key| ("ERRAND_API_KEY", key)));
        variables
    }

    /// Adds to the end of the script.
    pub fn push(&self, reply: Reply) {
        self.script.lock().replies.push_back(reply);
    }

    /// Any other key then gets a 401 that echoes it, as real services do.
    pub fn require_key(&self, key: &str) {
        self.script.lock().key = Some(key.to_owned());
    }

    pub fn answer_side_calls(&self, reply: Reply) {
        self.script.lock().side_reply = reply;
    }

    /// Sets the answer to `GET /models`, usually to `Reply::models`.
    pub fn answer_models(&self, reply: Reply) {
        self.script.lock().models_reply = reply;
    }

    /// The completion requests that offered tools, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.script.lock().requests.iter().filter(|request| !request.is_side_call()).cloned().collect()
    }

    pub fn side_calls(&self) -> Vec<Request> {
        self.script.lock().requests.iter().filter(|request| request.is_side_call()).cloned().collect()
    }

    /// The headers of every request, `GET /models` included.
    pub fn headers(&self) -> Vec<HeaderMap> {
        self.script.lock().headers.clone()
    }

    /// Waits until `count` requests have offered tools, and returns the last of those.
    pub async fn wait_for_request(&self, count: usize) -> Request {
        for _ in 0..12_000 {
            if let Some(request) = self.requests().into_iter().nth(count - 1) {
                return request;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        panic!("the model got {} requests, not {count}", self.requests().len());
    }

    /// Returns and forgets the refusals so far, for a test that expects some.
    pub fn take_refusals(&self) -> Vec<String> {
        std::mem::take(&mut self.script.lock().refusals)
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        self.server.abort();
        let refusals = self.take_refusals();
        assert!(refusals.is_empty() || std::thread::panicking(), "the model refused requests: {refusals:#?}");
    }
}

/// A model address that refuses every connection. This process holds its port without listening, so no server gets it.
pub fn unreachable_url() -> String {
    static HELD: LazyLock<TcpSocket> = LazyLock::new(|| {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        socket
    });
    format!("http://{}/v1", HELD.local_addr().unwrap())
}

/// Variables that keep first-run discovery away from the default ports. Override one to have it find a server.
pub fn no_local_servers() -> Vec<(&'static str, String)> {
    ["ERRAND_OLLAMA_URL", "ERRAND_LM_STUDIO_URL", "ERRAND_LLAMA_CPP_URL"].map(|name| (name, unreachable_url())).into()
}

async fn complete(State(script): State<Shared>, headers: HeaderMap, Json(body): Json<Value>) -> Response {
    let request = Request { headers, body };
    let (reply, serial) = {
        let mut script = script.lock();
        script.requests.push(request.clone());
        let reply = script.admit(&request.headers).unwrap_or_else(|| {
            script.choose(&request).unwrap_or_else(|reason| {
                script.refusals.push(reason.clone());
                Reply::error(400, &reason)
            })
        });
        (reply, script.requests.len())
    };
    reply.respond(&request, serial).await.into_response()
}

async fn list_models(State(script): State<Shared>, headers: HeaderMap) -> Response {
    let reply = {
        let mut script = script.lock();
        script.admit(&headers).unwrap_or_else(|| script.models_reply.clone())
    };
    reply.respond(&Request { headers, body: Value::Null }, 0).await
}

impl Script {
    /// Records the headers, and returns the answer to a wrong key.
    fn admit(&mut self, headers: &HeaderMap) -> Option<Reply> {
        self.headers.push(headers.clone());
        let expected = self.key.as_deref()?;
        let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        let message = format!("Incorrect API key provided: {}", given.unwrap_or_default());
        let error = json!({"error": {"message": message, "type": "invalid_request_error", "code": "invalid_api_key"}});
        (given != Some(expected)).then(|| Reply::json(401, error))
    }

    fn choose(&mut self, request: &Request) -> Result<Reply, String> {
        request.validate()?;
        let reply = if request.is_side_call() {
            self.side_reply.clone()
        } else {
            let ran_out = || format!("the script ran out at: {}", request.last_text());
            self.replies.pop_front().or_else(|| self.fallback.clone()).ok_or_else(ran_out)?
        };
        catch_unwind(AssertUnwindSafe(|| reply.decided(request))).map_err(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            format!("the script panicked: {}", message.unwrap_or_default())
        })
    }
}
