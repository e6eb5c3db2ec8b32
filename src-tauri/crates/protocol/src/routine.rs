//! Routines as the window and the CLI show, change and run them. The file's own format is in `errand-routines`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Consequence, Error, RunStatus, ThreadId};

/// By the name of the parameter.
pub type Values = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RoutinesRequest {
    Read,
    /// Without `replace`, a name that is taken is refused.
    Save {
        thread: ThreadId,
        name: String,
        choices: RoutineChoices,
        replace: bool,
    },
    /// `text` is the whole file.
    Edit {
        name: String,
        text: String,
    },
    /// `name` is by default the file's.
    Import {
        path: String,
        name: Option<String>,
        replace: bool,
    },
    Export {
        name: String,
        path: String,
    },
    /// Its schedule, approvals and history go with it.
    Remove {
        name: String,
    },
    /// `None` leaves it to the output folder in Settings.
    SetFolder {
        name: String,
        folder: Option<String>,
    },
    /// Lets its consequential steps run unasked, each up to `ceiling` if there is one.
    Allow {
        name: String,
        ceiling: Option<f64>,
    },
    Disallow {
        name: String,
    },
    SettleRepair {
        name: String,
        accept: bool,
    },
}

/// What the person decided on seeing a draft.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct RoutineChoices {
    /// For each of the draft's repetitions, whether to repeat for every matching row. One left out is as suggested.
    pub repeat: Vec<bool>,
    pub folder: Option<String>,
}

/// A routine as it would be saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RoutineDraft {
    pub outline: Outline,
    pub repetitions: Vec<Repetition>,
    /// Sentences on what was left out, and why.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Repetition {
    /// Such as "each row whose Date is in {month}, on every page".
    pub rule: String,
    /// The rows that the thread acted on.
    pub rows: Vec<String>,
    /// Whether the outline repeats. If not, it acts on just those rows.
    pub chosen: bool,
}

/// A routine in words. In every sentence, `{name}` stands for a parameter or a value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Outline {
    pub task: String,
    pub parameters: Vec<ParameterInfo>,
    pub steps: Vec<StepInfo>,
    /// The names of the values that a run reads.
    pub values: Vec<String>,
    pub sites: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ParameterInfo {
    pub name: String,
    pub default: String,
    /// It takes a date, or words such as "first day of last month".
    pub is_date: bool,
    /// It takes the path of a file.
    pub is_file: bool,
    /// What the default comes to today.
    pub today: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct StepInfo {
    /// "3", or "3.1" for the first step that step 3 repeats.
    pub number: String,
    pub kind: StepKind,
    /// Such as "Type {item} into Search".
    pub sentence: String,
    /// Such as "A file is downloaded".
    pub check: Option<String>,
    pub optional: bool,
    pub consequence: Option<Consequence>,
    /// The person has let it run unasked.
    pub allowed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    Open,
    SignIn,
    Click,
    Fill,
    Repeat,
    Read,
    File,
    /// It needs a model on every run.
    Model,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct RoutinesView {
    /// In order of name.
    pub routines: Vec<RoutineInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RoutineInfo {
    pub name: String,
    /// Its file, and all that is in it.
    pub path: String,
    pub text: String,
    /// Empty if there is a `fault`.
    pub outline: Outline,
    /// Why the file cannot be read as a routine.
    pub fault: Option<Error>,
    pub folder: Option<String>,
    pub ceiling: Option<f64>,
    /// It waits to be accepted or rejected.
    pub repair: Option<Repair>,
    pub last_run: Option<RoutineRun>,
}

/// What the model did in place of the steps that failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Repair {
    pub thread: ThreadId,
    pub changes: Vec<StepChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct StepChange {
    pub number: String,
    pub cause: String,
    pub before: String,
    pub after: Vec<String>,
}

/// What a run was asked to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Launch {
    pub name: String,
    /// A parameter that is left out takes its default.
    pub values: Values,
    /// It stops before the first consequential step.
    pub dry_run: bool,
    pub trigger: Trigger,
    /// The person has approved this run's consequential steps beforehand. The routine's ceiling still holds.
    pub approved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    Person,
    Schedule,
    Batch,
}

/// It outlasts its thread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RoutineRun {
    pub thread: ThreadId,
    pub launch: Launch,
    pub started_at: i64,
    pub finished_at: Option<i64>,
    /// `None` while it runs.
    pub status: Option<RunStatus>,
    pub error: Option<Error>,
    pub result: RoutineResult,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct RoutineResult {
    /// What it did, as Markdown that no model wrote.
    pub answer: String,
    pub readings: Vec<Reading>,
    /// Absolute paths: the copies in the routine's folder, or else the thread's own files.
    pub files: Vec<String>,
    /// How many consequential steps it set going.
    pub deeds: u32,
    /// A model repaired a step, and the change waits for the person.
    pub repaired: bool,
}

/// A value from a named place on a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Reading {
    pub name: String,
    pub text: String,
    pub number: Option<f64>,
}
