//! The copy of the database that is made before a migration.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use errand_protocol::Error;
use rusqlite::Connection;

use crate::{error, home};

const FOLDER: &str = "backups";
/// A backup still holds the threads that were deleted after it, so it is not kept for good.
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Under its final name a backup is whole and on the disk.
pub(crate) fn write(db: &Connection, database: &Path, version: u32) -> Result<(), Error> {
    let folder = database.with_file_name(FOLDER);
    let (draft, backup) = (folder.join("unfinished"), folder.join(format!("schema-{version}.db")));
    let unwritten = |e| error::file(&backup, &e);
    home::create_folder(&folder).map_err(unwritten)?;
    home::private_file().create(true).truncate(true).open(&draft).map_err(unwritten)?;
    let written = copy(db, &draft).map_err(|e| error::database(database, &e)).and_then(|()| {
        let synced = home::private_file().open(&draft).and_then(|file| file.sync_all());
        synced.and_then(|()| fs::rename(&draft, &backup)).map_err(unwritten)
    });
    written.map_err(|Error { code, cause, next_step }| {
        let _ = fs::remove_file(&draft);
        Error::new(code, format!("{cause} This version of Errand has to back it up before it can use it."), next_step)
    })
}

pub(crate) fn newest(database: &Path) -> Option<PathBuf> {
    with_ages(database).min_by_key(|(_, age)| *age).map(|(backup, _)| backup)
}

pub(crate) fn remove_expired(database: &Path) {
    for (backup, _) in with_ages(database).filter(|(_, age)| *age > LIFETIME) {
        let _ = fs::remove_file(backup);
    }
}

/// Kept sign-ins are left out, so that signing out leaves no copy of one.
fn copy(db: &Connection, draft: &Path) -> rusqlite::Result<()> {
    db.execute("VACUUM INTO CAST(?1 AS TEXT)", [draft.as_os_str().as_encoded_bytes()])?;
    let copy = Connection::open(draft)?;
    if copy.table_exists(None, "sign_ins")? {
        copy.execute_batch("PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON; DELETE FROM sign_ins")?;
    }
    Ok(())
}

/// Whatever else the person keeps in the folder is not among them.
fn with_ages(database: &Path) -> impl Iterator<Item = (PathBuf, Duration)> {
    fs::read_dir(database.with_file_name(FOLDER)).into_iter().flatten().flatten().filter_map(|file| {
        file.file_name().to_str()?.strip_prefix("schema-")?.strip_suffix(".db")?.parse::<u32>().ok()?;
        Some((file.path(), file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default()))
    })
}
