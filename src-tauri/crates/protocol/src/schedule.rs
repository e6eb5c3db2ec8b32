//! When routines run by themselves, and what they watch for.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Values;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SchedulesRequest {
    Read,
    /// A routine has one schedule. `None` removes it.
    Set {
        name: String,
        schedule: Option<Schedule>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Schedule {
    pub timing: Timing,
    /// An IANA name. `None` follows the computer's own.
    pub time_zone: Option<String>,
    pub values: Values,
    pub watch: Option<Watch>,
    pub paused: bool,
}

/// A `time` is `HH:MM`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Timing {
    Hourly {
        minute: u8,
    },
    Daily {
        time: String,
    },
    /// Monday is 1 and Sunday 7.
    Weekly {
        days: Vec<u8>,
        time: String,
    },
    /// A month that is too short takes its last day.
    Monthly {
        day: u8,
        time: String,
    },
    Cron {
        expression: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Watch {
    /// One of the values that the routine reads.
    pub value: String,
    pub condition: WatchCondition,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum WatchCondition {
    Changes,
    Below { number: f64 },
    Above { number: f64 },
    Contains { text: String },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct SchedulesView {
    pub schedules: Vec<ScheduleInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ScheduleInfo {
    pub name: String,
    pub schedule: Schedule,
    /// Such as "Every Monday at 09:00".
    pub in_words: String,
    /// `None` while it is paused.
    pub next_run_at: Option<i64>,
}
