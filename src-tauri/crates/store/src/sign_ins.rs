//! Kept sign-ins, which reach the store already encrypted, and the folders of persistent profiles.

use std::path::PathBuf;

use errand_protocol::{Error, SignIn};
use jiff::Timestamp;
use rusqlite::OptionalExtension;

use crate::{Store, error, home};

const PROFILES: &str = "profiles";

/// Stands for one state of a kept sign-in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Revision(i64);

impl Store {
    pub fn home_id(&self) -> Result<String, Error> {
        self.query(|db| db.query_row("SELECT id FROM home", [], |row| row.get(0)))
    }

    pub fn sign_ins(&self) -> Result<Vec<(SignIn, Revision)>, Error> {
        self.query(|db| {
            let mut statement = db.prepare_cached("SELECT site, updated_at, revision FROM sign_ins ORDER BY site")?;
            let rows = statement.query_map([], |row| {
                Ok((SignIn { site: row.get(0)?, updated_at: row.get(1)? }, Revision(row.get(2)?)))
            });
            rows?.collect()
        })
    }

    pub fn read_sign_in(&self, site: &str) -> Result<Option<(Vec<u8>, Revision)>, Error> {
        let sql = "SELECT sealed, revision FROM sign_ins WHERE site = ?1";
        self.query(|db| db.query_row(sql, [site], |row| Ok((row.get(0)?, Revision(row.get(1)?)))).optional())
    }

    pub fn keep_sign_in(&self, site: &str, sealed: &[u8]) -> Result<Revision, Error> {
        let sql = "REPLACE INTO sign_ins VALUES (?1, random(), ?2, ?3) RETURNING revision";
        let values = (site, Timestamp::now().as_millisecond(), sealed);
        self.query(|db| db.query_row(sql, values, |row| row.get(0).map(Revision)))
    }

    /// `None` if it is no longer at `read`: somebody has changed it since, or signed out.
    pub fn update_sign_in(&self, site: &str, read: Revision, sealed: &[u8]) -> Result<Option<Revision>, Error> {
        let sql = "UPDATE sign_ins SET revision = random(), updated_at = ?3, sealed = ?4
                   WHERE site = ?1 AND revision = ?2 RETURNING revision";
        let values = (site, read.0, Timestamp::now().as_millisecond(), sealed);
        self.query(|db| db.query_row(sql, values, |row| row.get(0).map(Revision)).optional())
    }

    /// Returns whether there was one. The write-ahead log is emptied too, since it holds earlier states.
    pub fn erase_sign_in(&self, site: &str) -> Result<bool, Error> {
        self.query(|db| {
            let erased = db.execute("DELETE FROM sign_ins WHERE site = ?1", [site])?;
            db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").map(|()| erased > 0)
        })
    }

    /// Check that a name from outside is a plain one before using this path.
    pub fn profile_folder(&self, name: &str) -> PathBuf {
        self.home.join(PROFILES).join(name)
    }

    pub fn create_profile(&self, name: &str) -> Result<(), Error> {
        let folder = self.profile_folder(name);
        home::create_folder(&folder).map_err(|e| error::file(&folder, &e))
    }

    pub fn profiles(&self) -> Vec<String> {
        let folders = std::fs::read_dir(self.home.join(PROFILES)).into_iter().flatten().flatten();
        let folders = folders.filter(|entry| entry.path().is_dir());
        let mut names: Vec<_> = folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }
}
