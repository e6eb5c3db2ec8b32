//! The rules, one for each kind of effect.

use std::collections::BTreeSet;

use errand_protocol::{ApproveMode, Consequence, Permit, SafetySettings};
use url::Url;

use crate::captcha::is_captcha;
use crate::consequence::consequence_of;
use crate::site::{covers, is_local};
use crate::{Control, Effect, Grants, SignIn, domain_of, site_of};

/// All that a verdict depends on besides the effect.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// A mode can add a question. Answering one, as `all` and `none` do, is the gate's job.
    pub mode: ApproveMode,
    pub safety: SafetySettings,
    /// The thread's own, and the lasting ones.
    pub grants: Grants,
    pub signed_in: SignedIn,
}

/// The sites at which the browser is known to be signed in.
#[derive(Clone, Debug, Default)]
pub struct SignedIn {
    pub sites: BTreeSet<String>,
    /// In a persistent profile, or with a running browser's own sign-ins, it may be signed in anywhere.
    pub anywhere: bool,
    /// The browser's name, if Errand did not start it.
    pub remote: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Allow,
    /// One yes settles them all.
    Ask(Vec<Concern>),
    /// The reason is a whole sentence, addressed to the caller.
    Deny {
        reason: String,
    },
}

/// One reason to ask.
#[derive(Clone, Debug, PartialEq)]
pub struct Concern {
    /// A whole sentence, addressed to the person.
    pub reason: String,
    /// What would have made the question needless. Without one, it is asked every time.
    pub permit: Option<Permit>,
}

type Judgement = Result<Vec<Concern>, String>;

impl SignedIn {
    pub fn includes(&self, site: &str) -> bool {
        self.anywhere || self.sites.contains(site)
    }
}

impl Concern {
    pub fn every_time(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), permit: None }
    }
}

impl Rules {
    pub fn judge(&self, effect: &Effect) -> Verdict {
        let mut concerns = match self.concerns(effect) {
            Ok(concerns) => concerns,
            Err(reason) => return Verdict::Deny { reason },
        };
        concerns.extend(self.own_rule(effect));
        if concerns.is_empty() && self.mode == ApproveMode::Every && *effect != Effect::Look {
            concerns.push(Concern::every_time("You chose to approve every action."));
        }
        let mut distinct: Vec<Concern> = Vec::new();
        for concern in concerns {
            if !distinct.contains(&concern) {
                distinct.push(concern);
            }
        }
        if distinct.is_empty() { Verdict::Allow } else { Verdict::Ask(distinct) }
    }

    /// Whether a control may be worked only if it is the very one that was judged.
    pub fn is_weighty(&self, control: &Control) -> bool {
        let concerning = self.use_control(control).is_ok_and(|concerns| !concerns.is_empty());
        let ruled =
            self.safety.always_ask.iter().any(|rule| {
                !rule.words.is_empty() && fits_site(&rule.site, &control.page) && names(control, &rule.words)
            });
        is_captcha(control) || (self.mode != ApproveMode::All && (concerning || ruled))
    }

    fn concerns(&self, effect: &Effect) -> Judgement {
        match effect {
            Effect::Look | Effect::Write | Effect::Credentials(_) => Ok(Vec::new()),
            Effect::Visit { url } => self.visit(url),
            Effect::Search { service } => self.closed(service).map_or(Ok(Vec::from_iter(self.leak_to(service))), Err),
            Effect::Interact { page, controls, writes } => {
                let mut concerns = Vec::new();
                if *writes {
                    let frames = controls.iter().map(|control| &control.page);
                    let places = frames.chain(page.iter().filter(|_| controls.is_empty()));
                    concerns.extend(places.filter_map(|place| self.leak_to(place)));
                }
                for control in controls {
                    concerns.extend(self.use_control(control)?);
                }
                Ok(concerns)
            }
            Effect::Script { page, reads_only } => {
                let site = page.as_ref().and_then(site_of).unwrap_or_else(|| "the page".to_owned());
                let reason = match (self.signed_in.includes(&site), reads_only) {
                    (false, true) => return Ok(Vec::new()),
                    (false, false) => format!("This script can change or send anything on {site}."),
                    (true, _) => format!("You are signed in to {site}, and a script there can act and read as you."),
                };
                Ok(vec![Concern::every_time(reason)])
            }
            Effect::Upload { page: None, .. } => Ok(vec![Concern::every_time("This gives your files to the page.")]),
            Effect::Upload { page: Some(page), .. } => {
                Ok(self.action(page, Consequence::Upload).into_iter().chain(self.leak_to(page)).collect())
            }
            Effect::SignIn(sign_in) => self.sign_in(sign_in),
            Effect::Command(command) => self.command(command),
            Effect::Outside { server, tool } => {
                let mut reason =
                    format!("This is the first use of {tool}, which {server} runs outside Errand's sandbox.");
                if let Some(private) = self.grants.private_sites().last() {
                    reason += &format!(" Errand has read {private}, where you are signed in, and could pass that on.");
                }
                Ok(Vec::from_iter(
                    self.unless_permitted(Permit::Tool { server: server.clone(), tool: tool.clone() }, reason),
                ))
            }
            Effect::Lasting { reason } => Ok(vec![Concern::every_time(reason)]),
            Effect::Resume { page } => {
                let site = site_of(page).unwrap_or_default();
                let reason = format!("Errand stays signed in to {site}, but you have not named it in this thread.");
                let named = self.unless_permitted(Permit::Site { site }, reason);
                Ok(named.into_iter().chain(self.send_away("sign-in", page)).collect())
            }
        }
    }

