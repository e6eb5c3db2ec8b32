//! Asks a server what it is and what its model can do.
//!
//! A stranger gets one `GET /models`, which every compatible service knows. Only a server whose list gives it away,
//! or that is on Ollama's port, is asked in its own API.

use std::time::Duration;

use errand_protocol::Api;
use serde_json::{Value, json};
use url::Url;

use crate::failure::Failure;
use crate::json::{items, text};
use crate::{Provider, Service};

const LIST_TIMEOUT: Duration = Duration::from_secs(2);
/// Ollama reads the model's file to answer.
const DETAIL_TIMEOUT: Duration = Duration::from_secs(10);
const OLLAMA_PORT: u16 = 11434;
/// Enough for an errand, at a cost of about 2 GB for a model of 8 billion weights.
const OLLAMA_CONTEXT: u32 = 16_384;
/// What Ollama gives a model on most machines, and LM Studio one that it loads on demand.
const STOCK_CONTEXT: u32 = 4_096;

/// What a server said. `None` is what it did not say.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) provider: Option<Provider>,
    pub(crate) context_tokens: Option<u32>,
    pub(crate) calls_tools: Option<bool>,
    pub(crate) sees: Option<bool>,
}

impl Survey {
    /// `wanted` is the context size that the person set, which stands unless the model cannot have it.
    pub(crate) async fn of(service: &Service, model: &str, wanted: Option<u32>) -> Self {
        let mut survey = Self::default();
        if service.provider() == Provider::Other && service.api() != Api::Anthropic {
            let list = service.fetch(service.url("/models"), None, LIST_TIMEOUT).await.unwrap_or_default();
            let models = items(&list["data"]);
            let entry = models.iter().find(|entry| entry["id"] == model);
            let owner = entry.or(models.first()).map_or("", |entry| text(&entry["owned_by"]));
            let all_tagged = !models.is_empty() && models.iter().all(|entry| text(&entry["id"]).contains(':'));
            survey = match owner {
                "llamacpp" => llama_cpp(service, model).await,
                "organization_owner" => lm_studio(service, model).await,
                _ if all_tagged || service.url("").port() == Some(OLLAMA_PORT) || service.api() == Api::Ollama => {
                    if let Some(survey) = ollama(service, model, wanted).await {
                        return survey;
                    }
                    survey
                }
                _ => survey,
            };
            // As vLLM, and gateways, give it.
            let listed = entry.and_then(|entry| tokens(&entry["max_model_len"]).or(tokens(&entry["context_length"])));
            survey.context_tokens = survey.context_tokens.or(listed);
        }
        Self { context_tokens: wanted.or(survey.context_tokens), ..survey }
    }
}

async fn llama_cpp(service: &Service, model: &str) -> Survey {
    // A server of several models describes only the one that is named.
    let mut url = service.root_url("/props");
    url.query_pairs_mut().append_pair("model", model);
    let properties = detail(service, url).await;
    Survey {
        provider: Some(Provider::LlamaCpp),
        context_tokens: tokens(&properties["default_generation_settings"]["n_ctx"]),
        // With a template that has no place for tools, it drops them and says nothing.
        calls_tools: properties["chat_template_caps"]["supports_tools"].as_bool(),
        sees: properties["modalities"]["vision"].as_bool(),
    }
}

async fn lm_studio(service: &Service, model: &str) -> Survey {
    let list = detail(service, service.root_url("/api/v0/models")).await;
    let Some(entry) = items(&list["data"]).iter().find(|entry| entry["id"] == model && entry["state"].is_string())
    else {
        return Survey::default();
    };
    Survey {
        provider: Some(Provider::LmStudio),
        context_tokens: tokens(&entry["loaded_context_length"]).or(Some(STOCK_CONTEXT)),
        calls_tools: entry["capabilities"].as_array().map(|all| all.iter().any(|one| one == "tool_use")),
        sees: entry["type"].as_str().map(|kind| kind == "vlm"),
    }
}

async fn ollama(service: &Service, model: &str, wanted: Option<u32>) -> Option<Survey> {
    let shown = match service.fetch(service.root_url("/api/show"), Some(json!({"model": model})), DETAIL_TIMEOUT).await
    {
        Ok(shown) if shown["details"].is_object() => shown,
        // Busy, or not started yet. To take it for a plain server would let it drop the task.
        Err(Failure::Silent(_) | Failure::Unreachable(_)) => Value::Null,
        _ => return None,
    };
    let running = if shown.is_null() { Value::Null } else { detail(service, service.root_url("/api/ps")).await };
    let is_this = |entry: &&Value| entry["name"] == model || entry["name"] == format!("{model}:latest");
    let loaded = items(&running["models"]).iter().find(is_this).and_then(|entry| tokens(&entry["context_length"]));
    let own = text(&shown["parameters"]).lines().find_map(|line| line.strip_prefix("num_ctx")?.trim().parse().ok());
    let facts = &shown["model_info"];
    let most = tokens(&facts[format!("{}.context_length", text(&facts["general.architecture"]))]);
    let context = match service.chosen_api() {
        // Only its own API can ask for a size.
        Some(api) if api != Api::Ollama => wanted.or(own).or(loaded).unwrap_or(STOCK_CONTEXT),
        _ => wanted.or(own).unwrap_or(loaded.unwrap_or_default().max(OLLAMA_CONTEXT)),
    };
    let can = |what: &str| shown["capabilities"].as_array().map(|all| all.iter().any(|one| one == what));
    Some(Survey {
        provider: Some(Provider::Ollama),
        context_tokens: Some(context.min(most.unwrap_or(context))),
        calls_tools: can("tools"),
        sees: can("vision"),
    })
}

async fn detail(service: &Service, url: Url) -> Value {
    service.fetch(url, None, DETAIL_TIMEOUT).await.unwrap_or_default()
}

/// Servers write 0 for a size that they do not know.
fn tokens(value: &Value) -> Option<u32> {
    u32::try_from(value.as_u64()?).ok().filter(|tokens| *tokens > 0)
}
