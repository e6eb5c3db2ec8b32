//! The model client on the wire, and the settings and keys that lead to it.

mod dialects;
mod events;
mod failures;
mod keys;
mod local;
mod requests;
mod sdk_types;
mod settings;
mod small;
mod streams;
mod variables;
mod window;

use std::time::Duration;

use errand_agent::{Message, Model, Progress, Prompt, ToolSchema};
use errand_engine::settings::{Configuration, Environment};
use errand_model::{ChatModel, ChatOptions, Service};
use errand_protocol::{DeltaKind, Endpoint, Error, ErrorCode, KeySource, ModelReply, Settings};
use errand_store::Store;
use errand_tests::model::{MODEL_NAME, Reply, ScriptedModel, no_local_servers};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

const KEY: &str = "sk-test-0123456789abcdef";
const PATIENCE: Duration = Duration::from_secs(120);

fn options() -> ChatOptions {
    ChatOptions { name: MODEL_NAME.to_owned(), temperature: Some(0.25), vision: true, ..ChatOptions::default() }
}

fn service(base_url: &str, silence: Duration) -> Service {
    Service::new(base_url.parse().unwrap(), Some(KEY.into()), silence).unwrap()
}

fn client(server: &ScriptedModel) -> ChatModel {
    ChatModel::new(service(&server.base_url(), PATIENCE), options())
}

fn prompt() -> Prompt {
    let tool = ToolSchema { name: "look".into(), description: "Looks.".into(), parameters: json!({"type": "object"}) };
    Prompt { system: "Be brief.".into(), messages: vec![Message::User { text: "Go".into() }], tools: vec![tool] }
}

/// The prompt that follows `reply`, with a result and `image` for each of its calls.
fn prompt_after(reply: &ModelReply, image: Option<&[u8]>) -> Prompt {
    let mut prompt = prompt();
    extend(&mut prompt, reply, image);
    prompt
}

/// Asks, and adds the reply and its results to `prompt`.
async fn step(model: &dyn Model, prompt: &mut Prompt) -> ModelReply {
    let reply = ask(model, prompt).await.result.unwrap();
    extend(prompt, &reply, None);
    reply
}

fn extend(prompt: &mut Prompt, reply: &ModelReply, image: Option<&[u8]>) {
    prompt.messages.push(Message::Assistant(reply.clone()));
    prompt.messages.extend(reply.calls.iter().map(|call| Message::ToolResult {
        call_id: call.id.clone(),
        text: "Seen".into(),
        image: image.map(Vec::from),
    }));
}

struct Exchange {
    result: Result<ModelReply, Error>,
    progress: Vec<Progress>,
}

impl Exchange {
    fn delays(&self) -> Vec<Duration> {
        let delays = self.progress.iter().filter_map(|progress| match progress {
            Progress::Retrying { delay, .. } => Some(*delay),
            _ => None,
        });
        delays.collect()
    }

    fn retried(&self) -> Vec<ErrorCode> {
        let codes = self.progress.iter().filter_map(|progress| match progress {
            Progress::Retrying { error, .. } => Some(error.code),
            _ => None,
        });
        codes.collect()
    }

    fn streamed(&self, wanted: DeltaKind) -> String {
        let pieces = self.progress.iter().filter_map(|progress| match progress {
            Progress::Delta { kind, text } if *kind == wanted => Some(text.as_str()),
            _ => None,
        });
        pieces.collect()
    }
}

async fn ask(model: &dyn Model, prompt: &Prompt) -> Exchange {
    let progress = Mutex::new(Vec::new());
    let result = model.reply(prompt, &|item| progress.lock().push(item)).await;
    let mut progress = progress.into_inner();
    // A loaded machine may cause these at any point.
    progress.retain(|item| !matches!(item, Progress::Working { .. }));
    Exchange { result, progress }
}

/// Asks once of a server that plays `replies`, and checks that all of them were taken.
async fn play(replies: impl IntoIterator<Item = Reply>) -> Exchange {
    let replies: Vec<_> = replies.into_iter().collect();
    let server = ScriptedModel::play(replies.clone()).await;
    let exchange = ask(&client(&server), &prompt()).await;
    assert_eq!(server.requests().len(), replies.len(), "{:?}", exchange.result);
    exchange
}

/// The barest chunks that carry these deltas and then finish.
fn deltas(deltas: Value, finish_reason: &str) -> Reply {
    let chunks = deltas.as_array().unwrap().iter().map(|delta| json!({"choices": [{"delta": delta}]}));
    Reply::chunks(chunks.chain([json!({"choices": [{"finish_reason": finish_reason}]})]))
}

struct Home {
    folder: TempDir,
    store: Store,
}

impl Home {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { store: Store::open(folder.path()).unwrap(), folder }
    }

    /// As a process started with these variables would see it.
    fn with(&self, variables: &[(&'static str, &str)]) -> Configuration {
        let given = variables.iter().map(|(name, value)| (*name, (*value).to_owned()));
        Configuration::new(Environment::from_pairs(no_local_servers().into_iter().chain(given)), self.store.clone())
    }

    fn holds(&self, text: &str) -> bool {
        let files = std::fs::read_dir(self.folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut contents = files.filter(|path| path.is_file()).map(|path| std::fs::read(path).unwrap());
        contents.any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    }
}

fn settings_for(base_url: &str) -> Settings {
    let mut settings = Settings::default();
    settings.model.base_url = base_url.to_owned();
    settings.model.name = MODEL_NAME.to_owned();
    settings
}

fn endpoint(server: &ScriptedModel, key: KeySource) -> Endpoint {
    Endpoint { base_url: server.base_url(), key, api: None }
}

/// The `Authorization` header of each request, or "" where there was none.
fn authorizations(server: &ScriptedModel) -> Vec<String> {
    let values = server.headers().into_iter().map(|headers| headers.get("authorization").cloned());
    values.map(|value| value.map(|value| value.to_str().unwrap().to_owned()).unwrap_or_default()).collect()
}
