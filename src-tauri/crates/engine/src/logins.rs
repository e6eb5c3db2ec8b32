//! Adding, changing, importing and removing saved logins. The secrets go to the keyring first, and the rest to the
//! store only once they are there.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use errand_protocol::{Error, ErrorCode, ImportReport, Login, LoginDraft, Permission, Permit, Secret};
use errand_store::Store;
use errand_vault::{ExportedLogin, InvalidLogin, LoginSecrets, Seed, Slot, check_password, origin_of, read_export};

use crate::{keyring, new_id};

const LONGEST_USERNAME: usize = 500;
const MOST_ORIGINS: usize = 50;

pub(crate) async fn save(store: &Store, draft: LoginDraft) -> Result<Login, Error> {
    let mut origins: Vec<String> = Vec::new();
    for address in draft.origins.iter().filter(|address| !address.trim().is_empty()) {
        let origin = origin_of(address).map_err(|_| {
            invalid(
                format!("“{address:.100}” is not the address of a website."),
                "Give one such as https://shop.example.",
            )
        })?;
        origins.extend(Some(origin).filter(|origin| !origins.contains(origin)));
    }
    let username = draft.username.trim().to_owned();
    if !(1..=MOST_ORIGINS).contains(&origins.len()) {
        return Err(invalid(format!("A login takes from 1 to {MOST_ORIGINS} addresses."), "Give the site's address."));
    }
    if username.chars().count() > LONGEST_USERNAME || username.contains(char::is_control) {
        return Err(invalid(format!("A username is one line of at most {LONGEST_USERNAME} characters."), "Check it."));
    }
    let password = draft.password.map(|Secret(password)| check_password(&password)).transpose().map_err(unfit)?;
    let seed = draft.totp.map(|Secret(seed)| Some(seed).filter(|seed| !seed.trim().is_empty()));
    let seed = seed.map(|seed| seed.as_deref().map(Seed::parse).transpose()).transpose().map_err(unfit)?;

    let logins = store.logins()?;
    let namesake = same_account(&logins, &origins, &username);
    let earlier = match &draft.id {
        Some(id) if namesake.is_some_and(|other| other.id != *id) => {
            return Err(invalid("That account already has a saved login.", "Edit or remove that one."));
        }
        Some(id) => Some(logins.iter().find(|login| login.id == *id).ok_or_else(no_login)?),
        None => namesake,
    };
    if let Some(earlier) = earlier.filter(|_| draft.id.is_none()) {
        origins.extend(earlier.origins.iter().filter(|origin| !origins.contains(origin)).cloned().collect::<Vec<_>>());
    }
    let id = earlier.map_or_else(new_id, |login| login.id.clone());
    let mut has_totp = earlier.is_some_and(|login| login.has_totp);
    if earlier.is_none() || password.is_some() || seed.is_some() {
        let saved = if earlier.is_some() { read(&id).await? } else { None };
        let (old_password, old_seed) = saved.map(|saved| (saved.password, saved.seed)).unzip();
        let password = password.or(old_password).ok_or_else(|| unfit(InvalidLogin::NoPassword))?;
        let secrets = LoginSecrets { password, seed: seed.or(old_seed).flatten() };
        has_totp = secrets.seed.is_some();
        write(&id, secrets).await?;
    }
    let login = Login { id, origins, username, has_totp, stay_signed_in: draft.stay_signed_in };
    store.write_login(&login).map(|()| login)
}

pub(crate) async fn remove(store: &Store, id: &str) -> Result<(), Error> {
    store.logins()?.iter().find(|login| login.id == id).ok_or_else(no_login)?;
    let slot = Slot::login(id);
    keyring::keeping("logins", move || slot.clear()).await?;
    store.remove_login(id)
}

