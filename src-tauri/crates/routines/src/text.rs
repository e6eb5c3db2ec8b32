//! Comparing a page's words as a person would, and reading the numbers in them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

pub(crate) const ANYTHING: &str = "*";
const CURRENCY: &str = r"(?:\p{Sc}|USD|EUR|GBP|CHF|CAD|AUD|JPY|CNY|INR|BRL|MXN|PLN|SEK|NOK|DKK|zł|kr)";

pub(crate) static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let in_lakhs = "[0-9]{1,2}(?:,[0-9]{2})+,[0-9]{3}";
    let in_thousands = r"[0-9]{1,3}(?:[,.' \u{a0}\u{202f}][0-9]{3})+";
    let digits = format!(r"(?:{in_lakhs}|{in_thousands})(?:[.,][0-9]{{1,2}})?\b|[0-9]+(?:[.,][0-9]+)?");
    pattern(&format!(r"(?:\B[-−])?(?:{CURRENCY} ?)?(?:{digits})(?: ?(?:{CURRENCY}|%))?"))
});
static MONEY: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("{CURRENCY}|[0-9][.,][0-9]{{2}}$")));

#[expect(clippy::expect_used, reason = "every pattern is a constant")]
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("valid")
}

/// Where each word is. In a script without spaces, each character is one.
pub(crate) fn word_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut joins = false;
    for (at, c) in text.char_indices() {
        let (end, alone) = (at + c.len_utf8(), c == '*' || (c.is_alphabetic() && c >= '\u{2e80}'));
        match spans.last_mut() {
            Some(last) if joins && c.is_alphanumeric() && !alone => last.end = end,
            _ if c.is_alphanumeric() || alone => spans.push(at..end),
            _ => {}
        }
        joins = c.is_alphanumeric() && !alone;
    }
    spans
}

/// In lower case and without punctuation. Text that is only signs, such as "×", is one word.
pub(crate) fn words(text: &str) -> Vec<String> {
    let found: Vec<_> = word_spans(text).into_iter().map(|span| text[span].to_lowercase()).collect();
    if found.is_empty() && !text.trim().is_empty() { vec![text.trim().to_owned()] } else { found }
}

/// For text from a page, in which a star is only a star.
pub(crate) fn plain_words(text: &str) -> Vec<String> {
    words(&text.replace('*', " "))
}

pub(crate) fn same(a: &str, b: &str) -> bool {
    plain_words(a) == plain_words(b)
}

/// Whether the text is what the pattern says, where `*` is any number of words.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    wild(&words(pattern), &plain_words(text), |word| word == ANYTHING, |_| true)
}

pub(crate) fn mentions(text: &str, pattern: &str) -> bool {
    words(pattern).iter().any(|word| word != ANYTHING) && fits(&format!("* {pattern} *"), text)
}

/// For an address or an attribute, where `*` stays within one segment or one value.
pub(crate) fn fits_exactly(pattern: &str, text: &str) -> bool {
    let [pattern, text] = [pattern, text].map(|text| text.chars().collect::<Vec<_>>());
    wild(&pattern, &text, |c| *c == '*', |c| !"/?&".contains(*c))
}

fn wild<T: PartialEq>(pattern: &[T], text: &[T], is_star: impl Fn(&T) -> bool, skips: impl Fn(&T) -> bool) -> bool {
    // Which starts of the text the pattern so far can account for.
    let mut reached: Vec<bool> = (0..=text.len()).map(|length| length == 0).collect();
    for part in pattern {
        let mut next = vec![is_star(part) && reached[0]];
        for (at, item) in text.iter().enumerate() {
            next.push(if is_star(part) {
                reached[at + 1] || (next[at] && skips(item))
            } else {
                reached[at] && item == part
            });
        }
        reached = next;
    }
    reached[text.len()]
}

