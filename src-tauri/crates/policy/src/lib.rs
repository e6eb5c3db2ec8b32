//! A pure verdict on a described effect: allow, ask or deny, with the reason.
//!
//! Nothing here reads a page, a file or the network, and nothing here asks: the gate does that.

mod effect;
mod grants;
mod verdict;

pub use effect::Effect;
pub use grants::Grants;
pub use verdict::{Verdict, judge};
