//! What an action led to.

use std::fmt;
use std::path::PathBuf;

use serde::Deserialize;

use crate::Point;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The element acted on, such as `button "Save"`. Empty for an action that has none.
    pub target: String,
    /// Set when the input was sent but did not do its job: text that did not take, a page that answered 404.
    pub failure: Option<String>,
    pub notices: Vec<Notice>,
    pub sight: Sight,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Sight {
    /// Another document, tab or modal is in front.
    NewPage(String),
    /// The same page, whole, because it was asked for or most of it differs.
    View(String),
    /// Lines added (`+`), altered (`~`) and gone (`-`).
    Changes(String),
    /// No line differs. `restyled` says that the page still did something, such as changing a colour.
    Unchanged { restyled: bool, nearest: Vec<Nearby> },
    /// Nothing can be seen until it is answered.
    Dialog(Dialog),
    #[default]
    Closed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Nearby {
    pub label: String,
    pub reference: String,
    pub centre: Point,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// Something that the view does not show: a toast that has gone, a form's complaint, a reformatted value.
    Message(String),
    FileChooser {
        multiple: bool,
    },
    Downloaded {
        path: PathBuf,
        bytes: u64,
    },
    Downloading {
        name: String,
    },
    DownloadFailed {
        name: String,
        reason: String,
    },
    TabOpened {
        index: usize,
        current: bool,
    },
    /// The current tab closed, and tab `index` is current now.
    TabClosed {
        index: usize,
    },
    /// The tab that showed `url` had hung or crashed.
    TabReplaced {
        url: String,
    },
    BrowserRestarted,
    /// Nothing scrolled, because there is no more that way.
    AtEnd,
    StillLoading,
    Pdf,
    /// The site asks for a username and a password through the browser, not in a form.
    HttpSignIn,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    /// What a prompt's field holds to begin with.
    #[serde(rename = "defaultPrompt")]
    pub default_text: Option<String>,
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = crate::view::shorten(&self.message, 1000);
        match self.kind.as_str() {
            "beforeunload" => f.write_str("a dialog that asks whether to leave the page and lose its changes"),
            "alert" => write!(f, "an alert: {message:?}"),
            kind => write!(f, "a {kind} dialog: {message:?}"),
        }
    }
}
