//! The saved settings: one JSON document, with no secret in it.

use errand_protocol::{Error, Settings};
use rusqlite::OptionalExtension;

use crate::{Store, json_in};

impl Store {
    /// The defaults, until something is saved.
    pub fn read_settings(&self) -> Result<Settings, Error> {
        let saved = self.query(|db| {
            db.prepare_cached("SELECT body FROM settings")?.query_row([], |row| json_in(row, 0)).optional()
        })?;
        Ok(saved.unwrap_or_default())
    }

    pub fn write_settings(&self, settings: &Settings) -> Result<(), Error> {
        let body = serde_json::json!(settings).to_string();
        self.query(|db| db.execute("REPLACE INTO settings (id, body) VALUES (1, ?1)", [body]).map(drop))
    }
}
