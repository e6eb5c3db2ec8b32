//! What the log keeps of an action on a page, so that a routine can find its way there again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Consequence;
use crate::entry::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// The tab's address before the action.
    pub from: String,
    /// What it worked, by the `target` that named it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub elements: Vec<(String, Element)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub consequence: Option<Consequence>,
    #[serde(skip_serializing_if = "is_default")]
    pub after: Aftereffect,
}

/// What an action led to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Aftereffect {
    #[serde(skip_serializing_if = "is_default")]
    pub address: String,
    /// Another document, tab or modal is in front.
    #[serde(skip_serializing_if = "is_default")]
    pub new_page: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub changed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: bool,
    /// Paths in the thread's folder.
    #[serde(skip_serializing_if = "is_default")]
    pub downloads: Vec<String>,
    /// Begun, and not finished yet.
    #[serde(skip_serializing_if = "is_default")]
    pub downloading: bool,
    /// The path of the table, PDF or picture that it saved.
    #[serde(skip_serializing_if = "is_default")]
    pub file: Option<String>,
    /// The table lacks some rows.
    #[serde(skip_serializing_if = "is_default")]
    pub cut_short: bool,
}

/// An element, in ways that do not depend on each other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Element {
    pub role: String,
    pub name: String,
    /// A field's placeholder, or a control's tooltip.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// The name of its dialog or group, or the heading above it.
    #[serde(skip_serializing_if = "is_default")]
    pub section: String,
    /// The address of its document.
    pub page: String,
    #[serde(skip_serializing_if = "is_default")]
    pub in_frame: bool,
    /// `id`, `name`, `test_id`, `type`, `href` and `submits`.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub checked: Option<bool>,
    /// Another control on the page has its name.
    #[serde(skip_serializing_if = "is_default")]
    pub has_namesake: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub in_cookie_notice: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub row: Option<Row>,
    /// The title of its column.
    #[serde(skip_serializing_if = "is_default")]
    pub column: String,
    /// Some rows of its list have no control like it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_in_some_rows: bool,
    /// The rows of its list that have a control like it, its own included.
    #[serde(skip_serializing_if = "is_default")]
    pub list: Vec<Row>,
}

/// A row or a card, as each cell's column and text. A column may have no title.
pub type Row = Vec<(String, String)>;
