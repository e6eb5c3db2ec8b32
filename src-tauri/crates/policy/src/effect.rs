//! What a tool call would do, in the terms that the policy judges.

use url::Url;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Changes nothing outside Errand: a view, a search of the page, a scroll, a question.
    Look,
    /// Opens an address that the caller chose.
    Visit { url: Url },
    /// Sends input to the page at `page`.
    Interact { page: Option<Url> },
    /// Runs the caller's own script in the page at `page`.
    Script { page: Option<Url> },
    /// Gives local files to the page at `page`.
    Upload { page: Option<Url>, files: Vec<String> },
}
