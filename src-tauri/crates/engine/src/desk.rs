//! A thread's browser with all that goes with it from run to run: its sign-ins, and what the person typed for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use async_trait::async_trait;
use errand_browser::Context;
use errand_policy::{Grants, SignedIn, site_of};
use errand_protocol::{Credentials, Error, ErrorCode, Login};
use errand_store::Store;
use errand_tools::browser::Accounts;
use errand_vault::{LoginSecrets, Redactor};
use parking_lot::Mutex;
use url::Url;

use crate::sign_ins::{Depth, Holdings, Safe};
use crate::{logins, practice};

pub(crate) struct Desk {
    pub(crate) context: Context,
    /// The persistent profile that it browses in, which keeps its sign-ins by itself.
    pub(crate) profile: Option<String>,
    /// Each run of this process that uses it holds a clone.
    runs: Arc<()>,
    pub(crate) holdings: tokio::sync::Mutex<Holdings>,
    /// What was typed into the secure form, and for which origin.
    pub(crate) typed: Mutex<Option<(String, Credentials)>>,
    signed_in: Mutex<BTreeSet<String>>,
    notes: Mutex<Vec<String>>,
    store: Store,
    redactor: Redactor,
}

impl Desk {
    pub(crate) fn new(context: Context, profile: Option<String>, store: Store, safe: Safe, redactor: Redactor) -> Self {
        Self {
            holdings: Holdings::new(context.clone(), safe).into(),
            context,
            profile,
            runs: Arc::default(),
            typed: Mutex::default(),
            signed_in: Mutex::default(),
            notes: Mutex::default(),
            store,
            redactor,
        }
    }

    /// It is in use until the value is dropped.
    pub(crate) fn use_for_run(&self) -> Arc<()> {
        self.runs.clone()
    }

    pub(crate) fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.runs) > 1
    }

    pub(crate) fn signed_in_sites(&self) -> SignedIn {
        SignedIn {
            sites: self.signed_in.lock().clone(),
            anywhere: self.profile.is_some() || self.context.shares_sign_ins(),
            remote: self.context.remote().map(|remote| remote.name().to_owned()),
        }
    }

    pub(crate) fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock())
    }

    /// Gives the browser the kept sign-ins of the sites that are granted, as they are now.
    pub(crate) async fn bring_sign_ins(&self, grants: &Grants) {
        let mut holdings = self.holdings.lock().await;
        for site in holdings.missing().into_iter().filter(|site| self.profile.is_none() && grants.has_site(site)) {
            if holdings.withholds(&site, grants, |note| self.notes.lock().push(note)) {
                continue;
            }
            match holdings.restore(&site).await {
                Ok(()) => self.expect_secrets_at(&site).await,
                Err(error) => self.notes.lock().push(format!("The kept sign-in for {site} was not used. {error}")),
            }
        }
        holdings.exchange(Depth::Cookies).await;
    }

    /// A signed-in site may show its own password, though none was filled in this time.
    async fn expect_secrets_at(&self, site: &str) {
        self.signed_in.lock().insert(site.to_owned());
        let is_there = |origin: &String| Url::parse(origin).is_ok_and(|url| site_of(&url).as_deref() == Some(site));
        for login in self.logins().unwrap_or_default().iter().filter(|login| login.origins.iter().any(is_there)) {
            let _ = self.unlock(login).await;
        }
    }

    pub(crate) async fn exchange(&self, depth: Depth) {
        self.holdings.lock().await.exchange(depth).await;
    }

    /// Makes what the person has typed into the page a secret like any other.
    pub(crate) async fn learn_typed_secrets(&self) {
        self.context.typed_secrets().await.iter().for_each(|secret| self.redactor.add(secret));
        self.signed_in.lock().extend(self.sites_signed_in_by_hand());
    }

    /// Where the person gave a password, and the site that this has led to.
    pub(crate) fn pages_signed_in_by_hand(&self) -> Vec<Url> {
        let Some(origin) = self.context.status().borrow().signed_in_by_hand.clone() else { return Vec::new() };
        [Some(origin), self.context.url()].iter().flatten().filter_map(|address| address.parse().ok()).collect()
    }

    fn sites_signed_in_by_hand(&self) -> Vec<String> {
        self.pages_signed_in_by_hand().iter().filter_map(site_of).collect()
    }
}

#[async_trait]
impl Accounts for Desk {
    fn logins(&self) -> Result<Vec<Login>, Error> {
        let practice = self.context.url().and_then(|page| practice::login(self.store.home(), &page));
        Ok(practice.into_iter().chain(self.store.logins()?).collect())
    }

    async fn unlock(&self, login: &Login) -> Result<LoginSecrets, Error> {
        let secrets = match login.id.as_str() {
            practice::LOGIN_ID => Some(practice::secrets()),
            saved => logins::read(saved).await?,
        };
        let secrets = secrets.ok_or_else(|| {
            let cause = "The password of that login is no longer in the keyring.";
            Error::new(ErrorCode::Keyring, cause, "It can be entered again on the Logins page.")
        })?;
        for secret in [secrets.password.clone()].into_iter().chain(secrets.seed.as_ref().and_then(|seed| seed.key())) {
            self.redactor.add(&secret);
            self.context.hide_secret(&secret, &login.origins);
        }
        Ok(secrets)
    }

    fn take_typed(&self, origin: &str) -> Option<Credentials> {
        self.typed.lock().take().filter(|(typed_for, _)| typed_for == origin).map(|(_, credentials)| credentials)
    }

    fn is_signed_in(&self, page: &Url) -> bool {
        site_of(page).is_some_and(|site| self.signed_in_sites().includes(&site))
    }

    async fn can_resume(&self, page: &Url) -> bool {
        let missing = self.holdings.lock().await.missing();
        self.profile.is_none() && site_of(page).is_some_and(|site| missing.contains(&site))
    }

    async fn signed_in(&self, pages: &[Url], keep: bool) -> Result<(), Error> {
        let sites: BTreeSet<_> = pages.iter().filter_map(site_of).collect();
        self.signed_in.lock().extend(sites.iter().cloned());
        for site in sites.iter().filter(|_| keep && self.profile.is_none()) {
            self.holdings.lock().await.keep(site).await?;
        }
        Ok(())
    }

    async fn close_browser(&self) {
        self.context.await_last_requests().await;
        self.exchange(Depth::Everything).await;
        self.context.close().await;
    }

    fn redactor(&self) -> &Redactor {
        &self.redactor
    }
}