/// An import that the keyring cuts short keeps what it has saved, and can simply be repeated.
pub(crate) async fn import(store: &Store, Secret(file): Secret) -> Result<ImportReport, Error> {
    let advice = "Export the logins again as CSV, from Chrome, Firefox, Bitwarden or 1Password.";
    let file = BASE64_STANDARD.decode(file).map_err(|_| invalid("The file did not arrive whole.", advice))?;
    let export = read_export(&file).map_err(|error| invalid(error.to_string(), advice))?;
    let (logins, mut report) = (store.logins()?, ImportReport { remarks: export.remarks, ..ImportReport::default() });
    for ExportedLogin { mut origins, username, mut secrets } in export.logins {
        let earlier = same_account(&logins, &origins, &username);
        let id = earlier.map_or_else(new_id, |login| login.id.clone());
        let saved = if earlier.is_some() { read(&id).await? } else { None };
        // Chrome's and Firefox's exports have no seeds, and must not cost the person one.
        secrets.seed = secrets.seed.or(saved.as_ref().and_then(|saved| saved.seed.clone()));
        if let Some(earlier) = earlier {
            origins.retain(|origin| !earlier.origins.contains(origin));
            origins.splice(0..0, earlier.origins.iter().cloned());
        }
        let stay_signed_in = earlier.is_none_or(|login| login.stay_signed_in);
        let login = Login { id, origins, username, has_totp: secrets.seed.is_some(), stay_signed_in };
        if earlier == Some(&login) && saved.as_ref() == Some(&secrets) {
            report.unchanged += 1;
            continue;
        }
        write(&login.id, secrets).await?;
        store.write_login(&login)?;
        *(if earlier.is_some() { &mut report.updated } else { &mut report.added }) += 1;
    }
    Ok(report)
}

pub(crate) async fn read(id: &str) -> Result<Option<LoginSecrets>, Error> {
    let id = id.to_owned();
    keyring::keeping("logins", move || LoginSecrets::read(&id)).await
}

async fn write(id: &str, secrets: LoginSecrets) -> Result<(), Error> {
    let id = id.to_owned();
    keyring::keeping("logins", move || secrets.write(&id)).await
}

pub(crate) fn permissions(store: &Store) -> Result<Vec<Permission>, Error> {
    let logins = store.logins()?;
    let named = |id: &str| match logins.iter().find(|login| login.id == id) {
        Some(Login { username, origins, .. }) => format!("the login {username} for {}", origins.join(", ")),
        None if id == crate::practice::LOGIN_ID => "the practice shop's login".to_owned(),
        None => "a login that is no longer saved".to_owned(),
    };
    let permission = |(permit, created_at)| {
        let description = match &permit {
            Permit::Site { site } => format!("Going to {site}"),
            Permit::Login { login } => format!("Signing in with {}", named(login)),
            Permit::LoginAt { login, origin } => format!("Using {} at {origin} too", named(login)),
            Permit::LoginWithin { login, site } => format!("Using {} in a frame on {site}", named(login)),
            Permit::Remote { browser, site } => format!("Signing in to {site} through the remote browser {browser}"),
            Permit::Tool { server, tool } => format!("Using {tool} of the MCP server {server}"),
            Permit::Step { routine, site, consequence, .. } => {
                format!("The routine {routine}: one step, {} on {site}", consequence.gerund())
            }
            Permit::Action { site, consequence } => {
                let (initial, rest) = consequence.gerund().split_at(1);
                format!("{}{rest} on {site}", initial.to_uppercase())
            }
        };
        Permission { permit, description, created_at }
    };
    Ok(store.permissions()?.into_iter().map(permission).collect())
}

fn same_account<'a>(logins: &'a [Login], origins: &[String], username: &str) -> Option<&'a Login> {
    logins.iter().find(|login| login.origins.first() == origins.first() && login.username == username)
}

pub(crate) fn unfit(cause: InvalidLogin) -> Error {
    invalid(format!("That login cannot be used: {cause}."), "Correct it and try again.")
}

fn no_login() -> Error {
    Error::new(ErrorCode::NotFound, "There is no such login.", "Pick one from the list of logins.")
}

fn invalid(cause: impl Into<String>, next_step: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, cause, next_step)
}
