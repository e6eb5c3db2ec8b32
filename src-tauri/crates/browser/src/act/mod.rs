//! Actions. Each resolves its target, waits until it is usable, scrolls, hit-tests, sends real input, lets the page
//! settle and reads back what happened.

mod aim;
mod drag;
mod fields;
mod keyboard;
mod navigate;
mod pointer;
mod select;
mod settle;
mod window;

pub use self::fields::{Entry, Typing};
pub use self::keyboard::{Chord, Modifiers};
pub use self::pointer::{Button, Click};
pub(crate) use self::settle::Step;
pub use self::window::WaitFor;
