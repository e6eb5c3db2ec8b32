//! Follows downloads, and moves each finished one into the context's folder under a safe name of its own.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};
use chromiumoxide::cdp::browser_protocol::browser::CancelDownloadParams;

use crate::Notice;
use crate::state::Link;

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
    end: Option<Result<PathBuf, String>>,
}

impl Downloads {
    pub(crate) fn begin(&mut self, guid: &str, name: &str) {
        self.begun += 1;
        self.open.push(Download { guid: guid.to_owned(), name: safe_name(name), end: None });
    }

    /// Returns whether the download is one of these.
    pub(crate) fn progress(&mut self, link: &Link, guid: &str, state: &str, bytes: f64) -> bool {
        let Some(download) = self.open.iter_mut().find(|download| download.guid == guid) else { return false };
        let end = match state {
            "completed" => Ok(link.running.process.staging().join(guid)),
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
    pub(crate) fn deliver(self, folder: &Path) -> Notice {
        let staged = self.end.unwrap_or_else(|| Err("it has not finished".to_owned()));
        match staged.and_then(|staged| move_into(folder, &self.name, &staged).map_err(|error| error.to_string())) {
            Ok((path, bytes)) => Notice::Downloaded { path, bytes },
            Err(reason) => Notice::DownloadFailed { name: self.name, reason },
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
    start.map_or("download", |start| &trimmed[start..]).to_owned()
}

#[cfg(test)]
mod tests {
    use super::safe_name;

    #[test]
    fn a_name_stays_in_its_folder() {
        assert_eq!(safe_name("../../.bashrc"), "_.._.bashrc");
        assert_eq!(safe_name(".."), "download");
        assert_eq!(safe_name("résumé 2027.pdf"), "résumé 2027.pdf");
        assert_eq!(safe_name(&format!("{}.pdf", "é".repeat(300))), format!("{}.pdf", "é".repeat(98)));
    }
}
