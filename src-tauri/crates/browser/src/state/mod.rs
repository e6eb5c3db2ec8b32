//! What is known of a context's tabs and frames, kept up to date by the browser's events.

mod failures;
mod tab;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::BrowserContextId;
use chromiumoxide::cdp::browser_protocol::page::BringToFrontParams;
use chromiumoxide::cdp::browser_protocol::target::{CloseTargetParams, DisposeBrowserContextParams};
use tokio::time::Instant;
use url::Url;

pub(crate) use self::failures::explain;
pub(crate) use self::tab::{Frame, Health, Navigation, Tab};
use crate::browser::Running;
use crate::cdp::Session;
use crate::downloads::Downloads;
use crate::events::{Event, Target};
use crate::intercept::Traffic;
use crate::limits::SocketRules;
use crate::live::Live;
use crate::remote::Guest;
use crate::storage::BACK_ROOM;
use crate::{Driver, Error, Remote, Viewport};

/// How long a window that a page has asked for may take to appear, and then to start loading.
const POPUP_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct State {
    pub(crate) link: Option<Link>,
    /// Where it is to open next.
    pub(crate) wanted: Option<Remote>,
    pub(crate) tabs: Vec<Tab>,
    current: Option<String>,
    pub(crate) downloads: Downloads,
    pub(crate) live: Live,
    pub(crate) awaited_popup: Option<AwaitedPopup>,
    pub(crate) traffic: Traffic,
    pub(crate) sockets: SocketRules,
    /// Of every page that a tab has shown.
    pub(crate) origins: BTreeSet<String>,
}

pub(crate) struct AwaitedPopup {
    pub(crate) until: Instant,
    blank: bool,
}

/// The context's counterpart in the browser, which goes when this does.
pub(crate) struct Link {
    pub(crate) running: Arc<Running>,
    /// `None` for the browser's default context, as in a persistent profile.
    pub(crate) id: Option<BrowserContextId>,
    pub(crate) life: u64,
    pub(crate) viewport: Viewport,
}

impl Link {
    pub(crate) fn guest(&self) -> Option<&Arc<Guest>> {
        self.running.attachment()?.guest.as_ref()
    }

    /// Set where Errand's tabs stand among the person's, in one context.
    pub(crate) fn guest_among_others(&self) -> Option<&Arc<Guest>> {
        self.guest().filter(|_| self.id.is_none())
    }

    /// Closes a tab, unless Errand did not open it.
    pub(crate) fn dismiss(&self, tab: &Tab) {
        if !self.guest().is_some_and(|guest| guest.give_back(&self.running.root, tab)) {
            self.running.root.post(CloseTargetParams::new(tab.id.clone()));
        }
    }

    fn holds(&self, target: &Target) -> bool {
        self.id.as_ref().is_some_and(|id| target.browser_context_id.as_deref() == Some(id.as_ref()))
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.id.take().into_iter().for_each(|id| self.running.root.post(DisposeBrowserContextParams::new(id)));
    }
}

impl State {
    pub(crate) fn tab(&self, id: &str) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    pub(crate) fn tab_mut(&mut self, id: &str) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    pub(crate) fn current(&self) -> Option<&Tab> {
        self.tab(self.current.as_deref()?)
    }

    pub(crate) fn index_of(&self, id: &str) -> Option<usize> {
        self.tabs.iter().position(|tab| tab.id == id)
    }

    pub(crate) fn select(&mut self, id: &str) {
        if let Some(tab) = self.tab(id) {
            if self.tabs.len() > 1 {
                tab.session.post(BringToFrontParams {});
            }
            self.current = Some(id.to_owned());
            self.live.highlight = None;
        }
    }

    /// The tab that opened it becomes current, or else the last one.
    pub(crate) fn remove_tab(&mut self, id: &str) {
        let Some(index) = self.index_of(id) else { return };
        let closed = self.tabs.remove(index);
        if self.current.as_deref() == Some(id) {
            let opener = closed.opener.as_deref().and_then(|opener| self.tab(opener));
            match opener.or(self.tabs.last()).map(|tab| tab.id.clone()) {
                Some(next) => self.select(&next),
                None => self.current = None,
            }
        }
    }

    /// Returns the browser that it was open in.
    pub(crate) fn close(&mut self) -> Option<Arc<Running>> {
        let link = self.link.take();
        if let Some(link) = link.as_ref().filter(|link| link.guest_among_others().is_some()) {
            self.tabs.iter().for_each(|tab| link.dismiss(tab));
        }
        *self = Self {
            wanted: self.wanted.take(),
            live: std::mem::take(&mut self.live),
            sockets: std::mem::take(&mut self.sockets),
            ..Self::default()
        };
        (self.live.highlight, self.live.signed_in_by_hand, self.live.driver) = (None, None, Driver::Agent);
        link.map(|link| link.running.clone())
    }

