//! What a context's owner forbids. The browser enforces it where requests leave and where input is sent.

use std::sync::Arc;

use serde_json::json;
use url::Url;

use crate::cdp::{Session, Untyped};
use crate::context::Inner;
use crate::{Context, Control};

/// These are called on the task that reads the browser's events, so they must not block.
pub trait Limits: Send + Sync {
    /// Why a request may not leave. `pages` are the documents around it, or `None` if the person is opening it.
    fn refusal(&self, url: &Url, pages: Option<&[Url]>) -> Option<String>;

    /// WebSockets cannot be held for a verdict, so they are ruled on beforehand: URL patterns, each with whether it
    /// is allowed. The first that fits decides.
    fn socket_patterns(&self) -> Vec<(String, bool)>;

    /// Whether a control may be worked only if `Context::examine` has shown it just as it is now.
    fn is_weighty(&self, control: &Control) -> bool;

    /// Whether any secret is known. Pictures are checked only then.
    fn has_secrets(&self) -> bool;

    fn reveals_secret(&self, text: &str) -> bool;
}

impl Context {
    /// They hold until they are replaced, across closing and opening again. Without any, nothing is forbidden.
    pub fn set_limits(&self, limits: Arc<dyn Limits>) {
        let sockets = SocketRules(limits.socket_patterns());
        *self.0.limits.lock() = Some(limits);
        if self.0.read(|state| state.sockets != sockets) {
            self.0.update(|state| {
                state.tabs.iter().flat_map(|tab| tab.frames.values()).for_each(|frame| sockets.apply(&frame.session));
                state.sockets = sockets;
            });
        }
    }
}

#[derive(Default, PartialEq)]
pub(crate) struct SocketRules(Vec<(String, bool)>);

impl SocketRules {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Being offline for an address is the one thing that stops a WebSocket before its handshake.
    pub(crate) fn apply(&self, session: &Session) {
        let condition = |(pattern, allowed): &(String, bool)| json!({ "urlPattern": pattern, "offline": !allowed, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 });
        let parameters = json!({ "matchedNetworkConditions": self.0.iter().map(condition).collect::<Vec<_>>() });
        session.post(Untyped { method: "Network.emulateNetworkConditionsByRule", parameters });
    }
}

impl Inner {
    pub(crate) fn limits(&self) -> Option<Arc<dyn Limits>> {
        self.limits.lock().clone()
    }
}
