//! What the live view shows around the picture. The frames travel on a binary channel of their own.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A thread's browser is closed when it has no tabs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct BrowserState {
    pub tabs: Vec<Tab>,
    pub highlight: Option<Highlight>,
    pub driver: Driver,
    pub dialog: Option<PageDialog>,
    /// A site at which the person has just signed in by hand, and whose sign-in is not kept.
    pub sign_in_offer: Option<String>,
    /// The name of the browser that the tabs are in, if it is not Errand's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub remote: Option<String>,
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

/// A question that the page asks in a box of the browser's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PageDialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
    pub default_text: String,
}

/// Who works a thread's browser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Driver {
    #[default]
    Agent,
    /// The person, in the live view.
    Person,
    /// The person, in a browser window of its own.
    RealWindow,
}

/// What the person does in the live view. None of it is recorded. Points are fractions of the frame's size.
#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum BrowserInput {
    /// `button` and `buttons` are as in a DOM mouse event, and `clicks` is its `detail`.
    Mouse {
        action: MouseAction,
        x: f64,
        y: f64,
        button: u8,
        buttons: u8,
        clicks: u8,
        modifiers: Vec<String>,
    },
    /// The deltas are in pixels.
    Wheel {
        x: f64,
        y: f64,
        delta_x: f64,
        delta_y: f64,
    },
    /// One press of a DOM `key`, with modifiers out of `Control`, `Shift`, `Alt` and `Meta`.
    Key {
        key: String,
        modifiers: Vec<String>,
    },
    /// Pasted or composed text.
    Text {
        text: String,
    },
    /// Picks from the `Dropdown` that the last press returned.
    Choose {
        index: u32,
    },
    AnswerDialog {
        accept: bool,
        text: Option<String>,
    },
    Navigate {
        address: String,
    },
    Back,
    Forward,
    Reload,
    NewTab,
    SelectTab {
        index: u32,
    },
    CloseTab {
        index: u32,
    },
}

impl std::fmt::Debug for BrowserInput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("BrowserInput(..)")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MouseAction {
    Down,
    Move,
    Up,
}

/// The list of a native `select`, which is not part of the page's picture, so the window draws it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Dropdown {
    pub options: Vec<DropdownOption>,
    /// The control's lower left corner and its width, in fractions of the frame's size.
    pub x: f64,
    pub y: f64,
    pub width: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct DropdownOption {
    pub label: String,
    pub selected: bool,
    pub disabled: bool,
}
