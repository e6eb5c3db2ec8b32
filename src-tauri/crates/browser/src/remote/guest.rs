//! Being a guest in a browser that others use: telling Errand's tabs from theirs, and borrowing one.
//!
//! Requests are held for the whole browser here too. Held tab by tab, a popup's first page and a shared worker's
//! requests get past. So those that are not Errand's are sent on at once, unread.

use std::collections::HashSet;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::fetch::{
    AuthChallengeResponse, AuthChallengeResponseResponse as Decision, ContinueRequestParams, ContinueWithAuthParams,
};
use chromiumoxide::cdp::browser_protocol::network::SetBypassServiceWorkerParams;
use chromiumoxide::cdp::browser_protocol::page::{
    AddScriptToEvaluateOnNewDocumentParams, RemoveScriptToEvaluateOnNewDocumentParams,
};
use chromiumoxide::cdp::js_protocol::runtime::EvaluateParams;
use futures::future::join_all;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use crate::cdp::{Session, Untyped};
use crate::context::Inner;
use crate::events::{CommittedFrame, Event, Target};
use crate::state::Tab;
use crate::storage::{BACK_ROOM, is_empty_page};
use crate::{Error, Result, intercept, world};

/// A tab that takes longer is asleep or stuck, and so is not the one in front.
const GLANCE_PATIENCE: Duration = Duration::from_secs(3);
const PROMINENCE: &str = "(document.visibilityState === 'visible') + document.hasFocus()";

#[derive(Default)]
pub(crate) struct Guest(Mutex<Belongings>);

#[derive(Default)]
struct Belongings {
    /// Every frame and worker that has been Errand's, since one can still send a request as it goes.
    senders: HashSet<String>,
    /// The tab that Errand is attaching to.
    awaited: Option<String>,
    /// The tab that was open before Errand came.
    borrowed: Option<String>,
    /// The tabs that Errand is only asking whether they are in front.
    glanced_at: HashSet<String>,
}

impl Guest {
    /// Deals with an event that is none of the context's business, and returns whether it was one.
    pub(super) fn lets_pass(&self, session: &Session, event: &Event) -> bool {
        let is_theirs = |frame: &String| session.id.is_none() && !self.0.lock().senders.contains(frame);
        match event {
            Event::RequestPaused(paused)
                if is_theirs(&paused.frame_id)
                    && !Url::parse(&paused.request.url).is_ok_and(|url| is_empty_page(&url)) =>
            {
                session.post(ContinueRequestParams::new(paused.request_id.clone()));
            }
            Event::Challenged { request_id, frame_id, .. } if is_theirs(frame_id) => {
                let response = AuthChallengeResponse::new(Decision::Default);
                session.post(ContinueWithAuthParams::new(request_id.clone(), response));
            }
            Event::Attached { target_info, .. } => return self.0.lock().glanced_at.remove(&target_info.target_id),
            _ => return false,
        }
        true
    }

    /// Among the browser's own tabs, Errand's are those that it asked for and those that they open.
    pub(crate) fn claims(&self, target: &Target, tabs: &[Tab]) -> bool {
        let has = |id: &String| tabs.iter().any(|tab| tab.id == *id);
        let awaited = self.0.lock().awaited.take_if(|id| *id == target.target_id).is_some();
        target.url == BACK_ROOM || (!has(&target.target_id) && (awaited || target.opener_id.as_ref().is_some_and(has)))
    }

    /// Takes note of whatever an event about one of Errand's tabs says can send requests.
    pub(crate) fn note(&self, event: &Event) {
        let sender = match event {
            Event::Attached { target_info, .. } | Event::TargetCreated { target_info } => &target_info.target_id,
            Event::FrameAttached { frame_id, .. }
            | Event::NavigationStarted { frame_id, .. }
            | Event::RequestSent { frame_id: Some(frame_id), .. } => frame_id,
            _ => return,
        };
        self.0.lock().senders.insert(sender.clone());
    }

    pub(crate) fn borrows(&self, tab: &str) -> bool {
        self.0.lock().borrowed.as_deref() == Some(tab)
    }

    /// Lets go of the tab if it is the borrowed one, and returns whether it was.
    pub(crate) fn give_back(&self, root: &Session, tab: &Tab) -> bool {
        let mut own = self.0.lock();
        let borrowed = own.borrowed.take_if(|id| *id == tab.id).is_some();
        if borrowed {
            own.senders.retain(|sender| !tab.frames.contains_key(sender));
            root.detach(&tab.session);
        }
        borrowed
    }

