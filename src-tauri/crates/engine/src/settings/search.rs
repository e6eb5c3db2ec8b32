//! Which service searches the web, and its key.

use async_trait::async_trait;
use errand_protocol::{Error, ErrorCode, SearchService, SearchSettings};
use errand_search::{Kind, Service};
use errand_tools::search::Searcher;
use errand_vault::Slot;
use url::Url;

use super::{Configuration, invalid, validation};
use crate::keyring;

const SEARXNG_URL: &str = "ERRAND_SEARCH_URL";
const BRAVE_KEY: &str = "ERRAND_BRAVE_KEY";
/// Each with the variable that moves it.
const BRAVE: (&str, &str) = ("ERRAND_BRAVE_URL", "https://api.search.brave.com/res/v1/web/search");
const DUCKDUCKGO: (&str, &str) = ("ERRAND_DUCKDUCKGO_URL", "https://html.duckduckgo.com/html/");
const WHAT_IS_KEPT: &str = "the key for Brave Search";

impl Configuration {
    pub(crate) async fn save_search_key(&self, typed: &str) -> Result<(), Error> {
        let (key, slot) = (validation::key(typed)?, Slot::search_key(self.environment.moved(BRAVE)?.as_str()));
        keyring::keeping(WHAT_IS_KEPT, move || slot.write(&key)).await
    }

    fn chosen_search(&self) -> Result<(SearchService, Url), Error> {
        let SearchSettings { service, searxng_url } = self.settings()?.search;
        Ok(match (self.environment.parse(SEARXNG_URL, searxng)?, service) {
            (Some(address), _) => (SearchService::Searxng, address),
            _ if service == SearchService::Brave || self.environment.has(BRAVE_KEY) => {
                (SearchService::Brave, self.environment.moved(BRAVE)?)
            }
            (_, SearchService::Searxng) => (service, searxng(&searxng_url)?),
            _ => (service, self.environment.moved(DUCKDUCKGO)?),
        })
    }
}

#[async_trait]
impl Searcher for Configuration {
    fn address(&self) -> Result<Url, Error> {
        Ok(self.chosen_search()?.1)
    }

    async fn service(&self) -> Result<Service, Error> {
        let (service, address) = self.chosen_search()?;
        let kind = match (service, self.environment.parse(BRAVE_KEY, validation::key)?) {
            (SearchService::DuckDuckGo, _) => Kind::DuckDuckGo,
            (SearchService::Searxng, _) => Kind::Searxng,
            (SearchService::Brave, Some(key)) => Kind::Brave { key },
            (SearchService::Brave, None) => {
                let slot = Slot::search_key(address.as_str());
                let missing =
                    || Error::new(ErrorCode::NotConfigured, "Brave Search has no key.", "Enter one in Settings.");
                Kind::Brave { key: keyring::keeping(WHAT_IS_KEPT, move || slot.read()).await?.ok_or_else(missing)? }
            }
        };
        Ok(Service { kind, address })
    }
}

pub(super) fn clean(search: SearchSettings) -> Result<SearchSettings, Error> {
    if search.service == SearchService::Searxng {
        searxng(&search.searxng_url)?;
    }
    Ok(SearchSettings { searxng_url: format!("{:.2000}", validation::unwrap_pasted(&search.searxng_url)), ..search })
}

/// People paste the front page, or a page of results.
fn searxng(typed: &str) -> Result<Url, Error> {
    let mut address = web_address(typed)?;
    address.set_path(&format!("{}/search", address.path().trim_end_matches('/').trim_end_matches("/search")));
    address.set_query(None);
    Ok(address)
}

fn web_address(typed: &str) -> Result<Url, Error> {
    let address =
        Url::parse(validation::unwrap_pasted(typed)).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    address.ok_or_else(|| {
        invalid("The search service's address is not a web address.", "Give one that starts with https:// or http://.")
    })
}
