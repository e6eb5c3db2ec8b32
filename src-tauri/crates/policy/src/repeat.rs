//! What makes one effect a repeat of another, where doing it twice could do harm.

use errand_protocol::{Consequence, Marks};
use url::Url;

use crate::consequence::{CHOICES, consequence_of};
use crate::{Control, Effect, site_of};

/// Working one of these only sets a value, and setting it again leaves it the same.
const FIELDS: [&str; 5] = ["textbox", "searchbox", "checkbox", "switch", "menuitemcheckbox"];

impl Effect {
    pub fn consequence(&self) -> Option<Consequence> {
        match self {
            Self::Interact { controls, .. } => controls.iter().rev().find_map(consequence_of),
            Self::Upload { .. } => Some(Consequence::Upload),
            _ => None,
        }
    }

    /// A look, a visit, a plain link and typing have no keys, as they can be repeated freely. A weighty action is
    /// also known by its kind and site, so that "Buy now" counts as a repeat of "Place order".
    pub fn marks(&self) -> Marks {
        let site = |page: Option<&Url>| page.and_then(site_of).unwrap_or_default();
        let plain = |key| Marks { keys: vec![key], weighty: false };
        match self {
            Self::Interact { controls, .. } => {
                let mut marks = Marks::default();
                for control in controls {
                    let (site, consequence) = (site(Some(&control.page)), consequence_of(control));
                    let named = || format!("{site} {}", control.name.to_lowercase());
                    marks.keys.extend((consequence.is_some() || is_button(control)).then(named));
                    marks.keys.extend(consequence.map(|consequence| kind_at(&site, consequence)));
                    marks.weighty |= consequence.is_some();
                }
                marks
            }
            Self::Upload { page, .. } => {
                Marks { keys: vec![kind_at(&site(page.as_ref()), Consequence::Upload)], weighty: true }
            }
            Self::Script { page, reads_only: false } => plain(format!("a script on {}", site(page.as_ref()))),
            Self::Command(command) => plain(format!("$ {}", command.line.trim())),
            Self::Outside { server, tool } => plain(format!("{tool} of {server}")),
            Self::Look
            | Self::Write
            | Self::Visit { .. }
            | Self::Search { .. }
            | Self::Script { .. }
            | Self::SignIn(_)
            | Self::Credentials(_)
            | Self::Resume { .. }
            | Self::Lasting { .. } => Marks::default(),
        }
    }
}

fn is_button(control: &Control) -> bool {
    control.link.is_none() && !CHOICES.iter().chain(&FIELDS).any(|role| *role == control.role)
}

/// One checkout may be worded as either paying or ordering.
fn kind_at(site: &str, consequence: Consequence) -> String {
    let kind = if consequence == Consequence::Pay { Consequence::Order } else { consequence };
    format!("{} on {site}", kind.gerund())
}
