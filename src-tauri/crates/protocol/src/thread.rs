//! A thread as the list of threads shows it.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct ThreadId(pub String);

impl ThreadId {
    /// What names the browser of one of this thread's subagents or, for `None`, its own.
    pub fn of_agent(&self, agent: Option<u32>) -> Self {
        agent.map_or_else(|| self.clone(), |agent| Self(format!("{self}/{agent}")))
    }

    /// The thread itself, where this names a subagent's browser.
    pub fn root(&self) -> Self {
        Self(self.0.split('/').next().unwrap_or_default().to_owned())
    }
}

impl fmt::Display for ThreadId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ThreadSummary {
    pub id: ThreadId,
    pub title: String,
    /// Milliseconds since the Unix epoch, like every `*_at`.
    pub created_at: i64,
    pub updated_at: i64,
    pub activity: Activity,
    /// The routine that made it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub routine: Option<String>,
    /// A schedule or a batch made it, so the list shows it only while it waits for the person.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<_>", optional)]
    pub unattended: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Idle,
    /// Some Errand process is running it, not necessarily this one.
    Running,
    /// A question waits for the person. This outlives the process that asked.
    Waiting,
}
