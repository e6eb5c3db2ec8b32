//! Launches Chromium, sees its pages, acts on them and streams them.
//!
//! This crate knows nothing of models, and no CDP type leaves it. A [`Browser`] is one Chromium process; a
//! [`Context`] is one isolated set of tabs and cookies in it or in a [`Remote`] one, with a method for each thing
//! that can be done.

mod access;
mod act;
mod browser;
mod cdp;
mod context;
mod downloads;
mod error;
mod events;
mod geometry;
mod install;
mod intercept;
mod limits;
mod live;
mod locate;
mod options;
mod outcome;
mod page;
mod person;
mod process;
mod proxy;
mod real_window;
mod recovery;
mod refs;
mod remote;
mod secrets;
mod state;
mod storage;
mod turn;
mod typeset;
mod view;
mod world;

pub use access::{Access, Sealed};
pub use act::{
    Aimed, Asks, Button, Chord, Click, Control, Entry, Examination, Field, Filling, Form, Gesture, Modifiers,
    SignInForm, Typing, WaitFor,
};
pub use browser::Browser;
pub use context::Context;
pub use error::{Error, Obstacle, Result};
pub use geometry::{Point, Rect};
pub use install::install_browser;
pub use limits::Limits;
pub use live::{Frames, Highlight, Status, TabStatus};
pub use locate::find_executable;
pub use options::{Options, Viewport};
pub use outcome::{Dialog, Nearby, Notice, Outcome, Sight};
pub use page::{
    Cell, ConsoleLevel, ConsoleMessage, Content, Extraction, Inspection, Overlay, Pasted, Picture, Reading, Records,
    Shot,
};
pub use person::{Driver, Dropdown, DropdownOption, Input};
pub use process::hold_profile;
pub use proxy::Proxy;
pub use real_window::RealWindow;
pub use remote::{Keep, Remote};
pub use storage::{Cookie, SiteData};
pub use view::{Found, Query};
