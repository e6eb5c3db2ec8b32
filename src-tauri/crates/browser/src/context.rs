//! One isolated set of tabs and cookies. It opens at its first action and again after it has been closed.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::{
    BrowserContextId, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams,
};
use chromiumoxide::cdp::browser_protocol::target::{CreateBrowserContextParams, CreateTargetParams};
use chromiumoxide::cdp::js_protocol::runtime::GetIsolateIdParams;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::Instant;

use crate::cdp::Session;
use crate::events::Event;
use crate::secrets::Hidden;
use crate::state::{Link, State};
use crate::turn::Memory;
use crate::view::VIEW_BUDGET;
use crate::{Browser, Error, Limits, Result, Status};

const LAST_REQUESTS: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Context(pub(crate) Arc<Inner>);

pub(crate) struct Inner {
    pub(crate) browser: Browser,
    pub(crate) folder: PathBuf,
    state: Mutex<State>,
    changed: watch::Sender<()>,
    pub(crate) status: watch::Sender<Status>,
    /// The newest frame of the live view, still in base64.
    pub(crate) painted: watch::Sender<Option<Arc<str>>>,
    /// Held for the whole of an action, so actions take turns.
    pub(crate) memory: tokio::sync::Mutex<Memory>,
    pub(crate) limits: Mutex<Option<Arc<dyn Limits>>>,
    pub(crate) secrets: Mutex<Vec<Hidden>>,
    view_budget: AtomicUsize,
}

impl Context {
    pub(crate) fn new(browser: Browser, folder: PathBuf) -> Self {
        Self(Arc::new(Inner {
            browser,
            folder,
            state: Mutex::default(),
            changed: watch::Sender::default(),
            status: watch::Sender::default(),
            painted: watch::Sender::default(),
            memory: tokio::sync::Mutex::default(),
            limits: Mutex::default(),
            secrets: Mutex::default(),
            view_budget: VIEW_BUDGET.into(),
        }))
    }

    /// Holds views and searches to fewer characters than usual, for a reader with little room.
    pub fn limit_views(&self, characters: usize) {
        self.0.view_budget.store(characters.min(VIEW_BUDGET), Ordering::Relaxed);
    }

    /// Numbers new refs above `last`, so that one from an earlier browser is stale here and never another element's.
    pub async fn retire_refs(&self, last: u64) {
        self.0.memory.lock().await.refs.retire(last);
    }

    /// Closes every tab and, outside a persistent profile, forgets the cookies. The next action opens it afresh.
    pub async fn close(&self) {
        self.0.update(State::close);
        self.0.painted.send_replace(None);
        if self.0.browser.options().profile.is_some() {
            self.0.browser.shutdown().await;
        }
    }

    /// Gives what the pages have just sent a moment to arrive. A request that is older is a long poll.
    pub async fn await_last_requests(&self) {
        let sent = |state: &State| {
            state.tabs.iter().flat_map(|tab| tab.sending.values()).all(|began| began.elapsed() > LAST_REQUESTS)
        };
        self.0.wait(Instant::now() + LAST_REQUESTS, sent).await;
    }

    /// The addresses of the current tab's documents.
    pub fn frame_urls(&self) -> Vec<String> {
        self.0.read(|state| {
            state.current().iter().flat_map(|tab| tab.frames.values()).map(|frame| frame.url.clone()).collect()
        })
    }

    /// The current tab's address.
    pub fn url(&self) -> Option<String> {
        self.0.read(|state| state.current().map(|tab| tab.url.clone()))
    }
}

impl Inner {
    pub(crate) fn view_budget(&self) -> usize {
        self.view_budget.load(Ordering::Relaxed)
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        read(&self.state.lock())
    }

    /// Every change goes through here, so that waiters wake and the live view follows.
    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let result = change(&mut state);
        self.announce(&mut state);
        result
    }

    fn announce(&self, state: &mut State) {
        state.sync_screencast();
        let status = state.status();
        self.status.send_if_modified(|old| std::mem::replace(old, status.clone()) != status);
        self.changed.send_replace(());
    }

    /// Returns whether the event concerned this context and no other.
    pub(crate) fn hear(&self, session: &Session, event: &Event) -> bool {
        let mut state = self.state.lock();
        if let Event::Painted { data, session_id } = event {
            let ours = state.acknowledge_paint(session, *session_id);
            if ours {
                self.painted.send_replace(Some(data.clone()));
            }
            return ours;
        }
        let ours = state.apply(session, event);
        if ours || matches!(event, Event::Disconnected) {
            self.announce(&mut state);
        }
        ours
    }

    pub(crate) async fn until<T>(&self, probe: impl Fn(&State) -> Option<T>) -> T {
        let mut changes = self.changed.subscribe();
        loop {
            if let Some(found) = self.read(&probe) {
                return found;
            }
            // The sender lives in `self`, so this cannot fail.
            let _ = changes.changed().await;
        }
    }

    /// Returns whether the condition came true in time.
    pub(crate) async fn wait(&self, deadline: Instant, condition: impl Fn(&State) -> bool) -> bool {
        let met = self.until(|state| condition(state).then_some(()));
        tokio::time::timeout_at(deadline, met).await.is_ok()
    }

    pub(crate) async fn open(&self) -> Result<()> {
        let (running, _) = self.browser.ready().await?;
        static LIVES: AtomicU64 = AtomicU64::new(0);
        let id = match running.started_with.profile {
            Some(_) => None,
            None => Some(running.root.send(CreateBrowserContextParams::default()).await?.browser_context_id),
        };
        running.root.post(SetDownloadBehaviorParams {
            browser_context_id: id.clone(),
            download_path: Some(running.process.staging().to_string_lossy().into_owned()),
            events_enabled: Some(true),
            ..SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::AllowAndName)
        });
        let (viewport, life) = (self.browser.options().viewport, LIVES.fetch_add(1, Ordering::Relaxed));
        self.update(|state| state.link = Some(Link { running, id, life, viewport }));
        Ok(())
    }

    /// The browser's own session, and this context's name there.
    pub(crate) fn link(&self) -> Result<(Session, Option<BrowserContextId>)> {
        let link = self.read(|state| state.link.as_ref().map(|link| (link.running.root.clone(), link.id.clone())));
        link.ok_or(Error::PageChanged)
    }

    /// Opens an empty tab and makes it the current one.
    pub(crate) async fn open_tab(&self) -> Result<()> {
        let (root, browser_context_id) = self.link()?;
        let target = CreateTargetParams { browser_context_id, ..CreateTargetParams::new("about:blank") };
        let id: String = root.send(target).await?.target_id.into();
        // The page's process crashes if a navigation overtakes the tab's set-up, so wait for an answer behind that.
        let set_up = async {
            let session = self.until(|state| state.tab(&id).map(|tab| tab.session.clone())).await;
            session.send(GetIsolateIdParams {}).await
        };
        tokio::time::timeout(self.browser.options().navigation_timeout, set_up)
            .await
            .map_err(|_| Error::Unresponsive)??;
        self.update(|state| state.select(&id));
        Ok(())
    }
}
