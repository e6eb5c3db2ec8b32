//! Setting up the home folder and its database, private to their owner.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use errand_protocol::Error;
use rusqlite::{Connection, MAIN_DB};

use crate::{backup, error, schema};

pub(crate) const DATABASE: &str = "errand.db";
pub(crate) const THREADS: &str = "threads";
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

/// Returns the home's absolute path. A folder that exists keeps its permissions, for it may hold other things;
/// what Errand puts in it is private either way.
pub fn create_home(home: &Path) -> Result<PathBuf, Error> {
    create_folder(&home.join(THREADS)).and_then(|()| std::path::absolute(home)).map_err(|e| error::file(home, &e))
}

pub(crate) fn open_database(home: &Path) -> Result<Connection, Error> {
    // Neither the switch to WAL nor a migration is safe against another process that does the same.
    let lock = open_lock(&home.join("setup.lock")).and_then(|file| file.lock().map(|()| file));
    let _lock = lock.map_err(|e| error::file(home, &e))?;

    let path = home.join(DATABASE);
    // Closing any handle on a database drops this process's locks on it, so an existing one is left to SQLite.
    match private_file().create_new(true).open(&path) {
        Err(e) if e.kind() != ErrorKind::AlreadyExists => return Err(error::file(&path, &e)),
        _ => {}
    }
    let failure = |e| error::database(&path, &e);
    let mut connection = Connection::open(&path).map_err(failure)?;
    // Even a read would leave read-only files beside it, which would be in the way once it is writable again.
    if connection.is_readonly(MAIN_DB).map_err(failure)? {
        return Err(error::read_only(&path));
    }
    connection.busy_timeout(BUSY_TIMEOUT).map_err(failure)?;
    let version = schema::known_version(&connection, &path)?;
    configure(&connection).map_err(failure)?;
    schema::migrate(&mut connection, &path, version)?;
    // This takes room for a copy. Without that it waits for another day.
    let _ = shrink_on_deletion(&connection);
    backup::remove_expired(&path);
    Ok(connection)
}

fn configure(db: &Connection) -> rusqlite::Result<()> {
    db.set_prepared_statement_cache_capacity(32);
    db.execute_batch(
        "PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
         PRAGMA journal_size_limit = 8000000",
    )
}

/// Makes the file give back the room of what is deleted from now on. SQLite has to rebuild it once for that.
fn shrink_on_deletion(db: &Connection) -> rusqlite::Result<()> {
    if !db.pragma_query_value(None, "auto_vacuum", |row| row.get::<_, bool>(0))? {
        db.execute_batch("PRAGMA auto_vacuum = FULL; VACUUM")?;
    }
    Ok(())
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

/// One that is not there is no failure.
pub(crate) fn remove_folder(path: &Path) -> io::Result<()> {
    match fs::remove_dir_all(path) {
        Err(e) if e.kind() == ErrorKind::NotFound => Ok(()),
        // An unpacked archive may hold folders that not even their owner can write to.
        #[cfg(unix)]
        Err(e) if e.kind() == ErrorKind::PermissionDenied => {
            make_writable(path).and_then(|()| fs::remove_dir_all(path))
        }
        removed => removed,
    }
}

/// A folder and those within it. No link is followed.
#[cfg(unix)]
fn make_writable(path: &Path) -> io::Result<()> {
    let mut pending = vec![path.to_owned()];
    while let Some(folder) = pending.pop() {
        fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let within = fs::read_dir(&folder)?.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        pending.extend(within.map(|entry| entry.path()));
    }
    Ok(())
}

pub(crate) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}
