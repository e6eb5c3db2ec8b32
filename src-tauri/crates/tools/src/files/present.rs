//! The tool that hands the person a file.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use errand_agent::{AnyTool, EVERYDAY, Intent, ToolOutput};
use errand_files::{Error, Workspace, size_in_words};
use errand_policy::Effect;
use errand_protocol::EntryBody;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Files, info_of, name_of, offer};

pub(super) fn tools(files: &Arc<Files>) -> Vec<AnyTool> {
    vec![offer::<Present>(files)]
}

/// Give the person a file, to preview and save.
#[derive(Deserialize, JsonSchema)]
struct Present {
    path: String,
}

impl Call for Present {
    const NAME: &'static str = "present_file";
    const GROUP: &'static str = EVERYDAY;

    fn describe(&self) -> Intent {
        Intent::new(Effect::Write, format!("Presenting {}", name_of(&self.path)))
    }

    fn run(self, files: &Files) -> Result<ToolOutput, Error> {
        present(&files.workspace, files.output_folder.as_deref(), &self.path)
    }
}

/// Its one record is the entry for the card.
pub fn present(workspace: &Workspace, output_folder: Option<&Path>, path: &str) -> Result<ToolOutput, Error> {
    let file = workspace.describe(path)?;
    let summary = format!("Presented {}", name_of(&file.path));
    let mut text = format!("The person now has {} ({}).", file.path, size_in_words(file.size));
    let copied = output_folder.map(|folder| copy_into(folder, workspace, &file.path));
    if let Some(Err(error)) = &copied {
        text += &format!(" Tell them that their output folder did not get its copy: {error}");
    }
    let copy = copied.and_then(Result::ok).map(|copy| copy.to_string_lossy().into_owned());
    let records = vec![EntryBody::FilePresented { file: info_of(file), copy }];
    Ok(ToolOutput { text, summary, records, ..ToolOutput::default() })
}

/// Nothing of the person's is replaced, and a file that is there already is not doubled.
fn copy_into(folder: &Path, workspace: &Workspace, path: &str) -> Result<PathBuf, Error> {
    match std::fs::create_dir(folder) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
        _ => {}
    }
    let (theirs, name) = (Workspace::new(folder.to_owned()), path.rsplit('/').next().unwrap_or(path));
    if let Some(copy) = workspace.read(path).ok().and_then(|bytes| theirs.find_added(name, &bytes)) {
        return Ok(folder.join(copy));
    }
    Ok(folder.join(theirs.add(".", name, &mut workspace.open(path)?.0)?.path))
}
