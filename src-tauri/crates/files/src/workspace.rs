//! The folders whose files may leave the computer, and the one in which new files are made.

use std::path::{Path, PathBuf};

use crate::Error;

const LONGEST_NAME: usize = 200;

pub struct Workspace {
    folder: PathBuf,
    readable: Vec<PathBuf>,
}

impl Workspace {
    /// Relative paths start at `folder`, and failing that at each of `also_readable`.
    pub fn new(folder: PathBuf, also_readable: Vec<PathBuf>) -> Self {
        Self { readable: [vec![folder.clone()], also_readable].concat(), folder }
    }

    /// The real path of an existing file, which must be inside a readable folder once links are followed.
    pub fn existing(&self, path: &str) -> Result<PathBuf, Error> {
        let mut candidates = self.readable.iter().filter_map(|root| root.join(path).canonicalize().ok());
        let file = candidates.find(|file| file.is_file()).ok_or_else(|| Error::Missing(path.to_owned()))?;
        if self.readable.iter().any(|root| root.canonicalize().is_ok_and(|root| file.starts_with(root))) {
            return Ok(file);
        }
        let allowed: Vec<_> = self.readable.iter().map(|root| root.display().to_string()).collect();
        Err(Error::Outside { path: path.to_owned(), allowed: allowed.join(", ") })
    }

    /// Where an output called `name` goes, with `extension` in place of any other.
    pub fn output(&self, name: &str, extension: &str) -> Result<PathBuf, Error> {
        let plain = !name.starts_with('.') && !name.contains(|c: char| c.is_control() || c == '/' || c == '\\');
        if !plain || name.trim().is_empty() || name.len() > LONGEST_NAME {
            return Err(Error::NotAName(name.to_owned()));
        }
        Ok(self.folder.join("outputs").join(name.trim()).with_extension(extension))
    }

    pub fn write(&self, output: &Path, bytes: &[u8]) -> Result<(), Error> {
        std::fs::create_dir_all(self.folder.join("outputs"))?;
        Ok(std::fs::write(output, bytes)?)
    }
}
