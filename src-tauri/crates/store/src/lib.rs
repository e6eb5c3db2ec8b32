//! Errand's home folder: the SQLite database, and a folder for each thread.
//!
//! Any number of processes may have one home open. The store knows what is recorded, not what to do about it.

mod backup;
mod batches;
mod changes;
mod error;
mod home;
mod logins;
mod routines;
mod schedules;
mod schema;
mod settings;
mod sign_ins;
mod threads;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use errand_protocol::{Error, ThreadId};
use parking_lot::Mutex;
use rusqlite::types::Type;
use rusqlite::{Connection, Row};
use serde::de::DeserializeOwned;

pub use changes::{Change, Cursor};
pub use home::create_home;
pub use sign_ins::Revision;
pub use writer::{Claim, Writer};

#[derive(Clone)]
pub struct Store {
    home: Arc<Path>,
    connection: Arc<Mutex<Connection>>,
}

impl Store {
    /// Creates the home and its database if need be, and brings the schema up to date.
    pub fn open(home: &Path) -> Result<Self, Error> {
        let home = create_home(home)?;
        let connection = home::open_database(&home)?;
        Ok(Self { home: home.into(), connection: Arc::new(Mutex::new(connection)) })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn database_path(&self) -> PathBuf {
        self.home.join(home::DATABASE)
    }

    /// Where a thread's files go. Check that an id from outside names a thread before using this path.
    pub fn folder(&self, thread: &ThreadId) -> PathBuf {
        self.home.join(home::THREADS).join(&thread.0)
    }

    /// For files that must be in place before the thread's first entry.
    pub fn create_folder(&self, thread: &ThreadId) -> Result<PathBuf, Error> {
        let folder = self.folder(thread);
        home::create_folder(&folder).map_err(|e| error::file(&folder, &e)).map(|()| folder)
    }

    /// The folders of all the threads.
    pub fn folders(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.home.join(home::THREADS)).into_iter().flatten().flatten();
        entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()).collect()
    }

    /// Runs SQLite's own check for damage.
    pub fn check(&self) -> Result<(), Error> {
        let finding: String = self.query(|db| db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)))?;
        if finding == "ok" { Ok(()) } else { Err(error::damaged(&self.database_path(), &finding)) }
    }

    fn query<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        let connection = self.connection.lock();
        self.check_version(&connection)?;
        query(&connection).map_err(|error| self.failure(&error))
    }

    /// A newer Errand may migrate the database while this one has it open.
    fn check_version(&self, db: &Connection) -> Result<(), Error> {
        schema::known_version(db, &self.database_path()).map(drop)
    }

    fn failure(&self, error: &rusqlite::Error) -> Error {
        error::database(&self.database_path(), error)
    }
}

fn json_in<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}
