//! `errand login`: saved logins, kept sign-ins and persistent profiles.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use errand_engine::{Engine, Environment, LARGEST_EXPORT, origin_of};
use errand_protocol::{Accounts, Command, Error, ErrorCode, ImportReport, Login, LoginDraft, Response, Secret};
use serde_json::json;

use crate::{Exit, internal, output};

/// In bytes: well above a password and a seed.
const LONGEST_INPUT: u64 = 16_000;

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Save a login, or replace its password. The password is read from standard input.
    Add {
        /// The site's address, such as https://shop.example.
        origin: String,
        #[arg(long, value_name = "NAME")]
        username: String,
        /// Also read a one-time code seed, from the next line.
        #[arg(long)]
        totp: bool,
        /// A further origin at which it may be used.
        #[arg(long, value_name = "ORIGIN")]
        also: Vec<String>,
        /// Do not keep the site's sign-in for later threads.
        #[arg(long)]
        no_stay_signed_in: bool,
    },
    /// Change a saved login. Secrets are read from standard input, a line each, the password first.
    Edit {
        #[command(flatten)]
        which: Which,
        #[arg(long, value_name = "NAME")]
        new_username: Option<String>,
        /// Read a new password.
        #[arg(long)]
        password: bool,
        /// Read a new one-time code seed. An empty line removes the saved one.
        #[arg(long)]
        totp: bool,
        /// A further origin at which it may be used.
        #[arg(long, value_name = "ORIGIN")]
        also: Vec<String>,
        /// An origin at which it is no longer to be used.
        #[arg(long, value_name = "ORIGIN")]
        not: Vec<String>,
        #[arg(long, value_name = "true|false")]
        stay_signed_in: Option<bool>,
    },
    /// List the logins, the kept sign-ins and the profiles. No secret is shown.
    List {
        /// Print one JSON object.
        #[arg(long)]
        json: bool,
    },
    /// Remove a saved login.
    Remove(Which),
    /// Read the CSV export of Chrome, Firefox, Bitwarden or 1Password.
    Import { file: PathBuf },
    /// Erase a site's kept sign-in.
    SignOut { site: String },
    /// Delete a persistent profile and all that it holds.
    DeleteProfile { name: String },
}

#[derive(clap::Args)]
pub(crate) struct Which {
    /// The site's address.
    origin: String,
    /// Needed where the site has several accounts.
    #[arg(long, value_name = "NAME")]
    username: Option<String>,
}

pub(crate) async fn perform(action: Action) -> Result<Exit, Error> {
    let engine = Engine::open(Environment::from_process())?;
    let Response::ReadAccounts(accounts) = engine.execute(Command::ReadAccounts {}).await? else {
        return Err(internal(&"the engine listed no logins"));
    };
    let (command, done) = match action {
        Action::List { json } => {
            list(&accounts, json);
            return Ok(Exit::Done);
        }
        Action::Add { origin, username, totp, also, no_stay_signed_in } => {
            let (origins, stay_signed_in) = ([vec![origin], also].concat(), !no_stay_signed_in);
            let [password, totp] = read_secrets([true, totp])?;
            (
                Command::SaveLogin {
                    login: LoginDraft { id: None, origins, username, password, totp, stay_signed_in },
                },
                String::new(),
            )
        }
        Action::Edit { which, new_username, password, totp, also, not, stay_signed_in } => {
            let saved = which.find(&accounts)?;
            let dropped: Vec<_> = not.iter().map(|address| origin_of(address).unwrap_or_default()).collect();
            let usage = |cause| Err(Error::new(ErrorCode::InvalidInput, cause, "See `errand login edit --help`."));
            if !dropped.iter().all(|origin| saved.origins.contains(origin)) {
                return usage(format!("--not takes one of the login's origins: {}.", saved.origins.join(" ")));
            }
            if !password
                && !totp
                && also.is_empty()
                && not.is_empty()
                && new_username.is_none()
                && stay_signed_in.is_none()
            {
                return usage("No change was named.".to_owned());
            }
            let [password, totp] = read_secrets([password, totp])?;
            let login = LoginDraft {
                id: Some(saved.id),
                origins: saved.origins.into_iter().filter(|origin| !dropped.contains(origin)).chain(also).collect(),
                username: new_username.unwrap_or(saved.username),
                password,
                totp,
                stay_signed_in: stay_signed_in.unwrap_or(saved.stay_signed_in),
            };
            (Command::SaveLogin { login }, String::new())
        }
        Action::Remove(which) => {
            let login = which.find(&accounts)?;
            (Command::RemoveLogin { id: login.id.clone() }, format!("Removed {}", describe(&login)))
        }
        Action::Import { file } => (Command::ImportLogins { file: read_export(&file)? }, String::new()),
        Action::SignOut { site } => (Command::SignOut { site }, "Signed out.".to_owned()),
        Action::DeleteProfile { name } => (Command::DeleteProfile { name }, "Deleted the profile.".to_owned()),
    };
    match engine.execute(command).await? {
        Response::SaveLogin(login) => {
            let was_saved = accounts.logins.iter().any(|earlier| earlier.id == login.id);
            output::result(&format!("{} {}", if was_saved { "Updated" } else { "Added" }, describe(&login)));
        }
        Response::ImportLogins(ImportReport { added, updated, unchanged, remarks }) => {
            output::result(&format!("{added} added, {updated} updated, {unchanged} unchanged."));
            remarks.iter().for_each(|remark| output::result(remark));
            output::progress("The file holds your passwords in the clear, so delete it now.");
        }
        _ => output::result(&done),
    }
    Ok(Exit::Done)
}

