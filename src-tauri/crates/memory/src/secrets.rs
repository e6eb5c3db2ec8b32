//! Finding what looks like a password, a key, a one-time code or a card number, by its shape and the words before it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The same as the vault's, so that text from which a known secret was taken counts as holding one.
const MASK: &str = "••••••";

const LABELLED: &str = r"(?xi-u)
    \b(?<owner>(?:my|our)\ (?:[a-z.-]+\ ){0,2})?
    (?: pass(?:word|wort|phrase|code) | pwd | pin(?:\ number)? | cv[vc]2? | otp | token | secret(?:\ key)?
      | (?:api|access|private|licen[cs]e)[\ _-]?key | mot\ de\ passe
      | (?:one[\ -]time|verification|security|recovery|backup|login|access|sms|2fa|authenticat(?:or|ion))\ code )\b
    (?<link> \ (?:for|on|at|of)(?:\ [a-z0-9.@/:-]*[a-z0-9]){1,3}?(?::|\ is|\ was)\ +
      | [*_\x22']*\ ?[:=][*_]*\ * | \ (?:is|was|ist|to)(?:\ now)?:?\ + | \ + )";
const KEY: &str = r"(?x-u)
    \b(?: (?:sk|pk|rk|ghp|gho|ghs|github_pat|glpat|xox[a-z]|hf)[-_] | AKIA | AIza | eyJ ) [A-Za-z0-9_.-]{16,}
    | [A-Za-z0-9]{20,}";
const CARD: &str = r"(?x-u)
    \b(?: [2-6]\d{3}(?:[\ -]?\d{4}){3} | 3\d{3}[\ -]?\d{6}[\ -]?\d{4,5} | [2-6]\d{12,18} )\b";
const CODE: &str = r"(?i-u)\b(?<kind>[a-z]+ )?code(?: is| was)?:? (?<code>\d{6,8}|\d{3}[ -]\d{3})\b";
const ADDRESS: &str = r#"(?x)
    (?: (?<scheme>(?i-u:https?)://) (?:[^\s/@]+@)? (?<place>[^\s?\#;<>"]+)
      | (?<bare>(?-u:[A-Za-z0-9-]+\.[A-Za-z]{2,}(?::\d+)?)/[^\s?\#;<>"]*) )
    (?:[?\#;][^\s<>")\]]*[^\s<>")\].,!?])?"#;

/// Kinds of code that open nothing. In India a PIN code is a postcode.
const PUBLIC_CODES: [&str; 10] = ["post", "postal", "zip", "pin", "sort", "area", "error", "product", "item", "tariff"];
/// What is said of a password, rather than being one.
const STATES: &str = "a an the not never only always also in on at for with from use see required needed optional \
    wrong incorrect invalid expired missing saved stored hidden asked sent shown rejected refused accepted changed \
    reset empty valid case-sensitive none";

static PATTERNS: LazyLock<[Option<Regex>; 5]> =
    LazyLock::new(|| [LABELLED, KEY, CARD, CODE, ADDRESS].map(|pattern| Regex::new(pattern).ok()));

/// Masks secrets, and takes from each address its query, fragment and password.
pub fn scrub(text: &str) -> String {
    mask(&bare_addresses(text))
}

pub(crate) fn bare_addresses(text: &str) -> String {
    let [.., Some(address)] = &*PATTERNS else { return text.to_owned() };
    address.replace_all(text, "$scheme$place$bare").into_owned()
}

pub(crate) fn finds_in(text: &str) -> bool {
    text.contains(MASK) || !secrets_in(text).is_empty()
}

pub(crate) fn mask(text: &str) -> String {
    let (mut masked, mut done) = (String::new(), 0);
    for secret in secrets_in(text) {
        if secret.start >= done {
            masked += &text[done..secret.start];
            masked += MASK;
        }
        done = done.max(secret.end);
    }
    masked + &text[done..]
}

/// In the order of their starts. They may overlap.
fn secrets_in(text: &str) -> Vec<Range<usize>> {
    let [Some(labelled), Some(key), Some(card), Some(code), _] = &*PATTERNS else {
        return std::iter::once(0..text.len()).collect();
    };
    let is_public = |found: &Captures| {
        found.name("kind").is_some_and(|kind| PUBLIC_CODES.contains(&kind.as_str().trim().to_lowercase().as_str()))
    };
    let mut found = Vec::from_iter(labelled.captures_iter(text).filter_map(|label| value_after(&label, text)));
    found.extend(key.find_iter(text).filter(|key| is_mixed(key.as_str())).map(|key| key.range()));
    found.extend(card.find_iter(text).filter(|card| passes_luhn(card.as_str())).map(|card| card.range()));
    let codes = code.captures_iter(text).filter(|found| !is_public(found));
    found.extend(codes.filter_map(|found| Some(found.name("code")?.range())));
    found.sort_by_key(|range| range.start);
    found
}

/// "The password is tulip" gives one away. "The password is asked for twice" does not.
fn value_after(label: &Captures, text: &str) -> Option<Range<usize>> {
    let (start, link) = (label.get(0)?.end(), label.name("link")?.as_str().trim());
    let rest = text[start..].lines().next()?;
    let clause = [". ", ", ", "; ", " and "].iter().filter_map(|end| rest.find(end)).min().unwrap_or(rest.len());
    let clause = rest[..clause].trim_end_matches(['.', ' ']);
    let word = clause.split(' ').next()?;
    let bare = word.trim_end_matches([',', ';', ':', ')', '!', '?']);
    let is_odd = bare.contains(|c: char| c.is_ascii_digit() || "!@#$%^&*+".contains(c)) && bare.len() >= 3;
    let is_quoted = word.starts_with(['"', '\'', '`', '“', '‘']);
    let is_plain = bare.is_empty() || STATES.split_whitespace().any(|state| state.eq_ignore_ascii_case(bare));
    let is_given = link.contains([':', '=']) || label.name("owner").is_some() || word == clause;
    let length = match link {
        _ if is_plain => return None,
        "" | "to" if !is_odd && !is_quoted => return None,
        // Digits come in groups, and a passphrase in words.
        _ if is_odd && bare.contains(|c: char| !c.is_ascii_digit()) && !is_quoted => word.len(),
        _ if is_odd || is_quoted || is_given => clause.len(),
        _ => return None,
    };
    Some(start..start + length)
}

fn is_mixed(text: &str) -> bool {
    let has = |kind: fn(&char) -> bool| text.chars().filter(kind).count();
    has(char::is_ascii_alphabetic) >= 2 && (has(char::is_ascii_digit) >= 2 || has(char::is_ascii_uppercase) >= 8)
}

fn passes_luhn(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10)).enumerate();
    let sum: u32 = digits.map(|(index, digit)| if index % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit }).sum();
    sum.is_multiple_of(10)
}
