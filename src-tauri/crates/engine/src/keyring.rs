//! Calls into the OS keyring from async code, and puts its failures in a person's terms.

use std::time::Duration;

use errand_protocol::{Error, ErrorCode};

/// Long enough for a person to answer an unlock prompt.
const PATIENCE: Duration = Duration::from_secs(120);

/// `what` is kept there, such as "logins". The work runs on a thread of its own: the runtime would wait at exit for
/// one of its blocking threads, and so for an unanswered prompt.
pub(crate) async fn keeping<T: Send + 'static>(
    what: &str,
    work: impl FnOnce() -> Result<T, errand_vault::Error> + Send + 'static,
) -> Result<T, Error> {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || drop(sender.send(work())));
    let error = match tokio::time::timeout(PATIENCE, receiver).await {
        Ok(Ok(Ok(value))) => return Ok(value),
        Ok(Ok(Err(error))) => error,
        _ => errand_vault::Error::Failed("it did not answer".to_owned()),
    };
    let remedy = match error {
        errand_vault::Error::Missing => "Start one, such as GNOME Keyring or KWallet, and try again.",
        errand_vault::Error::Locked => "Unlock it and try again.",
        errand_vault::Error::Failed(_) => "Try again.",
    };
    Err(Error::new(ErrorCode::Keyring, format!("Errand keeps {what} only in the system keyring, and {error}."), remedy))
}
