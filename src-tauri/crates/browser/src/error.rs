//! Why something could not be done. Each error names its cause; the caller knows what to suggest.

use serde::Deserialize;

use crate::Dialog;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("No Chrome, Chromium, Edge or Brave was found on this computer.")]
    NoBrowser,
    #[error("There is no browser at {0}.")]
    NotABrowser(String),
    #[error("The browser did not start: {0}.")]
    Launch(String),
    #[error("The browser ended unexpectedly, and its tabs and sign-ins are gone.")]
    BrowserEnded,
    /// A remote browser, or the password of a proxy. The text is in whole sentences.
    #[error("{0}")]
    Unreachable(String),
    #[error("The connection to {0} was lost, and Errand's tabs there with it. What was under way may have happened.")]
    LinkLost(String),
    #[error("The tab crashed on {0} and was replaced with an empty one.")]
    Crashed(String),
    #[error("The tab hung on {0} and was replaced with an empty one.")]
    Hung(String),
    #[error("A script on the page ran without end and was stopped, so the page may be half updated.")]
    ScriptStopped,
    #[error("The page is not responding. It may be too large, or still busy.")]
    Unresponsive,
    #[error("{url} could not be opened: {reason}.")]
    Navigation { url: String, reason: String },
    #[error("The page changed or closed during the action.")]
    PageChanged,
    #[error("The page is waiting on {0}.")]
    DialogOpen(Dialog),
    #[error("{target} is stale: {reason}.")]
    Stale { target: String, reason: String },
    #[error("{0}")]
    NoSuchTarget(String),
    #[error("{target} {obstacle}.")]
    Obstructed { target: String, obstacle: Obstacle },
    #[error("That would work {0}, which needs the person's approval of it as it is now.")]
    Unapproved(String),
    #[error("The profile is open in another thread or another Errand process.")]
    ProfileInUse,
    /// The request makes no sense as it stands, and the text says why.
    #[error("{0}")]
    Invalid(String),
    #[error("The script failed: {0}")]
    Script(String),
    #[error("The browser refused: {0}.")]
    Protocol(String),
}

/// What stands between an action and its target.
#[derive(Clone, Debug, PartialEq, Deserialize, thiserror::Error)]
#[serde(tag = "kind", content = "detail", rename_all = "snake_case")]
pub enum Obstacle {
    #[error("is stale: {0}")]
    Stale(String),
    #[error("is disabled")]
    Disabled,
    #[error("is not visible")]
    Hidden,
    #[error("keeps moving")]
    Moving,
    #[error("is covered by {0}")]
    Covered(String),
    #[error("does not take text")]
    NotEditable,
    #[error("is read-only")]
    ReadOnly,
    #[error("takes {0}")]
    Format(String),
    #[error("has no such option that can be chosen. It offers: {0}")]
    NoOption(String),
    #[error("takes one option only")]
    OneOption,
    #[error("has no table or repeated list")]
    NoList,
}

impl Error {
    /// Names the target of an obstacle, which the page's script reports without a name.
    pub(crate) fn about(self, name: &str) -> Self {
        let target = name.to_owned();
        match self {
            Self::Obstructed { obstacle: Obstacle::Stale(reason), .. } => Self::Stale { target, reason },
            Self::Obstructed { obstacle, .. } => Self::Obstructed { target, obstacle },
            other => other,
        }
    }
}

impl From<Obstacle> for Error {
    fn from(obstacle: Obstacle) -> Self {
        Self::Obstructed { target: "The page".to_owned(), obstacle }
    }
}
