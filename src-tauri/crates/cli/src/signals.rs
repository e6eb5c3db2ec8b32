//! The ways in which the system asks the process to end.

use errand_protocol::Error;

use crate::internal;

/// Listens from this call on. The future resolves on Ctrl+C or SIGTERM.
#[cfg(unix)]
pub(crate) fn termination() -> Result<impl Future<Output = ()>, Error> {
    use tokio::signal::unix::{SignalKind, signal};

    let listen = |kind| signal(kind).map_err(|error| internal(&error));
    let (mut interrupt, mut terminate) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub(crate) fn termination() -> Result<impl Future<Output = ()>, Error> {
    let mut interrupt = tokio::signal::windows::ctrl_c().map_err(|error| internal(&error))?;
    Ok(async move {
        interrupt.recv().await;
    })
}
