//! The two tools that sign in, and the only code that hands a secret to the browser.

use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{Intent, PERSON, ToolOutput};
use errand_browser::{Asks, Filling, Notice, Outcome, SignInForm};
use errand_policy::{Effect, SignIn, domain_of, site_of};
use errand_protocol::{Credentials, Login, SignInRequest};
use errand_vault::{LoginSecrets, Seed};
use schemars::JsonSchema;
use secrecy::SecretString;
use serde::Deserialize;
use url::Url;

use super::report::Failure;
use super::{Call, Page};

/// A code with less time left than this, in seconds, may expire on its way.
const SHORTEST_CODE_LIFE: u64 = 3;

/// Sign in at the current page's form with the person's saved login.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SignInWithSaved {
    username: Option<String>,
}

/// Have the person type the login or one-time code that the current page asks for. You never see it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RequestCredentials {}

/// Whom to sign in as.
struct Account {
    username: String,
    password: Option<SecretString>,
    seed: Option<Seed>,
    typed_code: Option<SecretString>,
    origins: Vec<String>,
    stay_signed_in: bool,
}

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
            None if saved.is_empty() => format!("No login is saved for {}. {}", form.origin, self.way_to_type_it()),
            None => format!("That account is not saved. These are: {saved}. {}", self.way_to_type_it()),
        };
        Err(Failure::Told(told))
    }

    fn way_to_type_it(&self) -> &'static str {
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

    /// Goes through the screens of one sign-in, for as long as they stay where the first was judged to be.
    async fn sign_in(&self, account: Account) -> Result<ToolOutput, Failure> {
        let first = self.described_form.lock().take().ok_or_else(no_form)?;
        let origins = [&account.origins[..], &[first.origin.clone(), first.action.clone()]].concat();
        self.accounts.signed_in(&urls(std::slice::from_ref(&first.origin)), false).await?;
        let (mut form, mut given, mut notices) =
            (first.clone(), Asks { username: false, password: false, code: false }, Vec::new());
        let (mut outcome, remark) = loop {
            let code = self.code_for(&form, &account).await;
            if form.asks.code && code.is_none() && !form.asks.password {
                let remark =
                    format!("The site asks for a one-time code, and no seed is saved. {}", self.way_to_type_it());
                break (self.context.snapshot(None).await?, Ok(remark));
            }
            let (password, username) = (account.password.as_ref(), &account.username);
            let mut outcome = self
                .context
                .sign_in(&form, Filling { username, password, code: code.as_ref(), origins: &origins })
                .await?;
            notices.append(&mut outcome.notices);
            given = Asks {
                username: true,
                password: given.password || form.asks.password,
                code: given.code || code.is_some(),
            };
            let Ok(Some(next)) = self.context.sign_in_form().await else { break (outcome, Ok(String::new())) };
            let is_new =
                if next.asks.password { !given.password && password.is_some() } else { next.asks.code && !given.code };
            if !is_new {
                let remark =
                    "The page still asks for a sign-in, so read what it says. Do not repeat a login that it refused.";
                break (outcome, Err(remark.to_owned()));
            }
            let stays = [&next.origin, &next.action].iter().all(|at| origins.contains(at));
            if !stays || next.ancestors.iter().any(|at| !first.ancestors.contains(at) && !origins.contains(at)) {
                break (
                    outcome,
                    Ok(format!("The sign-in goes on at {}. Call browser_login again there.", next.origin)),
                );
            }
            form = next;
        };
        outcome.notices.splice(0..0, notices);
        self.conclude(&account, &form, given, outcome, remark).await
    }

    async fn conclude(
        &self,
        account: &Account,
        form: &SignInForm,
        given: Asks,
        mut outcome: Outcome,
        remark: Result<String, String>,
    ) -> Result<ToolOutput, Failure> {
        let accepted = remark.is_ok() && outcome.failure.is_none() && (given.password || given.code);
        let pages: Vec<_> = url(&form.origin).into_iter().chain(self.url().filter(|_| accepted)).collect();
        if let Err(error) = self.accounts.signed_in(&pages, accepted && account.stay_signed_in).await {
            outcome
                .notices
                .push(Notice::Message(format!("The sign-in will not outlast this browser. {}", error.cause)));
        }
        let done = format!("Submitted the sign-in{}", as_user(&account.username));
        match remark {
            Ok(remark) if !given.username => outcome.failure = Some(remark),
            Err(remark) => outcome.failure = Some(format!("{done}. {remark} {}", outcome.failure.unwrap_or_default())),
            Ok(remark) => outcome.notices.extend((!remark.is_empty()).then_some(Notice::Message(remark))),
        }
        self.report(Some(format!("{done}.")), done, outcome).await
    }

    async fn code_for(&self, form: &SignInForm, account: &Account) -> Option<SecretString> {
        let seed = match (form.asks.code, &account.seed) {
            (true, Some(seed)) => seed,
            (asks, _) => return account.typed_code.clone().filter(|_| asks),
        };
        let (_, left) = seed.code()?;
        if left < SHORTEST_CODE_LIFE {
            tokio::time::sleep(Duration::from_secs(left)).await;
        }
        seed.code().map(|(code, _)| code).inspect(|code| self.accounts.redactor().add(code))
    }
}

fn no_form() -> Failure {
    Failure::Told(
        "This page shows no sign-in form. Open the site's sign-in page first, unless it is signed in.".to_owned(),
    )
}

fn as_user(username: &str) -> String {
    if username.is_empty() { String::new() } else { format!(" as {username}") }
}

fn url(origin: &str) -> Result<Url, Failure> {
    Url::parse(origin).map_err(|_| no_form())
}

fn urls(origins: &[String]) -> Vec<Url> {
    origins.iter().filter_map(|origin| Url::parse(origin).ok()).collect()
}
