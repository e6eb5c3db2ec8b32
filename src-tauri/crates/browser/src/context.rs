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

use crate::browser::Running;
use crate::cdp::Session;
use crate::events::Event;
use crate::secrets::Hidden;
use crate::state::{Link, State};
use crate::turn::Memory;
use crate::view::VIEW_BUDGET;
use crate::{Browser, Error, Keep, Limits, Notice, Result, Status};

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
    pub(crate) last_turn: Mutex<Instant>,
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
            last_turn: Mutex::new(Instant::now()),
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

    /// Closes every tab that it opened and, if they are its own, forgets the cookies. The next action opens it afresh.
    pub async fn close(&self) {
        self.0.close().await;
    }

    /// Closes it unless an action is under way. The next action's answer has `explanation`.
    pub async fn close_between_actions(&self, explanation: Option<String>) {
        if let Ok(mut memory) = self.0.memory.try_lock() {
            memory.notices.extend(explanation.map(Notice::Message));
            self.close().await;
        }
    }

    /// Waits until it holds on to a browser or a connection.
    pub async fn opened(&self) {
        self.0.until(|state| state.link.is_some().then_some(())).await;
    }

    /// `None` while it holds on to nothing, as opposed to a browser or a connection, alive or dead.
    pub fn idle_for(&self) -> Option<Duration> {
        let mut last_turn = self.0.last_turn.lock();
        if self.0.memory.try_lock().is_err() {
            *last_turn = Instant::now();
        }
        let idle = last_turn.elapsed();
        drop(last_turn);
        self.0.read(|state| state.link.is_some()).then_some(idle)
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

    pub(crate) async fn open(self: &Arc<Self>) -> Result<()> {
        let options = self.browser.options();
        let Some(remote) = self.read(|state| state.wanted.clone()) else {
            let (running, _) = self.browser.ready().await?;
            let isolated = running.started_with.profile.is_none();
            return self.enter(running, isolated).await;
        };
        let patience = options.navigation_timeout;
        let running = Arc::new(remote.attach(Arc::downgrade(self), options).await?.0);
        let guest = running.attachment().and_then(|attachment| attachment.guest.clone());
        let entering = async {
            self.enter(running.clone(), guest.is_some() && remote.keep() == Keep::Nothing).await?;
            match guest.filter(|_| remote.keep() == Keep::Tab) {
                Some(guest) => guest.borrow_front_tab(self).await,
                None => Ok(()),
            }
        };
        let entered = tokio::time::timeout(patience, entering).await.unwrap_or(Err(Error::Unresponsive));
        if entered.is_err() {
            self.update(State::close);
            running.end().await;
        }
        entered
    }

    async fn enter(&self, running: Arc<Running>, isolated: bool) -> Result<()> {
        static LIVES: AtomicU64 = AtomicU64::new(0);
        // The browser then clears it away even if Errand is killed.
        let context = CreateBrowserContextParams { dispose_on_detach: Some(true), ..Default::default() };
        let id = if isolated { Some(running.root.send(context).await?.browser_context_id) } else { None };
        let (viewport, life) = (self.browser.options().viewport, LIVES.fetch_add(1, Ordering::Relaxed));
        let link = Link { running, id, life, viewport };
        let downloads = |behaviour, download_path| SetDownloadBehaviorParams {
            browser_context_id: link.id.clone(),
            download_path,
            events_enabled: Some(true),
            ..SetDownloadBehaviorParams::new(behaviour)
        };
        // This only listens. It is all that is done to the person's own downloads, and all that a service may allow.
        if link.running.attachment().is_some() {
            link.running.root.post(downloads(SetDownloadBehaviorBehavior::Default, None));
        }
        if link.guest_among_others().is_none() {
            let staging = link.running.staging().to_string_lossy().into_owned();
            link.running.root.post(downloads(SetDownloadBehaviorBehavior::AllowAndName, Some(staging)));
        }
        *self.last_turn.lock() = Instant::now();
        self.update(|state| state.link = Some(link));
        Ok(())
    }

    async fn close(&self) {
        let running = self.update(State::close);
        self.painted.send_replace(None);
        if let Some(running) = running.filter(|running| running.attachment().is_some()) {
            // A task of its own, so that a session is released even if this future is dropped.
            let _ = tokio::spawn(async move { running.end().await }).await;
        } else if self.browser.options().profile.is_some() {
            self.browser.shutdown().await;
        }
    }

    /// The browser's own session, and this context's name there.
    pub(crate) fn link(&self) -> Result<(Session, Option<BrowserContextId>)> {
        let link = self.read(|state| state.link.as_ref().map(|link| (link.running.root.clone(), link.id.clone())));
        link.ok_or(Error::PageChanged)
    }

    /// Opens an empty tab and makes it the current one.
    pub(crate) async fn open_tab(&self) -> Result<()> {
        match self.try_new_tab().await {
            // What ended a page's process, such as a lack of memory, may have ended the spare one that this tab got.
            Err(Error::PageChanged) => self.try_new_tab().await,
            opened => opened,
        }
    }

    pub(crate) fn close_tab(&self, id: &str) {
        self.update(|state| {
            if let (Some(link), Some(tab)) = (&state.link, state.tab(id)) {
                link.dismiss(tab);
            }
            state.remove_tab(id);
        });
    }

    async fn try_new_tab(&self) -> Result<()> {
        let (root, browser_context_id) = self.link()?;
        let target = CreateTargetParams { browser_context_id, ..CreateTargetParams::new("about:blank") };
        let id: String = root.send(target).await?.target_id.into();
        if let Some(guest) = self.read(|state| state.link.as_ref()?.guest_among_others().cloned()) {
            guest.take(&root, &id).await?;
        }
        // The page's process crashes if a navigation overtakes the tab's set-up, so wait for an answer behind that.
        let set_up = async {
            let session = self.until(|state| state.tab(&id).map(|tab| tab.session.clone())).await;
            session.send(GetIsolateIdParams {}).await
        };
        let answer = tokio::time::timeout(self.browser.options().navigation_timeout, set_up).await;
        answer.map_err(|_| Error::Unresponsive)?.inspect_err(|_| self.close_tab(&id))?;
        self.update(|state| state.select(&id));
        Ok(())
    }
}
