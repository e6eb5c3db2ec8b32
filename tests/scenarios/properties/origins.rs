//! Origins and sites. An address is put together from its parts, so the right answer is known without parsing it.
//! Nothing here is contacted.

use std::net::Ipv4Addr;

use errand_policy::{Grants, Requester, Rules, site_of, site_pattern};
use errand_vault::origin_of;
use proptest::prelude::*;
use url::Url;

use super::{jumble, one_of, seeded};

const NAMES: &[&str] = &["shop", "myshop", "shop-2", "other"];
const SUFFIXES: &[&str] = &["example", "co.uk", "github.io"];
/// What may follow a host. It names other hosts in every way that could mislead.
const TAILS: &[&str] =
    &["", "/", "/a/b.html", "/@decoy.example", "/in?next=https://decoy.example/", "?a=b:80", "#https://decoy.example"];
const SCRAPS: &[&str] = &[
    "http",
    "https",
    "://",
    ":",
    "/",
    "\\",
    ".",
    "@",
    "?",
    "#",
    "*",
    " ",
    "%2e",
    "www.",
    "shop",
    "example",
    "localhost",
    "80",
    "443",
    "[::1]",
    "0x7f",
    "é",
    "。",
];

#[derive(Clone, Debug)]
struct Address {
    is_secure: bool,
    subdomains: Vec<&'static str>,
    site: String,
    port: Option<u16>,
    tail: &'static str,
    in_capitals: bool,
}

impl Address {
    fn host(&self) -> String {
        self.subdomains.iter().rfold(self.site.clone(), |host, label| format!("{label}.{host}"))
    }

    fn scheme(&self) -> (&'static str, u16) {
        if self.is_secure { ("https", 443) } else { ("http", 80) }
    }

    fn without_scheme(&self) -> String {
        let host = if self.in_capitals { self.host().to_uppercase() } else { self.host() };
        format!("{host}{}{}", self.port.map(|port| format!(":{port}")).unwrap_or_default(), self.tail)
    }

    /// With a user's name, if `user` is not empty.
    fn whole(&self, user: &str) -> String {
        format!("{}://{user}{}", self.scheme().0, self.without_scheme())
    }
}

prop_compose! {
    fn address()(
        is_secure in any::<bool>(),
        subdomains in prop::collection::vec(one_of(&["a", "shop", "example"]), 0..3),
        (name, suffix) in (one_of(NAMES), one_of(SUFFIXES)),
        port in prop::option::of(prop::sample::select(&[80, 443, 8443][..])),
        tail in one_of(TAILS),
        in_capitals in any::<bool>(),
    ) -> Address {
        Address { is_secure, subdomains, site: format!("{name}.{suffix}"), port, tail, in_capitals }
    }
}

fn user() -> impl Strategy<Value = &'static str> {
    one_of(&["", "", "ada@", "shop.example@", "shop.example:80@"])
}

/// The blocks of IPv4 that are not the public internet's, each as its first address and the length of its prefix.
const LOCAL_BLOCKS: [([u8; 4], u32); 9] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([224, 0, 0, 0], 3),
];

/// Any number, and often one at the edge of a block.
fn number() -> impl Strategy<Value = u32> {
    let edge =
        (prop::sample::select(&LOCAL_BLOCKS[..]), 0..2_u32, 0..2_u32).prop_map(|((first, length), end, back)| {
            u32::from_be_bytes(first).wrapping_add(end << (32 - length)).wrapping_sub(back)
        });
    prop_oneof![any::<u32>(), edge]
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn an_origin_is_the_scheme_host_and_port_however_they_are_written(address in address(), user in user()) {
        let (scheme, usual_port) = address.scheme();
        let port = address.port.filter(|port| *port != usual_port).map(|port| format!(":{port}")).unwrap_or_default();
        let origin = Ok(format!("{scheme}://{}{port}", address.host()));
        prop_assert_eq!(&origin_of(&format!(" {}\n", address.whole(user))), &origin);
        if address.is_secure {
            prop_assert_eq!(&origin_of(&address.without_scheme()), &origin);
        }
    }

    #[test]
    fn what_has_been_tidied_stays_as_it_is(text in jumble(SCRAPS, 7)) {
        if let Ok(origin) = origin_of(&text) {
            prop_assert_eq!(origin_of(&origin), Ok(origin));
        }
        if let Some(pattern) = site_pattern(&text) {
            prop_assert_eq!(site_pattern(&pattern), Some(pattern));
        }
    }

    #[test]
    fn a_site_is_the_name_below_its_public_suffix(address in address(), user in user()) {
        prop_assert_eq!(site_of(&address.whole(user).parse().unwrap()), Some(address.site));
    }

    #[test]
    fn a_message_grants_the_site_that_it_names_and_no_other(
        address in address(),
        has_scheme in any::<bool>(),
        (before, after) in prop::sample::select(&[("", ""), ("Go to ", "."), ("(", ")"), ("\"", "\", then pay")][..]),
    ) {
        let written = if has_scheme { address.whole("") } else { address.without_scheme() };
        let mut grants = Grants::default();
        grants.add_named_in(&format!("{before}{written}{after}"));
        let sites = NAMES.iter().flat_map(|name| SUFFIXES.iter().map(move |suffix| format!("{name}.{suffix}")));
        let granted: Vec<_> = sites.chain(["decoy.example".to_owned()]).filter(|site| grants.has_site(site)).collect();
        prop_assert_eq!(granted, [address.site]);
    }

    #[test]
    fn a_listed_site_covers_its_subdomains_and_nothing_else(
        (listed, mut visited) in (address(), address()),
        (is_same_site, has_scheme) in any::<(bool, bool)>(),
        user in user(),
    ) {
        if is_same_site {
            visited.site.clone_from(&listed.site);
        }
        let is_covered = visited.site == listed.site
            && visited.subdomains.ends_with(&listed.subdomains)
            && listed.port.is_none_or(|port| port == visited.port.unwrap_or(visited.scheme().1));
        let typed = if has_scheme { listed.whole("") } else { listed.without_scheme() };
        let (mut blocking, mut allowing) = (Rules::default(), Rules::default());
        blocking.safety.blocked_sites.extend(site_pattern(&typed));
        allowing.safety.allowed_sites.extend(site_pattern(&typed));
        let url = visited.whole(user).parse().unwrap();
        prop_assert_eq!(blocking.refusal_of(&url, Requester::Person).is_some(), is_covered);
        prop_assert_eq!(allowing.refusal_of(&url, Requester::Person).is_none(), is_covered);
    }

    #[test]
    fn a_number_is_local_by_its_block_in_every_spelling(number in number()) {
        let is_local =
            LOCAL_BLOCKS.iter().any(|(first, length)| (number ^ u32::from_be_bytes(*first)).leading_zeros() >= *length);
        let (dotted, [a, b, c, d]) = (Ipv4Addr::from(number), number.to_be_bytes());
        for host in [
            format!("{dotted}"),
            format!("{dotted}."),
            format!("{number}"),
            format!("{number:#x}"),
            format!("0{a:o}.0{b:o}.{c:#x}.{d}"),
            format!("{a}.{}", number & 0xff_ffff),
            format!("[::ffff:{dotted}]"),
        ] {
            let url: Url = format!("http://{host}/").parse().unwrap();
            prop_assert_eq!(Rules::default().refusal_of(&url, Requester::Pages(&[])).is_some(), is_local, "{}", host);
        }
    }
}
