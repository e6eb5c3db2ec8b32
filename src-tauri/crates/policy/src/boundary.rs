//! Which requests may leave the browser. Nobody can be asked at that moment, so each is let through or not.

use errand_protocol::ApproveMode;
use url::Url;

use crate::site::{covers, is_local, loopback_port, pattern_parts};
use crate::{Rules, site_of};

/// On whose behalf a request is made.
#[derive(Clone, Copy, Debug)]
pub enum Requester<'a> {
    /// A page, or the agent. These are the documents that are open around the request.
    Pages(&'a [Url]),
    /// The person, who has the browser and is opening a page in it.
    Person,
}

impl Rules {
    /// Why a request may not leave, as a whole sentence.
    pub fn refusal_of(&self, url: &Url, requester: Requester) -> Option<String> {
        if let Some(refusal) = self.closed(url) {
            return Some(refusal);
        }
        let Requester::Pages(pages) = requester else { return None };
        let site = site_of(url).filter(|site| is_local(url) && !self.grants.has_site(site))?;
        // All names for this computer lead to the same server, so a page there reaches nothing new on its own port.
        let same_server = |page: &Url| {
            site_of(page).as_ref() == Some(&site) || loopback_port(page).is_some_and(|p| loopback_port(url) == Some(p))
        };
        (self.mode != ApproveMode::All && !pages.iter().any(same_server))
            .then(|| format!("{site} is a local address that the person has not granted. Navigating to it asks them."))
    }

    /// The lists as URL patterns for WebSockets, each with whether it is allowed. The first that fits decides.
    pub fn socket_patterns(&self) -> Vec<(String, bool)> {
        let (blocked, allowed) = (&self.safety.blocked_sites, &self.safety.allowed_sites);
        let pattern = |listed: &String, allows| {
            let (host, port) = pattern_parts(listed)?;
            let subdomains = if host.ends_with(|c: char| c.is_ascii_digit() || c == ']') { "" } else { "{*.}?" };
            let port = port.map_or("*".to_owned(), |port| port.to_string());
            Some((format!("ws{{s}}?://{subdomains}{}:{port}/*", host.replace(':', "\\:")), allows))
        };
        let listed = blocked.iter().filter_map(|site| pattern(site, false));
        let listed = listed.chain(allowed.iter().filter_map(|site| pattern(site, true)));
        listed.chain((!allowed.is_empty()).then(|| ("ws{s}?://*:*/*".to_owned(), false))).collect()
    }

    /// Why an address cannot be opened whatever anybody approves.
    pub(crate) fn closed(&self, url: &Url) -> Option<String> {
        if url.as_str() == "about:blank" {
            return None;
        }
        if !matches!(url.scheme(), "http" | "https") {
            return Some(format!("Only http and https addresses can be opened, not {}: ones.", url.scheme()));
        }
        let (safety, host) = (&self.safety, url.host_str().unwrap_or_default());
        let listed = |list: &[String]| list.iter().any(|pattern| covers(pattern, url));
        if listed(&safety.blocked_sites) {
            return Some(format!("{host} is among the blocked sites in Errand's settings."));
        }
        let outside = !safety.allowed_sites.is_empty() && !listed(&safety.allowed_sites);
        outside.then(|| format!("{host} is not among the allowed sites in Errand's settings."))
    }
}
