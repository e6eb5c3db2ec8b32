//! The saved settings: one JSON document, with no secret in it.

use errand_protocol::{Error, Settings};
use rusqlite::OptionalExtension;
use rusqlite::types::Type;

use crate::Store;

impl Store {
    /// The defaults, until something is saved.
    pub fn read_settings(&self) -> Result<Settings, Error> {
        let saved = self.query(|db| {
            db.query_row("SELECT body FROM settings", [], |row| {
                serde_json::from_str(row.get_ref(0)?.as_str()?)
                    .map_err(|error| rusqlite::Error::FromSqlConversionFailure(0, Type::Text, error.into()))
            })
            .optional()
        })?;
        Ok(saved.unwrap_or_default())
    }

    pub fn write_settings(&self, settings: &Settings) -> Result<(), Error> {
        let body = serde_json::json!(settings).to_string();
        self.query(|db| db.execute("REPLACE INTO settings (id, body) VALUES (1, ?1)", [body]).map(drop))
    }
}
