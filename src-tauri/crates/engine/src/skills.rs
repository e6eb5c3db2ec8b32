//! Skills, as a run uses them and as the person changes them.

use std::path::PathBuf;

use errand_agent::{AnyTool, Room};
use errand_protocol::{Error, SkillsRequest, SkillsView, ThreadId};

use crate::Engine;

impl Engine {
    pub(crate) async fn skills(&self, SkillsRequest::Read: SkillsRequest) -> Result<SkillsView, Error> {
        Ok(SkillsView::default())
    }

    /// The names and descriptions, for the system text.
    pub(crate) fn skills_preamble(&self, _room: Room) -> String {
        String::new()
    }

    /// The folders that a command may read.
    pub(crate) fn skill_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    pub(crate) fn skill_tools(&self, _thread: &ThreadId) -> Vec<AnyTool> {
        Vec::new()
    }
}
