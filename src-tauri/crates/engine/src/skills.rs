//! Skills, as a run uses them and as the person changes them.

use std::path::PathBuf;

use errand_agent::{AnyTool, Room};
use errand_protocol::{BrokenSkill, Error, ErrorCode, SkillInfo, SkillSource, SkillsRequest, SkillsView, ThreadId};
use errand_skills::{Broken, Bundle, Library, Skill, Source};
use errand_tools::skills::{Setup, preamble, tools};

use crate::Engine;

impl Engine {
    pub(crate) async fn skills(&self, request: SkillsRequest) -> Result<SkillsView, Error> {
        let library = self.library();
        let done = tokio::task::spawn_blocking(move || carry_out(&library, request)).await;
        let done =
            done.map_err(|_| Error::new(ErrorCode::Internal, "The skill could not be read.", "Check its files."))?;
        done.map_err(|error| Error::new(ErrorCode::InvalidInput, error.cause, error.next_step))
    }

    /// The names and descriptions, for the system text.
    pub(crate) fn skills_preamble(&self, room: Room) -> String {
        preamble(&self.library().scan(), if room.is_compact() { room.preamble() / 3 } else { room.preamble() })
    }

    /// The folders that a command may read.
    pub(crate) fn skill_folders(&self) -> Vec<PathBuf> {
        self.library().scan().in_use().filter_map(|skill| skill.folder.clone()).collect()
    }

    pub(crate) fn skill_tools(&self, _thread: &ThreadId) -> Vec<AnyTool> {
        let room = crate::toolkit::room_of(&self.0.configuration.settings().unwrap_or_default());
        tools(Setup { library: self.library(), redactor: self.0.browsers.redactor.clone(), page_size: room.page() })
    }

    fn library(&self) -> Library {
        Library::new(self.0.store.home(), self.0.configuration.person_home())
    }
}

fn carry_out(library: &Library, request: SkillsRequest) -> Result<SkillsView, errand_skills::Error> {
    let mut taken = None;
    match request {
        SkillsRequest::Read => (),
        SkillsRequest::Save { id, text } => library.save(id.as_deref(), &text)?,
        SkillsRequest::Import { path, replace } => {
            let bundle = Bundle::import(path.as_ref())?;
            if !replace && library.scan().named(&bundle.manifest.name).is_some_and(|skill| skill.source == Source::Own)
            {
                taken = Some(bundle.manifest.name);
            } else {
                library.install(&bundle)?;
            }
        }
        SkillsRequest::Switch { name, on } => library.switch(&name, on)?,
        SkillsRequest::Delete { id } => library.delete(&id)?,
    }
    let catalogue = library.scan();
    Ok(SkillsView {
        skills: catalogue.skills.into_iter().map(skill_info).collect(),
        broken: catalogue.broken.into_iter().map(broken_info).collect(),
        folder: library.own_folder().display().to_string(),
        taken,
    })
}

fn skill_info(skill: Skill) -> SkillInfo {
    SkillInfo {
        files: skill.files(),
        id: skill.id,
        name: skill.manifest.name,
        description: skill.manifest.description,
        source: source_info(skill.source),
        hides: skill.hides.map(source_info),
        on: skill.on,
        text: skill.manifest.text,
    }
}

fn broken_info(Broken { file, source, fault, text }: Broken) -> BrokenSkill {
    let (file, source) = (file.display().to_string(), source_info(source));
    BrokenSkill { file, line: fault.line, message: fault.message, source, text }
}

fn source_info(source: Source) -> SkillSource {
    match source {
        Source::Own => SkillSource::Own,
        Source::Shared => SkillSource::Shared,
        Source::Shipped => SkillSource::Shipped,
    }
}
