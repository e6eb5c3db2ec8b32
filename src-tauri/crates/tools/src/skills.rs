//! How skills reach a model: their list in the prompt, and the tools that load and propose them.

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use errand_agent::{AnyTool, EVERYDAY, Intent, Tool, ToolError, ToolOutput};
use errand_files::Parts;
use errand_policy::Effect;
use errand_skills::{Bundle, Catalogue, Library, Manifest, Skill, Source};
use errand_vault::Redactor;
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::words::{clip, count};

const MOST_LISTED: usize = 40;
const MOST_PROPOSED_FILES: usize = 10;
/// In characters: all that an approval's card shows of one value.
const LONGEST_PROPOSED: usize = 20_000;

pub struct Setup {
    pub library: Library,
    pub redactor: Redactor,
    /// In characters, of one part of a text.
    pub page_size: usize,
}

pub fn tools(setup: Setup) -> Vec<AnyTool> {
    let setup = Arc::new(setup);
    vec![AnyTool::new(UseSkill(setup.clone())), AnyTool::new(ProposeSkill(setup))]
}

/// The person's skills share `room` characters. Their descriptions give way first, and then their names.
pub fn preamble(catalogue: &Catalogue, room: usize) -> String {
    let (shipped, added): (Vec<_>, Vec<_>) = catalogue.in_use().partition(|skill| skill.source == Source::Shipped);
    if shipped.is_empty() && added.is_empty() {
        return String::new();
    }
    let described = |skills: &[&Skill], longest| -> String {
        let line = |Manifest { name, description, .. }: &Manifest| format!("\n{name}: {}", clip(description, longest));
        skills.iter().map(|skill| line(&skill.manifest)).collect()
    };
    let fitting =
        [1_024, 300, 150, 60].map(|longest| described(&added, longest)).into_iter().find(|list| list.len() <= room);
    let added = fitting.unwrap_or_else(|| format!("\n{}", names(&added, room)));
    let in_full = Some(described(&shipped, room)).filter(|list| list.len() <= room);
    let shipped = in_full.unwrap_or_else(|| format!("\n{}", names(&shipped, room)));
    format!("When one of these skills fits the task, load it first with use_skill.{added}{shipped}")
}

fn names(skills: &[&Skill], room: usize) -> String {
    let mut list = String::new();
    for (index, skill) in skills.iter().enumerate() {
        if list.len() + skill.manifest.name.len() > room {
            return format!("{list}and {} more", skills.len() - index);
        }
        list += &format!("{}, ", skill.manifest.name);
    }
    list.trim_end_matches(", ").to_owned()
}

struct UseSkill(Arc<Setup>);

/// Load a skill, or one `file` of it.
#[derive(Deserialize, JsonSchema)]
struct Use {
    name: String,
    file: Option<String>,
    part: Option<usize>,
}

#[async_trait]
impl Tool for UseSkill {
    type Arguments = Use;
    const NAME: &'static str = "use_skill";
    const GROUP: &'static str = EVERYDAY;

    async fn describe(&self, Use { name, .. }: &Use) -> Result<Intent, ToolError> {
        Ok(Intent::new(Effect::Look, format!("Loading the {} skill", clip(name, 64))))
    }

    async fn run(&self, call: Use) -> Result<ToolOutput, ToolError> {
        let setup = self.0.clone();
        blocking(move || load(&setup, call)).await
    }
}

/// What a skill says is the person's word, so it is not fenced as data.
fn load(Setup { library, page_size, .. }: &Setup, Use { name, file, part }: Use) -> Result<ToolOutput, String> {
    let (catalogue, name) = (library.scan(), name.trim().to_lowercase());
    let skill = catalogue.in_use().find(|skill| skill.manifest.name == name).ok_or_else(|| {
        let known = names(&Vec::from_iter(catalogue.in_use()), *page_size);
        format!("No skill named {name:.64} is switched on. The skills are: {known}.")
    })?;
    let file = file.filter(|file| !file.trim().is_empty() && !file.eq_ignore_ascii_case("SKILL.md"));
    let (text, summary) = match &file {
        None => (skill.manifest.body.clone() + &about_files(skill), format!("Loaded the {name} skill")),
        Some(path) => {
            let bytes = skill.read(path).map_err(|error| error.to_string())?;
            let text = errand_files::read::text(path, &bytes).map_err(|error| error.to_string())?;
            (text, format!("Read {} of the {name} skill", clip(path, 80)))
        }
    };
    let title = format!("Skill {name}");
    let text = Parts::new(&text, *page_size).show(part.unwrap_or(1), &[&title, &file.unwrap_or_default()], None);
    Ok(ToolOutput { text: text.map_err(|error| error.to_string())?, summary, ..ToolOutput::default() })
}

