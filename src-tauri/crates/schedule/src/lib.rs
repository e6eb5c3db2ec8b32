//! When a schedule is next due, and whether a watch has something to tell.
//!
//! Nothing here reads a clock or a disk of Errand's: every moment is an argument.

mod timing;
mod watch;

use errand_protocol::{Error, ErrorCode};

pub use timing::{clean_timing, in_words, next_run, time_zone};
pub use watch::{Seen, clean_watch, observe};

fn invalid(cause: impl Into<String>, next_step: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidInput, cause, next_step)
}
