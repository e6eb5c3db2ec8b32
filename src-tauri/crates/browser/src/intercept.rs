//! Every request of every context waits here until it is let through, and so does every demand for an HTTP sign-in.
//!
//! It is done once for the whole browser, which also catches the requests of workers and of a popup's first page.

use std::collections::HashSet;
use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::fetch::{
    AuthChallengeResponse, AuthChallengeResponseResponse as Decision, ContinueRequestParams, ContinueWithAuthParams,
    EnableParams, FailRequestParams, FulfillRequestParams, HeaderEntry,
};
use chromiumoxide::cdp::browser_protocol::network::ErrorReason;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::cdp::Session;
use crate::context::Inner;
use crate::events::{Challenge, Paused};
use crate::state::{State, Tab};
use crate::{Driver, Notice, storage};

/// A page that keeps trying cannot fill the answer with refusals.
const MOST_REPORTED: usize = 4;

/// What a context's requests have led to, and what is armed for the sign-in under way.
#[derive(Default)]
pub(crate) struct Traffic {
    refused: Vec<Notice>,
    reported: HashSet<String>,
    /// Why the last page that was to open did not.
    pub(crate) refused_page: Option<String>,
    pub(crate) escort: Option<Escort>,
}

/// A secret on its way to its site.
pub(crate) struct Escort {
    pub(crate) secret: SecretString,
    /// A form that carries the secret may go to these only.
    pub(crate) origins: Vec<String>,
    /// For an HTTP sign-in, which is answered once: the origin that asked, and the username.
    pub(crate) http: Option<(String, String)>,
}

impl Traffic {
    pub(crate) fn take_refused(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.refused)
    }
}

pub(crate) fn begin() -> EnableParams {
    EnableParams { patterns: None, handle_auth_requests: Some(true) }
}

pub(crate) fn screen(contexts: &[Arc<Inner>], root: &Session, paused: &Paused) {
    let id = paused.request_id.clone();
    let Ok(url) = Url::parse(&paused.request.url) else {
        return root.post(FailRequestParams::new(id, ErrorReason::BlockedByClient));
    };
    if storage::is_empty_page(&url) {
        let headers = vec![HeaderEntry::new("content-type", "text/html")];
        let body = Some(String::new().into());
        return root.post(FulfillRequestParams {
            response_headers: Some(headers),
            body,
            ..FulfillRequestParams::new(id, 200)
        });
    }
    let refusal = match owner(contexts, &paused.frame_id) {
        Some(context) => context.screen(paused, &url),
        // A worker's request names no frame that is known, so it is let through if any open context would.
        None => {
            let mut open = contexts.iter().filter(|context| context.read(|state| state.link.is_some()));
            let permits = |context: &Arc<Inner>| {
                let pages: Vec<_> = context.read(|state| state.tabs.iter().flat_map(pages_of).collect());
                context.limits().is_none_or(|limits| limits.refusal(&url, Some(&pages)).is_none())
            };
            (!open.any(permits)).then_some(ErrorReason::BlockedByClient)
        }
    };
    match refusal {
        Some(reason) => root.post(FailRequestParams::new(id, reason)),
        None => root.post(ContinueRequestParams::new(id)),
    }
}

pub(crate) fn answer(contexts: &[Arc<Inner>], root: &Session, request: &str, frame: Option<&str>, asked: &Challenge) {
    let mut response = AuthChallengeResponse::new(Decision::CancelAuth);
    let context = frame.and_then(|frame| owner(contexts, frame)).filter(|_| !asked.is_by_proxy());
    if let (Some(context), Some(frame)) = (context, frame) {
        context.update(|state| {
            if state.link.as_ref().is_some_and(|link| link.running.started_with.for_person) {
                response.response = Decision::Default;
            } else if let Some(escort) = &mut state.traffic.escort
                && let Some((_, username)) = escort.http.take_if(|(origin, _)| *origin == asked.origin)
            {
                let password = Some(escort.secret.expose_secret().to_owned());
                response = AuthChallengeResponse {
                    response: Decision::ProvideCredentials,
                    username: Some(username),
                    password,
                };
            } else if let Some(tab) = state.tab_mut(frame) {
                tab.challenger = Some(asked.origin.clone());
            }
        });
    }
    root.post(ContinueWithAuthParams::new(request.to_owned(), response));
}

fn owner<'a>(contexts: &'a [Arc<Inner>], frame: &str) -> Option<&'a Arc<Inner>> {
    contexts.iter().find(|context| context.read(|state| tab_with(state, frame).is_some()))
}

fn tab_with<'a>(state: &'a State, frame: &str) -> Option<&'a Tab> {
    state.tabs.iter().find(|tab| tab.frames.contains_key(frame))
}

/// Only what was let through: the tab's documents, and the address from which a redirect may come.
fn pages_of(tab: &Tab) -> impl Iterator<Item = Url> {
    let documents = tab.frames.values().filter(|frame| !frame.is_error_page);
    documents.filter_map(|frame| Url::parse(&frame.url).ok()).chain(tab.last_requested.clone())
}

impl Inner {
    fn screen(&self, paused: &Paused, url: &Url) -> Option<ErrorReason> {
        let (frame, is_document) = (&paused.frame_id, paused.resource_type == "Document");
        let (is_page, by_person, pages, stray) = self.read(|state| {
            let tab = tab_with(state, frame);
            let opener = tab.and_then(|tab| state.tab(tab.opener.as_deref()?));
            let pages: Vec<_> = tab.into_iter().chain(opener).flat_map(pages_of).collect();
            let stray = state.traffic.escort.as_ref().is_some_and(|escort| is_document && escort.strays(paused, url));
            (is_document && state.tab(frame).is_some(), state.live.driver != Driver::Agent, pages, stray)
        });
        let origin = url.origin().ascii_serialization();
        let stray = (stray && !by_person)
            .then(|| format!("The form tried to send the password on to {origin}, which the login is not for."));
        let pages = (!(is_page && by_person)).then_some(&pages[..]);
        let Some(reason) = stray.or_else(|| self.limits()?.refusal(url, pages)) else {
            if is_page {
                self.update(|state| {
                    if let Some(tab) = state.tab_mut(frame) {
                        (tab.last_requested, tab.challenger) = (Some(url.clone()), None);
                        tab.posted = paused.request.method == "POST";
                    }
                });
            }
            return None;
        };
        self.update(|State { traffic, .. }| {
            if is_page {
                traffic.refused_page =
                    Some(format!("{} was not opened. {reason}", crate::view::shorten(url.as_str(), 300)));
            } else if traffic.refused.len() < MOST_REPORTED && traffic.reported.insert(reason.clone()) {
                traffic.refused.push(Notice::Message(format!("Part of the page was not loaded. {reason}")));
            }
        });
        // An aborted navigation leaves the page as it was.
        Some(if is_page { ErrorReason::Aborted } else { ErrorReason::BlockedByClient })
    }
}

impl Escort {
    fn strays(&self, paused: &Paused, url: &Url) -> bool {
        let (secret, body) = (self.secret.expose_secret(), paused.request.post_data.as_deref().unwrap_or_default());
        let mut values = url.query_pairs().chain(url::form_urlencoded::parse(body.as_bytes()));
        let carried = values.any(|(_, value)| value == secret) || body.contains(&format!("{secret}\r\n"));
        carried && !self.origins.contains(&url.origin().ascii_serialization())
    }
}
