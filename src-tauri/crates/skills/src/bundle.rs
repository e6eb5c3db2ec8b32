//! A whole skill in memory, checked and ready to save: from a folder, a file, a zip or text.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use crate::files::{self, LARGEST_SKILL, MOST_FILES};
use crate::{Error, Manifest};

const MOST_ENTRIES: usize = 10_000;
const CHOOSE: &str = "Choose one skill's folder, its SKILL.md or a zip of it.";

pub struct Bundle {
    pub manifest: Manifest,
    /// Its other files, by their paths, none of which leads out of its folder.
    pub(crate) files: BTreeMap<String, Vec<u8>>,
}

impl Bundle {
    pub fn new(manifest: Manifest) -> Self {
        Self { manifest, files: BTreeMap::new() }
    }

    /// A SKILL.md brings the files beside it only if their folder is named for the skill, unlike Downloads.
    pub fn import(path: &Path) -> Result<Self, Error> {
        let path = path.canonicalize()?;
        if path.is_dir() {
            let file = files::manifest_in(&path).ok_or_else(|| Error::new("That folder has no SKILL.md.", CHOOSE))?;
            return Self::new(Manifest::read(&files::read(&file, LARGEST_SKILL)?)?).with_folder(&path);
        }
        let bytes = files::read(&path, LARGEST_SKILL)?;
        if bytes.starts_with(b"PK") {
            return Self::from_zip(bytes);
        }
        let bundle = Self::new(Manifest::read(&bytes)?);
        match path.parent().filter(|folder| folder.ends_with(&bundle.manifest.name)) {
            Some(folder) => bundle.with_folder(folder),
            None => Ok(bundle),
        }
    }

    pub fn add(&mut self, path: &str, bytes: Vec<u8>) -> Result<(), Error> {
        let is_plain = |part: &str| {
            (1..=200).contains(&part.len())
                && !files::is_clutter(part)
                && !part.contains(|c: char| c == '\\' || c.is_control())
        };
        let clashes = |other: &String| Path::new(other).starts_with(path) || Path::new(path).starts_with(other);
        if !path.split('/').all(is_plain)
            || path.split('/').next().is_some_and(files::is_manifest)
            || self.files.keys().any(clashes)
        {
            let cause = format!("A skill's file cannot have the path {path:.200}.");
            return Err(Error::new(cause, "Give each its own path within the skill, such as scripts/total.py."));
        }
        if self.files.len() >= MOST_FILES || bytes.len() > self.room() {
            return Err(too_large());
        }
        self.files.insert(path.to_owned(), bytes);
        Ok(())
    }

    /// `folder` has no link in it.
    pub(crate) fn with_folder(mut self, folder: &Path) -> Result<Self, Error> {
        let paths = files::list(folder);
        if paths.len() > MOST_FILES {
            return Err(too_large());
        }
        for path in paths.iter().filter(|path| !files::is_manifest(path)) {
            self.add(path, files::read(&folder.join(path), self.room())?)?;
        }
        Ok(self)
    }

    fn from_zip(bytes: Vec<u8>) -> Result<Self, Error> {
        if bytes.len() > LARGEST_SKILL {
            return Err(too_large());
        }
        let damaged =
            |error| Error::new(format!("The zip cannot be read: {error}."), "Unpack it and choose its folder.");
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if zip.len() > MOST_ENTRIES {
            return Err(too_large());
        }
        let mut paths = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            let path = entry.name().map_err(damaged)?.replace('\\', "/").trim_start_matches("./").to_owned();
            if path.starts_with('/') || path.split('/').any(|part| part == "..") {
                return Err(Error::new(format!("The zip's file {path:.200} would land outside the skill."), CHOOSE));
            }
            if entry.is_file() && !path.split('/').any(files::is_clutter) {
                paths.push((index, path));
            }
        }
        let (index, root) = only_manifest(&paths)?;
        let mut bundle =
            Self::new(Manifest::read(&files::read_from(zip.by_index(index).map_err(damaged)?, LARGEST_SKILL)?)?);
        for (other, path) in paths.iter().filter(|(other, _)| *other != index) {
            if let Some(path) = path.strip_prefix(root) {
                bundle.add(path, files::read_from(zip.by_index(*other).map_err(damaged)?, bundle.room())?)?;
            }
        }
        Ok(bundle)
    }

    fn room(&self) -> usize {
        LARGEST_SKILL - self.files.values().map(Vec::len).sum::<usize>()
    }
}

/// The uppermost SKILL.md among a zip's entries, and the start that the paths beside it share.
fn only_manifest(paths: &[(usize, String)]) -> Result<(usize, &str), Error> {
    let mut found: Vec<_> = paths
        .iter()
        .map(|(index, path)| (*index, path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))))
        .filter_map(|(index, (root, name))| files::is_manifest(name).then_some((index, root)))
        .collect();
    found.sort_by_key(|(_, root)| root.len());
    match found.first() {
        None => Err(Error::new("The zip has no SKILL.md.", CHOOSE)),
        Some(first) if found.iter().all(|(_, root)| root.starts_with(first.1)) => Ok(*first),
        Some(_) => {
            Err(Error::new(format!("The zip holds {} skills.", found.len()), "Unpack it and import each folder."))
        }
    }
}

fn too_large() -> Error {
    Error::new(
        format!("The skill is over the limit of {MOST_FILES} files or 20 MB."),
        "Leave out what it does not need.",
    )
}
