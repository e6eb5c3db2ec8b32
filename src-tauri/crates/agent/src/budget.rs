//! What a run has taken, its subagents included. It is checked before each step, so the last one can overshoot.

use std::sync::Arc;
use std::time::{Duration, Instant};

use errand_protocol::{Error, ErrorCode, Limits, Price, Usage};
use parking_lot::Mutex;

pub struct Meter {
    limits: Limits,
    spent: Mutex<Spent>,
}

#[derive(Default)]
struct Spent {
    steps: u32,
    cost: f64,
    /// Some call's tokens were not reported.
    uncounted: bool,
    /// Up to the last wait for the person.
    worked: Duration,
    at_work_since: Option<Instant>,
    waits: usize,
}

/// The run's clock stands still while any of these exists.
pub(crate) struct Waiting(Arc<Meter>);

impl Drop for Waiting {
    fn drop(&mut self) {
        let mut spent = self.0.spent.lock();
        spent.waits -= 1;
        spent.at_work_since = (spent.waits == 0).then(Instant::now);
    }
}

impl Spent {
    fn time(&self) -> Duration {
        self.worked + self.at_work_since.map(|since| since.elapsed()).unwrap_or_default()
    }
}

impl Meter {
    pub fn new(limits: Limits) -> Self {
        Self { limits, spent: Mutex::new(Spent { at_work_since: Some(Instant::now()), ..Spent::default() }) }
    }

    /// Counts a step that is about to be taken, unless a limit forbids it. A cost that cannot be known counts as
    /// over the limit.
    pub(crate) fn take_step(&self, price: Price) -> Result<(), Error> {
        let (Limits { steps, minutes, cost }, mut spent) = (self.limits, self.spent.lock());
        let reached = |limit: String| {
            let cause = format!("The run reached its limit of {limit}.");
            Err(Error::new(ErrorCode::Limit, cause, "Continue it, or raise the limit."))
        };
        let unknown = |cause, next_step| {
            Err(Error::new(ErrorCode::NotConfigured, format!("The run has a limit of cost, but {cause}."), next_step))
        };
        match cost {
            _ if spent.steps >= steps => reached(format!("steps ({steps})")),
            _ if spent.time().as_secs_f64() >= minutes * 60.0 => reached(format!("time ({minutes} minutes)")),
            Some(_) if cost_of(Usage::default(), price).is_none() => {
                unknown("the model's price is unknown", "Enter it in Settings, or remove the limit.")
            }
            Some(_) if spent.uncounted => unknown("the model service does not report its tokens", "Remove the limit."),
            Some(limit) if spent.cost >= limit => reached(format!("cost (${limit})")),
            _ => {
                spent.steps += 1;
                Ok(())
            }
        }
    }

    /// Counts a call to the model, and returns its usage with the cost filled in.
    pub(crate) fn charge(&self, usage: Option<Usage>, price: Price) -> Option<Usage> {
        let usage = usage.map(|usage| Usage { cost: cost_of(usage, price), ..usage });
        let mut spent = self.spent.lock();
        spent.uncounted |= usage.is_none();
        spent.cost += usage.and_then(|usage| usage.cost).unwrap_or_default();
        usage
    }

    pub(crate) fn wait_for_person(self: &Arc<Self>) -> Waiting {
        let mut spent = self.spent.lock();
        (spent.worked, spent.at_work_since, spent.waits) = (spent.time(), None, spent.waits + 1);
        Waiting(self.clone())
    }
}

fn cost_of(usage: Usage, Price { input, cached, output }: Price) -> Option<f64> {
    let fresh = usage.input_tokens.saturating_sub(usage.cached_tokens) as f64 * input?;
    Some((fresh + usage.cached_tokens as f64 * cached.or(input)? + usage.output_tokens as f64 * output?) / 1e6)
}
