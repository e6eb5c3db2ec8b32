//! Skills, as the window shows and changes them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SkillsRequest {
    Read,
    /// `text` is the whole SKILL.md of the skill `id`, or of a new one. One that is not the person's own is copied.
    Save {
        id: Option<String>,
        text: String,
    },
    /// `path` is a folder, a SKILL.md or a zip. Without `replace`, a name that is taken comes back as `taken`.
    Import {
        path: String,
        replace: bool,
    },
    Switch {
        name: String,
        on: bool,
    },
    Delete {
        id: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct SkillsView {
    /// One for each name, in order of precedence.
    pub skills: Vec<SkillInfo>,
    pub broken: Vec<BrokenSkill>,
    /// Where the person's own are kept.
    pub folder: String,
    /// Nothing was imported, because the person has a skill of this name.
    pub taken: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SkillInfo {
    pub id: String,
    pub name: String,
    pub description: String,
    pub source: SkillSource,
    /// Where the skill of the same name is that this one hides.
    pub hides: Option<SkillSource>,
    pub on: bool,
    /// Its whole SKILL.md.
    pub text: String,
    /// The paths of its other files.
    pub files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct BrokenSkill {
    /// The path of its SKILL.md, which is also its id.
    pub file: String,
    pub line: usize,
    pub message: String,
    pub source: SkillSource,
    /// If it can be edited.
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SkillSource {
    /// In Errand's home.
    Own,
    /// In `~/.agents/skills`.
    Shared,
    Shipped,
}
