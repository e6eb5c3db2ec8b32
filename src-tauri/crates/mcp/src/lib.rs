//! A client for MCP servers: reading their pasted configuration, running them, and calling their tools.
//!
//! No type of rmcp's leaves this crate.

mod client;
mod connection;
mod launch;
mod listing;
mod pasted;
mod process;
mod reply;

pub use client::Client;
pub use launch::{Launch, Transport};
pub use listing::{Listing, ToolSpec, group_name};
pub use pasted::{Entry, read_pasted};
pub use reply::Reply;

/// Both are whole sentences. The cause may quote a server, and so one of its keys.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause} {next_step}")]
pub struct Error {
    pub cause: String,
    pub next_step: &'static str,
}

impl Error {
    fn new(cause: impl Into<String>, next_step: &'static str) -> Self {
        Self { cause: cause.into(), next_step }
    }
}
