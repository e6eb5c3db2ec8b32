//! The DevTools protocol over a pipe or a WebSocket, with commands routed by session.
//!
//! Events are handed over on the reading task, in order with the replies. So once a command has answered, every
//! event that came before its answer has been applied.

use std::borrow::Cow;
use std::collections::HashMap;
use std::pin::Pin;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::GetVersionParams;
use chromiumoxide::cdp::browser_protocol::target::{AttachToTargetParams, DetachFromTargetParams};
use chromiumoxide::{Command, Method};
use futures::stream::BoxStream;
use futures::{Sink, SinkExt, StreamExt};
use parking_lot::Mutex;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::timeout;

use crate::events::Event;
use crate::{Error, Result};

/// Whole messages, to a browser and from it.
pub(crate) struct Wire {
    pub(crate) outgoing: Pin<Box<dyn Sink<String, Error = ()> + Send>>,
    pub(crate) incoming: BoxStream<'static, Vec<u8>>,
}

pub(crate) enum Peer {
    Own,
    /// A network can fail without a word. So after this much silence it is asked for one, and given as long again.
    Remote {
        name: String,
        silence: Duration,
    },
}

/// The browser itself, or one tab or out-of-process frame.
#[derive(Clone)]
pub(crate) struct Session {
    connection: Arc<Connection>,
    pub(crate) id: Option<Arc<str>>,
}

struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    calls: Mutex<Calls>,
    peer: Peer,
    hung_up: Notify,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    waiting: HashMap<u64, Call>,
    closed: bool,
}

struct Call {
    session: Option<Arc<str>>,
    reply: oneshot::Sender<Result<Box<RawValue>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    id: Option<u64>,
    session_id: Option<Arc<str>>,
    result: Option<Box<RawValue>>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

/// A command for which chromiumoxide's types demand fields that not every browser version has.
#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Untyped {
    #[serde(skip)]
    pub(crate) method: &'static str,
    pub(crate) parameters: Value,
}

impl Method for Untyped {
    fn identifier(&self) -> Cow<'static, str> {
        self.method.into()
    }
}

impl Command for Untyped {
    type Response = Value;
}

impl Session {
    /// Returns the browser's own session. `on_event` hears `Event::Disconnected` last.
    pub(crate) fn connect(wire: Wire, peer: Peer, on_event: impl Fn(&Session, &Event) + Send + Sync + 'static) -> Self {
        let Wire { outgoing: mut writer, mut incoming } = wire;
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        let connection = Connection { outgoing, calls: Mutex::default(), peer, hung_up: Notify::new() };
        let root = Self { connection: Arc::new(connection), id: None };
        let writing = tokio::spawn(async move {
            while let Some(message) = queue.recv().await {
                if writer.send(message).await.is_err() {
                    break;
                }
            }
        });
        let session = root.clone();
        tokio::spawn(async move {
            let reading = async {
                while let Some(message) = session.next(&mut incoming).await {
                    session.receive(&well_formed(&String::from_utf8_lossy(&message)), &on_event);
                }
            };
            tokio::select! {
                () = reading => {}
                () = session.connection.hung_up.notified() => {}
            }
            writing.abort();
            *session.connection.calls.lock() = Calls { closed: true, ..Calls::default() };
            on_event(&session, &Event::Disconnected);
        });
        root
    }

    async fn next(&self, incoming: &mut BoxStream<'static, Vec<u8>>) -> Option<Vec<u8>> {
        let Peer::Remote { silence, .. } = self.connection.peer else { return incoming.next().await };
        if let Ok(message) = timeout(silence, incoming.next()).await {
            return message;
        }
        self.post(GetVersionParams {});
        timeout(silence, incoming.next()).await.ok()?
    }

    fn receive(&self, message: &str, on_event: &impl Fn(&Session, &Event)) {
        let Ok(envelope) = serde_json::from_str::<Envelope>(message) else { return };
        let Some(id) = envelope.id else {
            if let Ok(event) = serde_json::from_str::<Event>(message) {
                on_event(&Self { connection: self.connection.clone(), id: envelope.session_id }, &event);
            }
            return;
        };
        if let Some(call) = self.connection.calls.lock().waiting.remove(&id) {
            let refusal = envelope.error.map_or_else(String::new, |refusal| refusal.message);
            let _ = call.reply.send(envelope.result.ok_or_else(|| refusal_error(refusal)));
        }
    }

