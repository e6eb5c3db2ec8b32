//! The model services that Errand knows by name, and the variables that belong to each.

use errand_model::Provider;
use errand_protocol::Preset;
use url::Url;

pub(super) struct Known {
    pub(super) name: &'static str,
    pub(super) provider: Provider,
    /// Empty where each customer has their own.
    pub(super) base_url: &'static str,
    pub(super) is_hosted: bool,
    /// Of several variables for one thing, the first that is set counts.
    pub(super) address_variables: &'static [&'static str],
    pub(super) key_variables: &'static [&'static str],
    pub(super) model_variables: &'static [&'static str],
}

pub(super) const AZURE_VERSION_VARIABLES: [&str; 2] = ["AZURE_OPENAI_API_VERSION", "OPENAI_API_VERSION"];

pub(super) static KNOWN: [Known; 9] = [
    Known {
        address_variables: &["OPENAI_BASE_URL"],
        model_variables: &["OPENAI_MODEL"],
        ..hosted("OpenAI", Provider::OpenAi, "https://api.openai.com/v1", &["OPENAI_API_KEY"])
    },
    Known {
        address_variables: &["AZURE_OPENAI_ENDPOINT"],
        model_variables: &["AZURE_OPENAI_DEPLOYMENT_NAME", "AZURE_OPENAI_DEPLOYMENT", "DEPLOYMENT_NAME"],
        ..hosted(
            "Azure OpenAI",
            Provider::Azure,
            "",
            &["AZURE_OPENAI_API_KEY", "AZURE_OPENAI_KEY", "AZURE_OPENAI_AD_TOKEN"],
        )
    },
    hosted("Anthropic", Provider::Anthropic, "https://api.anthropic.com/v1", &["ANTHROPIC_API_KEY"]),
    hosted("Gemini", Provider::Gemini, "https://generativelanguage.googleapis.com/v1beta/openai", &["GEMINI_API_KEY"]),
    hosted("OpenRouter", Provider::OpenRouter, "https://openrouter.ai/api/v1", &["OPENROUTER_API_KEY"]),
    hosted("DeepSeek", Provider::DeepSeek, "https://api.deepseek.com/v1", &["DEEPSEEK_API_KEY"]),
    local("Ollama", Provider::Ollama, "http://localhost:11434/v1", &["ERRAND_OLLAMA_URL"]),
    Known {
        key_variables: &["LMSTUDIO_API_KEY"],
        model_variables: &["LMSTUDIO_MODEL"],
        ..local(
            "LM Studio",
            Provider::LmStudio,
            "http://localhost:1234/v1",
            &["ERRAND_LM_STUDIO_URL", "LMSTUDIO_BASE_URL"],
        )
    },
    local("llama.cpp", Provider::LlamaCpp, "http://localhost:8080/v1", &["ERRAND_LLAMA_CPP_URL"]),
];

type Names = &'static [&'static str];

const fn hosted(name: &'static str, provider: Provider, base_url: &'static str, key_variables: Names) -> Known {
    Known { name, provider, base_url, is_hosted: true, address_variables: &[], key_variables, model_variables: &[] }
}

const fn local(name: &'static str, provider: Provider, base_url: &'static str, address_variables: Names) -> Known {
    Known { is_hosted: false, address_variables, ..hosted(name, provider, base_url, &[]) }
}

pub(super) fn all() -> Vec<Preset> {
    let preset =
        |known: &Known| Preset { name: known.name.into(), base_url: known.base_url.into(), needs_key: known.is_hosted };
    KNOWN.iter().map(preset).collect()
}

pub(super) fn is_variable(name: &str) -> bool {
    let lists = KNOWN.iter().flat_map(|known| [known.address_variables, known.key_variables, known.model_variables]);
    lists.flatten().chain(&AZURE_VERSION_VARIABLES).any(|variable| *variable == name)
}

/// The hosted service whose address this is.
pub(super) fn hosting(url: &Url) -> Option<&'static Known> {
    KNOWN.iter().find(|known| known.provider == Provider::of(url))
}

/// The path to add to an address that was given without one, where the service is plain from the rest.
pub(super) fn usual_path(url: &Url) -> &'static str {
    // Ollama and LM Studio both show their address without it.
    if matches!(url.port(), Some(11434 | 1234)) {
        return "/v1";
    }
    match hosting(url) {
        Some(known) if known.provider == Provider::Azure => "/openai/v1",
        Some(known) => known.base_url.strip_prefix(&url.origin().ascii_serialization()).unwrap_or("/v1"),
        None => "",
    }
}
