//! What the gate needs from the world around a thread's tools: the rules, the secrets, and who has the browser.

use async_trait::async_trait;
use errand_policy::{Grants, Rules};
use errand_protocol::Error;

use crate::Source;

#[async_trait]
pub trait Guard: Send + Sync {
    /// As they are now, with the lasting permits added to the thread's own `grants`.
    fn rules(&self, grants: &Grants) -> Result<Rules, Error>;

    /// Holds the browser to the rules during the action that follows, and gives it the sign-ins that they grant.
    async fn before_action(&self, rules: Rules);

    async fn after_action(&self) -> Aftermath;

    fn redact(&self, text: &str) -> String;

    /// A JPEG of the page, with the target of the action that was last described marked on it.
    async fn picture(&self) -> Option<Vec<u8>>;

    /// All the text of the current page, if there is one that can be read.
    async fn page_text(&self) -> Option<Source>;

    /// Has a model, apart from the run's own conversation, answer a question. `None` if it could not.
    async fn consult(&self, instructions: &str, question: String) -> Option<String>;

    /// Whether the person has had the browser since `hand_back` last returned.
    fn is_taken_over(&self) -> bool;

    /// Waits until the person is done.
    async fn hand_back(&self) -> HandedBack;
}

#[derive(Default)]
pub struct Aftermath {
    /// The signed-in sites that are on show.
    pub private_sites: Vec<String>,
    /// Sentences for the caller, such as that a kept sign-in could not be opened.
    pub notes: Vec<String>,
    /// For a model, which is told each once, such as what was learned of the site on show.
    pub advice: Vec<String>,
    /// The addresses of the open tabs that could be opened again, the current one last.
    pub tabs: Vec<String>,
}

pub struct HandedBack {
    pub site: Option<String>,
    pub view: String,
}
