//! The process's one browser, a further one for each persistent profile in use, and each thread's desk.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use errand_browser::{Browser, Options, Status};
use errand_protocol::{BrowserSettings, BrowserState, Event, ThreadId};
use errand_store::Store;
use errand_tools::browser::{Accounts, options, state_of};
use errand_vault::Redactor;
use futures::future::join_all;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio_util::task::AbortOnDropHandle;

use crate::desk::Desk;
use crate::feed::Feed;
use crate::sign_ins::{Depth, Safe};

/// How often cookies that change between actions, as when a page renews its token, are passed on.
const EXCHANGE_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Browsers {
    browser: Browser,
    settings: Mutex<BrowserSettings>,
    desks: Mutex<HashMap<ThreadId, Followed>>,
    store: Store,
    safe: Safe,
    /// One for the process, so that a secret is masked whichever thread meets it.
    pub(crate) redactor: Redactor,
    feed: Arc<Feed>,
    runtime: Handle,
}

struct Followed {
    desk: Arc<Desk>,
    browser: Browser,
    _follower: AbortOnDropHandle<()>,
}

impl Browsers {
    pub(crate) fn new(settings: BrowserSettings, store: Store, feed: Arc<Feed>) -> Self {
        Self {
            browser: Browser::new(options(&settings)),
            settings: Mutex::new(settings),
            desks: Mutex::default(),
            safe: Safe::new(store.clone()),
            store,
            redactor: Redactor::default(),
            feed,
            runtime: Handle::current(),
        }
    }

    /// Applies the settings to a thread's browser. The shared one starts in the background, to be ready by the
    /// first action.
    pub(crate) fn prepare(&self, thread: &ThreadId, profile: Option<&str>, settings: &BrowserSettings) -> Arc<Desk> {
        self.settings.lock().clone_from(settings);
        let desk = self.desk(thread, profile);
        if let Some(Followed { browser, .. }) = self.desks.lock().get(thread) {
            browser.configure(self.options(profile));
        }
        if profile.is_none() {
            self.browser.warm_up();
        }
        desk
    }

    pub(crate) fn desk(&self, thread: &ThreadId, profile: Option<&str>) -> Arc<Desk> {
        let mut desks = self.desks.lock();
        let followed = desks.entry(thread.clone()).or_insert_with(|| {
            let browser = if profile.is_some() { Browser::new(self.options(profile)) } else { self.browser.clone() };
            let desk = self.new_desk(&browser, thread, profile);
            let follower = self.runtime.spawn(follow(desk.clone(), thread.clone(), self.feed.clone()));
            Followed { desk, browser, _follower: AbortOnDropHandle::new(follower) }
        });
        followed.desk.clone()
    }

    /// A desk that belongs to no thread, for building tools that are only to be listed.
    pub(crate) fn idle_desk(&self) -> Arc<Desk> {
        self.new_desk(&self.browser, &ThreadId(String::new()), None)
    }

    /// The browser of the threads that have no persistent profile.
    pub(crate) fn shared(&self) -> Browser {
        self.browser.clone()
    }

    pub(crate) fn existing(&self, thread: &ThreadId) -> Option<Arc<Desk>> {
        self.desks.lock().get(thread).map(|followed| followed.desk.clone())
    }

    pub(crate) fn all(&self) -> Vec<Arc<Desk>> {
        self.desks.lock().values().map(|followed| followed.desk.clone()).collect()
    }

    pub(crate) fn state(&self, thread: &ThreadId) -> BrowserState {
        let state = |desk: Arc<Desk>| shown(&desk, &desk.context.status().borrow().clone());
        self.existing(thread).map(state).unwrap_or_default()
    }

    pub(crate) async fn close(&self, thread: &ThreadId) {
        if let Some(desk) = self.existing(thread) {
            desk.close_browser().await;
        }
    }

    /// Frees a profile from the threads of this process that have only left it open.
    pub(crate) async fn release_profile(&self, profile: &str) {
        for desk in self.all() {
            if desk.profile.as_deref() == Some(profile) && !desk.is_in_use() {
                desk.close_browser().await;
            }
        }
    }

    /// For a thread that was deleted.
    pub(crate) fn discard(&self, thread: &ThreadId) {
        self.runtime.spawn(self.release(thread));
    }

    /// Forgets a desk at once. The future closes its browser.
    pub(crate) fn release(&self, thread: &ThreadId) -> impl Future<Output = ()> + use<> {
        let desk = self.desks.lock().remove(thread).map(|followed| followed.desk);
        if desk.is_some() && *thread != thread.root() {
            self.feed.send(&Event::Browser { thread: thread.clone(), state: BrowserState::default() });
        }
        async move {
            if let Some(desk) = desk {
                desk.close_browser().await;
            }
        }
    }

    pub(crate) async fn shutdown(&self) {
        join_all(self.all().iter().map(|desk| desk.close_browser())).await;
        self.browser.shutdown().await;
        self.desks.lock().clear();
    }

    fn new_desk(&self, browser: &Browser, thread: &ThreadId, profile: Option<&str>) -> Arc<Desk> {
        let (context, profile) = (browser.context(self.store.folder(&thread.root())), profile.map(str::to_owned));
        Arc::new(Desk::new(context, profile, self.store.clone(), self.safe.clone(), self.redactor.clone()))
    }

    fn options(&self, profile: Option<&str>) -> Options {
        Options { profile: profile.map(|name| self.store.profile_folder(name)), ..options(&self.settings.lock()) }
    }
}

async fn follow(desk: Arc<Desk>, thread: ThreadId, feed: Arc<Feed>) {
    let mut status = desk.context.status();
    let announce = async {
        while status.changed().await.is_ok() {
            let now = status.borrow_and_update().clone();
            feed.send(&Event::Browser { thread: thread.clone(), state: shown(&desk, &now) });
        }
    };
    let exchange = async {
        loop {
            tokio::time::sleep(EXCHANGE_INTERVAL).await;
            desk.exchange(Depth::Cookies).await;
        }
    };
    tokio::join!(announce, exchange);
}

fn shown(desk: &Desk, status: &Status) -> BrowserState {
    let mut state = state_of(status);
    for tab in &mut state.tabs {
        (tab.title, tab.url) = (desk.redactor().redact(&tab.title), desk.redactor().redact(&tab.url));
    }
    state.sign_in_offer.take_if(|_| desk.profile.is_some());
    state
}
