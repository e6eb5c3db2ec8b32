//! What counts as one site, and which sites are local. An address is judged by its spelling alone.

use std::net::{Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

const LOCAL_SUFFIXES: [&str; 9] =
    [".localhost", ".localdomain", ".local", ".internal", ".intranet", ".lan", ".corp", ".home", ".home.arpa"];

/// The registrable domain or, for an address on this computer or a private network, the `host:port`.
pub fn site_of(url: &Url) -> Option<String> {
    if is_local(url) { Some(format!("{}:{}", host(url)?, url.port_or_known_default()?)) } else { domain_of(url) }
}

/// The registrable domain, or the whole host where there is none. Cookies are shared this widely at most.
pub fn domain_of(url: &Url) -> Option<String> {
    let host = host(url)?;
    Some(url.domain().and_then(|_| psl::domain_str(host)).unwrap_or(host).to_owned())
}

/// Tidies a site as a person typed it into a list: `https://www.Shop.example/a` and `*.shop.example` are read too.
pub fn site_pattern(typed: &str) -> Option<String> {
    let typed = typed.trim();
    // Another address may stand in the path, as the place to return to.
    let schemed = typed.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?', '#']));
    let bare = schemed.map_or(typed, |(_, rest)| rest).trim_start_matches(['*', '.']);
    let is_sound = |host: &str| Host::parse(host).is_ok_and(|read| read.to_string() == host) && !host.starts_with('.');
    let (whole, port) = pattern_parts(bare).filter(|(host, _)| is_sound(host) && !host.contains(".."))?;
    let mut host = whole.as_str();
    while let Some(rest) = host.strip_prefix("www.").filter(|rest| psl::domain_str(rest).is_some()) {
        host = rest;
    }
    Some(port.map_or_else(|| host.to_owned(), |port| format!("{host}:{port}")))
}

pub(crate) fn pattern_parts(pattern: &str) -> Option<(String, Option<u16>)> {
    let parse = |scheme| Url::parse(&format!("{scheme}://{pattern}")).ok().filter(|url| url.username().is_empty());
    let url = parse("http")?;
    // A parser drops the scheme's own port, so port 80 shows only under another scheme.
    let port = url.port().or_else(|| parse("https")?.port());
    host(&url).filter(|host| !host.is_empty() && !host.contains(['*', ',', ';'])).map(|host| (host.to_owned(), port))
}

/// Whether a list's entry covers an address: its host or a subdomain of it, and its port if it names one.
pub(crate) fn covers(pattern: &str, url: &Url) -> bool {
    let (Some((listed, port)), Some(host)) = (pattern_parts(pattern), host(url)) else { return false };
    host.strip_suffix(&listed).is_some_and(|front| front.is_empty() || front.ends_with('.'))
        && port.is_none_or(|port| url.port_or_known_default() == Some(port))
}

/// The port of an address whose name stands for this computer.
pub(crate) fn loopback_port(url: &Url) -> Option<u16> {
    let host = host(url)?;
    let loopback = ["localhost", "127.0.0.1", "[::1]"].contains(&host) || host.ends_with(".localhost");
    url.port_or_known_default().filter(|_| loopback)
}

pub(crate) fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            !name.contains('.') || LOCAL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        }
        Some(Host::Ipv4(address)) => is_local_v4(address),
        Some(Host::Ipv6(address)) => is_local_v6(address),
        None => false,
    }
}

fn host(url: &Url) -> Option<&str> {
    url.host_str().map(|host| host.trim_end_matches('.'))
}

fn is_local_v4(address: Ipv4Addr) -> bool {
    // "This network", carrier-grade NAT (which private meshes use), benchmarking, and multicast upwards.
    let reserved = matches!(address.octets(), [0, ..] | [100, 64..=127, ..] | [198, 18..=19, ..] | [224..=255, ..]);
    reserved || address.is_loopback() || address.is_private() || address.is_link_local()
}

fn is_local_v6(address: Ipv6Addr) -> bool {
    // `to_ipv4` also covers `::` and `::1`.
    address.to_ipv4().is_some_and(is_local_v4)
        || address.is_unique_local()
        || address.is_unicast_link_local()
        || address.is_multicast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_a_registrable_domain_or_a_local_host_and_port() {
        for (url, site) in [
            ("https://www.shop.example/a", "shop.example"),
            ("https://a.b.shop.co.uk:8443/", "shop.co.uk"),
            ("https://ada.github.io/", "ada.github.io"),
            ("http://203.0.113.9/", "203.0.113.9"),
            ("http://shop.localhost/", "shop.localhost:80"),
            ("http://[::1]:3000/", "[::1]:3000"),
        ] {
            assert_eq!(site_of(&url.parse().unwrap()).as_deref(), Some(site));
        }
    }

    #[test]
    fn a_list_entry_is_read_as_people_write_it() {
        for (typed, pattern) in [
            (" https://www.Shop.example/a?b ", Some("shop.example")),
            ("*.shop.example", Some("shop.example")),
            ("localhost:80", Some("localhost:80")),
            ("bücher.example", Some("xn--bcher-kva.example")),
            ("two words", None),
            ("shop.*", None),
            ("ada@shop.example", None),
            ("", None),
        ] {
            assert_eq!(site_pattern(typed).as_deref(), pattern, "{typed}");
        }
    }

    #[test]
    fn a_list_entry_covers_subdomains_and_no_lookalike() {
        let covered = |pattern, url: &str| covers(pattern, &url.parse().unwrap());
        assert!(covered("shop.example", "https://a.SHOP.example.:8443/") && covered("nas:80", "http://nas/"));
        assert!(!covered("shop.example", "https://myshop.example/") && !covered("nas:80", "https://nas/"));
        assert!(!covered("shop.example", "https://shop.example@shop.example.other.example/"));
    }
}