    /// Sets up a tab or frame of Errand's as the flags of its own browser would have.
    pub(crate) fn prepare(session: &Session, shares_sign_ins: bool) {
        session.post(Untyped { method: "Page.setPrerenderingAllowed", parameters: json!({"isAllowed": false}) });
        if shares_sign_ins {
            // A service worker serves the person's tabs too, so what it sends cannot be held to Errand's rules.
            session.post(SetBypassServiceWorkerParams::new(true));
        }
    }

    /// Makes a tab of the browser's own context one of Errand's.
    pub(crate) async fn take(&self, root: &Session, tab: &str) -> Result<()> {
        self.0.lock().awaited = Some(tab.to_owned());
        root.attach_to(tab).await.map(drop)
    }

    /// Takes the web page that is in front, if there is one and its site is not closed to the context.
    pub(crate) async fn borrow_front_tab(&self, context: &Inner) -> Result<()> {
        let (root, _) = context.link()?;
        let mut listed = root.send(Untyped { method: "Target.getTargets", parameters: json!({}) }).await?;
        let others = root.send(Untyped { method: "Target.getBrowserContexts", parameters: json!({}) }).await?;
        let others: Vec<String> = serde_json::from_value(others["browserContextIds"].clone()).unwrap_or_default();
        let targets: Vec<Target> = serde_json::from_value(listed["targetInfos"].take()).unwrap_or_default();
        let is_open_to_us = |target: &&Target| {
            let url = Url::parse(&target.url).ok().filter(|url| url.scheme().starts_with("http"));
            target.r#type == "page"
                && target.browser_context_id.as_ref().is_none_or(|id| !others.contains(id))
                && url.is_some_and(|url| context.limits().is_none_or(|limits| limits.refusal(&url, None).is_none()))
        };
        let pages: Vec<_> = targets.iter().filter(is_open_to_us).collect();
        let ranks = join_all(pages.iter().map(|page| self.prominence(&root, &page.target_id))).await;
        let front = pages.iter().zip(ranks).filter(|(_, rank)| *rank > 0).max_by_key(|(_, rank)| *rank);
        let Some((front, _)) = front else { return Ok(()) };
        self.0.lock().borrowed = Some(front.target_id.clone());
        self.take(&root, &front.target_id).await?;
        self.survey(context, front).await
    }

    async fn prominence(&self, root: &Session, tab: &str) -> u64 {
        self.0.lock().glanced_at.insert(tab.to_owned());
        let Ok(session) = root.attach_to(tab).await else { return 0 };
        let answer = timeout(GLANCE_PATIENCE, session.send(EvaluateParams::new(PROMINENCE))).await;
        root.detach(&session);
        answer.ok().and_then(|answer| answer.ok()?.result.value?.as_u64()).unwrap_or(0)
    }

    /// A page that has loaded already announces none of its frames, has no hook, and has its requests held by nobody.
    async fn survey(&self, context: &Inner, target: &Target) -> Result<()> {
        let mut surveyed = HashSet::new();
        loop {
            let sessions = |tab: &Tab| tab.frames.values().map(|frame| frame.session.clone()).collect::<Vec<_>>();
            let sessions =
                context.read(|state| state.tab(&target.target_id).map(sessions)).ok_or(Error::PageChanged)?;
            let Some(session) = sessions.into_iter().find(|session| surveyed.insert(session.id.clone())) else {
                return Ok(());
            };
            session.send(intercept::begin()).await?;
            let hook = AddScriptToEvaluateOnNewDocumentParams::new(world::hook_source());
            let hook = session.send(AddScriptToEvaluateOnNewDocumentParams { run_immediately: Some(true), ..hook });
            session.post(RemoveScriptToEvaluateOnNewDocumentParams::new(hook.await?.identifier));
            let tree = session.send(Untyped { method: "Page.getFrameTree", parameters: json!({}) }).await?;
            context.update(|state| {
                let Some(tab) = state.tab_mut(&target.target_id) else { return };
                tab.title.clone_from(&target.title);
                learn_frames(tab, &session, &tree["frameTree"]);
                self.0.lock().senders.extend(tab.frames.keys().cloned());
            });
        }
    }
}

fn learn_frames(tab: &mut Tab, session: &Session, tree: &Value) {
    let Ok(frame) = CommittedFrame::deserialize(&tree["frame"]) else { return };
    tab.learn_frame(session, &frame, tree["frame"]["parentId"].as_str());
    for child in tree["childFrames"].as_array().into_iter().flatten() {
        learn_frames(tab, session, child);
    }
}
