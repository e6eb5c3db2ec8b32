//! Takes things from a page: its content, its tables, its picture, its console, and what a script returns.

mod bearings;
mod console;
mod extract;
mod marks;
mod picture;
mod read;
mod script;
mod sheet;

pub use self::console::{ConsoleLevel, ConsoleMessage};
pub use self::extract::{Extraction, Records};
pub use self::picture::{Overlay, Picture, Shot};
pub use self::read::{Content, Inspection, Reading};
pub use self::sheet::{Cell, Pasted};
