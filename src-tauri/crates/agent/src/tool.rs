//! What a tool is: one typed argument struct, a description of its effect, and the work itself.
//!
//! Tools never prompt, log or truncate. The gate does those for all of them.

use async_trait::async_trait;
use errand_policy::Effect;
use errand_protocol::{CardValue, EntryBody, Error, Trace};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::Source;

/// The group of the tools that are offered from the start.
pub const EVERYDAY: &str = "everyday";

#[async_trait]
pub trait Tool: Send + Sync + 'static {
    /// The schema comes from this type, and the tool's description from its doc comment.
    type Arguments: DeserializeOwned + JsonSchema + Send + Sync + 'static;
    const NAME: &'static str;
    /// Other groups than `EVERYDAY` load when the model asks for them.
    const GROUP: &'static str;

    /// Says what the call would do, without doing it.
    async fn describe(&self, arguments: &Self::Arguments) -> Result<Intent, ToolError>;

    /// Stop drops this future, so it must be safe to drop at any await.
    async fn run(&self, arguments: Self::Arguments) -> Result<ToolOutput, ToolError>;

    /// Of the run that has just ended. One that failed may have done a part of its work.
    fn take_trace(&self) -> Option<Trace> {
        None
    }
}

#[derive(PartialEq)]
pub struct Intent {
    pub effect: Effect,
    /// A sentence with no full stop, such as "Clicking Checkout".
    pub summary: String,
    /// What the person is shown of it, should they be asked.
    pub values: Vec<CardValue>,
}

impl Intent {
    pub fn new(effect: Effect, summary: impl Into<String>) -> Self {
        Self { effect, summary: summary.into(), values: Vec::new() }
    }

    pub fn showing(mut self, label: &str, value: impl Into<String>) -> Self {
        self.values.push(CardValue { label: label.to_owned(), value: value.into() });
        self
    }
}

#[derive(Default)]
pub struct ToolOutput {
    /// For the model.
    pub text: String,
    /// For the person: a sentence with no full stop, such as "Clicked Checkout".
    pub summary: String,
    /// A JPEG for the model.
    pub image: Option<Vec<u8>>,
    /// `text` holds words from a page, so the prompt fences it as data.
    pub untrusted: bool,
    /// The page is no longer the one that the model saw, so the reply's remaining calls are dropped.
    pub page_changed: bool,
    /// The page may look different, so the step's history gets a screenshot.
    pub visible: bool,
    /// An action that was meant to change the page did not.
    pub fruitless: bool,
    /// What was opened, so that it can be quoted.
    pub source: Option<Source>,
    /// What a routine needs in order to repeat it.
    pub trace: Option<Trace>,
    /// Logged in one write with the result, such as a presented file.
    pub records: Vec<EntryBody>,
}

#[derive(Debug)]
pub enum ToolError {
    /// The model can do something about it, and is told. The text names the cause and the next step, and may
    /// quote a page.
    Recoverable(String),
    /// The same, but the browser or its tab was lost, so what the tool had set going may have gone through.
    BrowserLost(String),
    /// Nothing went wrong, but something must be done first. Both texts are Errand's own, and quote no page.
    Premature { cause: &'static str, next_step: &'static str },
    /// Only the person can mend it, so the run ends.
    Fatal(Error),
}
