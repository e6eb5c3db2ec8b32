//! `Model` over HTTP, in the dialects of OpenAI, Anthropic, Ollama and the many services that almost match OpenAI.
//!
//! Nothing here reads settings or the keyring. The key is sent to the given address only, and is in no error.

mod assembly;
mod chat;
mod concession;
mod constrained;
mod dialect;
mod failure;
mod json;
mod patience;
mod prose;
mod provider;
mod refusal;
mod request;
mod service;
mod survey;
mod transport;
mod written_calls;

pub use chat::{ChatModel, ChatOptions};
pub use provider::Provider;
pub use service::Service;
