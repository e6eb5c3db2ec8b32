//! The process's one browser, a further one for each persistent profile in use, and each thread's desk, which is
//! in one of those or in a remote browser.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use errand_browser::{Browser, Keep, Options, Remote, Status};
use errand_protocol::{BrowserSettings, BrowserState, Event, ThreadId};
use errand_store::Store;
use errand_tools::browser::{Accounts, state_of};
use errand_vault::Redactor;
use futures::future::join_all;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio_util::task::AbortOnDropHandle;

use crate::browser_download::Download;
use crate::desk::Desk;
use crate::feed::Feed;
use crate::idleness::Idleness;
use crate::settings::Configuration;
use crate::sign_ins::{Depth, Safe};

/// How often cookies that change between actions, as when a page renews its token, are passed on.
const EXCHANGE_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct Browsers {
    browser: Browser,
    configuration: Configuration,
    idleness: Idleness,
    pub(crate) download: Mutex<Option<Download>>,
    desks: Mutex<HashMap<ThreadId, Followed>>,
    store: Store,
    safe: Safe,
    /// One for the process, so that a secret is masked whichever thread meets it.
    pub(crate) redactor: Redactor,
    feed: Arc<Feed>,
    runtime: Handle,
    _reaper: AbortOnDropHandle<()>,
}

struct Followed {
    desk: Arc<Desk>,
    browser: Browser,
    /// Its browser's place in the list of remote ones.
    seat: Option<usize>,
    _follower: AbortOnDropHandle<()>,
}

impl Browsers {
    pub(crate) fn new(configuration: Configuration, store: Store, feed: Arc<Feed>) -> Self {
        let settings = configuration.settings().unwrap_or_default().browser;
        let (browser, idleness) = (Browser::new(configuration.browser_options(&settings)), Idleness::default());
        idleness.configure(&settings);
        Self {
            _reaper: AbortOnDropHandle::new(tokio::spawn(idleness.clone().watch_browser(browser.clone()))),
            browser,
            configuration,
            idleness,
            download: Mutex::default(),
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
        let desk = self.arrange(thread, profile, settings);
        if profile.is_none() && desk.context.remote().is_none() {
            self.browser.warm_up();
        }
        desk
    }

    pub(crate) fn desk(&self, thread: &ThreadId, profile: Option<&str>) -> Arc<Desk> {
        let settings = || self.configuration.settings().unwrap_or_default().browser;
        self.existing(thread)
            .filter(|desk| desk.is_in_use())
            .unwrap_or_else(|| self.arrange(thread, profile, &settings()))
    }

    fn arrange(&self, thread: &ThreadId, profile: Option<&str>, settings: &BrowserSettings) -> Arc<Desk> {
        let shared = self.configuration.browser_options(settings);
        let options = Options { profile: profile.map(|name| self.store.profile_folder(name)), ..shared.clone() };
        self.browser.configure(shared);
        self.idleness.configure(settings);
        let remotes = if profile.is_none() { self.configuration.remotes(settings) } else { Vec::new() };
        let keep = self.keep_for(thread, &remotes);
        let mut desks = self.desks.lock();
        let seated = seat_for(thread, keep, &desks, &remotes);
        let followed = desks.entry(thread.clone()).or_insert_with(|| {
            let browser = if profile.is_some() { Browser::new(options.clone()) } else { self.browser.clone() };
            let desk = self.new_desk(&browser, thread, profile);
            let (feed, idleness, store) = (self.feed.clone(), self.idleness.clone(), self.store.clone());
            let follower = self.runtime.spawn(follow(desk.clone(), thread.clone(), feed, idleness, store));
            Followed { desk, browser, seat: None, _follower: AbortOnDropHandle::new(follower) }
        });
        if profile.is_some() {
            followed.browser.configure(options);
        }
        let (seat, remote) = seated.unzip();
        if followed.desk.context.life().is_none() {
            followed.seat = seat;
        }
        followed.desk.context.set_remote(remote);
        followed.desk.clone()
    }

    /// A routine opens its own first page, perhaps while the person is at work in their tab, so it never takes that.
    fn keep_for(&self, thread: &ThreadId, remotes: &[Remote]) -> Keep {
        match remotes.first().filter(|_| *thread == thread.root()).map_or(Keep::Nothing, Remote::keep) {
            Keep::Tab if self.store.summary(thread).is_ok_and(|summary| summary.routine.is_some()) => Keep::SignIns,
            keep => keep,
        }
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
        self.download.lock().take();
        join_all(self.all().iter().map(|desk| desk.close_browser())).await;
        self.browser.shutdown().await;
        self.desks.lock().clear();
    }

    fn new_desk(&self, browser: &Browser, thread: &ThreadId, profile: Option<&str>) -> Arc<Desk> {
        let (context, profile) = (browser.context(self.store.folder(&thread.root())), profile.map(str::to_owned));
        Arc::new(Desk::new(context, profile, self.store.clone(), self.safe.clone(), self.redactor.clone()))
    }
}

impl Followed {
    fn is_busy(&self) -> bool {
        self.desk.is_in_use() || self.desk.context.life().is_some()
    }
}

/// The first browser is the one whose tab and sign-ins a thread can keep. Otherwise the least busy is chosen.
fn seat_for(
    thread: &ThreadId,
    wanted: Keep,
    desks: &HashMap<ThreadId, Followed>,
    remotes: &[Remote],
) -> Option<(usize, Remote)> {
    let others: Vec<_> = desks.iter().filter(|(id, other)| *id != thread && other.is_busy()).map(|(_, o)| o).collect();
    // Two threads cannot work one tab.
    let has_tab = |other: &&Followed| other.desk.context.remote().is_some_and(|remote| remote.keep() == Keep::Tab);
    let keep = if wanted == Keep::Tab && others.iter().any(has_tab) { Keep::SignIns } else { wanted };
    let load = |seat: &usize| others.iter().filter(|other| other.seat == Some(*seat)).count();
    let seat = if keep == Keep::Nothing { (0..remotes.len()).min_by_key(load)? } else { 0 };
    Some(match remotes.get(seat)?.clone() {
        Remote::Running { address, .. } => (seat, Remote::Running { address, keep }),
        session => (seat, session),
    })
}

async fn follow(desk: Arc<Desk>, thread: ThreadId, feed: Arc<Feed>, idleness: Idleness, store: Store) {
    let mut status = desk.context.status();
    let announce = async {
        while status.changed().await.is_ok() {
            let now = status.borrow_and_update().clone();
            feed.send(&Event::Browser { thread: thread.clone(), state: shown(&desk, &now) });
        }
    };
    let exchange = async {
        loop {
            desk.context.opened().await;
            tokio::time::sleep(EXCHANGE_INTERVAL).await;
            desk.exchange(Depth::Cookies).await;
        }
    };
    tokio::join!(announce, exchange, idleness.watch_desk(&desk, &thread, &store));
}

fn shown(desk: &Desk, status: &Status) -> BrowserState {
    let mut state = state_of(status);
    for tab in &mut state.tabs {
        (tab.title, tab.url) = (desk.redactor().redact(&tab.title), desk.redactor().redact(&tab.url));
    }
    state.sign_in_offer.take_if(|_| desk.signed_in_sites().anywhere);
    state
}
