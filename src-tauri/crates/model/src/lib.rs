//! `Model` over HTTP: streaming Chat Completions, for OpenAI and the many services that almost match it.
//!
//! Nothing here reads settings or the keyring. The key is sent to the given address only, and is in no error.

mod assembly;
mod chat;
mod failure;
mod refusal;
mod request;
mod service;
mod transport;

pub use chat::{ChatModel, ChatOptions};
pub use service::Service;
