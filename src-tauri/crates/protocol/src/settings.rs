//! The person's settings. A missing field takes its default, so settings saved by any version load.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{BrowserSource, Error, Guarded, Keep, ModelChoice, SearchSettings};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    pub model: ModelSettings,
    pub browser: BrowserSettings,
    pub search: SearchSettings,
    /// Tools that are neither offered nor run, by name.
    pub disabled_tools: Vec<String>,
    pub approve: ApproveMode,
    pub safety: SafetySettings,
    /// Model calls in one run.
    pub max_steps: u32,
    /// Of work in one run. Waiting for the person does not count.
    pub max_minutes: f64,
    /// In US dollars, for one run. It needs the model's price.
    pub max_cost: Option<f64>,
    /// How many subagents work at once.
    pub max_subagents: u32,
    /// How the composer's switch for a plan starts out.
    pub plan_first: bool,
    /// The same for Ralph mode.
    pub ralph: bool,
    pub ralph_attempts: u32,
    /// After a run, the model is asked what is worth remembering.
    pub reflect: bool,
    /// It gets a copy of each presented file.
    pub output_folder: Option<String>,
    pub theme: Theme,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            model: ModelSettings::default(),
            browser: BrowserSettings::default(),
            search: SearchSettings::default(),
            disabled_tools: Vec::new(),
            approve: ApproveMode::default(),
            safety: SafetySettings::default(),
            max_steps: 100,
            max_minutes: 60.0,
            max_cost: None,
            max_subagents: 3,
            plan_first: false,
            ralph: false,
            ralph_attempts: 3,
            reflect: true,
            output_folder: None,
            theme: Theme::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ModelSettings {
    /// Empty until the first run is done.
    pub base_url: String,
    pub name: String,
    /// `None` goes by the address.
    pub api: Option<Api>,
    /// `None` leaves it to the model.
    pub effort: Option<Effort>,
    /// `None` is `Native`, unless the service says that the model has no tool calling.
    pub tool_calls: Option<ToolCalls>,
    /// `None` leaves it to the service.
    pub temperature: Option<f64>,
    /// `None` asks a local server.
    pub context_tokens: Option<u32>,
    /// Whether the model may be sent images.
    pub vision: bool,
    /// A short prompt, few tools and small pages. `None` chooses by the context size.
    pub compact: Option<bool>,
    /// `None` gives subagents their thread's model.
    pub subagent: Option<ModelChoice>,
    /// How long the service may stay silent, before or during a reply.
    pub timeout_seconds: u32,
    /// Unset, the system's is used. A service on this computer is always reached directly.
    pub proxy: Guarded,
    /// By the name of the model.
    pub prices: BTreeMap<String, Price>,
    /// Where the key for each endpoint is, never the key itself. The engine keeps this, whatever the page sends.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(skip)]
    pub keys: BTreeMap<String, SavedKey>,
}

/// The wire format in which a model is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Api {
    /// OpenAI's Chat Completions, which most services copy.
    Chat,
    Responses,
    Anthropic,
    Ollama,
}

/// How much a model reasons before it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Effort {
    Off,
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ToolCalls {
    Native,
    /// The tools are listed in the prompt, and the reply is JSON held to a schema.
    Json,
}

