//! The list of servers, in one file of the home folder. It holds no key.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use errand_mcp::{Launch, Listing};
use errand_protocol::{Error, ErrorCode};
use serde::{Deserialize, Serialize};

const FILE: &str = "servers.json";
const LOCK: &str = "servers.lock";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Saved {
    pub(super) servers: Vec<Record>,
    /// How often each name has been given to a server.
    additions: BTreeMap<String, u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    /// Names its place in the keyring.
    pub(super) id: String,
    pub(super) name: String,
    /// What permits name it by.
    pub(super) label: String,
    pub(super) group: String,
    pub(super) summary: String,
    pub(super) value_names: Vec<String>,
    /// `None` if it is in the keyring, where the keys are bound to their command or address.
    pub(super) launch: Option<Launch>,
    pub(super) on: bool,
    pub(super) listing: Listing,
}

impl Saved {
    pub(super) fn read(home: &Path) -> Result<Self, Error> {
        match std::fs::read(home.join(FILE)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            bytes => bytes.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)).map_err(|error| {
                let cause = format!("{} cannot be read: {error}.", home.join(FILE).display());
                Error::new(ErrorCode::Storage, cause, "Mend it, or delete it and add the servers again.")
            }),
        }
    }

    /// Another process sees all of the change or none of it.
    pub(super) fn change<T>(home: &Path, change: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let unsaved = |error: io::Error| {
            Error::new(
                ErrorCode::Storage,
                format!("The servers could not be saved: {error}."),
                "Check that the disk has room.",
            )
        };
        let _lock = File::create(home.join(LOCK)).and_then(|file| file.lock().map(|()| file)).map_err(unsaved)?;
        let mut saved = Self::read(home)?;
        let value = change(&mut saved)?;
        let write = || {
            let file = tempfile::NamedTempFile::new_in(home)?;
            std::fs::write(&file, serde_json::to_vec_pretty(&saved)?)?;
            file.as_file().sync_all()?;
            file.persist(home.join(FILE))?;
            Ok(())
        };
        write().map(|()| value).map_err(unsaved)
    }

    pub(super) fn named(&mut self, name: &str) -> Result<&mut Record, Error> {
        let missing =
            || Error::new(ErrorCode::NotFound, format!("There is no server named {name:.64}."), "Add it again.");
        self.servers.iter_mut().find(|record| record.name == name).ok_or_else(missing)
    }

    pub(super) fn take(&mut self, name: &str) -> Option<Record> {
        self.servers.extract_if(.., |record| record.name == name).next()
    }

    /// A yes given in a thread stays in its log, so a later server of the same name must go by another label.
    pub(super) fn new_label(&mut self, name: &str) -> String {
        let count = self.additions.entry(name.to_owned()).or_default();
        *count += 1;
        if *count == 1 {
            return name.to_owned();
        }
        let label = format!("{name} (version {count})");
        self.new_label(&label)
    }
}
