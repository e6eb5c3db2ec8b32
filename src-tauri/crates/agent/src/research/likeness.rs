//! Whether a text says anything that an earlier one did not, judged by pairs of neighbouring words.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

/// Each word in lower case, with its place. In scripts that are written without spaces, each character is one.
pub(super) fn words(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\d+(?:[.,]\d+)*|[\p{L}\p{M}&&[^\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+",
        )
    });
    WORD.find_iter(text).map(|word| (word.range(), word.as_str().to_lowercase()))
}

/// Pairs are taken within each line or clause, so putting those in another order makes no new pair. One line that
/// is mostly new pairs is enough, however long the rest, and so is one new number or a denial.
pub(super) fn adds_to(earlier: &str, text: &str) -> bool {
    let (earlier, lines) = (lines_of(earlier), lines_of(text));
    let known_words: HashSet<_> = earlier.iter().flatten().collect();
    let known_pairs: HashSet<_> = earlier.iter().flat_map(|line| line.windows(2)).collect();
    let has_grown = lines.concat().len() > earlier.concat().len() + 1;
    lines.iter().any(|line| {
        let mut new_words = line.iter().filter(|word| !known_words.contains(word)).peekable();
        let new_pairs = line.windows(2).filter(|pair| !known_pairs.contains(pair)).count();
        let mostly_new =
            new_pairs * 2 >= line.len() - 1 && (new_words.peek().is_some() || (has_grown && new_pairs > 1));
        mostly_new
            || new_words.any(|word| word.starts_with(char::is_numeric) || ["no", "not", "never"].contains(&&**word))
    })
}

fn lines_of(text: &str) -> Vec<Vec<String>> {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\n;。；，]|[.,!?]\s"));
    let lines = BREAK.split(text).map(|line| Vec::from_iter(words(line).map(|(_, word)| word)));
    lines.filter(|line| !line.is_empty()).collect()
}
