//! Secrets in the OS keyring, and nowhere else: without a keyring there is an error, never a file.
//!
//! Every call blocks, for as long as an unlock prompt stays open. Each connects afresh, so a keyring that was
//! missing or locked works as soon as it is back.

#[cfg(target_os = "macos")]
use apple_native_keyring_store::keychain::Store;
use keyring_core::Entry;
use keyring_core::api::CredentialStoreApi;
use secrecy::{ExposeSecret, SecretString};
#[cfg(windows)]
use windows_native_keyring_store::Store;
#[cfg(target_os = "linux")]
use zbus_secret_service_keyring_store::Store;

const SERVICE: &str = "errand";

/// The place of one secret in the keyring.
#[derive(Clone, Debug)]
pub struct Slot {
    account: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no keyring is running")]
    Missing,
    #[error("the keyring is locked, or has not been set up")]
    Locked,
    #[error("the keyring failed: {0}")]
    Failed(String),
}

impl Slot {
    /// The endpoint is part of the name, so no other endpoint can be given this key.
    pub fn model_key(base_url: &str) -> Self {
        Self { account: format!("model key for {base_url}") }
    }

    pub fn search_key(address: &str) -> Self {
        Self { account: format!("search key for {address}") }
    }

    pub fn login(id: &str) -> Self {
        Self { account: format!("login {id}") }
    }

    pub fn server(id: &str) -> Self {
        Self { account: format!("MCP server {id}") }
    }

    pub fn connection(id: &str) -> Self {
        Self { account: format!("connection {id}") }
    }

    /// Each home has a key of its own, so that two homes cannot overwrite each other's.
    pub fn sign_in_key(home_id: &str) -> Self {
        Self { account: format!("sign-in key {home_id}") }
    }

    pub fn read(&self) -> Result<Option<SecretString>, Error> {
        match self.entry()?.get_password() {
            Err(keyring_core::Error::NoEntry) => Ok(None),
            result => Ok(Some(result?.into())),
        }
    }

    pub fn write(&self, secret: &SecretString) -> Result<(), Error> {
        Ok(self.entry()?.set_password(secret.expose_secret())?)
    }

    /// Succeeds if the slot was empty already.
    pub fn clear(&self) -> Result<(), Error> {
        match self.entry()?.delete_credential() {
            Err(keyring_core::Error::NoEntry) => Ok(()),
            result => Ok(result?),
        }
    }

    fn entry(&self) -> Result<Entry, Error> {
        Ok(Store::new().map_err(|_| Error::Missing)?.build(SERVICE, &self.account, None)?)
    }
}

/// Whether a secret could be saved now. Only writing one tells: a locked keyring still answers searches.
pub fn check() -> Result<(), Error> {
    let slot = Slot { account: "check".to_owned() };
    slot.write(&"check".into())?;
    slot.clear()
}

impl From<keyring_core::Error> for Error {
    fn from(error: keyring_core::Error) -> Self {
        match error {
            keyring_core::Error::NoStorageAccess(_) => Self::Locked,
            other => Self::Failed(other.to_string()),
        }
    }
}
