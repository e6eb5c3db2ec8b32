//! Saved logins without their secrets, and the permissions that last.

use errand_protocol::{Error, Login, Permit};
use jiff::Timestamp;
use rusqlite::{Connection, Row};
use serde_json::json;

use crate::{Store, json_in};

impl Store {
    /// By origin, then by username.
    pub fn logins(&self) -> Result<Vec<Login>, Error> {
        let login = |row: &Row| {
            Ok(Login {
                id: row.get(0)?,
                origins: json_in(row, 1)?,
                username: row.get(2)?,
                has_totp: row.get(3)?,
                stay_signed_in: row.get(4)?,
            })
        };
        let sql = "SELECT id, origins, username, has_totp, stay_signed_in FROM logins ORDER BY origins ->> 0, username";
        self.query(|db| db.prepare_cached(sql)?.query_map([], login)?.collect())
    }

    pub fn write_login(&self, Login { id, origins, username, has_totp, stay_signed_in }: &Login) -> Result<(), Error> {
        let sql = "INSERT INTO logins VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (id) DO UPDATE
                   SET origins = ?2, username = ?3, has_totp = ?4, stay_signed_in = ?5";
        self.query(|db| db.execute(sql, (id, json!(origins).to_string(), username, has_totp, stay_signed_in)).map(drop))
    }

    /// Its permissions go with it.
    pub fn remove_login(&self, id: &str) -> Result<(), Error> {
        self.query(|db| {
            db.execute("DELETE FROM permissions WHERE permit ->> 'login' = ?1", [id])?;
            db.execute("DELETE FROM logins WHERE id = ?1", [id]).map(drop)
        })
    }

    /// Each with its time, newest first.
    pub fn permissions(&self) -> Result<Vec<(Permit, i64)>, Error> {
        self.query(|db| {
            let mut statement = db.prepare_cached("SELECT permit, created_at FROM permissions ORDER BY 2 DESC")?;
            statement.query_map([], |row| Ok((json_in(row, 0)?, row.get(1)?)))?.collect()
        })
    }

    pub fn permit(&self, allowed: &Permit) -> Result<(), Error> {
        self.query(|db| permit(db, allowed))
    }

    pub fn revoke(&self, permit: &Permit) -> Result<(), Error> {
        self.query(|db| db.execute("DELETE FROM permissions WHERE permit = ?1", [json!(permit).to_string()]).map(drop))
    }
}

pub(crate) fn permit(db: &Connection, permit: &Permit) -> rusqlite::Result<()> {
    let values = (json!(permit).to_string(), Timestamp::now().as_millisecond());
    db.execute("INSERT OR IGNORE INTO permissions VALUES (?1, ?2)", values).map(drop)
}
