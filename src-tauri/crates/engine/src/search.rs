//! Web search, as a run uses it and as the person sets it up.

use errand_agent::{AnyTool, Room};
use errand_protocol::{Error, SearchRequest, SearchView, Settings};

use crate::Engine;

impl Engine {
    pub(crate) async fn search(&self, SearchRequest::Read: SearchRequest) -> Result<SearchView, Error> {
        Ok(SearchView::default())
    }

    pub(crate) fn search_tools(&self, _settings: &Settings, _room: Room) -> Vec<AnyTool> {
        Vec::new()
    }
}
