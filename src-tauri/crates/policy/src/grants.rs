//! What the person has opened to a thread, and what the thread has seen that is theirs alone.

use std::collections::HashSet;

use errand_protocol::Permit;
use url::Url;

use crate::site_of;

#[derive(Clone, Debug, Default)]
pub struct Grants {
    permits: HashSet<Permit>,
    /// The signed-in sites whose pages the model has seen, in order.
    private_sites: Vec<String>,
}

impl Grants {
    pub fn add(&mut self, permit: Permit) {
        self.permits.insert(permit);
    }

    /// Grants the sites in words that the person wrote.
    pub fn add_named_in(&mut self, message: &str) {
        let words = message.split(|c: char| !is_address_character(c));
        let sites = words.flat_map(addresses_in).filter_map(|url| site_of(&url));
        self.permits.extend(sites.map(|site| Permit::Site { site }));
    }

    pub fn add_private_site(&mut self, site: String) {
        self.private_sites.push(site);
    }

    pub fn private_sites(&self) -> &[String] {
        &self.private_sites
    }

    pub fn has(&self, permit: &Permit) -> bool {
        self.permits.contains(permit)
    }

    pub fn permits(&self) -> impl Iterator<Item = &Permit> {
        self.permits.iter()
    }

    pub fn has_site(&self, site: &str) -> bool {
        self.has(&Permit::Site { site: site.to_owned() })
    }
}

/// Accented letters belong to a name, or `bücher.example` would grant `cher.example`. Scripts without spaces do not.
fn is_address_character(c: char) -> bool {
    (c.is_ascii_graphic() && !"\"'`<>(){},;|*".contains(c)) || (c.is_alphabetic() && c < '\u{0e00}')
}

fn addresses_in(word: &str) -> Vec<Url> {
    let word = word.trim_end_matches(['.', ':', '!', '?']).to_ascii_lowercase();
    let start = ["http://", "https://"].iter().filter_map(|scheme| word.find(scheme)).min();
    // One that stands in another's path or query, as the place to return to, is not the one that is named.
    let is_within =
        |before: &str| before.split_once(['/', '?', '#']).is_some_and(|(host, _)| host.contains(['.', ':']));
    if let Some(start) = start.filter(|start| !is_within(&word[..*start])) {
        return Url::parse(&word[start..]).into_iter().collect();
    }
    // Any word or number parses as a host, so without a scheme it has to look like one.
    if !word.contains(['.', ':']) && word.split('/').next() != Some("localhost") {
        return Vec::new();
    }
    let urls = ["http", "https"].iter().filter_map(|scheme| Url::parse(&format!("{scheme}://{word}")).ok());
    let as_written = |url: &Url| url.domain().is_some() || url.host_str().is_some_and(|host| word.starts_with(host));
    urls.filter(|url| url.username().is_empty() && as_written(url)).collect()
}
