//! The one shape in which every failure reaches a person.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What went wrong and what to do about it, each as a whole sentence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ErrandError")]
pub struct Error {
    pub code: ErrorCode,
    pub cause: String,
    pub next_step: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    InvalidInput,
    NotFound,
    NotConfigured,
    ModelAuth,
    ModelUnreachable,
    ModelTimeout,
    ModelRateLimited,
    ModelRejected,
    ModelStreamCut,
    ContextOverflow,
    NoBrowser,
    BrowserFailed,
    Keyring,
    Storage,
    Limit,
    /// A step of a routine could not be done as it is written.
    RoutineStopped,
    Interrupted,
    Internal,
}

impl Error {
    pub fn new(code: ErrorCode, cause: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { code, cause: cause.into(), next_step: next_step.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.cause, self.next_step)
    }
}

impl std::error::Error for Error {}
