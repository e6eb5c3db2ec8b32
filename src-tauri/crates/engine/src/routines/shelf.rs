//! The folder of routines' files. A routine's name is its file's.

use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use errand_protocol::{Error, ErrorCode};
use errand_routines::LARGEST_ROUTINE;

use super::invalid;

const LONGEST_NAME: usize = 60;

pub(super) struct Shelf(PathBuf);

impl Shelf {
    pub(super) fn new(home: &Path) -> Self {
        Self(home.join("routines"))
    }

    pub(super) fn names(&self) -> Result<Vec<String>, Error> {
        let files = match std::fs::read_dir(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            files => files.map_err(|error| unusable(&self.0, &error))?,
        };
        let name = |file: std::fs::DirEntry| file.file_name().to_str()?.strip_suffix(".json").map(str::to_owned);
        let mut names: Vec<_> = files.flatten().filter_map(name).filter(|name| !name.starts_with('.')).collect();
        names.sort_by_key(|name| name.to_lowercase());
        Ok(names)
    }

    /// The name as it is saved.
    pub(super) fn find(&self, name: &str) -> Result<String, Error> {
        let names = self.names()?;
        let is_it = |saved: &&String| saved.to_lowercase() == name.trim().to_lowercase();
        names.iter().find(is_it).cloned().ok_or_else(|| {
            let next_step = if names.is_empty() {
                "Save one from a finished thread.".to_owned()
            } else {
                format!("There are: {:.300}.", names.join(", "))
            };
            Error::new(ErrorCode::NotFound, format!("There is no routine called “{name:.60}”."), next_step)
        })
    }

    pub(super) fn free_name(&self, name: &str, replace: bool) -> Result<String, Error> {
        let name = name.trim();
        let is_plain = |c: char| !c.is_control() && !r#"/\:*?"<>|"#.contains(c);
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) || !name.chars().all(is_plain) || name.starts_with('.') {
            let next_step =
                format!("Use up to {LONGEST_NAME} characters, with none of / \\ : * ? \" < > | and no dot first.");
            return Err(invalid(&format!("“{name:.80}” cannot be a routine's name."), &next_step));
        }
        match self.find(name) {
            Ok(taken) if !replace => Err(invalid(
                &format!("There is a routine called “{taken}” already."),
                "Choose another name, or replace it.",
            )),
            found => Ok(found.unwrap_or_else(|_| name.to_owned())),
        }
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.json"))
    }

    pub(super) fn read(&self, name: &str) -> Result<String, Error> {
        read(&self.path(name))
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        std::fs::create_dir_all(&self.0).map_err(|error| unusable(&self.0, &error))?;
        write(&self.path(name), text)
    }

    pub(super) fn remove(&self, name: &str) -> Result<(), Error> {
        std::fs::remove_file(self.path(name)).map_err(|error| unusable(&self.path(name), &error))
    }
}

pub(super) fn read(path: &Path) -> Result<String, Error> {
    let unreadable = |error: &dyn std::fmt::Display| {
        invalid(&format!("{} cannot be read: {error}.", path.display()), "Check the file.")
    };
    let mut bytes = Vec::new();
    let limit = 2 * LARGEST_ROUTINE as u64 + 4;
    std::fs::File::open(path)
        .and_then(|file| file.take(limit).read_to_end(&mut bytes))
        .map_err(|error| unreadable(&error))?;
    errand_files::read::decode(&bytes).map_err(|error| unreadable(&error))
}

/// Whole or not at all.
pub(super) fn write(path: &Path, text: &str) -> Result<(), Error> {
    let written = std::path::absolute(path).and_then(|path| {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        file.write_all(text.as_bytes()).and_then(|()| file.as_file().sync_all())?;
        file.persist(&path).map(drop).map_err(|error| error.error)
    });
    written.map_err(|error| unusable(path, &error))
}

fn unusable(path: &Path, error: &std::io::Error) -> Error {
    Error::new(
        ErrorCode::Storage,
        format!("{} cannot be used: {error}.", path.display()),
        "Check the folder, and that the disk has room.",
    )
}
