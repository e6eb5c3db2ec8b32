//! What the tools need of the person's logins and sign-ins, which the engine keeps.

use async_trait::async_trait;
use errand_protocol::{Credentials, Error, Login};
use errand_vault::{LoginSecrets, Redactor};
use url::Url;

#[async_trait]
pub trait Accounts: Send + Sync {
    fn logins(&self) -> Result<Vec<Login>, Error>;

    async fn unlock(&self, login: &Login) -> Result<LoginSecrets, Error>;

    /// What the person has just typed into the secure form for this origin. It is given out once.
    fn take_typed(&self, origin: &str) -> Option<Credentials>;

    fn is_signed_in(&self, page: &Url) -> bool;

    /// Whether the page's site has a kept sign-in that this browser has not been given.
    async fn can_resume(&self, page: &Url) -> bool;

    /// Notes that the browser may be signed in at these pages' sites, and with `keep`, keeps that for other threads.
    async fn signed_in(&self, pages: &[Url], keep: bool) -> Result<(), Error>;

    /// Saves the kept sign-ins as they are now, and closes the browser.
    async fn close_browser(&self);

    fn redactor(&self) -> &Redactor;
}
