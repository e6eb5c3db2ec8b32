//! The tools of the person's MCP servers.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{AnyTool, Intent, Tool, ToolError, ToolOutput, ToolSchema};
use errand_mcp::{Reply, ToolSpec};
use errand_policy::Effect;
use errand_protocol::Error;
use serde_json::{Map, Value};

use crate::words::clip;

#[async_trait]
pub trait Server: Send + Sync {
    /// What the person knows it by, and what their permits name.
    fn label(&self) -> &str;

    async fn call(&self, tool: &str, arguments: Map<String, Value>) -> Result<Reply, Error>;
}

/// With `vision`, the model may be sent images.
pub fn tools(server: &Arc<dyn Server>, group: &str, specs: Vec<ToolSpec>, vision: bool) -> Vec<AnyTool> {
    let offer = |ToolSpec { name, alias, description, parameters }| {
        let schema = ToolSchema { name: alias, description, parameters };
        AnyTool::new(Outside { server: server.clone(), name, vision }).described_as(schema).in_group(group)
    };
    specs.into_iter().map(offer).collect()
}

struct Outside {
    server: Arc<dyn Server>,
    name: String,
    vision: bool,
}

impl Outside {
    fn title(&self) -> String {
        format!("{} of {}", clip(&self.name, 64), self.server.label())
    }
}

#[async_trait]
impl Tool for Outside {
    /// The server checks them against its own schema.
    type Arguments = Map<String, Value>;
    const NAME: &'static str = "mcp";
    const GROUP: &'static str = "mcp";

    async fn describe(&self, arguments: &Self::Arguments) -> Result<Intent, ToolError> {
        let effect = Effect::Outside { server: self.server.label().to_owned(), tool: self.name.clone() };
        let show = |intent: Intent, (name, value): (&String, &Value)| {
            intent.showing(name, value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned))
        };
        Ok(arguments.iter().fold(Intent::new(effect, format!("Using {}", self.title())), show))
    }

    async fn run(&self, arguments: Self::Arguments) -> Result<ToolOutput, ToolError> {
        let failed = |error: Error| {
            let (server, cause) = (self.server.label(), error.cause);
            ToolError::Recoverable(format!(
                "The MCP server {server} failed. {cause}\nIf the call got through, it may have had its effect. Errand \
                 tries the server afresh at the next call. If that fails too, tell the person."
            ))
        };
        let Reply { text, image, is_error } = self.server.call(&self.name, arguments).await.map_err(failed)?;
        if is_error {
            return Err(ToolError::Recoverable(format!("The tool reports an error: {text}")));
        }
        let (image, note) = match image {
            None => (None, if text.trim().is_empty() { "(The tool answered with nothing.)" } else { "" }),
            Some(_) if !self.vision => (None, "(An image is left out, as this model cannot see images.)"),
            Some(bytes) => match tokio::task::spawn_blocking(move || errand_files::read::picture(&bytes)).await {
                Ok(Ok(jpeg)) => (Some(jpeg), "(An image comes with this.)"),
                _ => (None, "(An image is left out, as it could not be read.)"),
            },
        };
        let (text, summary) = (format!("{text}\n{note}").trim().to_owned(), format!("Used {}", self.title()));
        Ok(ToolOutput { text, summary, image, untrusted: true, ..ToolOutput::default() })
    }
}
