//! The two tools that sign in: which login they would use, and where.

use async_trait::async_trait;
use errand_agent::{Intent, PERSON, ToolOutput};
use errand_browser::SignInForm;
use errand_policy::{Effect, SignIn, domain_of, site_of};
use errand_protocol::{Credentials, Login, SignInRequest};
use errand_vault::LoginSecrets;
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::report::Failure;
use super::screens::Account;
use super::{Call, Page};

/// Sign in at the current page's form with the person's saved login.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SignInWithSaved {
    username: Option<String>,
}

/// Have the person type the login or one-time code that the current page asks for. You never see it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RequestCredentials {}

#[async_trait]
impl Call for SignInWithSaved {
    const NAME: &'static str = "browser_login";

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        if let Some(url) = page.url()
            && self.username.is_none()
            && page.accounts.can_resume(&url).await
        {
            return Ok(Intent::new(Effect::Resume { page: url }, "Resuming the kept sign-in"));
        }
        let form = page.describe_form().await?;
        let login = page.login_for(&form, self.username.as_deref())?;
        let sign_in = SignIn {
            saved_for: urls(&login.origins),
            origin: url(&form.origin)?,
            action: url(&form.action)?,
            ancestors: urls(&form.ancestors),
            login: login.id,
            username: login.username.clone(),
        };
        let summary = format!("Signing in{}", as_user(&login.username));
        Ok(Intent::new(Effect::SignIn(sign_in), summary).showing("Login saved for", login.origins.join("\n")))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let Some(Effect::SignIn(judged)) = page.take_judged() else {
            let lead = "Resumed the person's kept sign-in. If the page still asks for one, call browser_login again.";
            // A reload would send a form again.
            let outcome = match page.url().filter(|_| page.context.came_from_form()) {
                Some(address) => page.context.navigate(&address).await?,
                None => page.context.reload().await?,
            };
            return page.report(Some(lead.to_owned()), "Resumed the kept sign-in".to_owned(), outcome).await;
        };
        let login = page.accounts.logins()?.into_iter().find(|login| login.id == judged.login);
        let login = login.ok_or_else(|| Failure::Told("The person has just removed that login.".to_owned()))?;
        page.sign_in(page.unlock(login).await?).await
    }
}

#[async_trait]
impl Call for RequestCredentials {
    const NAME: &'static str = "request_credentials";
    const GROUP: &'static str = PERSON;

    async fn describe(&self, page: &Page) -> Result<Intent, Failure> {
        let form = page.describe_form().await?;
        let origin = url(&form.origin)?;
        if domain_of(&url(&form.action)?) != domain_of(&origin) {
            let (origin, action) = (&form.origin, &form.action);
            return Err(Failure::Told(format!(
                "This form at {origin} would send the password to another site, {action}."
            )));
        }
        let sites = urls(&form.ancestors).iter().filter_map(site_of).collect::<std::collections::BTreeSet<_>>();
        let code_only = form.asks.code && !form.asks.password;
        let request = SignInRequest {
            embedders: sites.into_iter().filter(|site| Some(site) != site_of(&origin).as_ref()).collect(),
            saved_username: page.own_login(&form).filter(|_| !code_only).map(|login| login.username),
            origin: form.origin,
            code_only,
            remote: page.context.remote().map(|remote| remote.name().to_owned()),
        };
        Ok(Intent::new(Effect::Credentials(request), "Signing in with what you typed"))
    }

    async fn run(self, page: &Page) -> Result<ToolOutput, Failure> {
        let form = page.described_form.lock().clone().ok_or_else(no_form)?;
        let Some(Credentials { username, secret, stay_signed_in, .. }) = page.accounts.take_typed(&form.origin) else {
            let nothing = || Failure::Told("The person gave no login. Call request_credentials again.".to_owned());
            return page.sign_in(page.unlock(page.own_login(&form).ok_or_else(nothing)?).await?).await;
        };
        let secret = Some(secret.0.into());
        let (password, typed_code) =
            if form.asks.code && !form.asks.password { (None, secret) } else { (secret, None) };
        page.sign_in(Account { username, password, seed: None, typed_code, origins: Vec::new(), stay_signed_in }).await
    }
}

impl Page {
    /// Remembers it, so that what is filled is the document that was judged.
    async fn describe_form(&self) -> Result<SignInForm, Failure> {
        let form = self.context.sign_in_form().await?.ok_or_else(no_form)?;
        Ok(self.described_form.lock().insert(form).clone())
    }

    /// The one login that is saved for exactly this form.
    fn own_login(&self, form: &SignInForm) -> Option<Login> {
        self.login_for(form, None)
            .ok()
            .filter(|login| [&form.origin, &form.action].iter().all(|at| login.origins.contains(at)))
    }

    /// A login for the form's own origin or, failing that, for another origin of its site.
    fn login_for(&self, form: &SignInForm, username: Option<&str>) -> Result<Login, Failure> {
        let domain = domain_of(&url(&form.origin)?);
        let mut logins = self.accounts.logins()?;
        logins.retain(|login| urls(&login.origins).iter().any(|saved| domain_of(saved) == domain));
        let names = |logins: &[Login]| {
            logins.iter().map(|login| format!("{:?}", login.username)).collect::<Vec<_>>().join(", ")
        };
        let saved = names(&logins);
        logins.retain(|login| username.is_none_or(|name| login.username.to_lowercase() == name.trim().to_lowercase()));
        if logins.iter().any(|login| login.origins.contains(&form.origin)) {
            logins.retain(|login| login.origins.contains(&form.origin));
        }
        let told = match logins.first() {
            Some(first) if logins.iter().all(|login| login.username == first.username) => return Ok(first.clone()),
            Some(_) => {
                format!("Several accounts are saved: {}. Give the `username`, asking if need be.", names(&logins))
            }
            None if saved.is_empty() => return Err(Failure::NoLogin),
            None => format!("That account is not saved. These are: {saved}. {}", self.way_to_type_it()),
        };
        Err(Failure::Told(told))
    }

    pub(super) fn way_to_type_it(&self) -> &'static str {
        match self.attended {
            true => "Call request_credentials to have the person type it.",
            false => "The person can save it, with its one-time code seed, by `errand login add`.",
        }
    }

    async fn unlock(&self, login: Login) -> Result<Account, Failure> {
        let locked = |error| Failure::Told(format!("{error} {}", self.way_to_type_it()));
        let LoginSecrets { password, seed } = self.accounts.unlock(&login).await.map_err(locked)?;
        let Login { username, origins, stay_signed_in, .. } = login;
        Ok(Account { username, password: Some(password), seed, typed_code: None, origins, stay_signed_in })
    }
}

pub(super) fn no_form() -> Failure {
    Failure::Told(
        "This page shows no sign-in form. Open the site's sign-in page first, unless it is signed in.".to_owned(),
    )
}

pub(super) fn as_user(username: &str) -> String {
    if username.is_empty() { String::new() } else { format!(" as {username}") }
}

fn url(origin: &str) -> Result<Url, Failure> {
    Url::parse(origin).map_err(|_| no_form())
}

pub(super) fn urls(origins: &[String]) -> Vec<Url> {
    origins.iter().filter_map(|origin| Url::parse(origin).ok()).collect()
}
