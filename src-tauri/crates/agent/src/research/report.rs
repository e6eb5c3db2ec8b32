//! The answer with its flags and sources, and `research_report.md`.

use errand_protocol::{Error, Finding, Flag};
use jiff::Timestamp;

use super::check::citations;
use crate::Journal;

pub(super) const REPORT: &str = "research_report.md";

pub(super) fn whole_answer(text: &str, flags: &[Flag], findings: &[Finding]) -> String {
    let mut whole = text.to_owned();
    if !flags.is_empty() {
        whole += "\n\n**Not found in the sources**\n";
        whole.extend(flags.iter().map(|Flag { item, sentence, reason }| format!("\n- {item} {reason}: “{sentence}”")));
    }
    let cited = citations(text);
    let sources = sources(findings.iter().filter(|finding| cited.contains(&finding.number)));
    if !sources.is_empty() {
        whole += &format!("\n\n**Sources**\n\n{sources}");
    }
    whole
}

/// Writes it afresh from the log.
pub(crate) fn rewrite(journal: &Journal) -> Result<(), Error> {
    let history = &journal.history;
    let answer = history.task.answer.as_deref().unwrap_or("There is no answer yet: the research has not finished.");
    let objective = history.inquiry().replace('\n', "\n>\n> ");
    let mut report = format!("# Research report\n\n> {objective}\n\n## Answer\n\n{answer}\n\n## Findings\n");
    for (finding, recorded_at) in history.findings.iter().zip(&history.finding_times) {
        let Finding { number, claim, quote, before, after, .. } = finding;
        let time = Timestamp::from_millisecond(*recorded_at).unwrap_or_default().strftime("%Y-%m-%d %H:%M UTC");
        let [claim, quote, before, after] = [claim, quote, before, after].map(|text| inert(text));
        report += &format!("\n### [{number}] {claim}\n\n> {before}**{quote}**{after}\n\n{}, {time}\n", link(finding));
    }
    match sources(history.findings.iter()) {
        none if none.is_empty() => report += "\nNone has been recorded.\n",
        sources => report += &format!("\n## Sources\n\n{sources}\n"),
    }
    journal.log.replace_text(REPORT, &report)
}

/// A line for each source, with the numbers of its findings.
fn sources<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let mut lines: Vec<(String, &Finding)> = Vec::new();
    for finding in findings {
        match lines.iter_mut().find(|(_, first)| first.address == finding.address) {
            Some((numbers, _)) => *numbers += &format!(", {}", finding.number),
            None => lines.push((finding.number.to_string(), finding)),
        }
    }
    Vec::from_iter(lines.iter().map(|(numbers, first)| format!("- [{numbers}] {}", link(first)))).join("\n")
}

fn link(Finding { address, title, .. }: &Finding) -> String {
    match address.starts_with("http") {
        true => {
            format!("{} <{}>", inert(&format!("{title:.120}")), address.replace(['<', '>', ' '], "")).trim().to_owned()
        }
        false => inert(address),
    }
}

/// A page's words stay words, and never become a link, an image or HTML.
fn inert(text: &str) -> String {
    let escaped =
        text.chars().flat_map(|c| ["\\`*_[]<>#|~&".contains(c).then_some('\\'), Some(if c == '\n' { ' ' } else { c })]);
    escaped.flatten().collect()
}
