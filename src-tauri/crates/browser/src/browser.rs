//! The one Chromium of this process, started when it is first needed and again if it dies.

use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::{CloseParams, GetVersionParams, GetVersionReturns};
use chromiumoxide::cdp::browser_protocol::target::{
    FilterEntry, SetAutoAttachParams, SetDiscoverTargetsParams, TargetFilter,
};
use chromiumoxide::cdp::js_protocol::runtime::RunIfWaitingForDebuggerParams;
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::cdp::{Peer, Session};
use crate::context::Inner as ContextInner;
use crate::events::Event;
use crate::process::Process;
use crate::proxy::OpenProxy;
use crate::remote::Attachment;
use crate::{Context, Error, Options, Result, find_executable, intercept};

const START_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Browser(Arc<Inner>);

struct Inner {
    options: Mutex<Options>,
    running: tokio::sync::Mutex<Option<Arc<Running>>>,
    contexts: Arc<Mutex<Vec<Weak<ContextInner>>>>,
    last_wanted: Mutex<Instant>,
}

pub(crate) struct Running {
    pub(crate) root: Session,
    pub(crate) host: Host,
    pub(crate) started_with: Options,
}

pub(crate) enum Host {
    Own(Process),
    Attached(Attachment),
}

impl Running {
    pub(crate) fn attachment(&self) -> Option<&Attachment> {
        match &self.host {
            Host::Own(_) => None,
            Host::Attached(attachment) => Some(attachment),
        }
    }

    /// The folder, on the browser's computer, in which it leaves downloads.
    pub(crate) fn staging(&self) -> PathBuf {
        match &self.host {
            Host::Own(process) => process.staging(),
            Host::Attached(attachment) => attachment.staging.clone(),
        }
    }

    /// Ends Errand's own browser, and only leaves another.
    pub(crate) async fn end(&self) {
        let process = match &self.host {
            Host::Own(process) => process,
            Host::Attached(attachment) => return attachment.end().await,
        };
        // A persistent profile is written out by an orderly exit.
        if self.started_with.profile.is_some() {
            self.root.post(CloseParams {});
            process.await_exit().await;
        }
        process.end().await;
    }

    /// Ends a browser that gives no answer.
    async fn greet(&self) -> Result<GetVersionReturns> {
        if let Ok(Ok(version)) = tokio::time::timeout(START_PATIENCE, self.root.send(GetVersionParams {})).await {
            return Ok(version);
        }
        let complaint = if let Host::Own(process) = &self.host { process.complaint() } else { String::new() };
        self.end().await;
        Err(Error::Launch(complaint))
    }

    fn serves(self: &Arc<Self>, wanted: &Options) -> bool {
        let (old, in_use) = (&self.started_with, Arc::strong_count(self) > 1);
        let as_wanted = (&old.executable, old.visible, old.ordinary, &old.proxy)
            == (&wanted.executable, wanted.visible, wanted.ordinary, &wanted.proxy);
        self.root.is_connected() && (as_wanted || in_use)
    }
}

impl Browser {
    /// Starts nothing.
    pub fn new(options: Options) -> Self {
        Self(Arc::new(Inner {
            options: Mutex::new(options),
            running: tokio::sync::Mutex::default(),
            contexts: Arc::default(),
            last_wanted: Mutex::new(Instant::now()),
        }))
    }

    /// Timeouts apply at once and the viewport to contexts opened later. Whatever else Chromium is started
    /// with applies once no context is open.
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

    /// Ends Chromium if no context is open in it, and none has been asked for in this long.
    pub async fn end_if_unused(&self, unwanted_for: Duration) {
        let mut slot = self.0.running.lock().await;
        let is_unwanted = self.0.last_wanted.lock().elapsed() >= unwanted_for;
        if let Some(running) = slot.take_if(|running| is_unwanted && Arc::strong_count(running) == 1) {
            running.end().await;
        }
    }

    pub(crate) fn options(&self) -> Options {
        self.0.options.lock().clone()
    }

