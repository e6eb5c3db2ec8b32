//! The loop, the prompt built from the log, the gate, and the `Model` and `Tool` traits.
//!
//! It knows no wire format, no browser and no database: those come in as `Model`, `Tool` and `Log`.

mod any_tool;
mod approval;
mod briefing;
mod budget;
mod compaction;
mod conversation;
mod crew;
mod gate;
mod guard;
mod history;
mod journal;
mod mandate;
mod model;
mod plan;
mod questions;
mod research;
mod result;
mod review;
mod room;
mod run;
mod rut;
mod schema;
mod system;
mod tool;
mod toolbox;

pub use any_tool::AnyTool;
pub use budget::Meter;
pub use conversation::fence;
pub use crew::{Crew, task_tool};
pub use gate::{Audience, Gate, automatic_answer};
pub use guard::{Aftermath, Guard, HandedBack};
pub use history::{History, in_force};
pub use journal::{Journal, Log};
pub use mandate::{Assistant, Mandate, Ruling};
pub use model::{Message, Model, Progress, Prompt, ToolSchema};
pub use plan::{check_plan, plan_in_words, plan_tool};
pub use questions::{PERSON, question_tools};
pub use research::{RESEARCH, Source, finding_tool};
pub use result::{CallResult, Cutoff};
pub use room::Room;
pub use run::{Interruption, Run, Surroundings, closed_midway, run_to_end};
pub use system::Sight;
pub use tool::{EVERYDAY, Intent, Tool, ToolError, ToolOutput};
pub use toolbox::Toolbox;
