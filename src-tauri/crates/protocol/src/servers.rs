//! The MCP servers whose tools the agent may use.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Secret};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServersRequest {
    /// Starts no server, and does not touch the keyring.
    Read,
    /// Adds each server in the pasted JSON that answers, in place of any with its name. An error names the others.
    Add {
        json: Secret,
    },
    /// Starts it afresh and reads its tools again.
    Refresh {
        name: String,
    },
    Switch {
        name: String,
        on: bool,
    },
    Remove {
        name: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ServersView {
    pub servers: Vec<ServerInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ServerInfo {
    pub name: String,
    /// Its command line or address, with any key masked.
    pub summary: String,
    /// The names of its environment variables or headers. Their values never leave the engine.
    pub value_names: Vec<String>,
    pub state: ServerState,
    pub tools: Vec<ServerTool>,
    /// How many more tools it has than Errand offers.
    pub tools_left_out: usize,
}

/// As this process knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerState {
    Off,
    /// It starts when one of its tools is called.
    Idle,
    Connected,
    Failed {
        error: Error,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ServerTool {
    pub name: String,
    pub description: String,
}
