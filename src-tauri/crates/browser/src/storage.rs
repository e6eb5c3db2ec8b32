//! Takes a site's cookies, local storage and IndexedDB out of a context, and puts them into one.

use std::collections::BTreeMap;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::network::{self, SetBypassServiceWorkerParams};
use chromiumoxide::cdp::browser_protocol::page::NavigateParams;
use chromiumoxide::cdp::browser_protocol::target::{CloseTargetParams, CreateTargetParams, TargetId};
use chromiumoxide::cdp::js_protocol::runtime::{EvaluateParams, GetIsolateIdParams};
use futures::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use crate::cdp::{Session, Untyped};
use crate::world::{CHANNEL, returned};
use crate::{Context, Error, Result};

/// The first address of a tab that only Errand sees.
pub(crate) const BACK_ROOM: &str = "about:blank#errand-storage";
const MOVE_STORAGE: &str = include_str!("scripts/storage.js");
const PATIENCE: Duration = Duration::from_secs(15);
/// In bytes of JSON, for one origin.
const LARGEST_STORAGE: usize = 20_000_000;

/// It is stored as this JSON, so a change must keep old ones readable.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SiteData {
    pub cookies: Vec<Cookie>,
    /// For each origin, its local storage and IndexedDB as JSON.
    pub storage: BTreeMap<String, String>,
}

/// In the protocol's own spelling.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    name: String,
    value: String,
    domain: String,
    path: String,
    /// In seconds since the Unix epoch, or negative for a cookie that would end with the browser.
    expires: f64,
    http_only: bool,
    secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_site: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<Value>,
}

impl Cookie {
    /// Whether it is for this registrable domain or a host below it.
    pub fn belongs_to(&self, domain: &str) -> bool {
        self.domain.strip_suffix(domain).is_some_and(|front| front.is_empty() || front.ends_with('.'))
    }

    fn replaces(&self, other: &Self) -> bool {
        (&self.name, &self.domain, &self.path, &self.partition_key)
            == (&other.name, &other.domain, &other.path, &other.partition_key)
    }

    /// `base` with all that changed between `before` and `after`.
    pub fn merge(base: &[Self], before: &[Self], after: &[Self]) -> Vec<Self> {
        let changed: Vec<_> = after.iter().filter(|cookie| !before.contains(cookie)).collect();
        let removed = before.iter().filter(|old| !after.iter().any(|new| new.replaces(old)));
        let touched: Vec<_> = removed.chain(changed.iter().copied()).collect();
        let untouched = base.iter().filter(|cookie| !touched.iter().any(|other| other.replaces(cookie)));
        Self::in_order(untouched.chain(changed).cloned())
    }

    fn in_order(cookies: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut cookies: Vec<_> = cookies.collect();
        cookies.sort_by(|a, b| (&a.domain, &a.path, &a.name).cmp(&(&b.domain, &b.path, &b.name)));
        cookies
    }
}

/// Closes its tab when it is dropped.
pub(crate) struct BackRoom {
    pub(crate) session: Session,
    root: Session,
    target: TargetId,
}

impl Drop for BackRoom {
    fn drop(&mut self) {
        self.root.post(CloseTargetParams::new(self.target.clone()));
    }
}

/// A document with nothing in it, which Errand serves itself so that it can stand at any origin with no request.
pub(crate) fn is_empty_page(url: &Url) -> bool {
    url.path().strip_prefix("/.errand-") == Some(&CHANNEL)
}

impl Context {
    /// Differs for each opening of the context, and is `None` while it is closed.
    pub fn life(&self) -> Option<u64> {
        self.0.read(|state| state.link.as_ref().filter(|_| state.is_connected()).map(|link| link.life))
    }

    /// The origins of the pages that its tabs have shown.
    pub fn visited_origins(&self) -> Vec<String> {
        self.0.read(|state| state.origins.iter().cloned().collect())
    }

    pub async fn cookies(&self) -> Result<Vec<Cookie>> {
        let mut answer = self.ask_of_storage("Storage.getCookies", json!({})).await?;
        let cookies: Vec<Cookie> =
            serde_json::from_value(answer["cookies"].take()).map_err(|error| Error::Protocol(error.to_string()))?;
        // A fraction of a second does not survive being set, and would look like a change.
        Ok(Cookie::in_order(cookies.into_iter().map(|cookie| Cookie { expires: cookie.expires.floor(), ..cookie })))
    }

