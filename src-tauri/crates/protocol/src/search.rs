//! Where the web is searched.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct SearchSettings {
    pub service: SearchService,
    pub searxng_url: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum SearchService {
    #[default]
    DuckDuckGo,
    Searxng,
    /// Its key is in the keyring.
    Brave,
}
