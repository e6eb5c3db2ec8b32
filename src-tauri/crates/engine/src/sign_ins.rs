//! Keeps a context's sign-ins in step with the stored ones, which other contexts and processes change too.
//!
//! Each side passes on only what it changed itself, so a token that one context has rotated is never overwritten by
//! another's older copy.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use errand_browser::{Context, Cookie, SiteData};
use errand_policy::{Grants, domain_of, site_of};
use errand_protocol::{Error, ErrorCode, Permit};
use errand_store::{Revision, Store};
use errand_tools::browser::to_protocol;
use errand_vault::{SealingKey, Slot};
use tokio::sync::OnceCell;
use url::Url;

use crate::keyring;

/// The stored sign-ins, in the clear. The keyring is opened when the first is needed.
#[derive(Clone)]
pub(crate) struct Safe {
    store: Store,
    key: Arc<OnceCell<SealingKey>>,
}

/// The kept sign-ins that one context has.
pub(crate) struct Holdings {
    context: Context,
    safe: Safe,
    life: Option<u64>,
    sites: BTreeMap<String, Held>,
    /// They are not tried again within a run, since each try may raise the keyring's prompt.
    failed: HashSet<String>,
    /// Those of which this run has been told that they were not sent to a remote browser.
    withheld: HashSet<String>,
}

struct Held {
    revision: Revision,
    /// As the context had it when it was last in step with `revision`.
    data: SiteData,
}

/// Reading an origin's storage takes a tab of its own, so it is done only at a checkpoint.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Cookies,
    Everything,
}

impl Safe {
    pub(crate) fn new(store: Store) -> Self {
        Self { store, key: Arc::default() }
    }

    async fn key(&self) -> Result<&SealingKey, Error> {
        let fetch = async || {
            let slot = Slot::sign_in_key(&self.store.home_id()?);
            keyring::keeping("the key to its sign-ins", move || SealingKey::from_keyring(&slot)).await
        };
        self.key.get_or_try_init(fetch).await
    }

    async fn read(&self, site: &str) -> Result<Option<(SiteData, Revision)>, Error> {
        let Some((sealed, revision)) = self.store.read_sign_in(site)? else { return Ok(None) };
        let data = self.key().await?.open(site, &sealed).and_then(|plain| serde_json::from_slice(&plain).ok());
        Ok(Some((data.ok_or_else(|| unusable(site))?, revision)))
    }

    async fn seal(&self, site: &str, data: &SiteData) -> Result<Vec<u8>, Error> {
        let key = self.key().await?;
        serde_json::to_vec(data).ok().and_then(|plain| key.seal(site, plain)).ok_or_else(|| unusable(site))
    }
}

impl Holdings {
    pub(crate) fn new(context: Context, safe: Safe) -> Self {
        Self { context, safe, life: None, sites: BTreeMap::new(), failed: HashSet::new(), withheld: HashSet::new() }
    }

    pub(crate) fn retry_failed(&mut self) {
        self.failed.clear();
        self.withheld.clear();
    }

    /// A kept sign-in is as good as a login, so it goes to a remote browser only once the person has said so.
    pub(crate) fn withholds(&mut self, site: &str, grants: &Grants, tell: impl FnOnce(String)) -> bool {
        let Some(browser) = self.context.remote().map(|remote| remote.name().to_owned()) else { return false };
        let withholds = !grants.has(&Permit::Remote { browser, site: site.to_owned() });
        if withholds && self.withheld.insert(site.to_owned()) {
            tell(format!(
                "The kept sign-in for {site} is not in this remote browser. There, browser_login asks for it."
            ));
        }
        withholds
    }

    /// The sites whose kept sign-in the context could still be given.
    pub(crate) fn missing(&mut self) -> Vec<String> {
        self.follow_life();
        if self.context.shares_sign_ins() {
            return Vec::new();
        }
        let kept = self.safe.store.sign_ins().unwrap_or_default().into_iter().map(|(kept, _)| kept.site);
        kept.filter(|site| !self.sites.contains_key(site) && !self.failed.contains(site)).collect()
    }

    pub(crate) async fn restore(&mut self, site: &str) -> Result<(), Error> {
        let restored = async {
            let Some((data, revision)) = self.safe.read(site).await? else { return Ok(None) };
            self.context.ensure_open().await.map_err(|error| to_protocol(&error))?;
            self.context.change_cookies(&[], &data.cookies).await;
            for (origin, stored) in &data.storage {
                // A page that is open there keeps its database, and the cookies may well be enough.
                let _ = self.context.write_storage(origin, stored).await;
            }
            Ok::<_, Error>(Some(Held { revision, data }))
        };
        let held = restored.await.inspect_err(|_| self.failed.extend([site.to_owned()]))?;
        self.follow_life();
        self.sites.extend(held.map(|held| (site.to_owned(), held)));
        Ok(())
    }

