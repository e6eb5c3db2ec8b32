//! The person's MCP servers, as a run uses them and as the person changes them.

use errand_agent::AnyTool;
use errand_protocol::{Error, ServersRequest, ServersView};

use crate::Engine;

/// This process's connections.
#[derive(Default)]
pub(crate) struct Servers {}

impl Servers {
    pub(crate) async fn shutdown(&self) {}
}

impl Engine {
    pub(crate) async fn servers(&self, ServersRequest::Read: ServersRequest) -> Result<ServersView, Error> {
        Ok(ServersView::default())
    }

    /// It starts no server, so a run is not held up by one that it does not use.
    pub(crate) fn server_tools(&self) -> Vec<AnyTool> {
        Vec::new()
    }
}
