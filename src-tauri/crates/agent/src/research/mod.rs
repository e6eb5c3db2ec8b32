//! Evidence, in any thread, and research mode: its rules, its checked answer and its report.
//!
//! Agents invent numbers, wander and stop early. All of that is dealt with here in code, not by a longer prompt.

mod check;
mod ending;
mod finding;
mod library;
mod likeness;
mod numbers;
mod report;
mod rules;

pub use self::finding::finding_tool;
pub(crate) use self::finding::{RECORD_FINDING, RecordFinding, listed};
pub(crate) use self::library::Library;
pub use self::library::Source;
pub(crate) use self::report::rewrite as rewrite_report;
pub(crate) use self::rules::{Conduct, SEARCH};

/// The group of the tools that research mode offers from the start.
pub const RESEARCH: &str = "research";

pub(crate) const BRIEF: &str = "Research: search, read, and call record_finding for each fact as you find it. Only \
recorded findings reach the answer.";

/// A pattern that is part of the source.
#[expect(clippy::expect_used, reason = "every pattern is constant")]
fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("valid")
}
