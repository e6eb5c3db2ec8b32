//! Addresses within the shop.

use axum::http::Uri;

/// The path and the query, less these parameters.
pub(crate) fn without(uri: &Uri, names: &[&str]) -> String {
    let is_kept = |pair: &&str| pair.split_once('=').is_some_and(|(name, _)| !names.contains(&name));
    uri.query()
        .unwrap_or_default()
        .split('&')
        .filter(is_kept)
        .fold(uri.path().to_owned(), |kept, pair| with(&kept, pair))
}

/// `pair` is `name=value`, already encoded.
pub(crate) fn with(address: &str, pair: &str) -> String {
    format!("{address}{}{pair}", if address.contains('?') { '&' } else { '?' })
}

/// A form says where to go next, but cannot lead out of the shop.
pub(crate) fn local_or<'a>(wanted: &'a str, otherwise: &'a str) -> &'a str {
    let is_plain = wanted.chars().all(|character| character.is_ascii_graphic() && character != '\\');
    if is_plain && wanted.starts_with('/') && !wanted.starts_with("//") { wanted } else { otherwise }
}
