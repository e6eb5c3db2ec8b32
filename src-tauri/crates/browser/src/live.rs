//! What a person watching needs: the tabs, the element being acted on, and frames for as long as they watch.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use chromiumoxide::cdp::browser_protocol::page::{
    ScreencastFrameAckParams, StartScreencastFormat, StartScreencastParams, StopScreencastParams,
};
use tokio::sync::watch;
use tokio::task::AbortHandle;

use crate::cdp::Session;
use crate::state::{Frame, State};
use crate::{Context, Dialog, Driver, Error, Rect};

const CAST_RETRY: Duration = Duration::from_millis(25);
/// In pixels.
const NARROWEST_FRAME: u32 = 64;
const WIDEST_FRAME: u32 = 1920;

/// A context is closed when it has no tabs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub tabs: Vec<TabStatus>,
    pub highlight: Option<Highlight>,
    pub driver: Driver,
    pub dialog: Option<Dialog>,
    /// The origin at which the person last gave a password themselves.
    pub signed_in_by_hand: Option<String>,
    /// The name of the remote browser that the tabs are in.
    pub remote: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TabStatus {
    pub title: String,
    pub url: String,
    pub current: bool,
    pub loading: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Highlight {
    pub action: u64,
    /// In fractions of the viewport.
    pub bounds: Rect,
}

#[derive(Default)]
pub(crate) struct Live {
    watchers: usize,
    width: Option<u32>,
    casting: Option<Cast>,
    actions: u64,
    pub(crate) highlight: Option<Highlight>,
    pub(crate) driver: Driver,
    pub(crate) was_taken: bool,
    pub(crate) signed_in_by_hand: Option<String>,
}

/// The current tab's picture. It streams while this is held, across the context closing and opening again.
pub struct Frames {
    context: Context,
    painted: watch::Receiver<Option<Arc<str>>>,
}

impl Context {
    pub fn status(&self) -> watch::Receiver<Status> {
        self.0.status.subscribe()
    }

    pub fn watch(&self) -> Frames {
        let mut painted = self.0.painted.subscribe();
        // A still page sends nothing new, so a second watcher starts from the frame that the first one has.
        painted.mark_changed();
        self.0.update(|state| state.live.watchers += 1);
        Frames { context: self.clone(), painted }
    }
}

impl Frames {
    /// Has Chromium shrink the frames to this many pixels across, which costs it less than sending them whole.
    pub fn fit(&self, width: u32) {
        self.context.0.update(|state| state.live.width = Some(width.clamp(NARROWEST_FRAME, WIDEST_FRAME)));
    }

    /// The newest JPEG. Frames that arrived before it are never decoded.
    pub async fn next(&mut self) -> Option<Vec<u8>> {
        loop {
            self.painted.changed().await.ok()?;
            let frame = self.painted.borrow_and_update().clone();
            if let Some(jpeg) = frame.and_then(|frame| BASE64_STANDARD.decode(&*frame).ok()) {
                return Some(jpeg);
            }
        }
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        let unwatched = self.context.0.update(|state| {
            state.live.watchers -= 1;
            state.live.watchers == 0
        });
        if unwatched {
            self.context.0.painted.send_replace(None);
        }
    }
}

/// Streams a tab until it is dropped.
struct Cast {
    session: Session,
    width: u32,
    starting: AbortHandle,
}

impl Cast {
    /// Chromium refuses to start one in the middle of a navigation, so it is asked until it agrees.
    fn start(session: Session, width: u32) -> Self {
        let request = StartScreencastParams {
            format: Some(StartScreencastFormat::Jpeg),
            quality: Some(75),
            max_width: Some(width.into()),
            max_height: Some(WIDEST_FRAME.into()),
            ..StartScreencastParams::default()
        };
        let tab = session.clone();
        let starting = tokio::spawn(async move {
            while tab.send(request.clone()).await == Err(Error::PageChanged) {
                tokio::time::sleep(CAST_RETRY).await;
            }
        });
        Self { session, width, starting: starting.abort_handle() }
    }
}

impl Drop for Cast {
    fn drop(&mut self) {
        self.starting.abort();
        self.session.post(StopScreencastParams {});
    }
}

impl State {
    pub(crate) fn status(&self) -> Status {
        let current = self.current().map(|tab| &tab.id);
        let tabs = self.tabs.iter().map(|tab| TabStatus {
            title: tab.title.clone(),
            url: tab.url.clone(),
            current: Some(&tab.id) == current,
            loading: tab.main().is_some_and(Frame::is_navigating),
        });
        Status {
            tabs: tabs.collect(),
            highlight: self.live.highlight,
            driver: self.live.driver,
            dialog: self.current().and_then(|tab| tab.dialog.clone()),
            signed_in_by_hand: self.live.signed_in_by_hand.clone(),
            remote: self.remote().filter(|_| !self.tabs.is_empty()).map(|remote| remote.name().to_owned()),
        }
    }

    pub(crate) fn highlight(&mut self, bounds: Rect) {
        let Some(link) = &self.link else { return };
        let bounds = bounds.as_share_of(Rect::sized(link.viewport.width.into(), link.viewport.height.into()));
        self.live.actions += 1;
        self.live.highlight = Some(Highlight { action: self.live.actions, bounds });
    }

    /// Keeps the screencast on the current tab while it is watched, and off otherwise.
    pub(crate) fn sync_screencast(&mut self) {
        let wanted = self.current().filter(|_| self.live.watchers > 0).map(|tab| tab.session.clone());
        let width = self.live.width.unwrap_or(WIDEST_FRAME);
        let casting = self.live.casting.as_ref().map(|cast| (&cast.session.id, cast.width));
        if wanted.as_ref().map(|session| (&session.id, width)) != casting {
            // The old one must stop first, as it may be the same tab's.
            self.live.casting = None;
            self.live.casting = wanted.map(|session| Cast::start(session, width));
        }
    }

    /// Answers at once: Chromium drops frames while it waits, and the one dropped could be the last.
    pub(crate) fn acknowledge_paint(&self, session: &Session, frame: i64) -> bool {
        let ours = self.live.casting.as_ref().is_some_and(|cast| cast.session.id == session.id);
        if ours {
            session.post(ScreencastFrameAckParams::new(frame));
        }
        ours
    }
}
