//! The tools that list files, and write and edit plain text.

use std::sync::Arc;

use errand_agent::{AnyTool, Intent, ToolOutput};
use errand_files::{Error, extension, size_in_words};
use errand_policy::Effect;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Files, name_of, offer};
use crate::words::count;

const MOST_LISTED: usize = 200;
/// Text under one of these names would be a broken file.
const DOCUMENTS: [&str; 4] = ["pdf", "docx", "pptx", "xlsx"];

pub(super) fn tools(files: &Arc<Files>) -> Vec<AnyTool> {
    vec![offer::<List>(files), offer::<Write>(files), offer::<Edit>(files)]
}

/// List the thread's files: attachments, downloads and your own. `pattern` is a glob, such as *.pdf.
#[derive(Deserialize, JsonSchema)]
struct List {
    path: Option<String>,
    pattern: Option<String>,
}

impl Call for List {
    const NAME: &'static str = "list_files";

    fn describe(&self) -> Intent {
        Intent::new(Effect::Look, "Listing the files")
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        let pattern = self.pattern.as_deref().filter(|pattern| !pattern.trim().is_empty());
        let mut found = files.workspace.list(self.path.as_deref().unwrap_or_default(), pattern)?;
        let asked_for = |text: &Option<String>| text.as_ref().is_some_and(|text| text.contains("screenshots"));
        if !asked_for(&self.path) && !asked_for(&self.pattern) {
            found.retain(|file| !file.path.starts_with("screenshots/"));
        }
        let listed = found.iter().take(MOST_LISTED).map(|file| format!("{} ({})", file.path, size_in_words(file.size)));
        let more = found.len().checked_sub(MOST_LISTED + 1).map(|more| format!("(and {} more: narrow it)", more + 1));
        let text =
            if found.is_empty() { "No files.".to_owned() } else { Vec::from_iter(listed.chain(more)).join("\n") };
        let summary = format!("Listed {}", count(found.len(), "file"));
        Ok(ToolOutput { text, summary, untrusted: true, ..ToolOutput::default() })
    }
}

/// Write a text file, replacing any that is there.
#[derive(Deserialize, JsonSchema)]
struct Write {
    path: String,
    content: String,
}

impl Call for Write {
    const NAME: &'static str = "write_file";

    fn describe(&self) -> Intent {
        Intent::new(Effect::Write, format!("Writing {}", name_of(&self.path))).showing("Content", &self.content)
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        if DOCUMENTS.contains(&extension(&self.path).as_str()) {
            return Err(Error::Refused(format!("{} is not a text format. Use create_document.", self.path)));
        }
        let file = files.workspace.write(&self.path, self.content.as_bytes())?;
        let text = format!("Wrote {} ({}).", file.path, size_in_words(file.size));
        Ok(ToolOutput { text, summary: format!("Wrote {}", name_of(&file.path)), ..ToolOutput::default() })
    }
}

/// Replace `old` with `new` in a text file. It must occur once, unless `all` is set.
#[derive(Deserialize, JsonSchema)]
struct Edit {
    path: String,
    #[serde(alias = "old_string")]
    old: String,
    #[serde(alias = "new_string")]
    new: String,
    #[serde(default, alias = "replace_all")]
    all: bool,
}

impl Call for Edit {
    const NAME: &'static str = "edit_file";

    fn describe(&self) -> Intent {
        let intent = Intent::new(Effect::Write, format!("Editing {}", name_of(&self.path)));
        intent.showing("Old", &self.old).showing("New", &self.new)
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        let Self { path, mut old, mut new, all } = self;
        let refused = |message: String| Err(Error::Refused(message));
        if DOCUMENTS.contains(&extension(&path).as_str()) {
            return refused(format!("{path} is not a text file. Use replace_text or set_cells."));
        }
        // Writing another encoding back as UTF-8 would change more than was asked.
        let Ok(text) = String::from_utf8(files.workspace.read(&path)?) else {
            return refused(format!("{path} is not UTF-8 text. Read it, and write a new file with write_file."));
        };
        // The model is shown, and writes, plain line feeds.
        if text.contains("\r\n") && !old.contains('\r') {
            (old, new) = (old.replace('\n', "\r\n"), new.replace("\r\n", "\n").replace('\n', "\r\n"));
        }
        let found = if old.is_empty() { 0 } else { text.matches(&old).count() };
        if found == 0 {
            return refused(format!("`old` is not in {path}. Read the file, and copy its text exactly."));
        } else if found > 1 && !all {
            return refused(format!("`old` is in {path} {found} times. Add the text around it, or set `all`."));
        }
        errand_files::check_size("The result", (text.len() + found * new.len()) as u64)?;
        files.workspace.write(&path, text.replace(&old, &new).as_bytes())?;
        let (text, summary) = (format!("Replaced {}.", count(found, "place")), format!("Edited {}", name_of(&path)));
        Ok(ToolOutput { text, summary, ..ToolOutput::default() })
    }
}