    /// A browser has one clipboard for all its contexts, and two addresses may lead to one browser.
    pub(crate) async fn hold_clipboard(&self) -> tokio::sync::MutexGuard<'_, ()> {
        static CLIPBOARD: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        CLIPBOARD.lock().await
    }

    /// A browser that has answered, and its version. The wait holds no lock, so it never delays a shutdown.
    pub(crate) async fn ready(&self) -> Result<(Arc<Running>, String)> {
        let running = self.running().await?;
        let version = running.greet().await?.product;
        Ok((running, version))
    }

    async fn running(&self) -> Result<Arc<Running>> {
        let options = self.options();
        *self.0.last_wanted.lock() = Instant::now();
        if let Some(running) = self.0.running.lock().await.as_ref().filter(|running| running.serves(&options)) {
            return Ok(running.clone());
        }
        // These two can take long, so the lock is not held for them.
        let proxy = match &options.proxy {
            Some(proxy) => Some(proxy.open().await?),
            None => None,
        };
        let mut flags: Vec<_> = proxy.iter().flat_map(OpenProxy::flags).collect();
        if options.ordinary && !options.visible {
            flags.push(format!("--user-agent={}", self.own_user_agent(&options).await?.replace("Headless", "")));
        }
        let mut slot = self.0.running.lock().await;
        if let Some(running) = &*slot {
            if running.serves(&options) {
                return Ok(running.clone());
            }
            running.end().await;
        }
        Ok(slot.insert(Arc::new(self.launch(options, &flags, proxy)?)).clone())
    }

    /// Only a flag changes it for workers too, and only a running browser tells what it is. So one is started to ask.
    async fn own_user_agent(&self, options: &Options) -> Result<String> {
        let trial = Self::new(options.clone()).launch(Options { profile: None, ..options.clone() }, &[], None)?;
        let version = trial.greet().await?;
        trial.end().await;
        Ok(version.user_agent)
    }

    fn launch(&self, options: Options, flags: &[String], proxy: Option<OpenProxy>) -> Result<Running> {
        let executable = find_executable(options.executable.as_deref())?;
        let (process, wire) = Process::spawn(&executable, &options, flags).map_err(|error| match error.kind() {
            std::io::ErrorKind::WouldBlock => Error::ProfileInUse,
            _ => Error::Launch(error.to_string()),
        })?;
        let contexts = self.0.contexts.clone();
        let root = Session::connect(wire, Peer::Own, move |session, event| match (event, &proxy) {
            (Event::Challenged { request_id, auth_challenge, .. }, Some(proxy)) if auth_challenge.is_by_proxy() => {
                proxy.answer(session, request_id);
            }
            _ => {
                let contexts: Vec<_> = contexts.lock().iter().filter_map(Weak::upgrade).collect();
                route(&contexts, session, event);
            }
        });
        root.post(intercept::begin());
        root.post(SetDiscoverTargetsParams { discover: true, filter: Some(targets_of(&["page"])) });
        root.post(attach_paused(&["page"]));
        Ok(Running { root, host: Host::Own(process), started_with: options })
    }
}

/// New targets wait for us, so that they are set up before their first script runs.
pub(crate) fn attach_paused(kinds: &[&str]) -> SetAutoAttachParams {
    SetAutoAttachParams { flatten: Some(true), filter: Some(targets_of(kinds)), ..SetAutoAttachParams::new(true, true) }
}

pub(crate) fn targets_of(kinds: &[&str]) -> TargetFilter {
    TargetFilter::new(
        kinds.iter().map(|kind| FilterEntry { r#type: Some((*kind).to_owned()), exclude: None }).collect::<Vec<_>>(),
    )
}

pub(crate) fn route(contexts: &[Arc<ContextInner>], session: &Session, event: &Event) {
    match event {
        Event::RequestPaused(paused) => return intercept::screen(contexts, session, paused),
        Event::Challenged { request_id, frame_id, resource_type, auth_challenge } => {
            let page = Some(frame_id.as_str()).filter(|_| resource_type == "Document");
            return intercept::answer(contexts, session, request_id, page, auth_challenge);
        }
        _ => {}
    }
    let claimed = contexts.iter().any(|context| context.hear(session, event));
    match event {
        Event::Attached { session_id, .. } => {
            session.child(session_id).post(RunIfWaitingForDebuggerParams {});
            if !claimed {
                session.detach(&session.child(session_id));
            }
        }
        Event::Detached { session_id } => session.child(session_id).abandon_calls(),
        Event::Crashed {} => session.abandon_calls(),
        _ => {}
    }
}
