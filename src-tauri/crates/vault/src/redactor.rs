//! Takes known secrets out of text, in the spellings that pages, addresses and JSON give them.

use std::fmt::Write;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine as _};
use parking_lot::RwLock;
use regex::{Regex, RegexBuilder};
use secrecy::{ExposeSecret, SecretString};

const MASK: &str = "••••••";
/// A shorter secret is masked only as a whole word, or it would garble every page.
const DISTINCTIVE: usize = 6;
/// Text that was cut within this range of a secret's characters is masked too.
const CUTS: std::ops::Range<usize> = 4..40;

/// Clones share their secrets.
#[derive(Clone, Default)]
pub struct Redactor(Arc<RwLock<Vec<Known>>>);

struct Known {
    secret: SecretString,
    spellings: Option<Regex>,
}

impl Redactor {
    pub fn add(&self, secret: &SecretString) {
        // A page that echoes a secret unescaped loses whatever in it looks like a tag.
        let mut pieces = secret.expose_secret().split('<');
        let start = pieces.next().unwrap_or_default().to_owned();
        let untagged = pieces.filter_map(|piece| piece.split_once('>')).fold(start, |text, (_, rest)| text + rest);
        if untagged.chars().count() >= DISTINCTIVE {
            self.add_exactly(&untagged.into());
        }
        self.add_exactly(secret);
    }

    fn add_exactly(&self, secret: &SecretString) {
        let (text, mut known) = (secret.expose_secret(), self.0.write());
        if text.trim().is_empty() || known.iter().any(|known| known.secret.expose_secret() == text) {
            return;
        }
        let spellings = RegexBuilder::new(&pattern(text)).case_insensitive(true).size_limit(1 << 26).build().ok();
        known.push(Known { secret: secret.clone(), spellings });
        // One secret may be the start of another.
        known.sort_by_key(|known| std::cmp::Reverse(known.secret.expose_secret().len()));
    }

    pub fn redact(&self, text: &str) -> String {
        self.0.read().iter().fold(text.to_owned(), |text, Known { secret, spellings }| match spellings {
            Some(spellings) => spellings.replace_all(&text, MASK).into_owned(),
            None => text.replace(secret.expose_secret(), MASK),
        })
    }

    pub fn finds_in(&self, text: &str) -> bool {
        self.redact(text) != text
    }

    pub fn is_empty(&self) -> bool {
        self.0.read().is_empty()
    }
}

fn pattern(secret: &str) -> String {
    let characters: Vec<String> = secret.trim().chars().map(spellings_of).collect();
    if characters.len() < DISTINCTIVE {
        return format!(r"\b{{start-half}}{}\b{{end-half}}", characters.concat());
    }
    let (mut pattern, mut open) = (String::new(), 0);
    for (index, character) in characters.iter().enumerate() {
        if CUTS.contains(&index) {
            pattern += "(?:(?:%[0-9a-f]?)?…|";
            open += 1;
        }
        // A page may put each character in a box of its own, or in bold, which reads as Markdown.
        pattern += if index == 0 { "" } else { r"[\s\u{200b}*_`|]*" };
        pattern += character;
    }
    let hex: String = secret.bytes().fold(String::new(), |hex, byte| format!("{hex}{byte:02x}"));
    format!("{pattern}{}|{hex}|{}", ")".repeat(open), base64_spellings(secret).join("|"))
}

fn spellings_of(character: char) -> String {
    let plain = regex::escape(character.encode_utf8(&mut [0; 4]));
    if character.is_ascii_alphanumeric() {
        return plain;
    }
    let number = u32::from(character);
    let mut spellings = format!(r"(?:\\*{plain}|&#0*{number};|&#x0*{number:x};|");
    for byte in character.to_string().bytes() {
        let _ = write!(spellings, "%(?:25)*{byte:02x}");
    }
    spellings.push('|');
    for unit in character.encode_utf16(&mut [0; 2]) {
        let _ = write!(spellings, r"\\+u{unit:04x}");
    }
    spellings
        + match character {
            ' ' => r"|\+|%2b|)",
            '&' => "|&amp;)",
            '<' => "|&lt;)",
            '>' => "|&gt;)",
            '"' => "|&quot;)",
            '\'' => "|&apos;)",
            _ => ")",
        }
}

/// Within longer text, such as `name:password`, a secret can start at any of three places in a Base64 group.
fn base64_spellings(secret: &str) -> [String; 3] {
    [0, 1, 2].map(|offset| {
        let bytes = [&[0; 2][..offset], secret.as_bytes()].concat();
        let encoded = BASE64_STANDARD_NO_PAD.encode(&bytes);
        // The characters at both ends also depend on the secret's neighbours.
        let own = &encoded[(offset * 8).div_ceil(6)..bytes.len() * 8 / 6];
        format!("(?-i:{})", own.replace('+', "(?:[+-]|%2B)").replace('/', "(?:[/_]|%2F)"))
    })
}

#[cfg(test)]
mod tests {
    use base64::prelude::BASE64_STANDARD;

    use super::*;

    fn redact(secret: &str, text: &str) -> String {
        let redactor = Redactor::default();
        redactor.add(&secret.into());
        redactor.redact(text)
    }

    #[test]
    fn every_usual_spelling_is_masked() {
        for spelling in [
            "tulip \"é&_42",
            "TULIP \"É&_42",
            "tulip+%22%C3%A9%26_42",
            "tulip%2520%2522%25C3%25A9%2526_42",
            r#"tulip \"\u00e9&\_42"#,
            "tulip &quot;&#233;&amp;_42",
            "t u l i p\n\" é & _ 4 2",
            "74756c69702022c3a9265f3432",
            "tulip+%2…",
            "tu**lip** \"é\\&\\_4`2",
        ] {
            assert_eq!(redact("tulip \"é&_42", &format!("a={spelling};")), "a=••••••;", "{spelling}");
        }
    }

    #[test]
    fn base64_is_masked_wherever_the_secret_starts() {
        for name in ["", "a:", "ab:", "abc:"] {
            let left = redact("tulip-harbour-42", &BASE64_STANDARD.encode(format!("{name}tulip-harbour-42")));
            assert!(left.trim_end_matches('=').replace(MASK, "").len() <= 7, "{left}");
        }
    }

    #[test]
    fn an_unescaped_echo_is_masked() {
        assert_eq!(redact("tulip<b>42<i", "Wrong: tulip42"), "Wrong: ••••••");
    }

    #[test]
    fn other_text_is_left_alone() {
        assert_eq!(redact("tulip-harbour", "A tulip by the harbour"), "A tulip by the harbour");
        assert_eq!(redact("1234", "Order 512345, PIN 1234."), "Order 512345, PIN ••••••.");
        assert_eq!(redact(&"é".repeat(1000), &"É".repeat(1000)), MASK);
    }
}
