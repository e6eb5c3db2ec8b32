//! How the browser is started and how long it waits.

use std::path::PathBuf;
use std::time::Duration;

use crate::Proxy;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// `None` looks for an installed browser.
    pub executable: Option<PathBuf>,
    /// Gives the browser a window of its own.
    pub visible: bool,
    /// The window is the person's own, so its size, prompts and file choosers are left to them.
    pub for_person: bool,
    /// A folder in which the browser keeps everything from one start to the next. It then has one context only.
    pub profile: Option<PathBuf>,
    /// Pages are not told that the browser is headless, or that a program works it.
    pub ordinary: bool,
    pub proxy: Option<Proxy>,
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