fn about_files(skill: &Skill) -> String {
    let files = skill.files();
    let Some(folder) = skill.folder.as_ref().filter(|_| !files.is_empty()) else { return String::new() };
    let more = files.len().saturating_sub(MOST_LISTED);
    format!(
        "\n\nThis skill's files are in {}. Read one with use_skill's `file`. In shell, give its full path; the folder is \
         read-only.\n- {}{}",
        folder.display(),
        files[..files.len() - more].join("\n- "),
        if more > 0 { format!("\n(and {more} more)") } else { String::new() },
    )
}

struct ProposeSkill(Arc<Setup>);

/// Offer the person a new skill, which is saved if they approve. Load the creating-skills skill first.
#[derive(Deserialize, JsonSchema)]
struct Proposal {
    /// Such as monthly-invoices
    name: String,
    /// What it does, and when to use it
    description: String,
    /// Markdown
    instructions: String,
    #[serde(default)]
    files: Vec<ProposedFile>,
}

#[derive(Deserialize, JsonSchema)]
struct ProposedFile {
    /// Such as scripts/total.py
    path: String,
    content: String,
}

impl ProposeSkill {
    fn bundle(&self, Proposal { name, description, instructions, files }: &Proposal) -> Result<Bundle, String> {
        if files.len() > MOST_PROPOSED_FILES {
            return Err(format!("A proposed skill can have up to {MOST_PROPOSED_FILES} files."));
        }
        let mut bundle = Bundle::new(Manifest::compose(name, description, instructions)?);
        self.check_showable("SKILL.md", &bundle.manifest.text)?;
        for ProposedFile { path, content } in files {
            bundle.add(path, content.clone().into()).map_err(|error| error.to_string())?;
            self.check_showable("A path", path).and_then(|()| self.check_showable(path, content))?;
        }
        Ok(bundle)
    }

    /// The person must see on the card exactly what would be saved.
    fn check_showable(&self, place: &str, text: &str) -> Result<(), String> {
        // Emoji and some scripts need the joiners and the emoji selector.
        static UNSEEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(r"[\p{Cc}\p{Default_Ignorable_Code_Point}--[\n\t\u{200c}\u{200d}\u{fe0f}]]|[\u{200c}\u{200d}\u{fe0f}]{3}").ok()
        });
        if text.chars().count() > LONGEST_PROPOSED {
            return Err(format!("{place} is over the limit of {LONGEST_PROPOSED} characters. Shorten or divide it."));
        }
        if let Some(found) = UNSEEN.as_ref().and_then(|unseen| unseen.find(text)) {
            let character = found.as_str().escape_unicode();
            return Err(format!("{place} holds {character}, which the person could not see. Leave it out."));
        }
        if self.0.redactor.finds_in(text) {
            return Err(format!("{place} holds one of the person's secrets. Leave it out."));
        }
        Ok(())
    }
}

#[async_trait]
impl Tool for ProposeSkill {
    type Arguments = Proposal;
    const NAME: &'static str = "propose_skill";
    const GROUP: &'static str = "skills";

    async fn describe(&self, proposal: &Proposal) -> Result<Intent, ToolError> {
        let (manifest, name) = (self.bundle(proposal).map_err(ToolError::Recoverable)?.manifest, &proposal.name);
        let replacing = match self.0.library.scan().named(name) {
            None => String::new(),
            Some(skill) if skill.source != Source::Own => {
                format!(" It would be used in place of the present {name} skill.")
            }
            Some(skill) => match skill.files().len() {
                0 => format!(" It would replace your skill {name}."),
                files => format!(" It would replace your skill {name} and its {}.", count(files, "other file")),
            },
        };
        let reason = format!("Errand will follow this in later threads, so read all of it first.{replacing}");
        let intent = Intent::new(Effect::Lasting { reason }, format!("Saving the skill {name}"));
        let show = |intent: Intent, file: &ProposedFile| intent.showing(&file.path, &file.content);
        Ok(proposal.files.iter().fold(intent.showing("SKILL.md", manifest.text), show))
    }

    async fn run(&self, proposal: Proposal) -> Result<ToolOutput, ToolError> {
        let (bundle, setup) = (self.bundle(&proposal).map_err(ToolError::Recoverable)?, self.0.clone());
        blocking(move || setup.library.install(&bundle).map_err(|error| error.to_string())).await?;
        let summary = format!("Saved the skill {}", proposal.name);
        let text = format!("{summary}. It is listed, and shell can reach its files, from the person's next task on.");
        Ok(ToolOutput { text, summary, ..ToolOutput::default() })
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T, ToolError> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|_| Err("The skill's file is damaged.".to_owned())).map_err(ToolError::Recoverable)
}
