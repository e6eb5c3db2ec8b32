//! The model services that Errand knows by name.

use errand_protocol::Preset;
use url::Url;

use super::address::Address;

pub(super) struct Known {
    pub(super) name: &'static str,
    pub(super) base_url: &'static str,
    /// For a hosted service, the variable that may hold its key. For a local one, the variable that may move it.
    pub(super) variable: &'static str,
}

pub(super) static HOSTED: [Known; 5] = [
    Known { name: "OpenAI", base_url: "https://api.openai.com/v1", variable: "OPENAI_API_KEY" },
    Known { name: "OpenRouter", base_url: "https://openrouter.ai/api/v1", variable: "OPENROUTER_API_KEY" },
    Known {
        name: "Gemini",
        base_url: "https://generativelanguage.googleapis.com/v1beta/openai",
        variable: "GEMINI_API_KEY",
    },
    Known { name: "DeepSeek", base_url: "https://api.deepseek.com/v1", variable: "DEEPSEEK_API_KEY" },
    Known { name: "Anthropic", base_url: "https://api.anthropic.com/v1", variable: "ANTHROPIC_API_KEY" },
];

pub(super) static LOCAL: [Known; 3] = [
    Known { name: "Ollama", base_url: "http://localhost:11434/v1", variable: "ERRAND_OLLAMA_URL" },
    Known { name: "LM Studio", base_url: "http://localhost:1234/v1", variable: "ERRAND_LM_STUDIO_URL" },
    Known { name: "llama.cpp", base_url: "http://localhost:8080/v1", variable: "ERRAND_LLAMA_CPP_URL" },
];

pub(super) fn all() -> Vec<Preset> {
    let preset = |known: &Known| Preset { name: known.name.into(), base_url: known.base_url.into(), needs_key: false };
    HOSTED.iter().map(|known| Preset { needs_key: true, ..preset(known) }).chain(LOCAL.iter().map(preset)).collect()
}

pub(super) fn hosted(address: &Address) -> Option<&'static Known> {
    HOSTED.iter().find(|known| known.base_url == address.as_str())
}

/// The path to add to an address that was given without one, where the service is plain from the rest.
pub(super) fn usual_path(url: &Url) -> &'static str {
    // Ollama and LM Studio both show their address without it.
    if matches!(url.port(), Some(11434 | 1234)) {
        return "/v1";
    }
    let origin = url.origin().ascii_serialization();
    let mut paths = HOSTED.iter().filter_map(|known| known.base_url.strip_prefix(&origin));
    paths.find(|path| path.starts_with('/')).unwrap_or_default()
}
