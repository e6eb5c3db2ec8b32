//! The words by which controls say what they do, in fifteen languages. They are listed in `words.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Each `[list]` with its phrases, ready to be looked for in `Words`.
static LISTS: LazyLock<HashMap<&str, Vec<String>>> = LazyLock::new(|| {
    let sections = include_str!("words.txt").split("\n[").skip(1).filter_map(|section| section.split_once(']'));
    let phrases = |body: &str| {
        let lines = body.lines().filter(|line| !line.starts_with('#'));
        let written = lines.flat_map(|line| line.split(',')).map(str::trim).filter(|phrase| !phrase.is_empty());
        written.map(|phrase| if is_unspaced(phrase) { phrase.to_owned() } else { Words::of(phrase).0 }).collect()
    };
    sections.map(|(name, body)| (name, phrases(body))).collect()
});

/// Text in lower case, with one space before, between and after its words.
pub(crate) struct Words(String);

impl Words {
    pub(crate) fn of(text: &str) -> Self {
        // Turkish has a capital dotted I, and Arabic and Indic scripts have marks within their words.
        let lower = text.replace('İ', "i").to_lowercase();
        let words = lower.split(|c: char| !c.is_alphanumeric() && !('\u{0300}'..'\u{0e00}').contains(&c));
        Self(words.filter(|word| !word.is_empty()).fold(" ".to_owned(), |all, word| all + word + " "))
    }

    pub(crate) fn without(self, list: &str) -> Self {
        Self(phrases(list).fold(self.0, |text, phrase| text.replace(phrase, " ")))
    }

    pub(crate) fn has(&self, list: &str) -> bool {
        phrases(list).any(|phrase| self.0.contains(phrase))
    }

    /// Where a command has its verb: first or, in German, Japanese and others, last.
    pub(crate) fn commands(&self, list: &str) -> bool {
        let at_an_end = |phrase: &str| match is_unspaced(phrase) {
            true => self.0.trim().starts_with(phrase) || self.0.trim().ends_with(phrase),
            false => self.0.starts_with(phrase) || self.0.ends_with(phrase),
        };
        phrases(list).any(at_an_end)
    }

    /// Whether it is one of the phrases and nothing more.
    pub(crate) fn is(&self, list: &str) -> bool {
        phrases(list).any(|phrase| phrase.trim() == self.0.trim())
    }

    /// In scripts without spaces, two characters count as a word.
    pub(crate) fn count(&self) -> usize {
        self.0.split_whitespace().map(|word| if is_unspaced(word) { word.chars().count().div_ceil(2) } else { 1 }).sum()
    }
}

fn phrases(list: &str) -> impl Iterator<Item = &'static str> {
    debug_assert!(LISTS.contains_key(list), "words.txt has no list {list}");
    LISTS.get(list).into_iter().flatten().map(String::as_str)
}

/// Chinese and Japanese have no spaces, and Korean joins its endings to the word.
fn is_unspaced(phrase: &str) -> bool {
    phrase.chars().any(|c| c >= '\u{3040}')
}
