//! What the loop needs from a model, free of any wire format.

use std::time::Duration;

use async_trait::async_trait;
use errand_protocol::{DeltaKind, Error, ModelReply};
use serde_json::Value;

#[async_trait]
pub trait Model: Send + Sync {
    /// Returns a whole reply or, once retrying is no use, an error. Stop drops this future.
    async fn reply(&self, prompt: &Prompt, report: &(dyn Fn(Progress) + Send + Sync)) -> Result<ModelReply, Error>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prompt {
    pub system: String,
    pub messages: Vec<Message>,
    /// Empty in a side call.
    pub tools: Vec<ToolSchema>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    User {
        text: String,
    },
    Assistant(ModelReply),
    /// One follows each call of the reply before it, with nothing in between. `image` is a JPEG.
    ToolResult {
        call_id: String,
        text: String,
        image: Option<Vec<u8>>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolSchema {
    pub name: String,
    pub description: String,
    /// A JSON Schema for an object.
    pub parameters: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    Delta {
        kind: DeltaKind,
        text: String,
    },
    /// Nothing has come for this long, but the server is alive.
    Working {
        silence: Duration,
    },
    /// The deltas reported so far are void.
    Retrying {
        error: Error,
        attempt: u32,
        delay: Duration,
    },
}
