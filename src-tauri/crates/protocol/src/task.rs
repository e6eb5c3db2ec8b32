//! How a task is run: its mode, its plan, its limits and the review of an attempt.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Usage;

/// It is set by the message that starts a run, and lasts until the next such message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct TaskMode {
    /// Nothing acts until the person has approved a plan.
    pub plan_first: bool,
    /// Ralph mode: each attempt is reviewed, and the task is tried up to this many times.
    pub attempts: Option<u32>,
    /// The answer is written from recorded findings alone, and checked against them.
    pub research: bool,
}

/// A model other than the one in Settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ModelChoice {
    /// Empty for the service in Settings.
    pub base_url: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Todo {
    pub content: String,
    pub status: TodoStatus,
    /// It can run side by side with its neighbours that are marked so too.
    pub parallel: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TodoStatus {
    #[default]
    Pending,
    InProgress,
    Completed,
}

/// How much one run may take, its subagents included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Limits {
    /// Replies of the model. Side calls, such as a summary, do not count.
    pub steps: u32,
    /// Waiting for the person does not count.
    pub minutes: f64,
    /// In US dollars.
    pub cost: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Review {
    /// Counted from 1.
    pub attempt: u32,
    pub of: u32,
    pub verdict: ReviewVerdict,
    pub parts: Vec<ReviewedPart>,
    /// What the reviewer wrote besides the parts, or why there was no review.
    pub remark: String,
    pub usage: Option<Usage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReviewVerdict {
    Passed,
    Failed,
    /// The reviewer gave no verdict, which is not a pass.
    Unclear,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ReviewedPart {
    pub met: bool,
    /// The part of the task, with what shows it to be met or what is missing.
    pub text: String,
}

/// Why the model's context was started afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CompactionCause {
    NearlyFull,
    /// The service refused the prompt as too long.
    Overflow,
    NextAttempt,
}

/// What makes a later action a repeat of this one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    /// Two actions are the same if they share one of these.
    pub keys: Vec<String>,
    /// It pays, orders, sends, posts, deletes, uploads or changes an account.
    pub weighty: bool,
}
