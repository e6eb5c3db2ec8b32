//! The tools of one run: finding one by name, and which of them the model is offered so far.

use async_trait::async_trait;
use errand_policy::Effect;
use errand_protocol::ToolCall;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::any_tool::text_argument;
use crate::{AnyTool, EVERYDAY, Intent, PERSON, Tool, ToolError, ToolOutput, ToolSchema};

const ESSENTIAL: [&str; 8] = [
    "browser_navigate",
    "browser_snapshot",
    "browser_find",
    "browser_read",
    "browser_click",
    "browser_type",
    "web_search",
    "ask_user",
];

pub struct Toolbox {
    enabled: Vec<AnyTool>,
    disabled: Vec<String>,
    /// Of a group's tools, in the description of `load_tools`.
    most_named: usize,
}

impl Toolbox {
    pub fn new(mut tools: Vec<AnyTool>, disabled: &[String]) -> Self {
        tools.retain(|tool| !disabled.iter().any(|name| name == tool.name()));
        Self { enabled: tools, disabled: disabled.to_vec(), most_named: 10 }
    }

    /// Offers a group's tools from the start.
    pub fn offering(mut self, group: &str) -> Self {
        self.regroup(|tool| (tool.group() == group).then_some(EVERYDAY));
        self
    }

    /// For the compact profile: only the tools that nearly every errand needs are offered from the start.
    pub fn compact(mut self) -> Self {
        let by_sight = self.enabled.iter().all(|tool| tool.name() != "browser_click");
        self.most_named = 4;
        self.regroup(|tool| match tool.name() {
            name if tool.group() != EVERYDAY || ESSENTIAL.contains(&name) => None,
            name if by_sight && (name.starts_with("browser_mouse") || name == "browser_take_screenshot") => None,
            name if name.starts_with("browser_") => Some("browser"),
            "read_file" | "create_document" | "present_file" => Some("files"),
            "use_skill" => Some("skills"),
            "request_confirmation" => Some(PERSON),
            _ => Some("planning"),
        });
        self
    }

    fn regroup(&mut self, group_of: impl Fn(&AnyTool) -> Option<&'static str>) {
        for tool in &mut self.enabled {
            if let Some(group) = group_of(tool) {
                *tool = tool.clone().in_group(group);
            }
        }
    }

    /// Adds `load_tools`, for a caller that is offered only the everyday tools at first.
    pub fn with_loader(mut self) -> Self {
        let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
        for tool in self.enabled.iter().filter(|tool| tool.group() != EVERYDAY) {
            match groups.iter_mut().find(|(group, _)| *group == tool.group()) {
                Some((_, names)) => names.push(tool.name()),
                None => groups.push((tool.group(), vec![tool.name()])),
            }
        }
        if !groups.is_empty() {
            let mut loader =
                AnyTool::new(LoadTools { groups: groups.iter().map(|(group, _)| (*group).to_owned()).collect() });
            for (group, names) in &groups {
                let more = if names.len() > self.most_named { " …" } else { "." };
                loader.schema.description +=
                    &format!(" {group}: {}{more}", names[..names.len().min(self.most_named)].join(" "));
            }
            self.enabled.push(loader);
        }
        self
    }

    pub fn schemas(&self) -> Vec<ToolSchema> {
        self.enabled.iter().map(|tool| tool.schema().clone()).collect()
    }

    /// The everyday tools, then each group in the order in which `wanted` first names it or one of its tools.
    pub(crate) fn offered(&self, wanted: &[String]) -> Vec<ToolSchema> {
        let mut groups = vec![EVERYDAY];
        for name in wanted {
            let tool = self.enabled.iter().find(|tool| tool.name() == name || tool.group() == name);
            groups.extend(tool.map(AnyTool::group).filter(|group| !groups.contains(group)));
        }
        let members = |group| self.enabled.iter().filter(move |tool| tool.group() == group);
        groups.into_iter().flat_map(members).map(|tool| tool.schema().clone()).collect()
    }

    pub(crate) fn find(&self, name: &str) -> Result<&AnyTool, String> {
        if let Some(tool) = self.enabled.iter().find(|tool| tool.name() == name) {
            return Ok(tool);
        }
        if self.disabled.iter().any(|disabled| disabled == name) {
            return Err(format!("The person has turned {name} off in Errand's settings. Use another tool."));
        }
        let name = format!("{name:.64}");
        let mut near: Vec<_> = self.enabled.iter().map(AnyTool::name).collect();
        near.sort_by(|a, b| strsim::sorensen_dice(&name, b).total_cmp(&strsim::sorensen_dice(&name, a)));
        near.truncate(3);
        Err(format!("There is no tool named {name}. The nearest names are: {}.", near.join(", ")))
    }
}

/// The tool or group that a call shows the model to want.
pub(crate) fn wanted_by(call: &ToolCall) -> Option<String> {
    if call.name == LoadTools::NAME { text_argument(call, "group") } else { Some(call.name.clone()) }
}

/// It only checks the name: what is loaded follows from the calls in the log.
struct LoadTools {
    groups: Vec<String>,
}

/// Load a group of tools.
#[derive(Deserialize, JsonSchema)]
struct LoadArguments {
    group: String,
}

#[async_trait]
impl Tool for LoadTools {
    type Arguments = LoadArguments;
    const NAME: &'static str = "load_tools";
    const GROUP: &'static str = EVERYDAY;

    async fn describe(&self, LoadArguments { group }: &LoadArguments) -> Result<Intent, ToolError> {
        if !self.groups.contains(group) {
            let groups = self.groups.join(", ");
            return Err(ToolError::Recoverable(format!("There is no group {group:.64}. The groups are: {groups}.")));
        }
        Ok(Intent::new(Effect::Look, format!("Loading the {group} tools")))
    }

    async fn run(&self, LoadArguments { group }: LoadArguments) -> Result<ToolOutput, ToolError> {
        let summary = format!("Loaded the {group} tools");
        Ok(ToolOutput { text: format!("{summary}."), summary, ..ToolOutput::default() })
    }
}
