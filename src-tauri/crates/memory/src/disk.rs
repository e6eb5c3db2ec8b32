//! Reading, locking and replacing memory's files, which are private to their owner.

use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::time::SystemTime;

use tempfile::NamedTempFile;

use crate::Error;

/// What tells one version of a file from another without reading it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp(Option<(u64, Option<SystemTime>, Option<SystemTime>)>);

impl Stamp {
    pub(crate) fn of(path: &Path) -> Self {
        Self(path.metadata().ok().map(|file| (file.len(), file.modified().ok(), file.created().ok())))
    }
}

/// A missing file is empty.
pub(crate) fn read(path: &Path, limit: usize) -> Result<String, Error> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(failure(path, &error)),
        _ => {}
    }
    let name = || path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    match encoding_rs::UTF_8.decode(&bytes) {
        _ if bytes.len() > limit => Err(Error::TooLarge { name: name(), limit }),
        // Writing back a guess would lose the letters that were misread.
        (text, _, malformed) if malformed || text.contains('\0') => Err(Error::NotText(name())),
        (text, ..) => Ok(text.into_owned()),
    }
}

/// A reader sees the old text or the new, never a part. A link is followed, not replaced.
pub(crate) fn write(path: &Path, text: &str) -> Result<(), Error> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let replace = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(&path);
        create_folder(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_data()?;
        file.persist(&path)?;
        Ok(())
    };
    replace().map_err(|error| failure(&path, &error))
}

pub(crate) fn remove(path: &Path) -> Result<(), Error> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(failure(path, &error)),
        _ => Ok(()),
    }
}

/// Keeps out every other writer, in any process, until the file is dropped.
pub(crate) fn lock(folder: &Path) -> Result<File, Error> {
    let file = create_folder(folder).and_then(|()| File::create(folder.join(".lock")));
    file.and_then(|file| file.lock().map(|()| file)).map_err(|error| failure(folder, &error))
}

pub(crate) fn failure(path: &Path, error: &io::Error) -> Error {
    Error::Disk { path: path.to_owned(), reason: error.to_string() }
}

fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
