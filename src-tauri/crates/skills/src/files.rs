//! The files in a skill's folder, and none outside it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::manifest;

pub(crate) const MOST_FILES: usize = 500;
/// In bytes, of all a skill's files.
pub(crate) const LARGEST_SKILL: usize = 20 << 20;
const MOST_VISITED: usize = 5_000;

pub(crate) fn is_manifest(name: &str) -> bool {
    name.eq_ignore_ascii_case(manifest::FILE)
}

/// The SKILL.md of a folder, in any letter case.
pub(crate) fn manifest_in(folder: &Path) -> Option<PathBuf> {
    let usual = folder.join(manifest::FILE);
    if usual.symlink_metadata().is_ok() {
        return Some(usual);
    }
    let mut entries = folder.read_dir().ok()?.flatten().take(MOST_VISITED);
    entries.find(|entry| is_manifest(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
}

/// What tools and systems leave in a folder, and hidden files, which may hold keys.
pub(crate) fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || ["__MACOSX", "__pycache__", "node_modules"].contains(&name)
}

/// The paths of the files in `folder`, in order, but at most one more than `MOST_FILES`. `folder` has no link in it.
pub(crate) fn list(folder: &Path) -> Vec<String> {
    let (mut found, mut pending, mut visited) = (Vec::new(), vec![String::new()], 0);
    while let Some(prefix) = pending.pop() {
        for entry in folder.join(&prefix).read_dir().into_iter().flatten().flatten() {
            visited += 1;
            if found.len() > MOST_FILES || visited > MOST_VISITED {
                break;
            }
            let Some(name) = entry.file_name().into_string().ok().filter(|name| !is_clutter(name)) else { continue };
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                pending.push(format!("{prefix}{name}/"));
            } else if entry.path().canonicalize().is_ok_and(|real| real.starts_with(folder) && real.is_file()) {
                found.push(format!("{prefix}{name}"));
            }
        }
    }
    found.sort();
    found
}

/// At most one byte more than `limit`. Opening a pipe would wait for ever, so only a plain file is read.
pub(crate) fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    read_from(File::open(path)?, limit)
}

pub(crate) fn read_from(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
