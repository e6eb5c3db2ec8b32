//! Routines: their file, making one from a thread's log, and replaying one through the gate with no model.
//!
//! It does not know where routines are kept, or what starts one.

mod dates;
mod format;
mod locate;
mod outline;
mod place;
mod record;
mod replay;
mod rows;
mod template;
mod text;
mod validation;
mod values;

pub use format::{Action, Routine, Step};
pub use record::{Recording, record};
pub use replay::{Ending, Outputs, Replay, Stage, Terms};
pub use template::as_markdown;
pub use validation::LARGEST_ROUTINE;
