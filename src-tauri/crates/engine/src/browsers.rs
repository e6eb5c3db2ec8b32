//! The process's one browser, and each thread's own context in it, which lasts from run to run.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use errand_browser::{Browser, Context};
use errand_protocol::{BrowserSettings, BrowserState, Event, ThreadId};
use errand_tools::browser::{options, state_of};
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio_util::task::AbortOnDropHandle;

use crate::feed::Feed;

pub(crate) struct Browsers {
    browser: Browser,
    contexts: Mutex<HashMap<ThreadId, Announced>>,
    feed: Arc<Feed>,
    runtime: Handle,
}

struct Announced {
    context: Context,
    _announcer: AbortOnDropHandle<()>,
}

impl Browsers {
    pub(crate) fn new(settings: &BrowserSettings, feed: Arc<Feed>) -> Self {
        Self { browser: Browser::new(options(settings)), contexts: Mutex::default(), feed, runtime: Handle::current() }
    }

    /// Starts Chromium in the background, so that it is ready by the first action.
    pub(crate) fn prepare(&self, settings: &BrowserSettings) {
        self.browser.configure(options(settings));
        self.browser.warm_up();
    }

    pub(crate) fn context(&self, thread: &ThreadId, folder: PathBuf) -> Context {
        let mut contexts = self.contexts.lock();
        let announced = contexts.entry(thread.clone()).or_insert_with(|| {
            let context = self.browser.context(folder);
            let (mut status, feed, thread) = (context.status(), self.feed.clone(), thread.clone());
            let announcer = self.runtime.spawn(async move {
                while status.changed().await.is_ok() {
                    let state = state_of(&status.borrow_and_update());
                    feed.send(&Event::Browser { thread: thread.clone(), state });
                }
            });
            Announced { context, _announcer: AbortOnDropHandle::new(announcer) }
        });
        announced.context.clone()
    }

    /// A context that belongs to no thread, for building tools that are only to be listed.
    pub(crate) fn idle_context(&self) -> Context {
        self.browser.context(PathBuf::new())
    }

    pub(crate) fn state(&self, thread: &ThreadId) -> BrowserState {
        self.existing(thread).map(|context| state_of(&context.status().borrow())).unwrap_or_default()
    }

    pub(crate) async fn close(&self, thread: &ThreadId) {
        if let Some(context) = self.existing(thread) {
            context.close().await;
        }
    }

    /// For a thread that was deleted.
    pub(crate) fn discard(&self, thread: &ThreadId) {
        if let Some(Announced { context, .. }) = self.contexts.lock().remove(thread) {
            self.runtime.spawn(async move { context.close().await });
        }
    }

    pub(crate) async fn shutdown(&self) {
        self.browser.shutdown().await;
        self.contexts.lock().clear();
    }

    fn existing(&self, thread: &ThreadId) -> Option<Context> {
        self.contexts.lock().get(thread).map(|announced| announced.context.clone())
    }
}
