//! One tab: its frames, each with the session that reaches it, and what it is loading or waiting on.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::emulation::{SetDeviceMetricsOverrideParams, SetFocusEmulationEnabledParams};
use chromiumoxide::cdp::browser_protocol::{network, page};
use tokio::time::Instant;
use url::Url;

use super::explain;
use crate::browser::attach_paused;
use crate::cdp::Session;
use crate::events::{CommittedFrame, Event, Target};
use crate::world::{self, World};
use crate::{ConsoleMessage, Dialog, Viewport};

/// How long a navigation that a page has asked for may take to start. Some never do, such as `mailto:`.
const START_PATIENCE: Duration = Duration::from_millis(700);
const RELOAD_PATIENCE: Duration = Duration::from_secs(5);

pub(crate) struct Tab {
    /// Also the id of its main frame.
    pub(crate) id: String,
    pub(crate) session: Session,
    pub(crate) opener: Option<String>,
    pub(crate) opened_at: Instant,
    pub(crate) url: String,
    pub(crate) title: String,
    pub(crate) frames: HashMap<String, Frame>,
    pub(crate) health: Health,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) chooser: Option<Chooser>,
    pub(crate) drag: Option<serde_json::Value>,
    /// Collected only while somebody asks for them.
    pub(crate) console: Vec<ConsoleMessage>,
    /// Scripts and styles on their way, which the page's own world cannot count.
    pub(crate) resources: HashMap<String, Instant>,
    /// Why the main document is not the page that was asked for.
    pub(crate) failure: Option<String>,
    /// When a navigation last ended with no new document, as one does that turns into a download.
    pub(crate) aborted_at: Option<Instant>,
    /// The origin that answered the current page's request by asking for an HTTP sign-in.
    pub(crate) challenger: Option<String>,
    /// The last address that was let through for its main frame.
    pub(crate) last_requested: Option<Url>,
    /// That request sent a form, which a reload would send again.
    pub(crate) posted: bool,
    /// When each request that a script sent began, until it ends.
    pub(crate) sending: HashMap<String, Instant>,
    /// What went wrong with documents that have yet to commit, by loader.
    verdicts: HashMap<String, String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Health {
    Sound,
    /// It failed to answer, and may only be busy.
    Busy {
        since: Instant,
    },
    /// A script in it had to be stopped.
    Interrupted,
    /// Its scripts hang again as soon as they are stopped.
    Hung,
    Crashed,
}

pub(crate) struct Chooser {
    pub(crate) frame: String,
    pub(crate) session: Session,
    pub(crate) node: i64,
    pub(crate) multiple: bool,
    pub(crate) opened_at: Instant,
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub(crate) parent: Option<String>,
    pub(crate) session: Session,
    /// Unique in this process, and new for every document.
    pub(crate) document: u64,
    pub(crate) committed_at: Instant,
    pub(crate) navigation: Navigation,
    pub(crate) world: Option<World>,
    /// Whether its parent's world knows which element holds it.
    pub(crate) adopted: bool,
    /// Counts its failures to answer. One that keeps hanging is left alone, so that it cannot slow every step.
    pub(crate) strikes: u8,
    pub(crate) url: String,
    /// It is the browser's own page, in place of `url`.
    pub(crate) is_error_page: bool,
    /// A secret was put into this document.
    pub(crate) was_filled: bool,
    /// How many of the context's secrets have been considered for its world.
    pub(crate) secrets_told: usize,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Navigation {
    Idle,
    Expected {
        until: Instant,
    },
    /// Chromium holds back commands to the frame until this ends.
    Started {
        url: String,
        loader: String,
        at: Instant,
    },
}

impl Frame {
    fn new(parent: Option<String>, session: Session) -> Self {
        static DOCUMENTS: AtomicU64 = AtomicU64::new(1);
        Self {
            parent,
            session,
            document: DOCUMENTS.fetch_add(1, Ordering::Relaxed),
            committed_at: Instant::now(),
            navigation: Navigation::Idle,
            world: None,
            adopted: false,
            strikes: 0,
            url: String::new(),
            is_error_page: false,
            was_filled: false,
            secrets_told: 0,
        }
    }

    pub(crate) fn is_silent(&self) -> bool {
        self.strikes >= 2
    }

    pub(crate) fn is_navigating(&self) -> bool {
        matches!(self.navigation, Navigation::Started { .. })
    }
}

impl Tab {
    /// With no viewport, the tab is the person's own.
    pub(super) fn new(target: &Target, session: Session, viewport: Option<Viewport>) -> Self {
        prepare(&session);
        let id = target.target_id.clone();
        let tab = Self {
            frames: HashMap::from([(id.clone(), Frame::new(None, session.clone()))]),
            id,
            session,
            opener: target.opener_id.clone(),
            opened_at: Instant::now(),
            url: if target.url.is_empty() { "about:blank".to_owned() } else { target.url.clone() },
            title: String::new(),
            health: Health::Sound,
            dialog: None,
            chooser: None,
            drag: None,
            console: Vec::new(),
            resources: HashMap::new(),
            failure: None,
            aborted_at: None,
            challenger: None,
            last_requested: None,
            posted: false,
            sending: HashMap::new(),
            verdicts: HashMap::new(),
        };
        match viewport {
            Some(viewport) => tab.resize(viewport),
            None => tab.session.post(page::SetInterceptFileChooserDialogParams::new(false)),
        }
        tab
    }

