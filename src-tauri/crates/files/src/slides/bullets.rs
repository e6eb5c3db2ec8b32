//! The mark in front of a paragraph: a bullet, or its number in a list.

use crate::xml::{Element, Node};

const ROMAN: [(&str, usize); 13] = [
    ("m", 1000),
    ("cm", 900),
    ("d", 500),
    ("cd", 400),
    ("c", 100),
    ("xc", 90),
    ("l", 50),
    ("xl", 40),
    ("x", 10),
    ("ix", 9),
    ("v", 5),
    ("iv", 4),
    ("i", 1),
];
const LAST_START: usize = 32_767;

/// For each level, the number that its list started at and how many paragraphs it has had.
#[derive(Default)]
pub(super) struct Numbering([(usize, usize); 9]);

impl Numbering {
    /// `chain` holds the paragraph's properties, then those that it inherits.
    pub(super) fn mark(&mut self, level: usize, chain: &[Node]) -> Option<String> {
        let kinds = ["buNone", "buChar", "buAutoNum", "buBlip"];
        let bullet = chain.iter().flat_map(Node::children).find(|child| kinds.contains(&child.name()));
        let (started_at, counted) = self.0[level];
        self.0[level..].fill((0, 0));
        let bullet = bullet?;
        match bullet.name() {
            "buNone" => None,
            "buAutoNum" => {
                let start = (bullet.number("startAt").unwrap_or(1.0) as usize).clamp(1, LAST_START);
                let before = if start == started_at { counted } else { 0 };
                self.0[level] = (start, before + 1);
                Some(numbered(bullet.attribute("type").unwrap_or_default(), start + before))
            }
            _ => {
                let font = chain.iter().find_map(|properties| properties.at("buFont")?.attribute("typeface"));
                let mark = bullet.attribute("char").and_then(|mark| mark.chars().next()).unwrap_or('•');
                Some(in_unicode(mark, font.unwrap_or_default()).to_string())
            }
        }
    }
}

fn numbered(scheme: &str, number: usize) -> String {
    let mut digits = String::new();
    if scheme.starts_with("alpha") {
        digits = char::from(b'a' + ((number - 1) % 26) as u8).to_string().repeat(number.div_ceil(26).min(9));
    } else if scheme.starts_with("roman") {
        ROMAN.iter().fold(number, |left, (letters, value)| {
            digits += &letters.repeat(left / value);
            left % value
        });
    } else {
        digits = number.to_string();
    }
    let digits = if scheme.contains("Uc") { digits.to_uppercase() } else { digits };
    match scheme {
        _ if scheme.ends_with("ParenBoth") => format!("({digits})"),
        _ if scheme.ends_with("ParenR") => format!("{digits})"),
        _ if scheme.ends_with("Plain") => digits,
        _ => format!("{digits}."),
    }
}

/// Symbol fonts draw bullets in the place of letters, and few systems have them.
fn in_unicode(mark: char, font: &str) -> char {
    let code = u32::from(mark);
    let is_symbol = (0xF000..0xF100).contains(&code) || (code < 0x100 && font.contains("dings"));
    match code & 0xFF {
        _ if !is_symbol => mark,
        0x6C => '●',
        0x6E => '■',
        0x71 => '❑',
        0x75 | 0x76 => '❖',
        0xA7 => '▪',
        0xD8 => '➢',
        0xFC => '✓',
        0x2D => '–',
        _ => '•',
    }
}
