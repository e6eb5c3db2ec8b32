//! The one Chromium of this process, started when it is first needed and again if it dies.

use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::{CloseParams, GetVersionParams};
use chromiumoxide::cdp::browser_protocol::target::{
    DetachFromTargetParams, FilterEntry, SetAutoAttachParams, SetDiscoverTargetsParams, TargetFilter,
};
use chromiumoxide::cdp::js_protocol::runtime::RunIfWaitingForDebuggerParams;
use parking_lot::Mutex;

use crate::cdp::Session;
use crate::context::Inner as ContextInner;
use crate::events::Event;
use crate::process::Process;
use crate::{Context, Error, Options, Result, find_executable, intercept};

const START_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Browser(Arc<Inner>);

struct Inner {
    options: Mutex<Options>,
    running: tokio::sync::Mutex<Option<Arc<Running>>>,
    contexts: Arc<Mutex<Vec<Weak<ContextInner>>>>,
    /// A browser has one clipboard for all its contexts.
    clipboard: tokio::sync::Mutex<()>,
}

pub(crate) struct Running {
    pub(crate) root: Session,
    pub(crate) process: Process,
    pub(crate) started_with: Options,
}

impl Running {
    /// A persistent profile is written out by an orderly exit.
    async fn end(&self) {
        if self.started_with.profile.is_some() {
            self.root.post(CloseParams {});
            self.process.await_exit().await;
        }
        self.process.end().await;
    }
}

impl Browser {
    /// Starts nothing.
    pub fn new(options: Options) -> Self {
        Self(Arc::new(Inner {
            options: Mutex::new(options),
            running: tokio::sync::Mutex::default(),
            contexts: Arc::default(),
            clipboard: tokio::sync::Mutex::default(),
        }))
    }

    /// Timeouts apply at once and the viewport to contexts opened later. Another executable, or a window, applies
    /// once no context is open.
    pub fn configure(&self, options: Options) {
        *self.0.options.lock() = options;
    }

    /// Starts Chromium in the background. A failure is left for the first action to report.
    pub fn warm_up(&self) {
        let browser = self.clone();
        tokio::spawn(async move { browser.running().await.map(drop) });
    }

    /// Starts Chromium if need be, and returns its name and version.
    pub async fn version(&self) -> Result<String> {
        Ok(self.ready().await?.1)
    }

    /// Nothing opens until the first action. Downloads go to `folder/downloads`.
    pub fn context(&self, folder: PathBuf) -> Context {
        let context = Context::new(self.clone(), folder);
        let mut contexts = self.0.contexts.lock();
        contexts.retain(|context| context.strong_count() > 0);
        contexts.push(Arc::downgrade(&context.0));
        context
    }

    pub async fn shutdown(&self) {
        if let Some(running) = self.0.running.lock().await.take() {
            running.end().await;
        }
    }

    pub(crate) fn options(&self) -> Options {
        self.0.options.lock().clone()
    }

    pub(crate) async fn hold_clipboard(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.0.clipboard.lock().await
    }

    /// A browser that has answered, and its version. The wait holds no lock, so it never delays a shutdown.
    pub(crate) async fn ready(&self) -> Result<(Arc<Running>, String)> {
        let running = self.running().await?;
        if let Ok(Ok(version)) = tokio::time::timeout(START_PATIENCE, running.root.send(GetVersionParams {})).await {
            return Ok((running, version.product));
        }
        let complaint = running.process.complaint();
        running.end().await;
        Err(Error::Launch(complaint))
    }

    async fn running(&self) -> Result<Arc<Running>> {
        let options = self.options();
        let mut slot = self.0.running.lock().await;
        if let Some(running) = &*slot {
            let (old, in_use) = (&running.started_with, Arc::strong_count(running) > 1);
            let as_wanted = (&old.executable, old.visible) == (&options.executable, options.visible);
            if running.root.is_connected() && (as_wanted || in_use) {
                return Ok(running.clone());
            }
            running.end().await;
        }
        let executable = find_executable(options.executable.as_deref())?;
        let (process, writer, reader) = Process::spawn(&executable, &options).map_err(|error| match error.kind() {
            std::io::ErrorKind::WouldBlock => Error::ProfileInUse,
            _ => Error::Launch(error.to_string()),
        })?;
        let contexts = self.0.contexts.clone();
        let root = Session::connect(writer, reader, move |session, event| route(&contexts, session, event));
        intercept::begin(&root);
        let pages = TargetFilter::new(vec![FilterEntry { r#type: Some("page".to_owned()), exclude: None }]);
        root.post(SetDiscoverTargetsParams { discover: true, filter: Some(pages.clone()) });
        root.post(SetAutoAttachParams { filter: Some(pages), ..attach_paused() });
        Ok(slot.insert(Arc::new(Running { root, process, started_with: options })).clone())
    }
}

/// New targets wait for us, so that they are set up before their first script runs.
pub(crate) fn attach_paused() -> SetAutoAttachParams {
    SetAutoAttachParams { flatten: Some(true), ..SetAutoAttachParams::new(true, true) }
}

fn route(contexts: &Mutex<Vec<Weak<ContextInner>>>, session: &Session, event: &Event) {
    let contexts: Vec<_> = contexts.lock().iter().filter_map(Weak::upgrade).collect();
    match event {
        Event::RequestPaused(paused) => return intercept::screen(&contexts, session, paused),
        Event::Challenged { request_id, frame_id, resource_type, auth_challenge } => {
            let page = Some(frame_id.as_str()).filter(|_| resource_type == "Document");
            return intercept::answer(&contexts, session, request_id, page, auth_challenge);
        }
        _ => {}
    }
    let claimed = contexts.iter().any(|context| context.hear(session, event));
    match event {
        Event::Attached { session_id, .. } => {
            session.child(session_id).post(RunIfWaitingForDebuggerParams {});
            if !claimed {
                session.post(DetachFromTargetParams { session_id: Some(session_id.clone().into()) });
            }
        }
        Event::Detached { session_id } => session.child(session_id).abandon_calls(),
        Event::Crashed {} => session.abandon_calls(),
        _ => {}
    }
}
