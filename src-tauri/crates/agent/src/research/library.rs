//! The texts that a run has opened, and finding a quote in them.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::likeness::words;
use super::pattern;

/// In bytes. The texts that were opened longest ago give way.
const CAPACITY: usize = 12_000_000;
/// In bytes, on each side of a quote.
const CONTEXT: usize = 160;

/// What a tool has opened.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    /// A page's address or a file's path.
    pub address: String,
    pub title: String,
    /// Markdown, or the lines of a view. It may hold more than the model was shown.
    pub text: String,
    /// The part that was shown, from 1, and how many there are.
    pub part: Option<(usize, usize)>,
}

#[derive(Default)]
pub(crate) struct Library {
    /// Newest first.
    sources: VecDeque<Source>,
    size: usize,
}

pub(crate) struct Passage {
    pub(crate) address: String,
    pub(crate) title: String,
    pub(crate) before: String,
    pub(crate) quote: String,
    pub(crate) after: String,
}

impl Library {
    pub(crate) fn add(&mut self, source: Source) {
        let same = |known: &Source| known.address == source.address && known.text == source.text;
        if let Some(known) = self.sources.iter().position(same).and_then(|at| self.sources.remove(at)) {
            self.size -= known.text.len();
        }
        self.size += source.text.len();
        self.sources.push_front(source);
        // Views are small and come with every step, so their number is held down too.
        while self.sources.len() > 1 && (self.size > CAPACITY || self.sources.len() > 300) {
            self.size -= self.sources.pop_back().map_or(0, |source| source.text.len());
        }
    }

    /// The quote with its surroundings or, as the error, the nearest passage if any is near.
    pub(crate) fn find(&self, quote: &str) -> Result<Passage, Option<Passage>> {
        let quote = plain(quote);
        let wanted =
            Folded::of(quote.trim_matches(|c: char| c.is_whitespace() || is_quote_mark(c) || ".,;…".contains(c)));
        let wanted_words: Vec<_> = words(&quote).map(|(_, word)| word).collect();
        let mut nearest: Option<(usize, Passage)> = None;
        for source in &self.sources {
            let text = plain(&source.text);
            if let Some(found) = Folded::of(&text).find(&wanted.text, &text) {
                return Ok(Passage::at(source, &text, found));
            }
            let best = nearest.as_ref().map_or(wanted_words.len() / 3, |(shared, _)| *shared);
            if let Some((shared, span)) = likest(&text, &wanted_words).filter(|(shared, _)| *shared > best) {
                nearest = Some((shared, Passage::at(source, &text, span)));
            }
        }
        Err(nearest.map(|(_, passage)| passage))
    }
}

impl Passage {
    fn at(source: &Source, text: &str, span: Range<usize>) -> Self {
        let boundary = |from: usize| (from..text.len()).find(|at| text.is_char_boundary(*at)).unwrap_or(text.len());
        let (start, end) = (boundary(span.start.saturating_sub(CONTEXT)), boundary(span.end + CONTEXT));
        let (before, after) = (&text[start..span.start], &text[span.end..end]);
        let before = match before.split_once(' ') {
            _ if start == 0 => before.to_owned(),
            whole_words => format!("…{}", whole_words.map_or(before, |(_, rest)| rest)),
        };
        let after = match after.rsplit_once(' ') {
            _ if end == text.len() => after.to_owned(),
            whole_words => format!("{}…", whole_words.map_or(after, |(rest, _)| rest)),
        };
        Self {
            address: source.address.clone(),
            title: source.title.clone(),
            before,
            quote: text[span].to_owned(),
            after,
        }
    }
}

/// The words that a person would read, on one line: no link targets, emphasis, table rules, roles or refs. What
/// stands in a field is left out, as the model may have typed it.
fn plain(text: &str) -> String {
    static CONTROL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^[ +~-]*[a-z]+ "(.*?)"(?: \[e\d+\].*)?$"#));
    static LINK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"!?\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\((?:[^()\s]|\([^()\s]*\))*(?: "[^"]*")?\)"#));
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?m)^\s*(?:#+ |> |[*+-] +|```.*|[|: -]+$)|\[e\d+\].*|\\([[:punct:]])|( \*+ )|\*+|`+|¶")
    });
    let text = CONTROL.replace_all(text, "$1");
    let text = LINK.replace_all(&text, "$1");
    Vec::from_iter(MARKUP.replace_all(&text, "$1$2").split_whitespace()).join(" ")
}

fn is_quote_mark(c: char) -> bool {
    "\"'`´‘’‚‛“”„‟«»‹›「」『』".contains(c)
}

/// A text without what a faithful quote may differ in, and where each of its bytes came from.
struct Folded {
    text: String,
    origins: Vec<usize>,
}

impl Folded {
    fn of(original: &str) -> Self {
        let (mut text, mut origins, mut gap) = (String::new(), Vec::new(), false);
        for (at, c) in original.char_indices() {
            if c.is_whitespace() || is_quote_mark(c) || "|_*\u{ad}\u{200b}".contains(c) {
                gap = true;
                continue;
            }
            // Two cells that hold 1 and 200 do not say 1200.
            if std::mem::take(&mut gap) && c.is_numeric() && text.ends_with(char::is_numeric) {
                text.push(' ');
            }
            text.extend(if "‐‑‒–—−".contains(c) { '-' } else { c }.to_lowercase());
            origins.resize(text.len(), at);
        }
        Self { text, origins }
    }

    /// Where `wanted` stands in `original`, unless it would cut a number short, as 200 does in 1,200.
    fn find(&self, wanted: &str, original: &str) -> Option<Range<usize>> {
        let goes_on = |mut beyond: Box<dyn Iterator<Item = char> + '_>| match beyond.next() {
            Some('.' | ',') => beyond.next().is_some_and(char::is_numeric),
            next => next.is_some_and(char::is_numeric),
        };
        self.text.match_indices(wanted).filter(|_| !wanted.is_empty()).find_map(|(at, _)| {
            let (start, last) = (self.origins[at], self.origins[at + wanted.len() - 1]);
            let end = last + original[last..].chars().next()?.len_utf8();
            let cut_before = wanted.starts_with(char::is_numeric) && goes_on(Box::new(original[..start].chars().rev()));
            let cut_after = wanted.ends_with(char::is_numeric) && goes_on(Box::new(original[end..].chars()));
            (!cut_before && !cut_after).then_some(start..end)
        })
    }
}

/// The stretch of `text`, as long as the quote, that shares most words and pairs of words with it.
fn likest(text: &str, quote: &[String]) -> Option<(usize, Range<usize>)> {
    let (known, pairs): (HashSet<_>, HashSet<_>) =
        (quote.iter().collect(), quote.iter().zip(&quote[quote.len().min(1)..]).collect());
    let found: Vec<_> = words(text).collect();
    let worth = |at: usize| {
        let paired = at > 0 && pairs.contains(&(&found[at - 1].1, &found[at].1));
        usize::from(known.contains(&found[at].1)) + 2 * usize::from(paired)
    };
    let (length, mut shared, mut best) = (quote.len().max(1), 0, None);
    for end in 0..found.len() {
        shared = shared + worth(end) - end.checked_sub(length).map_or(0, worth);
        if best.as_ref().is_none_or(|(most, _)| shared > *most) {
            best = Some((shared, found[(end + 1).saturating_sub(length)].0.start..found[end].0.end));
        }
    }
    best
}
