//! Setting up the home folder and its database, private to their owner.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use errand_protocol::Error;
use rusqlite::Connection;
use rusqlite_migration::{M, MigrationDefinitionError, Migrations};

use crate::error;

pub(crate) const DATABASE: &str = "errand.db";
pub(crate) const THREADS: &str = "threads";
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
const MIGRATIONS: &[M] = &[
    M::up(include_str!("../migrations/1-threads.sql")),
    M::up(include_str!("../migrations/2-logins.sql")),
    M::up(include_str!("../migrations/3-routines.sql")),
    M::up(include_str!("../migrations/4-schedules.sql")),
    M::up(include_str!("../migrations/5-batches.sql")),
];

/// Returns the home's absolute path. A folder that exists keeps its permissions, for it may hold other things;
/// what Errand puts in it is private either way.
pub fn create_home(home: &Path) -> Result<PathBuf, Error> {
    create_folder(&home.join(THREADS)).and_then(|()| std::path::absolute(home)).map_err(|e| error::file(home, &e))
}

pub(crate) fn open_database(home: &Path) -> Result<Connection, Error> {
    // Neither the switch to WAL nor a migration is safe against another process that does the same.
    let lock_path = home.join("setup.lock");
    let lock = open_lock(&lock_path).and_then(|file| file.lock().map(|()| file));
    let _lock = lock.map_err(|e| error::file(&lock_path, &e))?;

    let path = home.join(DATABASE);
    // Closing any handle on a database drops this process's locks on it, so an existing one is left to SQLite.
    match private_file().create_new(true).open(&path) {
        Err(e) if e.kind() != ErrorKind::AlreadyExists => return Err(error::file(&path, &e)),
        _ => {}
    }
    let mut connection = connect(&path).map_err(|e| error::database(&path, &e))?;
    Migrations::from_slice(MIGRATIONS).to_latest(&mut connection).map_err(|e| match e {
        rusqlite_migration::Error::MigrationDefinition(MigrationDefinitionError::DatabaseTooFarAhead) => {
            error::too_new(&path)
        }
        rusqlite_migration::Error::RusqliteError { err, .. } => error::database(&path, &err),
        other => error::damaged(&path, &other),
    })?;
    Ok(connection)
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(32);
    connection.execute_batch(
        "PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON",
    )?;
    Ok(connection)
}

pub(crate) fn open_lock(path: &Path) -> io::Result<File> {
    private_file().create(true).open(path)
}

pub(crate) fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}