    /// Makes the context's present state at a site the kept one.
    pub(crate) async fn keep(&mut self, site: &str) -> Result<(), Error> {
        self.follow_life();
        if self.context.shares_sign_ins() {
            return Ok(());
        }
        let cookies = self.context.cookies().await.map_err(|error| to_protocol(&error))?;
        let data = SiteData { cookies: of_site(&cookies, site), storage: self.storage_of(site).await };
        let revision = self.safe.store.keep_sign_in(site, &self.safe.seal(site, &data).await?)?;
        self.sites.insert(site.to_owned(), Held { revision, data });
        Ok(())
    }

    /// What cannot be exchanged now is exchanged the next time.
    pub(crate) async fn exchange(&mut self, depth: Depth) {
        self.follow_life();
        if self.sites.is_empty() {
            return;
        }
        let (Ok(cookies), Ok(kept)) = (self.context.cookies().await, self.safe.store.sign_ins()) else { return };
        for site in self.sites.keys().cloned().collect::<Vec<_>>() {
            let mut now = SiteData { cookies: of_site(&cookies, &site), storage: BTreeMap::new() };
            let Some((_, revision)) = kept.iter().find(|(kept, _)| kept.site == site) else {
                self.erase(&site).await;
                continue;
            };
            if depth == Depth::Everything {
                now.storage = self.storage_of(&site).await;
            }
            let _ = self.exchange_site(&site, now, *revision).await;
        }
    }

    async fn exchange_site(&mut self, site: &str, mut now: SiteData, revision: Revision) -> Result<(), Error> {
        let Some(held) = self.sites.get_mut(site) else { return Ok(()) };
        now.storage.retain(|origin, stored| held.data.storage.get(origin) != Some(stored));
        if revision == held.revision && now.cookies == held.data.cookies && now.storage.is_empty() {
            return Ok(());
        }
        while let Some((stored, read)) = self.safe.read(site).await? {
            let mut merged = stored.clone();
            merged.cookies = Cookie::merge(&stored.cookies, &held.data.cookies, &now.cookies);
            merged.storage.extend(now.storage.clone());
            let written = match merged == stored {
                true => Some(read),
                false => self.safe.store.update_sign_in(site, read, &self.safe.seal(site, &merged).await?)?,
            };
            if let Some(revision) = written {
                self.context.change_cookies(&now.cookies, &merged.cookies).await;
                (held.revision, held.data.cookies) = (revision, merged.cookies);
                held.data.storage.append(&mut now.storage);
                break;
            }
        }
        Ok(())
    }

    /// Signs the context out of a site.
    pub(crate) async fn erase(&mut self, site: &str) {
        self.sites.remove(site);
        if self.context.shares_sign_ins() {
            return;
        }
        let Ok(cookies) = self.context.cookies().await else { return };
        self.context.change_cookies(&of_site(&cookies, site), &[]).await;
        for origin in self.origins_of(site) {
            let _ = self.context.clear_storage(&origin).await;
        }
    }

    async fn storage_of(&self, site: &str) -> BTreeMap<String, String> {
        let mut storage = BTreeMap::new();
        for origin in self.origins_of(site) {
            storage.extend(self.context.read_storage(&origin).await.ok().map(|stored| (origin, stored)));
        }
        storage
    }

    fn origins_of(&self, site: &str) -> Vec<String> {
        let is_own = |origin: &String| Url::parse(origin).is_ok_and(|url| site_of(&url).as_deref() == Some(site));
        self.context.visited_origins().into_iter().filter(is_own).collect()
    }

    /// A context that has closed holds nothing.
    fn follow_life(&mut self) {
        let life = self.context.life();
        if std::mem::replace(&mut self.life, life) != life {
            self.sites.clear();
        }
    }
}

fn of_site(cookies: &[Cookie], site: &str) -> Vec<Cookie> {
    let Some(domain) = Url::parse(&format!("http://{site}")).ok().as_ref().and_then(domain_of) else {
        return Vec::new();
    };
    cookies.iter().filter(|cookie| cookie.belongs_to(&domain)).cloned().collect()
}

fn unusable(site: &str) -> Error {
    let cause = format!("The kept sign-in for {site} does not fit the key in the keyring.");
    Error::new(ErrorCode::Keyring, cause, "Sign in again to replace it.")
}
