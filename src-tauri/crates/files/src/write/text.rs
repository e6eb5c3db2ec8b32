//! Text as every format needs it: escaped, measured, and with its direction known.

use std::borrow::Cow;

use unicode_width::UnicodeWidthChar;

/// For XML and HTML, in an element or an attribute.
pub(super) fn escape(text: &str) -> Cow<'_, str> {
    quick_xml::escape::escape(printable(text))
}

/// Without the characters that XML cannot hold.
pub(super) fn printable(text: &str) -> Cow<'_, str> {
    let barred = |c: char| (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}');
    if text.contains(barred) { text.replace(barred, "").into() } else { text.into() }
}

/// In ems, and a little more than in Arial, since the reader's font is not known.
pub(super) fn ems(text: &str) -> f64 {
    let width = |c: char| match c {
        ' ' | 'i' | 'j' | 'l' | 'f' | 't' | 'I' | '.' | ',' | ':' | ';' | '\'' | '!' | '|' | '/' => 0.3,
        'r' | '-' | '(' | ')' => 0.36,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '—' | '…' => 0.92,
        _ if c.is_uppercase() => 0.72,
        _ => [0.0, 0.57, 1.02][c.width().unwrap_or(0).min(2)],
    };
    text.chars().map(width).sum()
}

/// The start of `text` that fits in `room` ems.
pub(super) fn shorten(text: &str, room: f64) -> String {
    if ems(text) <= room {
        return text.to_owned();
    }
    let mut left = room - ems("…");
    let kept = text.chars().take_while(|c| {
        left -= ems(c.encode_utf8(&mut [0; 4]));
        left >= 0.0
    });
    format!("{}…", kept.collect::<String>().trim_end())
}