/// Where the words of `needle` stand in `text`, whatever their case.
pub(crate) fn occurrences(text: &str, needle: &str) -> Vec<Range<usize>> {
    let (spans, wanted) = (word_spans(text), plain_words(needle));
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(run) = spans.get(at..at + wanted.len()).filter(|run| !run.is_empty()) {
        let matches = run.iter().zip(&wanted).all(|(span, word)| text[span.clone()].to_lowercase() == *word);
        found.extend(matches.then(|| run[0].start..run[run.len() - 1].end));
        at += if matches { run.len() } else { 1 };
    }
    found
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// With `*` for each number, code or date.
pub(crate) fn without_numbers(text: &str) -> String {
    static FIGURES: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\p{Sc}?[A-Za-z]*[0-9][0-9A-Za-z]*(?:[-.,:/][0-9][0-9A-Za-z]*)*"));
    FIGURES.replace_all(text, ANYTHING).into_owned()
}

/// The first number in the text, whichever marks it uses for thousands and decimals.
pub(crate) fn number_in(text: &str) -> Option<f64> {
    let written = NUMBER.find(text)?.as_str();
    let digits: String = written.chars().filter(char::is_ascii_digit).collect();
    let number: f64 = format!("{digits}e-{}", decimals_of(written).map_or(0, |(places, _)| places)).parse().ok()?;
    Some(if written.starts_with(['-', '−']) { -number } else { number })
}

/// How many decimals a number is written with, and the mark before them.
pub(crate) fn decimals_of(written: &str) -> Option<(usize, char)> {
    let digits: String = written.chars().filter(|c| c.is_ascii_digit() || ".,".contains(*c)).collect();
    let mark = digits.chars().rfind(|c| !c.is_ascii_digit())?;
    let (whole, fraction) = digits.rsplit_once(mark)?;
    let is_group = fraction.len() == 3 && whole != "0" && (whole.len() <= 3 || whole.contains(mark));
    (!is_group).then_some((fraction.len(), mark))
}

/// The amounts of money that the text names.
pub(crate) fn amounts(text: &str) -> impl Iterator<Item = &str> {
    let is_apart = |found: &regex::Match| {
        !text[found.end()..].starts_with('.') || !has_digit(&format!("{:.2}", &text[found.end()..]))
    };
    NUMBER.find_iter(text).filter(is_apart).map(|found| found.as_str()).filter(|written| MONEY.is_match(written))
}

/// Whether the text is one number or amount, and nothing else.
pub(crate) fn is_number(text: &str) -> bool {
    NUMBER.find(text).is_some_and(|found| found.as_str() == text.trim())
}

/// The same words or, for two numbers, the same number.
pub(crate) fn same_value(a: &str, b: &str) -> bool {
    if is_number(a) && is_number(b) { number_in(a) == number_in(b) } else { same(a, b) }
}

/// "first_name" for "First name *".
pub(crate) fn snake_case(label: &str) -> String {
    let spans = word_spans(label).into_iter().map(|span| label[span].to_lowercase()).filter(|word| word != ANYTHING);
    format!("{:.40}", spans.collect::<Vec<_>>().join("_")).trim_end_matches('_').to_owned()
}

/// `wanted`, or that with a number after it.
pub(crate) fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_pages_write_them() {
        let cases = [
            ("$1,234.50", 1234.5),
            ("1.234,50 €", 1234.5),
            ("Total: 1 234 kr", 1234.0),
            ("CHF 1'234.05", 1234.05),
            ("-£3.20", -3.2),
            ("INV-1003", 1003.0),
            ("0.125", 0.125),
            ("12,5 %", 12.5),
            ("1,000,000", 1e6),
            ("1,234.567", 1234.567),
            ("₹1,23,456", 123456.0),
            ("₹12,34,567.50", 1234567.5),
        ];
        for (text, number) in cases {
            assert_eq!(number_in(text), Some(number), "{text}");
        }
        assert_eq!(Vec::from_iter(amounts("Order 1003 of 03.11.2026: 2 for $41.20, or 39.90")), ["$41.20", "39.90"]);
    }

    #[test]
    fn patterns_match_whole_words_and_single_segments() {
        assert!(fits("*kettle*", "Steel KETTLE, 1.7 l") && fits("Basket (*)", "Basket") && fits("Name", "Name *"));
        assert!(!fits("Pay", "Pay later") && !mentions("Unpaid", "paid") && mentions("電気ケトル", "ケトル"));
        assert!(fits_exactly("/orders/*", "/orders/7") && !fits_exactly("/orders/*", "/orders/7/cancel"));
    }
}