    pub(crate) fn resize(&self, Viewport { width, height, scale }: Viewport) {
        self.session.post(SetDeviceMetricsOverrideParams {
            screen_width: Some(width.into()),
            screen_height: Some(height.into()),
            ..SetDeviceMetricsOverrideParams::new(width, height, scale, false)
        });
    }

    pub(crate) fn main(&self) -> Option<&Frame> {
        self.frames.get(&self.id)
    }

    pub(crate) fn expect_navigation(&mut self, patience: Duration) {
        self.set_navigation(&self.id.clone(), Navigation::Expected { until: Instant::now() + patience });
    }

    pub(crate) fn set_navigation(&mut self, frame: &str, navigation: Navigation) {
        if let Some(frame) = self.frames.get_mut(frame) {
            frame.navigation = navigation;
        }
    }

    pub(crate) fn owns(&self, session: &Session) -> bool {
        self.frames.values().any(|frame| frame.session.id == session.id)
    }

    /// Returns false only for a target that the tab has no use for, such as a worker.
    pub(super) fn apply(&mut self, session: &Session, event: &Event) -> bool {
        match event {
            Event::Attached { session_id, target_info } if target_info.r#type == "iframe" => {
                self.attach_frame(target_info, session.child(session_id));
            }
            Event::Attached { .. } => return false,
            Event::Detached { session_id } => {
                self.frames.retain(|_, frame| frame.session.id.as_deref() != Some(session_id));
            }
            Event::Crashed {} if session.id == self.session.id => self.health = Health::Crashed,
            Event::FrameAttached { frame_id, parent_frame_id } => {
                self.frames.insert(frame_id.clone(), Frame::new(Some(parent_frame_id.clone()), session.clone()));
            }
            Event::FrameDetached { frame_id, reason } if reason.as_deref() != Some("swap") => {
                self.remove_descendants(frame_id);
                self.frames.remove(frame_id);
            }
            Event::DialogOpened(dialog) => self.dialog = Some(dialog.clone()),
            Event::DialogClosed { result } => {
                if self.dialog.take().is_some_and(|dialog| dialog.kind == "beforeunload" && !result) {
                    self.set_navigation(&self.id.clone(), Navigation::Idle);
                }
            }
            Event::ChooserOpened { frame_id, mode, backend_node_id } => {
                let (session, multiple) = (session.clone(), mode == "selectMultiple");
                self.chooser = Some(Chooser {
                    frame: frame_id.clone(),
                    session,
                    node: *backend_node_id,
                    multiple,
                    opened_at: Instant::now(),
                });
            }
            Event::DragStarted { data } => self.drag = Some(data.clone()),
            Event::Logged { .. } | Event::Thrown { .. } | Event::BrowserLogged { .. } => {
                self.console.extend(ConsoleMessage::of(event));
            }
            _ => self.follow_loading(session, event),
        }
        true
    }

