//! What Errand remembers, as a run uses it and as the person changes it.

use errand_agent::{AnyTool, Room};
use errand_protocol::{Error, MemoryRequest, MemoryView, ThreadId};
use url::Url;

use crate::Engine;

impl Engine {
    pub(crate) async fn memory(&self, MemoryRequest::Read: MemoryRequest) -> Result<MemoryView, Error> {
        Ok(MemoryView::default())
    }

    /// What the system text says of the person's preferences and of general lessons.
    pub(crate) fn memory_preamble(&self, _room: Room) -> String {
        String::new()
    }

    /// What the model is told on arriving at a page's site. It is asked for after every action.
    pub(crate) fn site_notes(&self, _page: &Url, _room: Room) -> Option<String> {
        None
    }

    pub(crate) fn memory_tools(&self, _thread: &ThreadId) -> Vec<AnyTool> {
        Vec::new()
    }

    /// Follows every run of the thread, however it ended. A shutdown waits for it.
    pub(crate) async fn after_run(&self, _thread: &ThreadId) {}
}
