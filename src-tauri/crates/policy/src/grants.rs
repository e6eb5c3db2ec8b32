//! Which addresses are local, and which of those the person has opened to a thread.

use std::collections::HashSet;
use std::net::{Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

const LOCAL_SUFFIXES: [&str; 9] =
    [".localhost", ".localdomain", ".local", ".internal", ".intranet", ".lan", ".corp", ".home", ".home.arpa"];

/// The local addresses that a thread may visit, each as `host:port`.
#[derive(Clone, Debug, Default)]
pub struct Grants(HashSet<String>);

impl Grants {
    pub fn add(&mut self, address: String) {
        self.0.insert(address);
    }

    /// Grants the local addresses in words that the person wrote.
    pub fn add_named_in(&mut self, message: &str) {
        let words = message.split(|c: char| !c.is_ascii_graphic() || "\"'`<>(){},;|*".contains(c));
        self.0.extend(words.flat_map(addresses_in).filter_map(|url| local_address(&url)));
    }

    pub(crate) fn contains(&self, address: &str) -> bool {
        self.0.contains(address)
    }
}

fn addresses_in(word: &str) -> Vec<Url> {
    let word = word.trim_end_matches(['.', ':', '!', '?']).to_ascii_lowercase();
    if let Some(start) = ["http://", "https://"].iter().filter_map(|scheme| word.find(scheme)).min() {
        return Url::parse(&word[start..]).into_iter().collect();
    }
    // Any word or number parses as a host, so without a scheme it has to look like one.
    if !word.contains(['.', ':']) && word.split('/').next() != Some("localhost") {
        return Vec::new();
    }
    let urls = ["http", "https"].iter().filter_map(|scheme| Url::parse(&format!("{scheme}://{word}")).ok());
    urls.filter(|url| url.username().is_empty() && url.host_str().is_some_and(|host| word.starts_with(host))).collect()
}

/// The `host:port` of an address on this computer or a private network, judged by its spelling alone.
pub(crate) fn local_address(url: &Url) -> Option<String> {
    let local = match url.host()? {
        Host::Domain(name) => {
            let name = name.trim_end_matches('.');
            !name.contains('.') || LOCAL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        }
        Host::Ipv4(address) => is_local_v4(address),
        Host::Ipv6(address) => is_local_v6(address),
    };
    local.then_some(format!("{}:{}", url.host_str()?.trim_end_matches('.'), url.port_or_known_default()?))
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
