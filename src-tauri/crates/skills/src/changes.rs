//! Saving, editing, switching and deleting skills. Only the person's own folder of skills is ever written to.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{Bundle, Catalogue, Error, Library, Manifest, Source, manifest};

impl Library {
    /// It takes the place of the person's own skill of that name, whole or not at all, and is switched on.
    pub fn install(&self, bundle: &Bundle) -> Result<(), Error> {
        let (root, name) = (self.own_folder(), &bundle.manifest.name);
        fs::create_dir_all(&root)?;
        // Its name is hidden, so no scan finds it. What is left in it goes when it is dropped.
        let staging = tempfile::tempdir_in(&root)?;
        let (new, old) = (staging.path().join("new"), staging.path().join("old"));
        write(&new.join(manifest::FILE), bundle.manifest.text.as_bytes())?;
        bundle.files.iter().try_for_each(|(path, bytes)| write(&new.join(path), bytes))?;

        let replaced =
            self.scan().named(name).filter(|skill| skill.source == Source::Own).map(|skill| folder_of(&skill.id));
        if let Some(place) = replaced {
            fs::rename(&place, &old)?;
            fs::rename(&new, &place).inspect_err(|_| drop(fs::rename(&old, &place)))?;
        } else {
            let mut place = root.join(name);
            // A broken or renamed skill may have that folder.
            while place.symlink_metadata().is_ok() {
                place.as_mut_os_string().push("-new");
            }
            fs::rename(&new, &place)?;
        }
        self.switch(name, true)
    }

    /// Makes `text` the SKILL.md of the skill `id`, or of a new one. One that is not the person's own is copied.
    pub fn save(&self, id: Option<&str>, text: &str) -> Result<(), Error> {
        let (manifest, catalogue) = (Manifest::read(text.as_bytes())?, self.scan());
        let twin = catalogue.named(&manifest.name).filter(|twin| twin.source == Source::Own);
        if twin.is_some_and(|twin| Some(twin.id.as_str()) != id) {
            return Err(Error::new(
                format!("You already have a skill named {}.", manifest.name),
                "Choose another name.",
            ));
        }
        let Some(id) = id else { return self.install(&Bundle::new(manifest)) };
        match source_of(&catalogue, id)? {
            Source::Own => {
                let mut file = tempfile::NamedTempFile::new_in(folder_of(id))?;
                file.write_all(manifest.text.as_bytes())?;
                Ok(file.persist(id).map(drop).map_err(|failure| failure.error)?)
            }
            Source::Shared => self.install(&Bundle::new(manifest).with_folder(&folder_of(id).canonicalize()?)?),
            Source::Shipped => self.install(&Bundle::new(manifest)),
        }
    }

    pub fn switch(&self, name: &str, on: bool) -> Result<(), Error> {
        let was_on = self.scan().named(name).ok_or_else(gone)?.on;
        match (was_on, on) {
            (true, false) => write(&self.off_mark(name), b""),
            (false, true) => Ok(fs::remove_file(self.off_mark(name))?),
            _ => Ok(()),
        }
    }

    /// Of a folder that is a link, only the link goes.
    pub fn delete(&self, id: &str) -> Result<(), Error> {
        if source_of(&self.scan(), id)? != Source::Own {
            return Err(Error::new(
                "Errand deletes only the skills in its own folder.",
                "Switch this one off instead.",
            ));
        }
        Ok(fs::remove_dir_all(folder_of(id))?)
    }
}

/// It fails for any id that a scan did not give, so an id cannot name a path of its own choosing.
fn source_of(catalogue: &Catalogue, id: &str) -> Result<Source, Error> {
    let sound = catalogue.skills.iter().find(|skill| skill.id == id).map(|skill| skill.source);
    let broken = || catalogue.broken.iter().find(|broken| broken.file.as_os_str() == id).map(|broken| broken.source);
    sound.or_else(broken).ok_or_else(gone)
}

fn folder_of(id: &str) -> PathBuf {
    Path::new(id).parent().map(Path::to_owned).unwrap_or_default()
}

fn gone() -> Error {
    Error::new("That skill is no longer there.", "Open this page again.")
}

/// A file that names its interpreter can be run.
fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if bytes.starts_with(b"#!") { 0o700 } else { 0o600 });
    Ok(options.write(true).create_new(true).open(path)?.write_all(bytes)?)
}
