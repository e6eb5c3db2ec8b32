//! Releases the browsers that nobody is using, and ends Chromium once none is left in it.

use std::sync::Arc;
use std::time::Duration;

use errand_browser::{Browser, Driver, Keep, Remote};
use errand_protocol::{Activity, BrowserSettings, ThreadId};
use errand_store::Store;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use crate::desk::Desk;
use crate::sign_ins::Depth;

const INTERVAL: Duration = Duration::from_secs(1);
const EXPLANATION: &str = "The browser had been idle for long, so its earlier tabs were closed.";

/// How long a browser may stay unused.
#[derive(Clone, Default)]
pub(crate) struct Idleness(Arc<Mutex<Duration>>);

impl Idleness {
    pub(crate) fn configure(&self, settings: &BrowserSettings) {
        *self.0.lock() = Duration::try_from_secs_f64(settings.idle_minutes * 60.0).unwrap_or(Duration::MAX);
    }

    fn limit(&self) -> Duration {
        *self.0.lock()
    }

    pub(crate) async fn watch_browser(self, browser: Browser) {
        loop {
            sleep(INTERVAL).await;
            browser.end_if_unused(self.limit()).await;
        }
    }

    pub(crate) async fn watch_desk(&self, desk: &Desk, thread: &ThreadId, store: &Store) {
        let is_held = || desk.is_in_use() || desk.context.driver() != Driver::Agent;
        // An MCP client holds no desk, but its thread runs for as long as it is connected.
        let is_at_work = || store.summary(&thread.root()).is_ok_and(|summary| summary.activity != Activity::Idle);
        let mut last_held = Instant::now();
        loop {
            // A desk outlasts its browser, and a month's closed ones must not each wake the process.
            desk.context.opened().await;
            sleep(INTERVAL).await;
            if is_held() {
                last_held = Instant::now();
            }
            let is_due = || {
                let Some(idle) = desk.context.idle_for().filter(|_| !is_held()) else { return false };
                idle.min(last_held.elapsed()) >= self.limit() || (is_costly(desk) && !is_at_work())
            };
            if !is_due() {
                continue;
            }
            desk.context.await_last_requests().await;
            desk.exchange(Depth::Everything).await;
            // A run may have begun during the checkpoint. One that begins later is told that the browser is closed.
            if is_due() {
                desk.context.close_between_actions(is_at_work().then(|| EXPLANATION.to_owned())).await;
            }
        }
    }
}

/// A session is paid for by the minute, and the person wants their own tab back.
fn is_costly(desk: &Desk) -> bool {
    matches!(desk.context.remote(), Some(Remote::Browserbase { .. } | Remote::Running { keep: Keep::Tab, .. }))
}
