//! Verdicts on addresses, scripts and logins. Controls are tested beside `consequence_of`.

use super::*;
use crate::Requester;

const MODES: [ApproveMode; 4] = [ApproveMode::Ask, ApproveMode::Every, ApproveMode::All, ApproveMode::None];

fn rules(message: &str) -> Rules {
    let mut rules = Rules::default();
    rules.grants.add_named_in(message);
    rules
}

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

fn visit(message: &str, address: &str, mode: ApproveMode) -> Verdict {
    Rules { mode, ..rules(message) }.judge(&Effect::Visit { url: url(address) })
}

fn asks(message: &str, url: &str) -> bool {
    matches!(visit(message, url, ApproveMode::Ask), Verdict::Ask(_))
}

fn permits(verdict: Verdict) -> Vec<Permit> {
    match verdict {
        Verdict::Ask(concerns) => concerns.into_iter().filter_map(|concern| concern.permit).collect(),
        Verdict::Allow => Vec::new(),
        Verdict::Deny { reason } => panic!("{reason}"),
    }
}

#[test]
fn public_sites_are_allowed() {
    for url in ["https://shop.example/", "http://203.0.113.9/", "https://localhost.example/", "about:blank"] {
        assert_eq!(visit("", url, ApproveMode::Ask), Verdict::Allow, "{url}");
    }
}

#[test]
fn no_mode_or_message_opens_another_scheme() {
    for url in ["file:///notes.txt", "chrome://settings", "javascript:1", "data:text/html,x", "about:version"] {
        for mode in MODES {
            assert!(matches!(visit(url, url, mode), Verdict::Deny { .. }), "{url} {mode:?}");
        }
    }
}

#[test]
fn local_addresses_ask_however_they_are_spelled() {
    let hosts = "localhost LOCALHOST. a.localhost 127.1 2130706433 0x7f.0.0.1 0 10.1.2.3 172.16.0.1 192.168.0.7 \
        169.254.0.5 100.64.0.1 [::1] [::] [::ffff:10.0.0.1] [fd00::1] [fe80::1] nas printer.local shop.example@nas";
    for host in hosts.split(' ') {
        assert!(asks("", &format!("http://{host}/")), "{host}");
    }
}

#[test]
fn a_message_grants_the_host_and_port_that_it_names() {
    for (message, url) in [
        ("Open http://localhost:3000.", "http://localhost:3000/cart"),
        ("see [it](http://127.0.0.1:81/a), please", "http://127.0.0.1:81/"),
        ("打开localhost:3000看看", "http://localhost:3000/"),
        ("my router is 192.168.0.7", "https://192.168.0.7/"),
        ("try [::1]:8080", "http://[::1]:8080/"),
        ("HTTP://NAS/photos", "http://nas/"),
    ] {
        assert!(!asks(message, url), "{message}");
    }
}

#[test]
fn a_message_grants_nothing_else() {
    for (message, url) in [
        ("Open http://localhost:3000", "http://localhost:300/"),
        ("Open http://localhost:3000", "http://localhost/"),
        ("Open http://shop.localhost:3000", "http://localhost:3000/"),
        ("Buy a router", "http://router/"),
        ("It costs 10.5", "http://10.0.0.5/"),
        ("Write to ada@printer.local", "http://printer.local/"),
        ("https://shop.example/?next=http://10.0.0.1/", "http://10.0.0.1/"),
    ] {
        assert!(asks(message, url), "{message}");
    }
}

#[test]
fn after_a_private_read_only_named_sites_are_free() {
    let mut rules = rules("Compare with www.shop.example and bücher.example");
    rules.grants.add_private_site("mail.example".to_owned());
    let needed = |address| permits(rules.judge(&Effect::Visit { url: url(address) }));
    for free in ["https://a.mail.example/", "https://shop.example/", "https://bücher.example/", "about:blank"] {
        assert_eq!(needed(free), [], "{free}");
    }
    let other = [Permit::Site { site: "cher.example".to_owned() }];
    assert_eq!(needed("https://cher.example/?q=1"), other);
    assert_eq!(needed("https://mail.example/out?to=https%3A%2F%2Fcher.example%2Fsecret"), other);

    // A sign-in can be made to end on any site, so having been signed in there is no grant.
    rules.grants.add_private_site("cher.example".to_owned());
    assert_eq!(permits(rules.judge(&Effect::Visit { url: url("https://cher.example/") })), other);
}

#[test]
fn a_script_is_free_only_to_read_a_site_that_is_not_signed_in() {
    let mut rules = Rules::default();
    let script = |reads_only| Effect::Script { page: Some(url("https://www.shop.example/")), reads_only };
    assert_eq!(rules.judge(&script(true)), Verdict::Allow);
    assert!(matches!(rules.judge(&script(false)), Verdict::Ask(_)));
    rules.signed_in.sites.insert("shop.example".to_owned());
    assert!(matches!(rules.judge(&script(true)), Verdict::Ask(_)));
}

#[test]
fn a_login_asks_at_another_origin_of_its_site_and_is_denied_elsewhere() {
    let mut rules = Rules::default();
    rules.grants.add(Permit::Login { login: "1".to_owned() });
    let judge = |origin, action| {
        let (login, username, saved_for) = ("1".to_owned(), "ada".to_owned(), vec![url("https://shop.example")]);
        let (origin, action) = (url(origin), url(action));
        rules.judge(&Effect::SignIn(SignIn { login, username, saved_for, origin, action, ancestors: Vec::new() }))
    };
    assert_eq!(judge("https://shop.example", "https://shop.example"), Verdict::Allow);
    for other in ["http://shop.example", "https://shop.example:8443", "https://www.shop.example"] {
        let wanted = [Permit::LoginAt { login: "1".to_owned(), origin: other.to_owned() }];
        assert_eq!(permits(judge(other, other)), wanted);
        assert_eq!(permits(judge("https://shop.example", other)), wanted);
    }
    assert!(matches!(judge("https://shop.example", "https://other.example"), Verdict::Deny { .. }));
}

#[test]
fn a_page_reaches_its_own_local_server_and_no_other() {
    let refused = |page, address| Rules::default().refusal_of(&url(address), Requester::Pages(&[url(page)])).is_some();
    assert!(!refused("http://shop.localhost:81/", "http://pay.localhost:81/"));
    assert!(!refused("http://nas/", "http://nas/a") && !refused("http://nas/", "https://shop.example/"));
    assert!(refused("http://shop.localhost:81/", "http://shop.localhost:82/"));
    assert!(refused("http://shop.example:81/", "http://localhost:81/"));
}
