//! A thread's files as the person brings, lists and takes them.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use errand_files::{Workspace, check_size};
use errand_protocol::{Attachment, Error, ErrorCode, FileInfo, ThreadId};
use errand_tools::files::info_of;

use crate::{Engine, screenshots};

const FOLDER: &str = "attachments";
const MOST_ATTACHMENTS: usize = 100;

impl Engine {
    /// Where one of a thread's files is on the disk. It is never outside the thread's folder.
    pub fn locate_file(&self, thread: &ThreadId, path: &str) -> Result<PathBuf, Error> {
        self.workspace(thread)?.real_path(path).map_err(to_protocol)
    }

    pub(crate) fn workspace(&self, thread: &ThreadId) -> Result<Workspace, Error> {
        self.0.store.summary(thread)?;
        Ok(Workspace::new(self.0.store.folder(thread)))
    }

    pub(crate) async fn list_files(&self, thread: &ThreadId) -> Result<Vec<FileInfo>, Error> {
        let workspace = self.workspace(thread)?;
        let files = blocking(move || workspace.list("", None)).await?;
        let is_shown = |file: &FileInfo| !Path::new(&file.path).starts_with(screenshots::FOLDER);
        Ok(files.into_iter().map(info_of).filter(is_shown).collect())
    }
}

/// Copies all of them into the workspace, or none.
pub(crate) async fn attach(workspace: Workspace, attachments: Vec<Attachment>) -> Result<Vec<FileInfo>, Error> {
    if attachments.len() > MOST_ATTACHMENTS {
        let cause = format!("A message can have {MOST_ATTACHMENTS} attachments, and this has {}.", attachments.len());
        return Err(Error::new(ErrorCode::InvalidInput, cause, "Send the rest with another message."));
    }
    blocking(move || {
        let mut added = Vec::new();
        for attachment in attachments {
            let file = copy_in(&workspace, attachment).inspect_err(|_| detach(&workspace, &added))?;
            added.push(file);
        }
        Ok(added)
    })
    .await
}

/// For the files of a message that was not sent after all.
pub(crate) fn detach(workspace: &Workspace, files: &[FileInfo]) {
    files.iter().for_each(|file| drop(workspace.remove(&file.path)));
}

fn copy_in(workspace: &Workspace, attachment: Attachment) -> Result<FileInfo, errand_files::Error> {
    let refused = |name: &str, why: &dyn std::fmt::Display| {
        errand_files::Error::Refused(format!("{name} cannot be attached: {why}."))
    };
    let added = match attachment {
        Attachment::Path { path } => {
            let metadata = std::fs::metadata(&path).map_err(|error| refused(&path, &error))?;
            if !metadata.is_file() {
                return Err(refused(&path, &if metadata.is_dir() { "it is a folder" } else { "it is not a file" }));
            }
            check_size(&path, metadata.len())?;
            let mut file = std::fs::File::open(&path).map_err(|error| refused(&path, &error))?;
            workspace.add(FOLDER, &Path::new(&path).file_name().unwrap_or_default().to_string_lossy(), &mut file)
        }
        Attachment::Bytes { name, base64 } => {
            let bytes = BASE64_STANDARD.decode(base64).map_err(|error| refused(&name, &error))?;
            check_size(&name, bytes.len() as u64)?;
            workspace.add(FOLDER, &name, &mut bytes.as_slice())
        }
    };
    added.map(info_of)
}

/// Runs work on a file where it may block, and where a library's panic on a damaged one is only an error.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, errand_files::Error> + Send + 'static,
) -> Result<T, Error> {
    let damaged = |_| errand_files::Error::Refused("The file is damaged, or of a kind that cannot be read.".to_owned());
    tokio::task::spawn_blocking(work).await.map_err(damaged).flatten().map_err(to_protocol)
}

pub(crate) fn to_protocol(error: errand_files::Error) -> Error {
    let (code, next_step) = match error {
        errand_files::Error::Missing(_) => (ErrorCode::NotFound, "It may have been moved or removed since."),
        errand_files::Error::Io(_) => (ErrorCode::Storage, "Check that the disk has room."),
        errand_files::Error::Outside(_) | errand_files::Error::Refused(_) => (ErrorCode::InvalidInput, ""),
    };
    Error::new(code, error.to_string(), next_step)
}
