//! How the browser is started and how long it waits.

use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// `None` looks for an installed browser.
    pub executable: Option<PathBuf>,
    /// Gives the browser a window of its own.
    pub visible: bool,
    pub viewport: Viewport,
    /// How long a control may take to become usable, and a page to answer.
    pub action_timeout: Duration,
    pub navigation_timeout: Duration,
}

/// In CSS pixels, which every coordinate and screenshot uses whatever the scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
    pub scale: f64,
}
