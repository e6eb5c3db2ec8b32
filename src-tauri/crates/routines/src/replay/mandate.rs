//! What a routine may do unasked: its own steps, on its own sites, up to its ceiling.

use std::sync::{Arc, LazyLock};

use errand_agent::{Intent, Mandate, Ruling};
use errand_policy::{Concern, Control, Effect, site_of};
use errand_protocol::{Card, Consequence, Error, Permit};
use parking_lot::Mutex;
use regex::Regex;

use super::Halt;
use crate::Step;
use crate::text::{amounts, number_in, pattern};

pub struct Terms {
    pub name: String,
    pub sites: Vec<String>,
    pub dry_run: bool,
    /// The person has approved all of this run's consequential steps.
    pub approved: bool,
    /// For each action.
    pub ceiling: Option<f64>,
    /// The lasting permits as they are now.
    pub permits: Box<dyn Fn() -> Result<Vec<Permit>, Error> + Send + Sync>,
    /// What the person approved after the run that asked had ended. It serves once, for that very action.
    pub late_approval: Mutex<Option<Card>>,
}

pub(super) enum Scope {
    Step {
        digest: String,
        consequence: Option<Consequence>,
        is_off_course: bool,
    },
    /// What the replay does on its own way, such as answering a cookie notice or turning a page.
    Aside,
    /// A model's calls, which no approval of the routine's covers.
    Model,
}

impl Scope {
    pub(super) fn of(step: &Step, is_off_course: bool) -> Self {
        Self::Step { digest: step.digest(), consequence: step.consequence, is_off_course }
    }
}

pub(super) struct StepMandate {
    terms: Arc<Terms>,
    scope: Scope,
    halt: Mutex<Option<Halt>>,
}

impl StepMandate {
    pub(super) fn new(terms: Arc<Terms>, scope: Scope) -> Self {
        Self { terms, scope, halt: Mutex::default() }
    }

    pub(super) fn take_halt(&self) -> Option<Halt> {
        self.halt.lock().take()
    }

    fn refuse(&self, halt: Halt, reason: &str) -> Result<Ruling, String> {
        *self.halt.lock() = Some(halt);
        Err(reason.to_owned())
    }

    fn rule_on_step(&self, intent: &Intent, mut ruling: Ruling, digest: &str, consequence: Consequence) -> Ruling {
        let site = intent.effect.place().and_then(site_of).unwrap_or_default();
        let is_own_site = self.terms.sites.contains(&site);
        let permit = Permit::Step { routine: self.terms.name.clone(), step: digest.to_owned(), site, consequence };
        let is_allowed = is_own_site
            && (self.terms.approved || (self.terms.permits)().is_ok_and(|permits| permits.contains(&permit)));
        let asked =
            ruling.concerns.extract_if(.., |concern| matches!(concern.permit, Some(Permit::Action { .. }))).count();
        // The policy may see nothing in an action that the step is marked for.
        if !is_allowed && (asked > 0 || intent.effect.consequence().is_none()) {
            let reason = format!("Errand asks before {}.", consequence.gerund());
            ruling.concerns.push(Concern { reason, permit: is_own_site.then_some(permit) });
        }
        let is_priced = matches!(consequence, Consequence::Pay | Consequence::Order);
        let beyond = self.terms.ceiling.and_then(|ceiling| match amount_at_stake(&intent.effect) {
            Some((amount, written)) => {
                (amount > ceiling).then(|| format!("{written} is over this routine's ceiling of {ceiling}."))
            }
            None => {
                is_priced.then(|| format!("This routine has a ceiling of {ceiling}, and the page shows no amount."))
            }
        });
        ruling.personal |= beyond.is_some();
        ruling.concerns.extend(beyond.map(Concern::every_time));
        ruling
    }
}

impl Mandate for StepMandate {
    fn rule(&self, intent: &Intent, policy: Ruling) -> Result<Ruling, String> {
        let found = intent.effect.consequence();
        let marked = if let Scope::Step { consequence, .. } = self.scope { consequence } else { None };
        let reaches_out = matches!(intent.effect, Effect::Outside { .. } | Effect::Script { reads_only: false, .. });
        let kind = |consequence| if consequence == Consequence::Pay { Consequence::Order } else { consequence };
        if let Some(found) =
            found.filter(|found| !matches!(self.scope, Scope::Model) && marked.map(kind) != Some(kind(*found)))
        {
            let cause = format!("“{}” would be {}, which this step is not marked for.", intent.summary, found.gerund());
            return self.refuse(Halt::Broken(cause.clone()), &cause);
        } else if self.terms.dry_run && (found.or(marked).is_some() || reaches_out) {
            return self.refuse(Halt::Rehearsed, "this is a dry run.");
        }
        let mut ruling = match (&self.scope, marked) {
            (Scope::Step { digest, .. }, Some(consequence)) => self.rule_on_step(intent, policy, digest, consequence),
            _ => policy,
        };
        if matches!(self.scope, Scope::Step { is_off_course: true, consequence: Some(_), .. }) {
            let reason = "A repair led to another page than the routine knows.";
            ruling.concerns.push(Concern::every_time(reason.to_owned()));
        }
        let is_that_one = |card: &mut Card| card.action == intent.summary && card.values == intent.values;
        if !ruling.concerns.is_empty() && self.terms.late_approval.lock().take_if(is_that_one).is_some() {
            ruling.concerns.clear();
        }
        Ok(ruling)
    }
}

/// The largest amount that the action may be about. Its own row speaks for a control that stands in one.
fn amount_at_stake(effect: &Effect) -> Option<(f64, String)> {
    static SUM: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)amount|total|sum|price|pay|betrag|montant|importe"));
    static QUANTITY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)quantity|qty|how many|menge|anzahl|quantité|cantidad"));
    let Effect::Interact { controls, .. } = effect else { return None };
    let of_control = |Control { name, record, amounts: nearby, dialog, fields, .. }: &Control| {
        let own = format!("{name}\n{record}\n{dialog}");
        let shown = if amounts(&own).next().is_some() { own } else { nearby.join("\n") };
        let typed = fields.iter().filter(|field| SUM.is_match(&field.label)).map(|field| field.value.as_str());
        let quantity =
            fields.iter().find(|field| QUANTITY.is_match(&field.label)).and_then(|field| number_in(&field.value));
        // A page may show only the price of one.
        let times = quantity.filter(|quantity| *quantity > 1.0 && !shown.to_lowercase().contains("total"));
        let stake = |written: &str| {
            Some((
                number_in(written)?.abs() * times.unwrap_or(1.0),
                times.map_or(written.to_owned(), |times| format!("{times} × {written}")),
            ))
        };
        amounts(&shown).chain(typed).filter_map(stake).collect::<Vec<_>>()
    };
    controls.iter().flat_map(of_control).max_by(|a, b| a.0.total_cmp(&b.0))
}
