//! The services that need more than plain Chat Completions, and how to tell them by their address.

use errand_protocol::Api;
use url::{Host, Url};

const AZURE_DOMAINS: [&str; 5] = [
    ".openai.azure.com",
    ".openai.azure.us",
    ".openai.azure.cn",
    ".cognitiveservices.azure.com",
    ".services.ai.azure.com",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    OpenAi,
    Azure,
    Anthropic,
    Gemini,
    OpenRouter,
    DeepSeek,
    Ollama,
    LmStudio,
    LlamaCpp,
    Other,
}

impl Provider {
    /// A local server can be at any address, so it is `Other` until it has been asked.
    pub fn of(url: &Url) -> Self {
        match url.host_str().unwrap_or_default() {
            host if host == "api.openai.com" || host.ends_with(".api.openai.com") => Self::OpenAi,
            "api.anthropic.com" => Self::Anthropic,
            "generativelanguage.googleapis.com" => Self::Gemini,
            "openrouter.ai" => Self::OpenRouter,
            "api.deepseek.com" => Self::DeepSeek,
            host if AZURE_DOMAINS.iter().any(|domain| host.ends_with(domain)) => Self::Azure,
            _ if deployment(url).is_some() => Self::Azure,
            _ => Self::Other,
        }
    }

    pub(crate) fn api(self, url: &Url) -> Api {
        match self {
            Self::OpenAi => Api::Responses,
            Self::Azure if deployment(url).is_none() => Api::Responses,
            Self::Anthropic => Api::Anthropic,
            Self::Ollama => Api::Ollama,
            _ => Api::Chat,
        }
    }

    pub(crate) fn is_local(self) -> bool {
        matches!(self, Self::Ollama | Self::LmStudio | Self::LlamaCpp)
    }
}

/// The name in an address of Azure's older form.
pub(crate) fn deployment(url: &Url) -> Option<&str> {
    url.path().split_once("/openai/deployments/")?.1.split('/').next()
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unspecified(),
        None => false,
    }
}
