//! What the live view shows around the picture. The frames travel on a binary channel of their own.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A thread's browser is closed when it has no tabs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct BrowserState {
    pub tabs: Vec<Tab>,
    pub highlight: Option<Highlight>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Tab {
    pub title: String,
    pub url: String,
    pub active: bool,
    pub loading: bool,
}

/// The element last acted on, in fractions of the frame's width and height.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Highlight {
    /// Counts the actions, so that a second one on the same element is seen as new.
    pub action: u64,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}
