//! Launches Chromium, sees its pages, acts on them and streams them.
//!
//! This crate knows nothing of models, and no CDP type leaves it. A [`Browser`] is one Chromium process; a
//! [`Context`] is one isolated set of tabs and cookies in it, with a method for each thing that can be done.

mod act;
mod browser;
mod cdp;
mod context;
mod downloads;
mod error;
mod events;
mod geometry;
mod live;
mod locate;
mod options;
mod outcome;
mod page;
mod process;
mod recovery;
mod refs;
mod state;
mod turn;
mod view;
mod world;

pub use act::{Button, Chord, Click, Entry, Modifiers, Typing, WaitFor};
pub use browser::Browser;
pub use context::Context;
pub use error::{Error, Obstacle, Result};
pub use geometry::{Point, Rect};
pub use live::{Frames, Highlight, Status, TabStatus};
pub use locate::find_executable;
pub use options::{Options, Viewport};
pub use outcome::{Dialog, Nearby, Notice, Outcome, Sight};
pub use page::{
    Cell, ConsoleLevel, ConsoleMessage, Content, Extraction, Inspection, Overlay, Pasted, Picture, Reading, Records,
    Shot,
};
pub use view::{Found, Query, VIEW_BUDGET};
