//! The numbers in a text, spelt so that 1,200 equals 1200.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

const SPELT_OUT: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
/// The first digit of each script that has its own: full-width, Arabic, Persian and Devanagari.
const ZEROS: [char; 4] = ['０', '٠', '۰', '०'];

/// Each number as written, with the values that it can stand for.
pub(super) fn numbers_in(text: &str) -> impl Iterator<Item = (&str, Vec<String>)> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\d{1,3}(?:[ \u{a0}\u{202f}'’]\d{3}\b)+(?:[.,]\d+)?|\d+(?:[.,٫٬]\d+)*"));
    NUMBER.find_iter(text).map(move |found| {
        let is_unit = |c: char| "$€£¥₹%".contains(c);
        let amount = text[..found.start()].trim_end().ends_with(is_unit)
            || text[found.end()..].trim_start().starts_with(is_unit);
        (found.as_str(), readings(found.as_str(), amount))
    })
}

/// All that the numbers in a quote can stand for. Digits with a space between may be one number or several, and a
/// list may have no space after its commas.
pub(super) fn values_in(quote: &str) -> HashSet<String> {
    let mut values = HashSet::new();
    for (written, values_of_whole) in numbers_in(quote) {
        let is_list = written.contains(',') && values_of_whole.iter().any(|value| value.contains(','));
        let pieces = written.split(|c| c == ' ' || (is_list && c == ','));
        values.extend(pieces.flat_map(|piece| readings(piece, false)).chain(values_of_whole));
    }
    let spelt = |word: &str| SPELT_OUT.iter().position(|name| name.eq_ignore_ascii_case(word));
    values.extend(quote.split(|c: char| !c.is_alphabetic()).filter_map(spelt).map(|value| value.to_string()));
    values
}

/// Zeros at the end count, since Python 3.10 is not 3.1, unless the number is an `amount` or has no other decimal.
fn readings(written: &str, amount: bool) -> Vec<String> {
    static GROUPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d+)(?:\.(\d+))?$"));
    let ascii = |c: char| {
        let digit = ZEROS.iter().find_map(|zero| char::from_digit((c as u32).checked_sub(*zero as u32)?, 10));
        match c {
            '٫' => Some('.'),
            c if c.is_whitespace() || "'’٬".contains(c) => None,
            c => Some(digit.unwrap_or(c)),
        }
    };
    let english: String = written.chars().filter_map(ascii).collect();
    let continental: String = english
        .chars()
        .map(|c| {
            if c == ',' {
                '.'
            } else if c == '.' {
                ','
            } else {
                c
            }
        })
        .collect();
    let read = |text: &str| {
        let parts = GROUPED.captures(text)?;
        let whole = parts[1].replace(',', "");
        let whole = Some(whole.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0");
        let decimals = parts.get(2).map_or("", |decimals| decimals.as_str());
        let value = |decimals: &str| if decimals.is_empty() { whole.to_owned() } else { format!("{whole}.{decimals}") };
        let short = decimals.trim_end_matches('0');
        Some([Some(value(decimals)), (amount || short.is_empty()).then(|| value(short))])
    };
    // 1,200 is never read as 1.2, but 1.200 may be a German's 1200.
    let both = [read(&english), read(&continental).filter(|_| !english.contains(',') || read(&english).is_none())];
    let values: Vec<_> = both.into_iter().flatten().flatten().flatten().collect();
    if values.is_empty() { vec![english] } else { values }
}
