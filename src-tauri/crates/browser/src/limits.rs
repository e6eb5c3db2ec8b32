//! What a context's owner forbids. The browser enforces it where requests leave and where input is sent.

use std::sync::Arc;

use url::Url;

use crate::context::Inner;
use crate::{Context, Control};

/// These are called on the task that reads the browser's events, so they must not block.
pub trait Limits: Send + Sync {
    /// Why a request may not leave. `pages` are the documents around it, or `None` if the person is opening it.
    fn refusal(&self, url: &Url, pages: Option<&[Url]>) -> Option<String>;

    /// Whether a control may be worked only if `Context::examine` has shown it just as it is now.
    fn is_weighty(&self, control: &Control) -> bool;

    /// Whether any secret is known. Pictures are checked only then.
    fn has_secrets(&self) -> bool;

    fn reveals_secret(&self, text: &str) -> bool;
}

impl Context {
    /// They hold until they are replaced, across closing and opening again. Without any, nothing is forbidden.
    pub fn set_limits(&self, limits: Arc<dyn Limits>) {
        *self.0.limits.lock() = Some(limits);
    }
}

impl Inner {
    pub(crate) fn limits(&self) -> Option<Arc<dyn Limits>> {
        self.limits.lock().clone()
    }
}
