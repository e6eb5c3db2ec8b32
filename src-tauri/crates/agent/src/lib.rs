//! The loop, the prompt built from the log, the gate, and the `Model` and `Tool` traits.
//!
//! It knows no wire format, no browser and no database: those come in as `Model`, `Tool` and `Log`.

mod any_tool;
mod approval;
mod budget;
mod conversation;
mod gate;
mod guard;
mod history;
mod journal;
mod model;
mod questions;
mod result;
mod run;
mod schema;
mod system;
mod tool;
mod toolbox;

pub use any_tool::AnyTool;
pub use budget::Budget;
pub use gate::{Audience, Gate};
pub use guard::{Aftermath, Guard, HandedBack};
pub use history::{History, in_force};
pub use journal::{Journal, Log};
pub use model::{Message, Model, Progress, Prompt, ToolSchema};
pub use questions::{PERSON, question_tools};
pub use result::{CallResult, Cutoff};
pub use run::{Interruption, Observer, Run};
pub use system::Sight;
pub use tool::{EVERYDAY, Intent, Tool, ToolError, ToolOutput};
pub use toolbox::Toolbox;