    fn follow_loading(&mut self, session: &Session, event: &Event) {
        match event {
            Event::NavigationRequested { frame_id, disposition }
                if disposition == "currentTab" && !self.is_navigating(frame_id) =>
            {
                self.set_navigation(frame_id, Navigation::Expected { until: Instant::now() + START_PATIENCE });
            }
            Event::NavigationStarted { frame_id, url, loader_id, navigation_type }
                if !navigation_type.to_lowercase().contains("samedocument") =>
            {
                self.start_navigation(frame_id, url, loader_id);
            }
            Event::RequestSent { request_id, frame_id: Some(frame), r#type: Some(kind), request } => match &**kind {
                "Document" => self.start_navigation(frame, &request.url, request_id),
                "Script" | "Stylesheet" => drop(self.resources.insert(request_id.clone(), Instant::now())),
                "Fetch" | "XHR" | "Ping" => drop(self.sending.insert(request_id.clone(), Instant::now())),
                _ => {}
            },
            Event::Responded { request_id, r#type, response } if r#type == "Document" && response.status >= 400 => {
                let status = format!("the site answered {} {}", response.status, response.status_text);
                self.verdicts.insert(request_id.clone(), status.trim_end().to_owned());
            }
            Event::Responded { request_id, .. } => drop(self.sending.remove(request_id)),
            Event::RequestFinished { request_id } => self.end_request(request_id),
            Event::RequestFailed { request_id, error_text } => self.fail_request(request_id, error_text),
            Event::Navigated { frame, r#type } => {
                self.commit(session, frame);
                // In a browser that Errand did not start, a cached page can come back, and announces no frames.
                if r#type.as_deref() == Some("BackForwardCacheRestore") {
                    self.expect_navigation(RELOAD_PATIENCE);
                    session.post(page::ReloadParams::default());
                }
            }
            Event::NavigatedWithin { frame_id, url } => {
                if !self.is_navigating(frame_id) {
                    self.set_navigation(frame_id, Navigation::Idle);
                }
                if *frame_id == self.id {
                    self.url.clone_from(url);
                }
            }
            Event::StoppedLoading { frame_id } if self.is_navigating(frame_id) => {
                self.abort_navigation(frame_id);
            }
            _ => {}
        }
    }

    pub(crate) fn is_navigating(&self, frame: &str) -> bool {
        self.frames.get(frame).is_some_and(Frame::is_navigating)
    }

    fn start_navigation(&mut self, frame: &str, url: &str, loader: &str) {
        let started = Navigation::Started { url: url.to_owned(), loader: loader.to_owned(), at: Instant::now() };
        self.set_navigation(frame, started);
    }

    fn abort_navigation(&mut self, frame: &str) {
        self.set_navigation(frame, Navigation::Idle);
        self.aborted_at = Some(Instant::now());
    }

    fn end_request(&mut self, request: &str) {
        self.resources.remove(request);
        self.sending.remove(request);
    }

    fn fail_request(&mut self, request: &str, error: &str) {
        self.end_request(request);
        let loading = self.frames.iter().find(|(_, frame)| match &frame.navigation {
            Navigation::Started { loader, .. } => loader == request,
            _ => false,
        });
        match loading.map(|(id, _)| id.clone()) {
            Some(frame) if error == "net::ERR_ABORTED" => self.abort_navigation(&frame),
            Some(_) => drop(self.verdicts.entry(request.to_owned()).or_insert_with(|| explain(error))),
            None => {}
        }
    }

    fn commit(&mut self, session: &Session, committed: &CommittedFrame) {
        self.remove_descendants(&committed.id);
        let url = committed.unreachable_url.as_ref().unwrap_or(&committed.url);
        let verdict = self.verdicts.remove(&committed.loader_id);
        if let Some(frame) = self.frames.get_mut(&committed.id) {
            let fresh = Frame::new(frame.parent.take(), session.clone());
            // A new tab's empty document can arrive after its first real navigation has started.
            let overtaken =
                matches!(&frame.navigation, Navigation::Started { loader, .. } if *loader != committed.loader_id);
            let navigation = if overtaken { frame.navigation.clone() } else { Navigation::Idle };
            *frame = Frame {
                adopted: frame.adopted,
                url: url.clone(),
                navigation,
                is_error_page: committed.unreachable_url.is_some(),
                ..fresh
            };
        }
        if committed.id == self.id {
            self.url.clone_from(url);
            self.failure = verdict.or_else(|| committed.unreachable_url.as_ref().map(|_| explain("")));
            self.title.clear();
            self.health = Health::Sound;
            self.chooser = None;
            self.resources.clear();
            self.sending.clear();
            self.verdicts.clear();
        }
    }

    /// For a frame that had loaded before Errand came.
    pub(crate) fn learn_frame(&mut self, session: &Session, loaded: &CommittedFrame, parent: Option<&str>) {
        let fresh = || Frame::new(parent.map(str::to_owned), session.clone());
        let frame = self.frames.entry(loaded.id.clone()).or_insert_with(fresh);
        frame.is_error_page = loaded.unreachable_url.is_some();
        frame.url.clone_from(loaded.unreachable_url.as_ref().unwrap_or(&loaded.url));
    }

    fn attach_frame(&mut self, target: &Target, session: Session) {
        prepare(&session);
        let known = self.frames.remove(&target.target_id);
        let navigation = known.as_ref().map_or(Navigation::Idle, |frame| frame.navigation.clone());
        let parent = known.and_then(|frame| frame.parent).or_else(|| target.parent_frame_id.clone());
        let frame = Frame { navigation, url: target.url.clone(), ..Frame::new(parent, session) };
        self.frames.insert(target.target_id.clone(), frame);
    }

    fn remove_descendants(&mut self, parent: &str) {
        let children = self.frames.extract_if(|_, frame| frame.parent.as_deref() == Some(parent));
        for (child, _) in children.collect::<Vec<_>>() {
            self.remove_descendants(&child);
        }
    }
}

/// Sets up a tab or an out-of-process frame while it is still paused.
fn prepare(session: &Session) {
    session.post(page::EnableParams::default());
    session.post(page::AddScriptToEvaluateOnNewDocumentParams::new(world::hook_source()));
    session.post(page::SetInterceptFileChooserDialogParams::new(true));
    // Only the events are wanted, so no bodies are kept.
    session.post(network::EnableParams {
        max_total_buffer_size: Some(1),
        max_resource_buffer_size: Some(1),
        max_post_data_size: Some(1),
        ..network::EnableParams::default()
    });
    // Otherwise a tab that opens another is taken to be hidden, and stops drawing and taking input.
    session.post(SetFocusEmulationEnabledParams::new(true));
    // A service worker that is paused and let go before its script has arrived never starts, so it is left out.
    session.post(attach_paused(&["iframe", "worker"]));
}
