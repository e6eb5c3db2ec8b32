//! The person's dealings with sign-ins: the secure form, signing out, and persistent profiles.

use errand_browser::hold_profile;
use errand_policy::site_of;
use errand_protocol::{Accounts, Answer, Credentials, Error, ErrorCode, LoginDraft, ThreadId};
use errand_vault::{check_password, origin_of};

use crate::recovery::take_over;
use crate::{Engine, keyring, logins};

const LONGEST_PROFILE_NAME: usize = 40;

impl Engine {
    pub(crate) fn accounts(&self) -> Result<Accounts, Error> {
        let store = &self.0.store;
        let sign_ins = store.sign_ins()?.into_iter().map(|(sign_in, _)| sign_in).collect();
        Ok(Accounts { logins: store.logins()?, sign_ins, profiles: store.profiles() })
    }

    pub(crate) async fn provide_credentials(
        &self,
        thread: &ThreadId,
        question: u64,
        mut typed: Credentials,
    ) -> Result<(), Error> {
        let (_, history) = self.desk_of(thread)?;
        let asked = history.pending_question().filter(|(seq, _)| *seq == question).map(|(_, asked)| asked);
        let desk = asked.and_then(|asked| self.0.browsers.existing(&asked.browser(thread)));
        let request = asked.and_then(|asked| asked.sign_in.clone()).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, "That sign-in is no longer being asked for.", "Send a message instead.")
        })?;
        typed.username = typed.username.trim().to_owned();
        if request.code_only {
            typed.secret.0.retain(|c| !c.is_whitespace());
        }
        self.0.browsers.redactor.add(&check_password(&typed.secret.0).map_err(logins::unfit)?);
        if typed.save && !request.code_only {
            let Credentials { username, secret, stay_signed_in, .. } = typed.clone();
            let (origins, password) = (vec![request.origin.clone()], Some(secret));
            logins::save(
                &self.0.store,
                LoginDraft { id: None, origins, username, password, totp: None, stay_signed_in },
            )
            .await?;
        } else if self.runs_elsewhere(thread)? {
            // Only the keyring can carry a secret from one process to another.
            let cause = "Another Errand process is running this thread.";
            return Err(Error::new(
                ErrorCode::InvalidInput,
                cause,
                "Type it in that terminal, or save it for this site.",
            ));
        }
        if let Some(desk) = desk.filter(|desk| desk.is_in_use()) {
            *desk.typed.lock() = Some((request.origin, typed));
        }
        self.answer(thread, question, Answer::Approved).await
    }

    pub(crate) fn runs_elsewhere(&self, thread: &ThreadId) -> Result<bool, Error> {
        let here = self.0.browsers.existing(thread).is_some_and(|desk| desk.is_in_use());
        Ok(!here && self.write(thread, take_over)?.is_none())
    }

    /// Other processes notice within a second.
    pub(crate) async fn sign_out(&self, named: &str) -> Result<(), Error> {
        let site = origin_of(named).ok().and_then(|origin| site_of(&origin.parse().ok()?)).unwrap_or_default();
        if !self.0.store.erase_sign_in(&site)? {
            let cause = format!("No sign-in is kept for {named:.100}.");
            return Err(Error::new(ErrorCode::NotFound, cause, "Pick one from the list of sign-ins."));
        }
        for desk in self.0.browsers.all().iter().filter(|desk| desk.profile.is_none()) {
            desk.holdings.lock().await.erase(&site).await;
        }
        Ok(())
    }

    pub(crate) fn create_profile(&self, name: &str) -> Result<String, Error> {
        // In lower case, since some file systems take two spellings for one folder.
        let name = name.trim().to_lowercase();
        let plain = name.chars().all(|c| c.is_alphanumeric() || " -_".contains(c));
        if !plain || !(1..=LONGEST_PROFILE_NAME).contains(&name.chars().count()) {
            let cause = format!(
                "A profile's name is 1 to {LONGEST_PROFILE_NAME} letters, digits, spaces, hyphens or underscores."
            );
            return Err(Error::new(ErrorCode::InvalidInput, cause, "Choose a name such as work."));
        }
        self.0.store.create_profile(&name).map(|()| name)
    }

    /// Without a keyring, Chromium would quietly protect the profile's cookies with a key that everybody knows.
    pub(crate) async fn prepare_profile(&self, name: &str) -> Result<(), Error> {
        keyring::keeping("the key to a profile's cookies", errand_vault::check).await?;
        self.0.browsers.release_profile(name).await;
        self.0.store.create_profile(name)
    }

    pub(crate) async fn delete_profile(&self, name: &str) -> Result<(), Error> {
        let name = self.0.store.profiles().into_iter().find(|known| *known == name.trim().to_lowercase());
        let name = name
            .ok_or_else(|| Error::new(ErrorCode::NotFound, "There is no such profile.", "Pick one from the list."))?;
        self.0.browsers.release_profile(&name).await;
        let folder = self.0.store.profile_folder(&name);
        hold_profile(&folder).and_then(|_held| std::fs::remove_dir_all(&folder)).map_err(|error| {
            let cause = match error.kind() {
                std::io::ErrorKind::WouldBlock => format!("The profile {name} is in use."),
                _ => format!("The profile {name} cannot be deleted: {error}."),
            };
            Error::new(ErrorCode::Storage, cause, "Stop the errand that uses it, then try again.")
        })
    }
}
