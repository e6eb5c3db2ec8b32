//! Secrets: keeping them in the OS keyring, reading them from a password manager's export, and keeping them out of
//! text.

mod import;
mod login;
mod redactor;
mod seal;
mod slot;

pub use import::{Export, ExportedLogin, ImportError, LARGEST_EXPORT, read_export};
pub use login::{InvalidLogin, LoginSecrets, Seed, check_password, origin_of};
pub use redactor::Redactor;
pub use seal::SealingKey;
pub use slot::{Error, Slot, check};
