//! Goes through the screens of one sign-in. This is the only code that hands a saved secret to a page.

use std::time::Duration;

use errand_agent::ToolOutput;
use errand_browser::{Asks, Filling, Notice, Outcome, SignInForm};
use errand_vault::Seed;
use secrecy::SecretString;
use tokio::time::Instant;

use super::Page;
use super::login::{as_user, no_form, urls};
use super::report::Failure;

/// A code with less time left than this, in seconds, may expire on its way.
const SHORTEST_CODE_LIFE: u64 = 3;
/// Sign-ins are slow on purpose, and often show only a spinner meanwhile.
const NEXT_SCREEN_PATIENCE: Duration = Duration::from_secs(12);
const POLL: Duration = Duration::from_millis(200);

/// Whom to sign in as.
pub(super) struct Account {
    pub(super) username: String,
    pub(super) password: Option<SecretString>,
    pub(super) seed: Option<Seed>,
    pub(super) typed_code: Option<SecretString>,
    pub(super) origins: Vec<String>,
    pub(super) stay_signed_in: bool,
}

/// Where the screens ended.
enum Ending {
    /// No form is left.
    Through,
    /// The model has more to do, as this sentence says.
    Unfinished(String),
    /// The page asks again for what it was given.
    AskedAgain,
}

impl Page {
    /// Carries on for as long as the screens stay where the first was judged to be.
    pub(super) async fn sign_in(&self, account: Account) -> Result<ToolOutput, Failure> {
        let first = self.described_form.lock().take().ok_or_else(no_form)?;
        let origins = [&account.origins[..], &[first.origin.clone(), first.action.clone()]].concat();
        let (mut form, mut given, mut notices) = (first.clone(), Asks::default(), Vec::new());
        let (mut outcome, ending) = loop {
            let code = self.code_for(&form, &account).await;
            if form.asks.code && code.is_none() && !form.asks.password {
                let lack = if form.asks.sent_code { "that it has sent to the person" } else { "and no seed is saved" };
                let remark = format!("The site asks for a one-time code, {lack}. {}", self.way_to_type_it());
                break (self.context.snapshot(None).await?, Ending::Unfinished(remark));
            }
            let (password, username) = (account.password.as_ref(), &account.username);
            self.accounts.signed_in(&urls(std::slice::from_ref(&form.origin)), false).await?;
            let mut outcome = self
                .context
                .sign_in(&form, Filling { username, password, code: code.as_ref(), origins: &origins })
                .await?;
            (given.username, given.password, given.code) =
                (true, given.password || form.asks.password, given.code || code.is_some());
            let next = self.next_screen(&form, &mut outcome).await?;
            notices.append(&mut outcome.notices);
            let Some(next) = next else {
                let pending = || Ending::Unfinished("The site has not asked for the password.".to_owned());
                break (outcome, if given.password || given.code { Ending::Through } else { pending() });
            };
            if form.asks.code && code.is_none() && next.asks.code {
                break (
                    outcome,
                    Ending::Unfinished("The form also needs a one-time code. Ask the person to take over.".to_owned()),
                );
            }
            let is_new =
                if next.asks.password { !given.password && password.is_some() } else { next.asks.code && !given.code };
            if !is_new {
                break (outcome, Ending::AskedAgain);
            }
            let stays = [&next.origin, &next.action].iter().all(|at| origins.contains(at));
            if !stays || next.ancestors.iter().any(|at| !first.ancestors.contains(at) && !origins.contains(at)) {
                break (
                    outcome,
                    Ending::Unfinished(format!(
                        "The sign-in goes on at {}. Call browser_login again there.",
                        next.origin
                    )),
                );
            }
            form = next;
        };
        outcome.notices.splice(0..0, notices);
        self.conclude(&account, &form, given, outcome, ending).await
    }

    /// The form that follows, waiting while one is due or the page is still sending. `outcome` is kept up to date.
    async fn next_screen(&self, filled: &SignInForm, outcome: &mut Outcome) -> Result<Option<SignInForm>, Failure> {
        let (deadline, sending) =
            (Instant::now() + NEXT_SCREEN_PATIENCE, outcome.notices.contains(&Notice::StillLoading));
        let more_is_due = !filled.asks.password && !filled.asks.code;
        let mut waited = false;
        let next = loop {
            let next = self.context.sign_in_form().await.unwrap_or_default();
            let pending = next.as_ref().map_or(more_is_due, |next| sending && next == filled);
            if !pending || outcome.failure.is_some() || Instant::now() > deadline {
                break next;
            }
            tokio::time::sleep(POLL).await;
            waited = true;
        };
        if waited {
            *outcome = self.context.snapshot(None).await?;
        }
        Ok(next)
    }

    async fn conclude(
        &self,
        account: &Account,
        last: &SignInForm,
        given: Asks,
        mut outcome: Outcome,
        ending: Ending,
    ) -> Result<ToolOutput, Failure> {
        let accepted =
            !matches!(ending, Ending::AskedAgain) && outcome.failure.is_none() && (given.password || given.code);
        let pages: Vec<_> = urls(std::slice::from_ref(&last.origin)).into_iter().chain(self.url()).collect();
        if accepted && let Err(error) = self.accounts.signed_in(&pages, account.stay_signed_in).await {
            outcome
                .notices
                .push(Notice::Message(format!("The sign-in will not outlast this browser. {}", error.cause)));
        }
        let who = as_user(&account.username);
        let remark = match ending {
            Ending::Through => None,
            Ending::Unfinished(remark) => Some(format!("Not signed in yet. {remark}")),
            Ending::AskedAgain => Some(format!(
                "Filled in the login{who}, but the page still asks for one. If it refused the login, do not repeat it. \
                 If it needs something else first, do that and press its button."
            )),
        };
        outcome.failure =
            remark.into_iter().chain(outcome.failure).reduce(|remark, failure| format!("{remark} {failure}"));
        let done = format!("Submitted the sign-in{who}");
        self.report(Some(format!("{done}.")), done, outcome).await
    }

    async fn code_for(&self, form: &SignInForm, account: &Account) -> Option<SecretString> {
        let Some(seed) = account.seed.as_ref().filter(|_| form.asks.code && !form.asks.sent_code) else {
            return account.typed_code.clone().filter(|_| form.asks.code);
        };
        let (_, left) = seed.code()?;
        if left < SHORTEST_CODE_LIFE {
            tokio::time::sleep(Duration::from_secs(left)).await;
        }
        seed.code().map(|(code, _)| code).inspect(|code| self.accounts.redactor().add(code))
    }
}
