//! A small file for each finished task. Its name says when and in which thread, so no edit can orphan it.

use std::io::ErrorKind;

use jiff::civil::{Date, DateTime};

use crate::{Error, Memory, disk, one_line, scrub};

pub(crate) const FOLDER: &str = "diary";
/// In bytes. Errand writes a few thousand at most.
const LARGEST: usize = 100_000;
/// In characters.
const LONGEST_TASK: usize = 300;
const LONGEST_FIELD: usize = 1_000;

/// What the diary is told of a task.
pub struct Report {
    /// In local time.
    pub began: DateTime,
    pub thread: String,
    /// The place of the task's message in its thread. A second report on one task replaces the first.
    pub seq: u64,
    pub task: String,
    pub outcome: String,
    pub sites: Vec<String>,
    pub files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiaryEntry {
    /// The file's name.
    pub id: String,
    pub date: Option<Date>,
    /// The thread and the `seq` of the task, unless the person added the file.
    pub origin: Option<(String, u64)>,
    pub title: String,
    /// The lines below the title, without their bullets, and without the one that repeats the thread.
    pub details: Vec<String>,
}

impl Memory {
    pub fn write_diary(
        &self,
        Report { began, thread, seq, task, outcome, sites, files }: &Report,
    ) -> Result<(), Error> {
        let mut text = format!("# {}\n\n", field(task, LONGEST_TASK));
        let fields = [("Outcome", outcome), ("Sites", &sites.join(", ")), ("Files", &files.join(", "))];
        for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
            text += &format!("- {name}: {}\n", field(value, LONGEST_FIELD));
        }
        let name = format!("{}_{thread}_{seq}.md", began.strftime("%Y-%m-%d_%H%M%S"));
        disk::write(&self.folder.join(FOLDER).join(name), &format!("{text}- Thread: {thread}\n"))
    }

    /// Newest first. Each file is read only when the iterator comes to it.
    pub fn diary(&self) -> Result<impl Iterator<Item = DiaryEntry>, Error> {
        Ok(self.diary_names()?.into_iter().map(|id| {
            let text = disk::read(&self.folder.join(FOLDER).join(&id), LARGEST);
            let text = text.unwrap_or_else(|error| format!("{error}\n{}", error.next_step()));
            let lines = text.lines().map(|line| one_line(line.trim_start_matches(['#', '-', '*', ' '])));
            let origin = origin_of(&id);
            let repeated = origin.as_ref().map(|(thread, _)| format!("Thread: {thread}"));
            let mut lines = lines.filter(|line| !line.is_empty() && Some(line) != repeated.as_ref());
            let date = id.get(..10).and_then(|date| date.parse().ok());
            let title = lines.next().unwrap_or_default();
            DiaryEntry { date, origin, title, details: lines.collect(), id }
        }))
    }

    pub fn erase_diary_entry(&self, id: &str) -> Result<(), Error> {
        self.erase_diary(|name| name == id)
    }

    pub(crate) fn erase_diary_of(&self, thread: &str) -> Result<(), Error> {
        self.erase_diary(|name| origin_of(name).is_some_and(|(origin, _)| origin == thread))
    }

    fn erase_diary(&self, chosen: impl Fn(&str) -> bool) -> Result<(), Error> {
        let mut names = self.diary_names()?.into_iter().filter(|name| chosen(name));
        names.try_for_each(|name| disk::remove(&self.folder.join(FOLDER).join(name)))
    }

    fn diary_names(&self) -> Result<Vec<String>, Error> {
        let folder = self.folder.join(FOLDER);
        let files = match folder.read_dir() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            files => files.map_err(|error| disk::failure(&folder, &error))?,
        };
        let names = files.filter_map(|file| file.ok()?.file_name().into_string().ok());
        let mut names = Vec::from_iter(names.filter(|name| name.ends_with(".md") && !name.starts_with('.')));
        names.sort_by(|a, b| b.cmp(a));
        Ok(names)
    }
}

impl DiaryEntry {
    pub fn text(&self) -> String {
        format!("{}\n{}", self.title, self.details.join("\n"))
    }
}

fn origin_of(name: &str) -> Option<(String, u64)> {
    let [date, _, thread, seq] = name.strip_suffix(".md")?.split('_').collect::<Vec<_>>()[..] else { return None };
    date.parse::<Date>().ok()?;
    Some((thread.to_owned(), seq.parse().ok()?))
}

/// It is scrubbed before it is cut, since half a secret would not be recognised.
fn field(text: &str, limit: usize) -> String {
    let line = one_line(&scrub(text));
    if line.chars().count() > limit { format!("{line:.limit$}…") } else { line }
}