    /// Makes the changes that lead from `before` to `after`, and leaves every other cookie alone.
    pub async fn change_cookies(&self, before: &[Cookie], after: &[Cookie]) {
        let removed = before.iter().filter(|old| !after.iter().any(|new| new.replaces(old)));
        let removed = removed.map(|cookie| Cookie { expires: 1.0, ..cookie.clone() });
        let changes = removed.chain(after.iter().filter(|cookie| !before.contains(cookie)).cloned());
        // One at a time, since a cookie that the browser rejects would take a whole list with it.
        join_all(changes.map(|cookie| self.ask_of_storage("Storage.setCookies", json!({ "cookies": [cookie] })))).await;
    }

    async fn ask_of_storage(&self, method: &'static str, mut parameters: Value) -> Result<Value> {
        let (root, context) = self.0.link()?;
        if let Some(context) = context {
            parameters["browserContextId"] = json!(context);
        }
        let answer = root.send(Untyped { method, parameters });
        tokio::time::timeout(PATIENCE, answer).await.map_err(|_| Error::Unresponsive)?
    }

    pub async fn read_storage(&self, origin: &str) -> Result<String> {
        match self.move_storage(origin, "null").await? {
            Value::String(stored) if stored.len() <= LARGEST_STORAGE => Ok(stored),
            _ => Err(Error::Invalid(format!("{origin} stores more than 20 MB."))),
        }
    }

    /// `stored` is what `read_storage` gave.
    pub async fn write_storage(&self, origin: &str, stored: &str) -> Result<()> {
        self.move_storage(origin, &format!("JSON.parse({})", json!(stored))).await?;
        self.0.update(|state| state.origins.insert(origin.to_owned()));
        Ok(())
    }

    /// Erases all that an origin keeps besides its cookies.
    pub async fn clear_storage(&self, origin: &str) -> Result<()> {
        let types = "local_storage,indexeddb,service_workers,cache_storage";
        let parameters = json!({ "origin": origin, "storageTypes": types });
        self.at_origin(origin, Untyped { method: "Storage.clearDataForOrigin", parameters }).await.map(drop)
    }

    async fn move_storage(&self, origin: &str, restored: &str) -> Result<Value> {
        let script = EvaluateParams {
            await_promise: Some(true),
            return_by_value: Some(true),
            ..EvaluateParams::new(format!("({MOVE_STORAGE})({}, {restored})", json!(origin)))
        };
        let answer = self.at_origin(origin, script).await?;
        Ok(returned(answer.result, answer.exception_details)?.value.unwrap_or_default())
    }

    pub(crate) async fn back_room(&self) -> Result<BackRoom> {
        let (root, browser_context_id) = self.0.link()?;
        let plain = CreateTargetParams { browser_context_id, ..CreateTargetParams::new(BACK_ROOM) };
        let open = async |hidden: Option<bool>| {
            let target = root.send(CreateTargetParams { hidden, ..plain.clone() }).await?.target_id;
            Ok(BackRoom { session: root.clone(), root: root.clone(), target })
        };
        let mut room = match open(Some(true)).await {
            // Chromium refuses a hidden tab for as long as it has no other, as when it has just started.
            Err(Error::Protocol(_)) => {
                let _other = open(None).await?;
                open(Some(true)).await?
            }
            opened => opened?,
        };
        room.session = room.root.attach_to(room.target.as_ref()).await?;
        Ok(room)
    }

    async fn at_origin<C: chromiumoxide::Command>(&self, origin: &str, command: C) -> Result<C::Response> {
        let work = async {
            let BackRoom { session, .. } = &self.back_room().await?;
            session.post(network::EnableParams::default());
            session.post(SetBypassServiceWorkerParams::new(true));
            session.send(GetIsolateIdParams {}).await?;
            session.send(NavigateParams::new(format!("{origin}/.errand-{}", *CHANNEL))).await?;
            session.send(command).await
        };
        tokio::time::timeout(PATIENCE, work).await.map_err(|_| Error::Unresponsive)?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cookies(pairs: &str) -> Vec<Cookie> {
        let cookie = |(name, value)| json!({"name": name, "value": value, "domain": "a", "path": "/", "expires": -1, "httpOnly": true, "secure": false});
        serde_json::from_value(pairs.split(' ').filter_map(|pair| pair.split_once('=')).map(cookie).collect()).unwrap()
    }

    #[test]
    fn a_merge_takes_only_what_changed() {
        let merged =
            Cookie::merge(&cookies("token=new a=1 b=1"), &cookies("token=old a=1 b=1"), &cookies("token=old a=2 c=1"));
        assert!(merged == cookies("a=2 c=1 token=new"));
    }
}
