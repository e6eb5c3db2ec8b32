//! The rules, one for each kind of effect.

use errand_protocol::ApproveMode;
use url::Url;

use crate::grants::local_address;
use crate::{Effect, Grants};

/// Each reason is a whole sentence, addressed to the person for a question and to the caller for a denial.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Allow,
    /// A yes adds `grant` to the thread's grants.
    Ask {
        reason: String,
        grant: Option<String>,
    },
    Deny {
        reason: String,
    },
}

/// A mode can add a question. Answering one, as `all` and `none` do, is the gate's job.
pub fn judge(effect: &Effect, mode: ApproveMode, grants: &Grants) -> Verdict {
    let verdict = match effect {
        Effect::Look => return Verdict::Allow,
        Effect::Visit { url } => judge_visit(url, grants),
        Effect::Interact { .. } => Verdict::Allow,
        Effect::Script { page } => ask(format!("A script can read and change anything on {}.", site(page.as_ref()))),
        Effect::Upload { page, files } => ask(format!("This gives {} to {}.", files.join(", "), site(page.as_ref()))),
    };
    match verdict {
        Verdict::Allow if mode == ApproveMode::Every => ask("You chose to approve every action.".to_owned()),
        verdict => verdict,
    }
}

fn judge_visit(url: &Url, grants: &Grants) -> Verdict {
    if !matches!(url.scheme(), "http" | "https") && url.as_str() != "about:blank" {
        let reason = format!("Only http and https addresses can be opened, not {}: ones.", url.scheme());
        return Verdict::Deny { reason };
    }
    match local_address(url) {
        Some(address) if !grants.contains(&address) => Verdict::Ask {
            reason: format!("{address} is on this computer or a private network, and you have not named it."),
            grant: Some(address),
        },
        _ => Verdict::Allow,
    }
}

fn ask(reason: String) -> Verdict {
    Verdict::Ask { reason, grant: None }
}

fn site(page: Option<&Url>) -> &str {
    page.and_then(Url::host_str).unwrap_or("the page")
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODES: [ApproveMode; 4] = [ApproveMode::Ask, ApproveMode::Every, ApproveMode::All, ApproveMode::None];

    fn visit(message: &str, url: &str, mode: ApproveMode) -> Verdict {
        let mut grants = Grants::default();
        grants.add_named_in(message);
        judge(&Effect::Visit { url: url.parse().unwrap() }, mode, &grants)
    }

    fn asks(message: &str, url: &str) -> bool {
        matches!(visit(message, url, ApproveMode::Ask), Verdict::Ask { grant: Some(_), .. })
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
    fn scripts_and_uploads_always_ask_and_input_only_in_mode_every() {
        for mode in MODES {
            let asks = |effect| matches!(judge(&effect, mode, &Grants::default()), Verdict::Ask { .. });
            assert!(asks(Effect::Script { page: None }));
            assert!(asks(Effect::Upload { page: None, files: vec!["cv.pdf".to_owned()] }));
            assert!(!asks(Effect::Look));
            assert_eq!(asks(Effect::Interact { page: None }), mode == ApproveMode::Every);
        }
    }
}
