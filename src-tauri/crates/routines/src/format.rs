//! A routine's file. Every later version must read what this one writes.

use std::collections::{BTreeMap, BTreeSet};

use errand_policy::site_of;
use errand_protocol::Consequence;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use url::Url;

pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Routine {
    pub(crate) format: u32,
    /// What it is for. A model that takes over a step is told.
    #[serde(default)]
    pub task: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) default: String,
    /// It is a date, and this is how the page wants it written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) date_format: Option<String>,
    /// It is the path of a file, which is copied into the run's folder.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) file: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    #[serde(skip)]
    pub(crate) number: String,
    #[serde(flatten)]
    pub(crate) action: Action,
    /// It is skipped if its target is not there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) optional: bool,
    /// It needs approval. A step without one may not do anything consequential.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) consequence: Option<Consequence>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) then: Check,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    Open {
        url: String,
        #[serde(default, skip_serializing_if = "is_default")]
        new_tab: bool,
    },
    /// With the saved login of this name, or the only one for the page.
    SignIn {
        #[serde(default, skip_serializing_if = "is_default")]
        username: Option<String>,
    },
    Click {
        target: Target,
        #[serde(default, skip_serializing_if = "is_default")]
        double: bool,
    },
    Hover {
        target: Target,
    },
    Type {
        target: Target,
        text: String,
        #[serde(default, skip_serializing_if = "is_default")]
        submit: bool,
    },
    Choose {
        target: Target,
        options: Vec<String>,
    },
    Tick {
        target: Target,
        on: bool,
    },
    Upload {
        #[serde(default, skip_serializing_if = "is_default")]
        target: Option<Target>,
        files: Vec<String>,
    },
    Each(Each),
    Read(Place),
    Table(Table),
    Document {
        path: String,
        content: String,
        #[serde(default, skip_serializing_if = "is_default")]
        formulas: Vec<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        locale: Option<String>,
    },
    Model {
        task: String,
    },
    /// Any other tool, with its arguments just as they are.
    Tool {
        name: String,
        #[serde(default, skip_serializing_if = "is_default")]
        arguments: Map<String, Value>,
    },
}

/// In `name`, `section` and the values of `row` and `attributes`, `*` stands for anything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    pub(crate) role: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) label: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) section: String,
    /// What its row or card says, by column.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) row: BTreeMap<String, String>,
    /// It is in the row that `each` has come to.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) in_row: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) column: String,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) site: Option<String>,
    /// The path of the frame that holds it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) frame: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) attributes: BTreeMap<String, String>,
    /// Another control had its name, so the name alone never finds it.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) has_namesake: bool,
}

/// What must be true after a step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Check {
    /// The page is known by its path or by its heading. Either is enough.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) path: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) heading: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) shows: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) download: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) dialog: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) change: bool,
}

/// Its rows are those that hold the first `in_row` target of its steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Each {
    #[serde(default, rename = "where", skip_serializing_if = "is_default")]
    pub(crate) conditions: Vec<Condition>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) all_pages: bool,
    /// By these the list is known when it is empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) columns: Vec<String>,
    /// Only some of the rows that meet the conditions have the target, so it is no fault if none has.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) sparse: bool,
    pub(crate) steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) collect: Option<Collection>,
}

/// A table with a line for each row that `each` has been through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Collection {
    pub(crate) file: String,
    /// Each title, with what goes under it.
    pub(crate) columns: Vec<(String, String)>,
    /// The columns that a last line adds up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) totals: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub(crate) file: String,
    /// The table is found by these, and saved with just these. With none, it is the page's largest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) columns: Vec<String>,
    #[serde(default, rename = "where", skip_serializing_if = "is_default")]
    pub(crate) conditions: Vec<Condition>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) totals: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) max_rows: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) max_pages: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Condition {
    /// Without one, any cell will do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) column: String,
    pub(crate) test: Test,
    pub(crate) value: String,
    /// For a column whose dates could be read in two ways.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) date_format: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Test {
    Is,
    Contains,
    InMonth,
    From,
    Until,
}

/// A value on a page, known by the words beside it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub(crate) name: String,
    pub(crate) label: String,
    /// It is in this column of the label's row.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) column: String,
    /// It stands before its label, as in "12 in stock".
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) before: bool,
    /// Only a number or an amount will do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) number: bool,
}

impl Routine {
    pub(crate) fn new(task: String, parameters: Vec<Parameter>, steps: Vec<Step>) -> Self {
        let mut routine = Self { format: FORMAT, task, parameters, steps };
        number_steps(&mut routine.steps, "");
        routine
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// Those that `each` repeats follow it.
    pub(crate) fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().flat_map(|step| [step].into_iter().chain(step.inner()))
    }

    /// Those that its steps open or work on.
    pub fn sites(&self) -> Vec<String> {
        BTreeSet::from_iter(self.all_steps().filter_map(Step::site)).into_iter().collect()
    }

    /// The number of the first step that needs a model.
    pub fn first_model_step(&self) -> Option<&str> {
        self.all_steps().find(|step| matches!(step.action, Action::Model { .. })).map(|step| step.number.as_str())
    }
}

impl Step {
    pub(crate) fn new(action: Action) -> Self {
        Self { number: String::new(), action, optional: false, consequence: None, then: Check::default() }
    }

    pub(crate) fn inner(&self) -> &[Self] {
        if let Action::Each(each) = &self.action { &each.steps } else { &[] }
    }

    pub(crate) fn site(&self) -> Option<String> {
        match &self.action {
            Action::Open { url, .. } => site_of(&Url::parse(url).ok()?),
            action => action.target()?.site.clone(),
        }
    }

    /// What an approval is tied to. It changes with anything that the step does.
    pub(crate) fn digest(&self) -> String {
        let deed = serde_json::to_vec(&(&self.action, self.consequence)).unwrap_or_default();
        format!("{:.32}", format!("{:x}", Sha256::digest(deed)))
    }
}

impl Action {
    pub(crate) fn target(&self) -> Option<&Target> {
        match self {
            Self::Click { target, .. }
            | Self::Hover { target }
            | Self::Type { target, .. }
            | Self::Choose { target, .. }
            | Self::Tick { target, .. } => Some(target),
            Self::Upload { target, .. } => target.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Self::Click { target, .. }
            | Self::Hover { target }
            | Self::Type { target, .. }
            | Self::Choose { target, .. }
            | Self::Tick { target, .. } => Some(target),
            Self::Upload { target, .. } => target.as_mut(),
            _ => None,
        }
    }
}

impl Each {
    pub(crate) fn row_target(&self) -> Option<&Target> {
        self.steps.iter().filter_map(|step| step.action.target()).find(|target| target.in_row)
    }
}

pub(crate) fn number_steps(steps: &mut [Step], prefix: &str) {
    for (step, position) in steps.iter_mut().zip(1..) {
        step.number = format!("{prefix}{position}");
        if let Action::Each(each) = &mut step.action {
            number_steps(&mut each.steps, &format!("{position}."));
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
