//! Browsers that Errand does not start, proxies, and the download of a browser.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Error;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BrowserSource {
    /// Errand starts it.
    #[default]
    Own,
    /// Those in `remotes`.
    Running,
    Browserbase,
}

/// What a thread uses of what is in a running browser already.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Keep {
    #[default]
    Nothing,
    SignIns,
    /// The tab that is in front, and the sign-ins.
    Tab,
}

/// An address or a key, as typed. Saving moves all that may be secret into the keyring, and leaves the rest in `text`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Guarded {
    pub text: String,
    /// Each as `Name: value`.
    pub headers: Vec<String>,
    /// Names its entry in the keyring.
    pub kept: Option<String>,
}

impl fmt::Debug for Guarded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Guarded(..)")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DownloadRequest {
    Read,
    Start,
    Cancel,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum BrowserDownload {
    #[default]
    Idle,
    /// In bytes. Once all are received, it is unpacked and tried.
    Running {
        received: u64,
        total: Option<u64>,
    },
    /// It has been saved as the browser to use.
    Done {
        executable: String,
    },
    Failed {
        error: Error,
    },
}