impl Which {
    fn find(&self, accounts: &Accounts) -> Result<Login, Error> {
        let origin = origin_of(&self.origin).unwrap_or_default();
        let named = |login: &&Login| self.username.as_ref().is_none_or(|name| name.trim() == login.username);
        let found: Vec<_> =
            accounts.logins.iter().filter(|login| login.origins.contains(&origin)).filter(named).collect();
        match found[..] {
            [login] => Ok(login.clone()),
            [] => Err(Error::new(ErrorCode::NotFound, "No such login is saved.", "See `errand login list`.")),
            _ => Err(Error::new(ErrorCode::InvalidInput, format!("{origin} has several accounts."), "Add --username.")),
        }
    }
}

fn list(Accounts { logins, sign_ins, profiles }: &Accounts, json: bool) {
    if json {
        return output::json(&json!({"logins": logins, "sign_ins": sign_ins, "profiles": profiles}));
    }
    if logins.is_empty() {
        output::progress("No login is saved. Add one with `errand login add`.");
    }
    logins.iter().for_each(|login| output::result(&describe(login)));
    sign_ins.iter().for_each(|kept| output::result(&format!("Signed in to {}", kept.site)));
    profiles.iter().for_each(|name| output::result(&format!("Profile {name}")));
}

fn describe(login: &Login) -> String {
    let codes = if login.has_totp { "  (one-time codes)" } else { "" };
    format!("{}  {}{codes}", login.origins.join(" "), login.username)
}

/// The password and the seed, as far as they are `wanted`. On a terminal they are not echoed.
fn read_secrets(wanted: [bool; 2]) -> Result<[Option<Secret>; 2], Error> {
    let unreadable = |error| {
        Error::new(
            ErrorCode::InvalidInput,
            format!("Standard input cannot be read: {error}."),
            "Give the password as one line of UTF-8.",
        )
    };
    let (mut input, at_terminal) = (String::new(), std::io::stdin().is_terminal());
    if !at_terminal && wanted.contains(&true) {
        std::io::stdin().take(LONGEST_INPUT).read_to_string(&mut input).map_err(unreadable)?;
    }
    let mut lines = input.trim_start_matches('\u{feff}').lines().map(str::to_owned);
    let mut read = |wanted: bool, prompt| {
        let line =
            || if at_terminal { rpassword::prompt_password(prompt) } else { Ok(lines.next().unwrap_or_default()) };
        wanted.then(line).transpose().map(|line| line.map(Secret)).map_err(unreadable)
    };
    let secrets = [read(wanted[0], "Password: ")?, read(wanted[1], "One-time code seed: ")?];
    if lines.any(|line| !line.trim().is_empty()) {
        return Err(Error::new(
            ErrorCode::InvalidInput,
            "Standard input has more lines than were asked for.",
            "Add --totp if the second is a seed.",
        ));
    }
    Ok(secrets)
}

fn read_export(path: &Path) -> Result<Secret, Error> {
    let mut bytes = Vec::new();
    // One byte more than the limit is enough for the engine to refuse it.
    let read = std::fs::File::open(path).and_then(|file| file.take(LARGEST_EXPORT as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| {
        Error::new(ErrorCode::InvalidInput, format!("{} cannot be read: {error}.", path.display()), "Check the path.")
    })?;
    Ok(Secret(BASE64_STANDARD.encode(bytes)))
}
