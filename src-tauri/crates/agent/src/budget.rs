//! How much one run may take. It is checked before each call to the model, so the last step can overshoot.

use std::time::Duration;

use errand_protocol::{Error, ErrorCode, Price, Usage};

#[derive(Clone, Copy)]
pub struct Budget {
    /// Model calls.
    pub steps: u32,
    pub time: Duration,
    /// In US dollars.
    pub cost: Option<f64>,
    pub price: Price,
}

#[derive(Default)]
pub(crate) struct Spent {
    pub(crate) usages: Vec<Option<Usage>>,
    pub(crate) time: Duration,
}

impl Budget {
    /// A cost that cannot be known counts as over the limit.
    pub(crate) fn check(&self, spent: &Spent) -> Result<(), Error> {
        let reached = |limit: String| {
            Err(Error::new(
                ErrorCode::Limit,
                format!("The run reached its limit of {limit}."),
                "Continue it, or raise the limit.",
            ))
        };
        if spent.usages.len() >= self.steps as usize {
            return reached(format!("steps ({})", self.steps));
        }
        if spent.time >= self.time {
            return reached(format!("time ({} minutes)", self.time.as_secs_f64() / 60.0));
        }
        let Some(limit) = self.cost else { return Ok(()) };
        let unknown = |cause, next_step| {
            Error::new(ErrorCode::NotConfigured, format!("The run has a limit of cost, but {cause}."), next_step)
        };
        let Price { input: Some(input), output: Some(output), cached } = self.price else {
            return Err(unknown("the model's price is unknown", "Enter it in Settings, or remove the limit."));
        };
        let cost = |usage: Usage| {
            let fresh = usage.input_tokens.saturating_sub(usage.cached_tokens) as f64 * input;
            (fresh + usage.cached_tokens as f64 * cached.unwrap_or(input) + usage.output_tokens as f64 * output) / 1e6
        };
        let total: Option<f64> = spent.usages.iter().map(|usage| usage.map(cost)).sum();
        let total =
            total.ok_or_else(|| unknown("the model service does not report its tokens", "Remove the limit."))?;
        if total >= limit { reached(format!("cost (${limit})")) } else { Ok(()) }
    }
}
