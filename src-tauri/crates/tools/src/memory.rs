//! The tools with which the agent remembers and recalls.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{AnyTool, Intent, Tool, ToolError, ToolOutput};
use errand_policy::Effect;
use errand_protocol::{EntryBody, Error};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::words::{count, quoted};

const GROUP: &str = "memory";

/// Memory, as one thread may use it. Whether a change waits for the person is its decision, not the model's.
#[async_trait]
pub trait Recollection: Send + Sync {
    async fn remember(&self, note: NewNote) -> Result<Kept, Error>;

    /// Proposes to remove the note that holds these words.
    async fn forget(&self, words: String) -> Result<(), Error>;

    async fn search(&self, query: String) -> Result<Found, Error>;
}

pub enum Kept {
    Saved,
    Known,
    Proposed,
}

#[derive(Default)]
pub struct Found {
    pub passages: Vec<String>,
    /// The signed-in sites that the passages may quote, and that this thread has not read itself.
    pub private_sites: Vec<String>,
}

/// Keep one fact for later errands. If the person told you to, use their exact words. Never a password or card number.
#[derive(Deserialize, JsonSchema)]
pub struct NewNote {
    pub text: String,
    pub kind: Option<Kind>,
    /// The site that it is about, if only one.
    pub site: Option<String>,
    /// Words of the note that this corrects.
    pub replaces: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    AboutPerson,
    Preference,
    Task,
    Recovery,
}

/// Drop the remembered note that has these words.
#[derive(Deserialize, JsonSchema)]
struct OldNote {
    text: String,
}

/// Search earlier errands, their results and your notes, by a few keywords.
#[derive(Deserialize, JsonSchema)]
struct Query {
    query: String,
}

struct Remember(Arc<dyn Recollection>);
struct Forget(Arc<dyn Recollection>);
struct Search(Arc<dyn Recollection>);

pub fn tools(memory: Arc<dyn Recollection>) -> Vec<AnyTool> {
    vec![AnyTool::new(Remember(memory.clone())), AnyTool::new(Forget(memory.clone())), AnyTool::new(Search(memory))]
}

const WAITS: &str =
    "It takes effect once the person approves it, below this chat or with `errand memory`. Tell them so.";

#[async_trait]
impl Tool for Remember {
    type Arguments = NewNote;
    const NAME: &'static str = "remember";
    const GROUP: &'static str = GROUP;

    async fn describe(&self, _: &NewNote) -> Result<Intent, ToolError> {
        Ok(Intent::new(Effect::Write, "Making a note"))
    }

    async fn run(&self, note: NewNote) -> Result<ToolOutput, ToolError> {
        let words = quoted(&note.text);
        let (text, summary) = match self.0.remember(note).await.map_err(recoverable)? {
            Kept::Saved => ("Saved for later errands.".to_owned(), format!("Remembered {words}")),
            Kept::Known => ("That is remembered already.".to_owned(), format!("Already knew {words}")),
            Kept::Proposed => (format!("Suggested. {WAITS}"), format!("Suggested remembering {words}")),
        };
        Ok(ToolOutput { text, summary, ..ToolOutput::default() })
    }
}

#[async_trait]
impl Tool for Forget {
    type Arguments = OldNote;
    const NAME: &'static str = "forget";
    const GROUP: &'static str = GROUP;

    async fn describe(&self, _: &OldNote) -> Result<Intent, ToolError> {
        Ok(Intent::new(Effect::Write, "Forgetting a note"))
    }

    async fn run(&self, OldNote { text }: OldNote) -> Result<ToolOutput, ToolError> {
        let summary = format!("Suggested forgetting {}", quoted(&text));
        self.0.forget(text).await.map_err(recoverable)?;
        Ok(ToolOutput { text: format!("Suggested. {WAITS}"), summary, ..ToolOutput::default() })
    }
}

#[async_trait]
impl Tool for Search {
    type Arguments = Query;
    const NAME: &'static str = "search_memory";
    const GROUP: &'static str = GROUP;

    async fn describe(&self, Query { query }: &Query) -> Result<Intent, ToolError> {
        Ok(Intent::new(Effect::Look, format!("Searching memory for {}", quoted(query))))
    }

    async fn run(&self, Query { query }: Query) -> Result<ToolOutput, ToolError> {
        let words = quoted(&query);
        let Found { passages, private_sites } = self.0.search(query).await.map_err(recoverable)?;
        let summary = format!("Searched memory for {words} and found {}", count(passages.len(), "passage"));
        if passages.is_empty() {
            let text = "Nothing matches. Try other words, such as a site, a product or a file's name.".to_owned();
            return Ok(ToolOutput { text, summary, ..ToolOutput::default() });
        }
        let records = private_sites.into_iter().map(|site| EntryBody::PrivateSiteRead { site }).collect();
        Ok(ToolOutput { text: passages.join("\n\n"), summary, untrusted: true, records, ..ToolOutput::default() })
    }
}

fn recoverable(error: Error) -> ToolError {
    ToolError::Recoverable(error.to_string())
}
