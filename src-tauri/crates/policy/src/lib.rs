//! A pure verdict on a described effect: allow, ask or deny, with the reason.
//!
//! Nothing here reads a page, a file or the network, and nothing here asks: the gate does that.

mod boundary;
mod captcha;
mod consequence;
mod effect;
mod grants;
mod repeat;
mod shell;
mod site;
mod verdict;
mod words;

pub use boundary::Requester;
pub use effect::{Control, Effect, Field, FieldKind, Form, SignIn};
pub use grants::Grants;
pub use shell::{ShellCommand, Tier};
pub use site::{domain_of, site_of, site_pattern};
pub use verdict::{Concern, Rules, SignedIn, Verdict};
