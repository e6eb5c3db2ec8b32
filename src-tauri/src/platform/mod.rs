//! What differs between desktops. Both files give the same functions, and only the one for Linux has been run.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "other.rs")]
mod system;

pub(crate) use system::{
    copied_addresses, fill_notification, has_tray, let_page_see_keys_first, login_word, raise, steady_the_caret,
    webview_variables,
};

/// Resolves at Ctrl+C and, on Unix, at the signal that logging out sends.
pub(crate) async fn asked_to_end() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        let mut terminations = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        tokio::select! {
            _ = terminations.recv() => Ok(()),
            interrupted = tokio::signal::ctrl_c() => interrupted,
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}
