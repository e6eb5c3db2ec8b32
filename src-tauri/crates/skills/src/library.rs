//! Where skills are found, and which of two with one name counts.

use std::path::{Path, PathBuf};

use crate::manifest::{self, fault};
use crate::{Error, Fault, Manifest, files};

/// In each of the two folders.
const MOST_SKILLS: usize = 500;
const SHIPPED: [&str; 6] = [
    include_str!("../shipped/browsing.md"),
    include_str!("../shipped/pdf.md"),
    include_str!("../shipped/docx.md"),
    include_str!("../shipped/pptx.md"),
    include_str!("../shipped/spreadsheets.md"),
    include_str!("../shipped/creating-skills.md"),
];

#[derive(Clone)]
pub struct Library {
    home: PathBuf,
    person_home: Option<PathBuf>,
}

/// In order of precedence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// In Errand's home, the only place that Errand changes.
    Own,
    /// In `~/.agents/skills`, which other agents read too.
    Shared,
    Shipped,
}

#[derive(Clone, Debug)]
pub struct Skill {
    /// The path of its SKILL.md or, for a shipped one, its name.
    pub id: String,
    pub manifest: Manifest,
    pub source: Source,
    /// With its links resolved.
    pub folder: Option<PathBuf>,
    pub on: bool,
    /// Where the next skill of this name is, which this one hides.
    pub hides: Option<Source>,
}

#[derive(Clone, Debug)]
pub struct Broken {
    pub file: PathBuf,
    pub source: Source,
    pub fault: Fault,
    /// If it can be edited without loss.
    pub text: Option<String>,
}

#[derive(Debug, Default)]
pub struct Catalogue {
    /// One for each name, in order of precedence.
    pub skills: Vec<Skill>,
    pub broken: Vec<Broken>,
}

impl Library {
    /// `home` is Errand's.
    pub fn new(home: &Path, person_home: Option<PathBuf>) -> Self {
        Self { home: home.to_owned(), person_home }
    }

    pub fn own_folder(&self) -> PathBuf {
        self.home.join("skills")
    }

    /// A skill is off while this file exists.
    pub(crate) fn off_mark(&self, name: &str) -> PathBuf {
        self.own_folder().join(".off").join(name)
    }

    /// Reads one file for each skill.
    pub fn scan(&self) -> Catalogue {
        let mut catalogue = Catalogue::default();
        let shared = self.person_home.as_ref().map(|home| (home.join(".agents/skills"), Source::Shared));
        for (root, source) in [(self.own_folder(), Source::Own)].into_iter().chain(shared) {
            let entries = root.read_dir().into_iter().flatten().flatten();
            let visible = entries.filter(|entry| !files::is_clutter(&entry.file_name().to_string_lossy()));
            let mut found: Vec<_> = visible.filter_map(|entry| files::manifest_in(&entry.path())).collect();
            found.sort();
            if let Some(file) = found.get(MOST_SKILLS).cloned() {
                let message = format!("This and all after it are past the limit of {MOST_SKILLS} skills in a folder.");
                catalogue.broken.push(Broken { file, source, fault: fault(1, &message), text: None });
            }
            for file in found.into_iter().take(MOST_SKILLS) {
                if let Err((fault, text)) = self.load(&file, source, &mut catalogue) {
                    catalogue.broken.push(Broken { file, source, fault, text });
                }
            }
        }
        for manifest in SHIPPED.iter().filter_map(|text| Manifest::read(text.as_bytes()).ok()) {
            let (id, on) = (manifest.name.clone(), !self.off_mark(&manifest.name).exists());
            catalogue.add(Skill { id, manifest, source: Source::Shipped, folder: None, on, hides: None });
        }
        catalogue
    }

    fn load(&self, file: &Path, source: Source, catalogue: &mut Catalogue) -> Result<(), (Fault, Option<String>)> {
        let unreadable = |error| (fault(1, &format!("The file cannot be read: {error}.")), None);
        let folder = file.with_file_name("").canonicalize().map_err(unreadable)?;
        if self.would_expose(&folder) {
            return Err((
                fault(1, "Its folder is a link to a home folder or to Errand's data, which commands must not see."),
                None,
            ));
        }
        let bytes = files::read(file, manifest::LARGEST).map_err(unreadable)?;
        let faulty = |fault| {
            let (text, is_damaged) = manifest::decode(&bytes);
            (fault, (!is_damaged && bytes.len() <= manifest::LARGEST).then_some(text))
        };
        let manifest = Manifest::read(&bytes).map_err(faulty)?;
        if let Some(twin) = catalogue.named(&manifest.name).filter(|twin| twin.source == source) {
            let line = manifest.text.lines().position(|line| line.starts_with("name")).unwrap_or_default() + 1;
            return Err(faulty(fault(line, &format!("The name {} is taken by {}.", manifest.name, twin.id))));
        }
        let (id, on) = (file.display().to_string(), !self.off_mark(&manifest.name).exists());
        catalogue.add(Skill { id, manifest, source, folder: Some(folder), on, hides: None });
        Ok(())
    }

    /// A command may read a skill's whole folder, wherever a link has put that.
    fn would_expose(&self, folder: &Path) -> bool {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let holds_a_home =
            [&self.home].into_iter().chain(&self.person_home).filter_map(real).any(|home| home.starts_with(folder));
        let is_data =
            real(&self.home).is_some_and(|home| folder.starts_with(&home) && !folder.starts_with(home.join("skills")));
        holds_a_home || is_data
    }
}

impl Catalogue {
    pub fn named(&self, name: &str) -> Option<&Skill> {
        self.skills.iter().find(|skill| skill.manifest.name == name)
    }

    pub fn in_use(&self) -> impl Iterator<Item = &Skill> {
        self.skills.iter().filter(|skill| skill.on)
    }

    fn add(&mut self, skill: Skill) {
        match self.skills.iter_mut().find(|earlier| earlier.manifest.name == skill.manifest.name) {
            Some(earlier) => earlier.hides = earlier.hides.or(Some(skill.source)),
            None => self.skills.push(skill),
        }
    }
}

impl Skill {
    /// The paths of its files other than SKILL.md, without hidden ones and links that lead out of its folder.
    pub fn files(&self) -> Vec<String> {
        self.folder.iter().flat_map(|folder| files::list(folder)).filter(|path| !files::is_manifest(path)).collect()
    }

    /// `path` must be one of `files`.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Error> {
        let path = path.trim().trim_start_matches("./");
        let Some(folder) = self.folder.as_ref().filter(|_| self.files().iter().any(|file| file == path)) else {
            return Err(Error::new(
                format!("The skill has no file {path:.200}."),
                "Give a path from its list of files.",
            ));
        };
        let bytes = files::read(&folder.join(path), files::LARGEST_SKILL)?;
        if bytes.len() > files::LARGEST_SKILL {
            return Err(Error::new(format!("{path} is over the limit of 20 MB."), "Read it with a command."));
        }
        Ok(bytes)
    }
}
