//! The tool that searches the web.

use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{AnyTool, EVERYDAY, Intent, Tool, ToolError, ToolOutput};
use errand_policy::Effect;
use errand_protocol::Error;
use errand_search::{Hit, Service};
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use crate::words::{clip, quoted};

const LONGEST_QUERY: usize = 400;
const MOST_HITS: usize = 10;

#[async_trait]
pub trait Searcher: Send + Sync {
    /// Where a query would go. It does not touch the keyring.
    fn address(&self) -> Result<Url, Error>;

    async fn service(&self) -> Result<Service, Error>;
}

/// A result keeps to `page_size` characters.
pub fn tool(searcher: Arc<dyn Searcher>, page_size: usize) -> AnyTool {
    AnyTool::new(WebSearch { searcher, page_size })
}

struct WebSearch {
    searcher: Arc<dyn Searcher>,
    page_size: usize,
}

/// Search the web.
#[derive(Deserialize, JsonSchema)]
struct Query {
    query: String,
}

#[async_trait]
impl Tool for WebSearch {
    type Arguments = Query;
    const NAME: &'static str = "web_search";
    const GROUP: &'static str = EVERYDAY;

    async fn describe(&self, Query { query }: &Query) -> Result<Intent, ToolError> {
        if query.trim().is_empty() || query.chars().count() > LONGEST_QUERY {
            return Err(ToolError::Recoverable(format!("Give a query of 1 to {LONGEST_QUERY} characters.")));
        }
        let effect = Effect::Search { service: self.searcher.address().map_err(not_set_up)? };
        Ok(Intent::new(effect, format!("Searching the web for {}", quoted(query))).showing("Query", query))
    }

    async fn run(&self, Query { query }: Query) -> Result<ToolOutput, ToolError> {
        let service = self.searcher.service().await.map_err(not_set_up)?;
        let mut hits = service.search(query.trim()).await.map_err(|error| {
            let next_step =
                "Nothing was searched, which says nothing of what exists. Open a likely site directly, or try later.";
            ToolError::Recoverable(format!("{} {error}. {next_step}", service.name()))
        })?;
        let (mut seen, mut room) = (HashSet::new(), self.page_size);
        hits.retain(|hit| seen.insert(hit.address.clone()) && hit.address.as_str().len() < self.page_size / 2);
        let listed = (1..=MOST_HITS).zip(hits).map(|(number, Hit { title, address, snippet })| {
            format!("{number}. {}\n{address}\n{}", clip(&title, 120), clip(&snippet, 240)).trim_end().to_owned()
        });
        let listed = Vec::from_iter(listed.take_while(|hit| {
            room = room.saturating_sub(hit.chars().count() + 1);
            room > 0
        }));
        let text =
            if listed.is_empty() { "The search found nothing. Try other words.".to_owned() } else { listed.join("\n") };
        let summary = format!("Searched the web for {}", quoted(&query));
        Ok(ToolOutput { text, summary, untrusted: true, ..ToolOutput::default() })
    }
}

fn not_set_up(error: Error) -> ToolError {
    ToolError::Recoverable(format!("Nothing was searched. {error}"))
}
