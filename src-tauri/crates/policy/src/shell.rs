//! The three tiers of a shell command.
//!
//! The sandbox is what keeps a command in, so a disguised one gains nothing: it runs confined and offline. Reading
//! it only decides whether to offer it the network, and whether it is so plainly harmful that it should not start.

mod harm;
mod network;
mod place;
mod syntax;
mod wrappers;

use crate::{Concern, Rules};

/// In characters. A card shows no more, and nobody should approve what they cannot see.
const SHOWN_LIMIT: usize = 20_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShellCommand {
    /// In Bash's syntax.
    pub line: String,
    /// The absolute path of the folder that it starts in.
    pub workspace: String,
    /// The caller wants the network for it, as for a script of its own.
    pub wants_network: bool,
    /// Why there is no sandbox, if there is none.
    pub unconfined: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tier {
    Confined,
    Network,
    /// What it would do, such as "format or overwrite a disk".
    Denied(&'static str),
}

impl ShellCommand {
    pub fn tier(&self) -> Tier {
        let mut online = self.wants_network;
        for step in syntax::steps(&self.line, &self.workspace) {
            if let Some(harm) = harm::of(&step, &self.workspace) {
                return Tier::Denied(harm);
            }
            online |= network::is_needed_by(&step);
        }
        if online { Tier::Network } else { Tier::Confined }
    }
}

impl Rules {
    pub(crate) fn command(&self, command: &ShellCommand) -> Result<Vec<Concern>, String> {
        let has_lists = !(self.safety.allowed_sites.is_empty() && self.safety.blocked_sites.is_empty());
        let mut reasons = vec![match (command.tier(), &command.unconfined) {
            (Tier::Denied(harm), _) => {
                return Err(format!("This command would {harm}, which Errand never does. Do the task without that."));
            }
            (Tier::Network, _) if has_lists => {
                return Err("This command needs the network, where it could not be held to the allowed and blocked \
                    sites in Errand's settings. Download with the browser, and use what is already installed."
                    .to_owned());
            }
            (Tier::Confined, None) => return Ok(Vec::new()),
            (Tier::Network, None) => "This command needs the network. It could send this thread's files to any \
                address, on the internet or on your own network."
                .to_owned(),
            (_, Some(why)) => format!(
                "There is no sandbox on this computer ({why}), so this command could read, change and send anything \
                that you can."
            ),
        }];
        if command.line.chars().nth(SHOWN_LIMIT).is_some() {
            return Err(format!(
                "This command needs approval, and is longer than the {SHOWN_LIMIT} characters that the person can be \
                shown. Split it up."
            ));
        }
        if has_lists {
            reasons.push("Your allowed and blocked sites do not bind it.".to_owned());
        }
        if let Some(site) = self.grants.private_sites().last() {
            reasons.push(format!("Errand has read {site}, where you are signed in, and could pass that on."));
        }
        Ok(reasons.into_iter().map(Concern::every_time).collect())
    }
}
