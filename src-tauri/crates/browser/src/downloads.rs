//! Follows downloads, and moves each finished one into the context's folder under a safe name of its own.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};
use chromiumoxide::cdp::browser_protocol::browser::CancelDownloadParams;

use crate::state::Link;
use crate::{Context, Notice};

const FOLDER: &str = "downloads";
const LARGEST_DOWNLOAD: f64 = 2e9;

#[derive(Default)]
pub(crate) struct Downloads {
    /// Those not yet reported as finished.
    open: Vec<Download>,
    pub(crate) begun: u64,
}

pub(crate) struct Download {
    guid: String,
    name: String,
    bytes: u64,
    /// The name of the remote browser that made it.
    remote: Option<String>,
    /// Its path on the browser's computer.
    end: Option<Result<PathBuf, String>>,
}

impl Downloads {
    pub(crate) fn begin(&mut self, link: &Link, guid: &str, name: &str) {
        let remote = link.running.attachment().map(|attachment| attachment.remote.name().to_owned());
        self.begun += 1;
        self.open.push(Download { guid: guid.to_owned(), name: safe_name(name), bytes: 0, remote, end: None });
    }

    /// Returns whether the download is one of these.
    pub(crate) fn progress(&mut self, link: &Link, guid: &str, state: &str, bytes: f64, path: Option<&Path>) -> bool {
        let Some(download) = self.open.iter_mut().find(|download| download.guid == guid) else { return false };
        download.bytes = bytes as u64;
        let end = match state {
            "completed" => {
                let named = path.filter(|_| download.remote.is_some());
                Ok(named.map_or_else(|| link.running.staging().join(guid), Path::to_owned))
            }
            "canceled" => Err("it was cut off".to_owned()),
            _ if bytes > LARGEST_DOWNLOAD => {
                let browser_context_id = link.id.clone();
                link.running.root.post(CancelDownloadParams { guid: guid.to_owned(), browser_context_id });
                Err("it is over the limit of 2 GB".to_owned())
            }
            _ => return true,
        };
        download.end.get_or_insert(end);
        true
    }

    pub(crate) fn all_ended(&self) -> bool {
        self.open.iter().all(|download| download.end.is_some())
    }

    pub(crate) fn take_ended(&mut self) -> Vec<Download> {
        self.open.extract_if(.., |download| download.end.is_some()).collect()
    }

    pub(crate) fn under_way(&self) -> Vec<Notice> {
        self.open.iter().map(|download| Notice::Downloading { name: download.name.clone() }).collect()
    }
}

impl Download {
    pub(crate) async fn deliver(self, context: &Context) -> Notice {
        let Self { name, bytes, remote, end, .. } = self;
        let moved = async {
            let mut staged = end.unwrap_or_else(|| Err("it has not finished".to_owned()))?;
            let mut copy = None;
            if let Some(remote) = remote {
                let stayed = |_| format!("it is on {remote}, from where Errand cannot fetch it");
                staged = copy.insert(context.carry_back(&staged, bytes).await.map_err(stayed)?).path().to_owned();
            }
            let (folder, name) = (context.0.folder.clone(), name.clone());
            let moved = tokio::task::spawn_blocking(move || move_into(&folder, &name, &staged)).await;
            moved.unwrap_or_else(|error| Err(error.into())).map_err(|error| error.to_string())
        };
        match moved.await {
            Ok((path, bytes)) => Notice::Downloaded { path, bytes },
            Err(reason) => Notice::DownloadFailed { name, reason },
        }
    }
}

/// Anything in the context's folder may be a link that a command has made, so paths are opened beneath it.
fn move_into(folder: &Path, name: &str, staged: &Path) -> io::Result<(PathBuf, u64)> {
    std::fs::create_dir_all(folder)?;
    let root = Dir::open_ambient_dir(folder, ambient_authority())?;
    root.create_dir_all(FOLDER)?;
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let (mut path, mut copy) = (Path::new(FOLDER).join(name), 1);
    let mut file = loop {
        match root.open_with(&path, OpenOptions::new().write(true).create_new(true)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copy += 1,
            created => break created?,
        }
        path.set_file_name(format!("{stem} ({copy}){extension}"));
    };
    // The profile is often on another file system, where a rename cannot reach.
    let bytes = io::copy(&mut File::open(staged)?, &mut file)?;
    std::fs::remove_file(staged)?;
    Ok((folder.join(path), bytes))
}

/// The site chooses the name, so it must not be able to choose the folder or hide the file.
fn safe_name(suggested: &str) -> String {
    let plain = suggested.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    let trimmed = plain.trim_matches(['.', ' ']);
    // The end is kept, for it holds the extension.
    let start = trimmed.char_indices().map(|(at, _)| at).find(|at| trimmed.len() - at <= 200);
    start.map_or("download", |start| trimmed[start..].trim_start_matches(['.', ' '])).to_owned()
}

#[cfg(test)]
mod tests {
    use super::safe_name;

    #[test]
    fn a_name_stays_in_its_folder() {
        assert_eq!(safe_name("../../.bashrc"), "_.._.bashrc");
        assert_eq!(safe_name(".."), "download");
        let end = format!("{}.pdf", "b".repeat(195));
        assert_eq!(safe_name(&format!("a.{end}")), end);
        assert_eq!(safe_name("résumé 2027.pdf"), "résumé 2027.pdf");
        assert_eq!(safe_name(&format!("{}.pdf", "é".repeat(300))), format!("{}.pdf", "é".repeat(98)));
    }
}
