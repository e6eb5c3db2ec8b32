//! The names under which a site's notes are kept.

use errand_policy::{domain_of, site_of, site_pattern};
use url::Url;

/// The site that a word names, however a person or a model has dressed it. Most words would parse as a host.
pub(super) fn site_in(word: &str) -> Option<String> {
    let word = word.trim_start_matches(['*', '_', '`', '"', '(', '<']);
    let word = word.trim_end_matches(['*', '_', '`', '"', ')', '>', '.', ',', ':']);
    let is_number = !word.contains(char::is_alphabetic) && word.matches('.').count() < 3 && !word.starts_with('[');
    let is_abbreviation = word.split('.').all(|part| part.len() == 1) && word.starts_with(char::is_alphabetic);
    let has_shape = word.contains(['.', ':']) || word.eq_ignore_ascii_case("localhost");
    site_pattern(word).filter(|_| has_shape && !is_number && !is_abbreviation)
}

/// Every name whose notes apply to a page, the most fitting first: its host and each parent of that down to the
/// registrable domain or, for a local address, only its host and port.
pub(super) fn names_of(page: &Url) -> Vec<String> {
    let (Some(host), Some(port), Some(site), Some(domain)) =
        (page.host_str(), page.port_or_known_default(), site_of(page), domain_of(page))
    else {
        return Vec::new();
    };
    let host = host.trim_end_matches('.');
    let host = host.strip_prefix("www.").filter(|rest| rest.len() >= domain.len()).unwrap_or(host);
    if site != domain {
        return page.port().is_none().then(|| host.to_owned()).into_iter().chain([format!("{host}:{port}")]).collect();
    }
    let hosts = std::iter::successors(Some(host), |host| Some(host.split_once('.')?.1));
    hosts
        .take_while(|host| host.len() >= domain.len())
        .flat_map(|host| [host.to_owned(), format!("{host}:{port}")])
        .collect()
}