    /// Set if the browser that it is open in has gone.
    pub(crate) fn ending(&self) -> Option<Error> {
        self.link.as_ref().filter(|_| !self.is_connected()).map(|link| link.running.root.ending())
    }

    pub(crate) fn remote(&self) -> Option<&Remote> {
        match self.link.as_ref().filter(|_| self.is_connected()) {
            Some(link) => link.running.attachment().map(|attachment| &attachment.remote),
            None => self.wanted.as_ref(),
        }
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.running.root.is_connected())
    }

    /// Returns whether the event was about this context.
    pub(crate) fn apply(&mut self, session: &Session, event: &Event) -> bool {
        let ours = self.follow(session, event);
        let Some(link) = &self.link else { return ours };
        // A tab has no use for its workers, but what they send is still its own.
        if let Some(guest) = link.guest().filter(|_| ours || self.tabs.iter().any(|tab| tab.owns(session))) {
            guest.note(event);
        }
        if let (Event::Attached { session_id, .. }, true) = (event, ours) {
            let session = session.child(session_id);
            if !self.sockets.is_empty() {
                self.sockets.apply(&session);
            }
            if link.running.attachment().is_some() {
                Guest::prepare(&session, link.guest_among_others().is_some());
            }
        }
        ours
    }

    fn follow(&mut self, session: &Session, event: &Event) -> bool {
        let Some(link) = &self.link else { return false };
        match event {
            Event::Disconnected => {
                if !self.is_connected() {
                    self.tabs.clear();
                }
                false
            }
            Event::Attached { session_id, target_info } if session.id.is_none() => {
                let ours = match link.guest_among_others() {
                    Some(guest) => guest.claims(target_info, &self.tabs),
                    None => link.id.is_none() || link.holds(target_info),
                };
                if ours && target_info.r#type == "page" && target_info.url != BACK_ROOM {
                    let viewport = Some(link.viewport).filter(|_| !link.running.started_with.for_person);
                    self.add_tab(target_info, session.child(session_id), viewport);
                }
                ours
            }
            Event::Detached { session_id } if session.id.is_none() => {
                let closed = self.tabs.iter().find(|tab| tab.session.id.as_deref() == Some(session_id));
                closed.map(|tab| tab.id.clone()).inspect(|id| self.remove_tab(id)).is_some()
            }
            Event::TargetCreated { target_info } => link.holds(target_info),
            Event::TargetChanged { target_info } => {
                // A page with no title yet is given its address as one.
                let titled =
                    self.tab_mut(&target_info.target_id).filter(|_| !target_info.url.contains(&target_info.title));
                titled.map(|tab| tab.title.clone_from(&target_info.title)).is_some()
            }
            Event::DownloadBegan { frame_id, guid, suggested_filename } => {
                let Some(frame) = self.tabs.iter_mut().find_map(|tab| tab.frames.get_mut(frame_id)) else {
                    return false;
                };
                frame.navigation = Navigation::Idle;
                self.downloads.begin(link, guid, suggested_filename);
                true
            }
            Event::DownloadProgressed { guid, state, received_bytes, file_path } => {
                self.downloads.progress(link, guid, state, *received_bytes, file_path.as_deref())
            }
            _ => {
                let Some(tab) = self.tabs.iter_mut().find(|tab| tab.owns(session)) else { return false };
                match event {
                    Event::WindowOpened { url, user_gesture: true } => {
                        let blank = url.is_empty() || url == "about:blank";
                        self.awaited_popup = Some(AwaitedPopup { until: Instant::now() + POPUP_PATIENCE, blank });
                    }
                    Event::Navigated { frame, .. } if frame.id == tab.id => {
                        self.live.highlight = None;
                        let page = Url::parse(&frame.url).ok().filter(|url| url.scheme().starts_with("http"));
                        self.origins.extend(page.map(|page| page.origin().ascii_serialization()));
                    }
                    _ => {}
                }
                tab.apply(session, event)
            }
        }
    }

    fn add_tab(&mut self, target: &Target, session: Session, viewport: Option<Viewport>) {
        let mut tab = Tab::new(target, session, viewport);
        if self.awaited_popup.take().is_some_and(|popup| !popup.blank) {
            tab.expect_navigation(POPUP_PATIENCE);
        }
        // The agent moves to a new tab when its action has settled. A person expects to be there at once.
        if self.current.is_none() || self.live.driver != Driver::Agent {
            self.current = Some(tab.id.clone());
        }
        self.tabs.push(tab);
    }
}
