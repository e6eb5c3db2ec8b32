//! The database's version: bringing an older one up to date, and keeping off a newer one.

use std::path::Path;

use errand_protocol::Error;
use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use crate::{backup, error};

const MIGRATIONS: &[M] = &[
    M::up(include_str!("../migrations/1-threads.sql")),
    M::up(include_str!("../migrations/2-logins.sql")),
    M::up(include_str!("../migrations/3-routines.sql")),
    M::up(include_str!("../migrations/4-schedules.sql")),
    M::up(include_str!("../migrations/5-batches.sql")),
];

/// The version of the database at `path`, unless it is above this Errand's.
pub(crate) fn known_version(db: &Connection, path: &Path) -> Result<u32, Error> {
    let version = db.prepare_cached("PRAGMA user_version").and_then(|mut query| query.query_row([], |row| row.get(0)));
    let version: u32 = version.map_err(|e| error::database(path, &e))?;
    if version as usize > MIGRATIONS.len() { Err(error::too_new(path)) } else { Ok(version) }
}

/// All the migrations are one transaction, and none begins without a backup.
pub(crate) fn migrate(db: &mut Connection, path: &Path, version: u32) -> Result<(), Error> {
    if (1..MIGRATIONS.len()).contains(&(version as usize)) {
        backup::write(db, path, version)?;
    }
    Migrations::from_slice(MIGRATIONS).to_latest(db).map_err(|e| match e {
        rusqlite_migration::Error::RusqliteError { err, .. } if !error::is_about_the_statement(&err) => {
            error::database(path, &err)
        }
        rusqlite_migration::Error::RusqliteError { err, .. } => error::not_migrated(path, &error::finding(&err)),
        other => error::not_migrated(path, &other),
    })
}
