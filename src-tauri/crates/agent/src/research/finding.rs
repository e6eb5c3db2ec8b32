//! `record_finding`: a claim is kept only with a quote that the run has really seen.

use std::sync::LazyLock;

use errand_protocol::{EntryBody, Error, Finding, Outcome};
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::library::Passage;
use super::likeness::{adds_to, words};
use super::{RESEARCH, pattern};
use crate::any_tool::Request;
use crate::briefing::middle_out;
use crate::{AnyTool, CallResult, Gate, Journal};

pub(crate) const RECORD_FINDING: &str = "record_finding";
/// In characters, of a claim and of a quote.
const LONGEST: usize = 2_000;
const MOST_FINDINGS: usize = 500;

/// Keep a fact for the answer. `quote` is the exact words that show it, from a page or file that you opened.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct RecordFinding {
    claim: String,
    quote: String,
}

pub fn finding_tool() -> AnyTool {
    AnyTool::from_fn(RECORD_FINDING, RESEARCH, Request::Finding)
}

impl Gate {
    pub(crate) async fn record(
        &self,
        journal: &mut Journal,
        RecordFinding { claim, quote }: RecordFinding,
    ) -> Result<CallResult, Error> {
        static OPINION: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?i)^\W*(in my (own )?(opinion|view)|my (own )?(opinion|view|summary|recommendation)|(own )?(opinion|summary):|i (think|believe|feel|recommend|would))",
            )
        });
        let claim = self.guard.redact(claim.trim());
        if words(&claim).next().is_none() || words(&quote).next().is_none() {
            return Ok(refused("is empty", "Give both a claim, and the source's own words that show it."));
        } else if claim.chars().count().max(quote.chars().count()) > LONGEST {
            return Ok(refused("is too long", &format!("Keep the claim and the quote to {LONGEST} characters each.")));
        } else if OPINION.is_match(&claim) {
            return Ok(refused("is your own view", "That needs no finding. Record only what a source says."));
        }
        self.shelve_page(journal).await;
        let Passage { address, title, before, quote, after } = match journal.library.find(&quote) {
            Ok(passage) => passage,
            Err(nearest) => return Ok(not_found(nearest)),
        };
        if journal.history.has_typed(&quote) {
            return Ok(refused("quotes your own typing", "Quote more of the source's own words."));
        }
        let mut result = refused("is one too many", &format!("A thread holds {MOST_FINDINGS}. Give your answer."));
        journal.write(|history| {
            let earlier = &history.findings;
            if let Some(same) = earlier.iter().find(|old| !adds_to(&old.claim, &claim) && !adds_to(&old.quote, &quote))
            {
                result = refused(&format!("repeats finding {}", same.number), "Record something new, or move on.");
                return Vec::new();
            } else if earlier.len() == MOST_FINDINGS {
                return Vec::new();
            }
            let number = earlier.len() as u32 + 1;
            let summary = format!("Recorded finding {number}: {}", middle_out(&claim.replace('\n', " "), 160));
            result = CallResult::new(Outcome::Done, summary, format!("Recorded as finding [{number}]."));
            vec![EntryBody::FindingRecorded(Finding { number, claim, quote, before, after, address, title })]
        })?;
        Ok(result)
    }

    /// Adds the whole text of the current page to the library, and returns its length.
    pub(crate) async fn shelve_page(&self, journal: &mut Journal) -> usize {
        let Some(source) = self.guard.page_text().await else { return 0 };
        let length = source.text.len();
        self.shelve(journal, source);
        length
    }

    /// A text is redacted whole, since a passage that is cut from it might hold only part of a secret.
    pub(crate) fn shelve(&self, journal: &mut Journal, mut source: super::Source) {
        for text in [&mut source.text, &mut source.address, &mut source.title] {
            *text = self.guard.redact(text);
        }
        if !journal.history.has_written(&source.address) {
            journal.library.add(source);
        }
    }
}

/// Each with its number and quote, cut evenly to fit `size` bytes.
pub(crate) fn listed(findings: &[Finding], size: usize) -> String {
    let each = (size / findings.len().max(1)).max(80);
    let line = |Finding { number, claim, quote, .. }: &Finding| {
        let claim = middle_out(&claim.replace('\n', " "), each / 2);
        format!("[{number}] {claim} Quote: “{}”", middle_out(quote, each.saturating_sub(claim.len() + 20)))
    };
    Vec::from_iter(findings.iter().map(line)).join("\n")
}

fn refused(fault: &str, next_step: &str) -> CallResult {
    let text = format!("Not recorded: the finding {fault}. {next_step}");
    CallResult::new(Outcome::Failed, format!("Did not record a finding that {fault}"), text)
}

fn not_found(nearest: Option<Passage>) -> CallResult {
    let next_step = match nearest {
        Some(Passage { address, before, quote, after, .. }) => {
            format!("Copy the words exactly. The nearest passage, in {address:.200}, is:\n{before}{quote}{after}")
        }
        None => "Nothing like it is there. Search results and files that you wrote do not count.".to_owned(),
    };
    let text = format!("Not recorded: the quote is not in any page or file that this run opened. {next_step}");
    let mut result = CallResult::new(Outcome::Failed, "Did not record a finding whose quote is in no source", text);
    result.output.untrusted = true;
    result
}
