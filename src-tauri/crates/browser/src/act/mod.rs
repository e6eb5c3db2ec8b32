//! Actions. Each resolves its target, waits until it is usable, scrolls, hit-tests, sends real input, lets the page
//! settle and reads back what happened.

mod aim;
mod drag;
mod examine;
mod fields;
mod keyboard;
mod navigate;
mod pointer;
mod select;
mod settle;
mod sign_in;
mod window;

pub(crate) use self::aim::{Purpose, Spot};
pub(crate) use self::drag::drag_event;
pub(crate) use self::examine::Examined;
pub use self::examine::{Aimed, Control, Examination, Field, Form, Gesture};
pub use self::fields::{Entry, Typing};
pub use self::keyboard::{Chord, Modifiers};
pub(crate) use self::pointer::wheel_turned;
pub use self::pointer::{Button, Click};
pub(crate) use self::settle::{Step, delivered};
pub use self::sign_in::{Asks, Filling, SignInForm};
pub use self::window::WaitFor;