/// In US dollars for a million tokens. It is known once `input` and `output` are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Price {
    pub input: Option<f64>,
    /// `None` counts them as any other input.
    pub cached: Option<f64>,
    pub output: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SavedKey {
    Keyring,
    Environment { variable: String },
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            base_url: String::new(),
            name: String::new(),
            api: None,
            effort: None,
            tool_calls: None,
            temperature: None,
            context_tokens: None,
            vision: true,
            compact: None,
            subagent: None,
            timeout_seconds: 180,
            proxy: Guarded::default(),
            prices: BTreeMap::new(),
            keys: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct BrowserSettings {
    /// `None` looks for an installed browser.
    pub executable: Option<String>,
    /// Gives the browser a window of its own.
    pub visible: bool,
    pub viewport_width: u32,
    pub viewport_height: u32,
    pub device_scale: f64,
    pub action_timeout_seconds: u32,
    pub navigation_timeout_seconds: u32,
    /// The model sees screenshots with rulers and acts by coordinates only.
    pub visual_mode: bool,
    /// Pages are not told that Errand's own browser is headless, or that a program works it.
    pub ordinary: bool,
    /// For Errand's own browser. Unset, the system's is used.
    pub proxy: Guarded,
    pub proxy_bypass: Vec<String>,
    /// After this long unused, a thread's browser is closed.
    pub idle_minutes: f64,
    pub source: BrowserSource,
    pub remotes: Vec<Guarded>,
    pub keep: Keep,
    pub browserbase_key: Guarded,
    pub browserbase_project: String,
}

impl Default for BrowserSettings {
    fn default() -> Self {
        Self {
            executable: None,
            visible: false,
            viewport_width: 1280,
            viewport_height: 800,
            device_scale: 1.0,
            action_timeout_seconds: 5,
            navigation_timeout_seconds: 30,
            visual_mode: false,
            ordinary: false,
            proxy: Guarded::default(),
            proxy_bypass: Vec::new(),
            idle_minutes: 15.0,
            source: BrowserSource::default(),
            remotes: Vec::new(),
            keep: Keep::default(),
            browserbase_key: Guarded::default(),
            browserbase_project: String::new(),
        }
    }
}

/// A site in these lists is a host, with or without a port, and covers its subdomains.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct SafetySettings {
    /// If there are any, no request goes to another site.
    pub allowed_sites: Vec<String>,
    pub blocked_sites: Vec<String>,
    pub always_ask: Vec<AskRule>,
    /// The model is asked, apart from its run, whether an action that would pass deserves a question.
    pub model_judge: bool,
}

/// Adds a question to every action that fits both parts. An empty part fits anything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct AskRule {
    pub site: String,
    /// Looked for in the name of the control, in any letter case.
    pub words: String,
}

/// How questions of approval are answered. No mode lifts a deny.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ApproveMode {
    /// Ask before consequential actions.
    #[default]
    Ask,
    /// Ask before every action that is more than a look.
    Every,
    /// Say yes to every question of approval.
    All,
    /// Say no, tell the model, and carry on.
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

/// Everything that the settings page shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SettingsView {
    /// The values in force, the environment's included.
    pub settings: Settings,
    /// The variables that override saved values.
    pub overrides: Vec<String>,
    /// False until there is an endpoint and a model, which means the first run.
    pub configured: bool,
    /// Whether there is a key for the endpoint in force. The key itself never leaves the engine.
    pub has_key: bool,
    /// The endpoints for which a key has been saved.
    pub keyed_addresses: Vec<String>,
    pub presets: Vec<Preset>,
    pub tools: Vec<ToolInfo>,
    /// The browser that would be started, or why there is none.
    pub browser: Option<String>,
    pub browser_error: Option<Error>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Preset {
    pub name: String,
    /// Empty where each customer has their own.
    pub base_url: String,
    pub needs_key: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolInfo {
    pub name: String,
    pub description: String,
    pub group: String,
}

/// A model service that is ready to use: a local server that answered, or one with a key in the environment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Discovered {
    pub name: String,
    pub base_url: String,
    /// The variable that holds its key.
    pub key_variable: Option<String>,
    /// A local server's models. A hosted service is not contacted until the person picks it.
    pub models: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Endpoint {
    pub base_url: String,
    pub key: KeySource,
    /// `None` goes by the address.
    pub api: Option<Api>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum KeySource {
    /// Whatever key Errand already has for this endpoint, if any.
    Current,
    /// No key. Saving this removes a stored one.
    None,
    Typed {
        key: String,
    },
    /// A variable named by `Discovered`, which serves its own service only.
    Environment {
        variable: String,
    },
}

impl std::fmt::Debug for KeySource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("KeySource(..)")
    }
}
