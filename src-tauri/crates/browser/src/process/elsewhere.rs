//! On a system that is not Unix, Errand has no pipe to Chromium, and can only attach to a browser.

use std::io;

use tokio::process::{Child, Command};

use crate::cdp::Wire;

/// The folder for temporary files is the user's own there.
pub(super) fn make_private(_: &mut tempfile::Builder) {}

pub(super) fn start(_: Command) -> io::Result<(Child, Wire)> {
    Err(io::Error::other("on this system Errand can only attach to a browser that is running"))
}

pub(super) fn kill(child: &mut Child) {
    let _ = child.start_kill();
}
