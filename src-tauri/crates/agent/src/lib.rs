mod model;
mod tool;

pub use model::{Message, Model, Progress, Prompt, ToolSchema};
pub use tool::{EVERYDAY, Intent, Tool, ToolError, ToolOutput};
