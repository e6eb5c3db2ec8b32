//! Saved logins, kept sign-ins and profiles. Secrets only ever travel towards the engine.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// All of a saved login but its secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Login {
    pub id: String,
    /// Such as `https://shop.example`. The first is the login's own, and the person added the others.
    pub origins: Vec<String>,
    pub username: String,
    pub has_totp: bool,
    /// Signing in with it keeps the site's sign-in for later threads.
    pub stay_signed_in: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LoginDraft {
    /// `None` adds a login, or replaces the one with the same first origin and username.
    pub id: Option<String>,
    /// Addresses as typed. Only their origins are kept.
    pub origins: Vec<String>,
    pub username: String,
    /// `None` keeps the saved one.
    pub password: Option<Secret>,
    /// A Base32 seed or an `otpauth:` address. `None` keeps the saved one, and an empty one removes it.
    pub totp: Option<Secret>,
    pub stay_signed_in: bool,
}

/// What the person typed into the secure form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Credentials {
    pub username: String,
    /// The password or, where only that was asked for, the one-time code.
    pub secret: Secret,
    pub save: bool,
    pub stay_signed_in: bool,
}

/// Text that is left out of `Debug`.
#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Secret(pub String);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

/// Everything that the Logins page shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Accounts {
    pub logins: Vec<Login>,
    pub sign_ins: Vec<SignIn>,
    /// The names of the persistent profiles.
    pub profiles: Vec<String>,
}

/// A site at which Errand stays signed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SignIn {
    pub site: String,
    pub updated_at: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ImportReport {
    pub added: u32,
    pub updated: u32,
    pub unchanged: u32,
    /// A sentence for each row that was left out, in whole or in part, with its number and the cause.
    pub remarks: Vec<String>,
}