    pub(crate) fn child(&self, id: &str) -> Self {
        Self { connection: self.connection.clone(), id: Some(id.into()) }
    }

    pub(crate) async fn attach_to(&self, target: &str) -> Result<Self> {
        let request = AttachToTargetParams { flatten: Some(true), ..AttachToTargetParams::new(target.to_owned()) };
        Ok(self.child(self.send(request).await?.session_id.as_ref()))
    }

    pub(crate) fn detach(&self, child: &Self) {
        self.post(DetachFromTargetParams { session_id: child.id.as_deref().map(|id| id.to_owned().into()) });
    }

    pub(crate) fn shares_wire_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.connection, &other.connection)
    }

    pub(crate) fn hang_up(&self) {
        self.connection.hung_up.notify_one();
    }

    /// What it means that the connection has ended.
    pub(crate) fn ending(&self) -> Error {
        match &self.connection.peer {
            Peer::Own => Error::BrowserEnded,
            Peer::Remote { name, .. } => Error::LinkLost(name.clone()),
        }
    }

    pub(crate) fn is_connected(&self) -> bool {
        !self.connection.calls.lock().closed
    }

    /// The command leaves at once, so several can be under way, in order, before any is awaited.
    pub(crate) fn send<C: Command>(&self, command: C) -> impl Future<Output = Result<C::Response>> + Send + use<C> {
        let (reply, answer) = oneshot::channel();
        self.write(&command, Some(reply));
        let session = self.clone();
        async move {
            let result = answer.await.map_err(|_| session.ending())??;
            serde_json::from_str(result.get()).map_err(|error| Error::Protocol(format!("unreadable reply: {error}")))
        }
    }

    /// Sends a command whose answer does not matter.
    pub(crate) fn post(&self, command: impl Command) {
        self.write(&command, None);
    }

    fn write(&self, command: &impl Command, reply: Option<oneshot::Sender<Result<Box<RawValue>>>>) {
        let mut calls = self.connection.calls.lock();
        if calls.closed {
            return;
        }
        calls.last_id += 1;
        let id = calls.last_id;
        let mut message = json!({ "id": id, "method": command.identifier(), "params": command });
        if let Some(session) = &self.id {
            message["sessionId"] = json!(session);
        }
        calls.waiting.extend(reply.map(|reply| (id, Call { session: self.id.clone(), reply })));
        let _ = self.connection.outgoing.send(message.to_string());
    }

    /// Fails the calls to a target that has gone, which would otherwise never be answered.
    pub(crate) fn abandon_calls(&self) {
        for (_, call) in self.connection.calls.lock().waiting.extract_if(|_, call| call.session == self.id) {
            let _ = call.reply.send(Err(Error::PageChanged));
        }
    }
}

fn refusal_error(message: String) -> Error {
    const GONE: &[&str] = &[
        "Cannot find context",
        "Execution context was destroyed",
        "Inspected target navigated or closed",
        "Could not find object with given id",
        "Session with given id not found",
        "No frame for given id",
        "Not attached to an active page",
        "Promise was collected",
        "Target closed",
        "Target crashed",
    ];
    if GONE.iter().any(|words| message.contains(words)) { Error::PageChanged } else { Error::Protocol(message) }
}

/// Replaces the escape for half an emoji, which pages produce by cutting text and JSON parsers refuse.
fn well_formed(message: &str) -> Cow<'_, str> {
    #[expect(clippy::expect_used, reason = "the pattern is constant")]
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\ud[89a-f][0-9a-f]{2}").expect("valid")
    });
    if !message.contains(r"\ud") {
        return Cow::Borrowed(message);
    }
    ESCAPES.replace_all(message, |escape: &Captures| match &escape[0] {
        half if half.len() == 6 => r"\ufffd".to_owned(),
        whole => whole.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::well_formed;

    #[test]
    fn only_halves_of_characters_are_replaced() {
        let parsed: String = serde_json::from_str(&well_formed(r#""\ud83d \ud83d\ude00 \ude00 \\ud83d""#)).unwrap();
        assert_eq!(parsed, "\u{fffd} 😀 \u{fffd} \\ud83d");
    }
}
