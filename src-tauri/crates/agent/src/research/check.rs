//! Checks an answer against the findings: each citation exists, and each number is in the quotes that its sentence cites.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use errand_protocol::{Finding, Flag};
use regex::{Captures, Regex};

use super::numbers::{numbers_in, values_in};
use super::pattern;

const MOST_FLAGS: usize = 50;

/// Code comes first in the pattern, so that `items[0]` cites nothing.
static CITATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"`[^`]*`|\[\^?(\d{1,6}(?:\s*[,;–-]\s*\d{1,6})*)\]"));

/// A sentence that cites nothing may repeat the numbers of the `objective`, as in "the 3 cheapest".
pub(super) fn flags(answer: &str, findings: &[Finding], objective: &str) -> Vec<Flag> {
    static NOT_CLAIMED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[\s>#*_-]*\d+[.)][*_]*\s|\]\([^)]*\)|https?://[^\s)]+"));
    let mut flags = Vec::new();
    for sentence in answer.lines().flat_map(sentences) {
        let mut flag = |item: &str, reason: &str| {
            let shown = sentence.trim().trim_start_matches(['-', '*', '#', '>', ' ']);
            let flag = Flag { item: item.to_owned(), sentence: format!("{shown:.400}"), reason: reason.to_owned() };
            flags.extend(Some(flag).filter(|flag| !flags.contains(flag)));
        };
        let (cited, mut quotes) = (citations(sentence), String::new());
        for number in &cited {
            match findings.iter().find(|finding| finding.number == *number) {
                Some(finding) => quotes += &format!("{} | ", finding.quote),
                None => flag(&format!("[{number}]"), "is not a recorded finding"),
            }
        }
        let (values, reason) = match cited.is_empty() {
            true => (values_in(objective), "stands in a sentence that cites no finding"),
            false => (values_in(&quotes), "is not in the quotes that its sentence cites"),
        };
        let keep_code = |found: &Captures| if found.get(1).is_some() { " | ".to_owned() } else { found[0].to_owned() };
        let claimed = CITATION.replace_all(&NOT_CLAIMED.replace_all(sentence, "] "), keep_code).into_owned();
        for (written, _) in numbers_in(&claimed).filter(|(_, own)| !own.iter().any(|value| values.contains(value))) {
            flag(written, reason);
        }
    }
    flags.truncate(MOST_FLAGS);
    flags
}

/// The findings that a text names, as `[1]`, `[1, 2]` or `[1-3]`.
pub(super) fn citations(text: &str) -> BTreeSet<u32> {
    let lists = CITATION.captures_iter(text).filter_map(|found| found.get(1));
    let spans = lists.flat_map(|list| list.as_str().split([',', ';'])).filter_map(|span| {
        let (first, last) = span.split_once(['-', '–']).unwrap_or((span, span));
        let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        Some(first..=last.clamp(first, first + 20))
    });
    spans.flatten().collect()
}

/// Citations after a full stop go with the sentence before them. A table's row is one sentence.
fn sentences(line: &str) -> Vec<&str> {
    static END: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?:[.!?]["”’)*]*(?:\s*\[[\d,;\s–^-]+\])*(?:\s+|$)|[。！？](?:\s*\[[\d,;\s–^-]+\])*)"#)
    });
    static UNFINISHED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)(?:^[\s>#*_-]*\d+|\b(?:\p{L}|mrs?|ms|dr|prof|st|no|vs|ca|approx|inc|ltd|jan|feb|aug|sept?|oct|nov|dec))$",
        )
    });
    let (mut start, mut found) = (0, Vec::new());
    for end in END.find_iter(line).filter(|_| !line.trim_start().starts_with('|')) {
        let goes_on = line[end.end()..].starts_with(char::is_lowercase) || UNFINISHED.is_match(&line[..end.start()]);
        if end.as_str().contains('[') || !end.as_str().starts_with('.') || !goes_on {
            found.push(&line[std::mem::replace(&mut start, end.end())..end.end()]);
        }
    }
    found.push(&line[start..]);
    found
}