    fn visit(&self, url: &Url) -> Judgement {
        if let Some(refusal) = self.closed(url) {
            return Err(refusal);
        }
        // An address inside the address may be where a site's redirector sends the browser next.
        let onward = url.query_pairs().filter_map(|(_, value)| Url::parse(&value).ok());
        let onward = onward.filter(|onward| onward.query().is_some() || onward.path().len() > 1);
        let onward = onward.filter(|onward| matches!(onward.scheme(), "http" | "https"));
        let mut concerns: Vec<_> = self.arrive_at(url).into_iter().collect();
        concerns.extend(onward.filter_map(|onward| self.leak_to(&onward)));
        Ok(concerns)
    }

    fn arrive_at(&self, url: &Url) -> Option<Concern> {
        let site = site_of(url).filter(|site| !self.grants.has_site(site))?;
        let local = format!("{site} is on this computer or a private network, and you have not named it.");
        self.leak_to(url)
            .or_else(|| is_local(url).then_some(Concern { reason: local, permit: Some(Permit::Site { site }) }))
    }

    /// What the model has read of a signed-in site could be carried to any other in an address or in typed text.
    fn leak_to(&self, url: &Url) -> Option<Concern> {
        let site = site_of(url).filter(|site| !self.grants.has_site(site))?;
        let private = self.grants.private_sites().iter().rfind(|private| **private != site)?;
        let reason = format!("Errand has read {private}, where you are signed in, and could pass that on to {site}.");
        Some(Concern { reason, permit: Some(Permit::Site { site }) })
    }

    fn use_control(&self, control: &Control) -> Judgement {
        if is_captcha(control) {
            return Err("This is a CAPTCHA, which only the person may answer. Ask them to take over.".to_owned());
        }
        let mut concerns = Vec::new();
        let destination = control.link.as_ref().or(control.form.as_ref().and_then(|form| form.action.as_ref()));
        if let Some(url) = destination.filter(|url| matches!(url.scheme(), "http" | "https")) {
            self.closed(url).map_or(Ok(()), Err)?;
            concerns.extend(self.arrive_at(url).filter(|_| site_of(url) != site_of(&control.page)));
        }
        concerns.extend(consequence_of(control).and_then(|consequence| self.action(&control.page, consequence)));
        Ok(concerns)
    }

    fn action(&self, page: &Url, consequence: Consequence) -> Option<Concern> {
        let reason = format!("Errand asks before {}.", consequence.gerund());
        match site_of(page) {
            Some(site) => self.unless_permitted(Permit::Action { site, consequence }, reason),
            None => Some(Concern::every_time(reason)),
        }
    }

    fn sign_in(&self, SignIn { login, username, saved_for, origin, action, ancestors }: &SignIn) -> Judgement {
        let name = |url: &Url| url.origin().ascii_serialization();
        let own = saved_for.first().map(name).unwrap_or_default();
        let account = if username.is_empty() { format!("login for {own}") } else { format!("login {username}") };
        let mut concerns = Vec::new();
        for place in [origin, action] {
            if saved_for.iter().any(|saved| saved.origin() == place.origin()) {
                continue;
            }
            let there = name(place);
            if !saved_for.iter().any(|saved| domain_of(saved) == domain_of(place)) {
                return Err(format!("The login is saved for {own}, and this form would give it to {there}."));
            }
            let exposed = place.scheme() == "http" && own.starts_with("https:");
            let warning = if exposed { " It would be sent without encryption." } else { "" };
            let reason = format!("Your {account} is saved for {own}. Use it at {there} too?{warning}");
            concerns.extend(self.unless_permitted(Permit::LoginAt { login: login.clone(), origin: there }, reason));
        }
        let reason = format!("This signs in with your saved {account}.");
        concerns.extend(self.unless_permitted(Permit::Login { login: login.clone() }, reason));
        for site in ancestors.iter().filter_map(site_of).filter(|site| Some(site) != site_of(origin).as_ref()) {
            let reason = format!("The sign-in form is in a frame on a page of {site}.");
            concerns.extend(self.unless_permitted(Permit::LoginWithin { login: login.clone(), site }, reason));
        }
        concerns.extend(self.send_away("login", origin));
        Ok(concerns)
    }

    fn send_away(&self, what: &str, page: &Url) -> Option<Concern> {
        let (browser, site) = (self.signed_in.remote.clone()?, site_of(page).unwrap_or_default());
        let reason = format!(
            "Your {what} for {site} would go to the remote browser {browser}, and whoever runs that can read it."
        );
        self.unless_permitted(Permit::Remote { browser, site }, reason)
    }

    /// The person's "always ask" rules, which no permit outweighs.
    fn own_rule(&self, effect: &Effect) -> Option<Concern> {
        let place = effect.place()?;
        let controls = if let Effect::Interact { controls, .. } = effect { &controls[..] } else { &[] };
        let top = if let Effect::Interact { page, .. } = effect { page.as_ref() } else { None };
        let rule = self.safety.always_ask.iter().find(|rule| {
            [place].into_iter().chain(top).any(|page| fits_site(&rule.site, page))
                && (rule.words.is_empty() || controls.iter().any(|control| names(control, &rule.words)))
        })?;
        let words = if rule.words.is_empty() { String::new() } else { format!(" about “{}”", rule.words) };
        let site = if rule.site.is_empty() { String::new() } else { format!(" on {}", rule.site) };
        Some(Concern::every_time(format!("Your rule says to always ask{words}{site}.")))
    }

    fn unless_permitted(&self, permit: Permit, reason: String) -> Option<Concern> {
        (!self.grants.has(&permit)).then_some(Concern { reason, permit: Some(permit) })
    }
}

fn fits_site(pattern: &str, page: &Url) -> bool {
    pattern.is_empty() || covers(pattern, page)
}

fn names(control: &Control, words: &str) -> bool {
    control.name.to_lowercase().contains(&words.to_lowercase())
}

#[cfg(test)]
mod tests;
