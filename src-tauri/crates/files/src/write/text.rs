//! Text as every format needs it: escaped, measured, and with its direction known.

use std::borrow::Cow;

use unicode_width::UnicodeWidthChar;

/// How much wider bold type is.
pub(super) const BOLD: f64 = 1.07;
/// Excel's limit.
const LONGEST_LINK: usize = 2000;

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

/// Such as "1 page" or "2 pages".
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Pieces between which a line may break: words with their spaces, and single East Asian characters.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|c: char| matches!(c, ' ' | '\n') || (!c.is_ascii() && c.width() == Some(2)))
}

/// A paragraph or a cell. A line feed in it breaks the line.
#[derive(Clone, Default)]
pub(super) struct Text(pub(super) Vec<Span>);

#[derive(Clone)]
pub(super) struct Span {
    pub(super) text: String,
    pub(super) style: Style,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Style {
    pub(super) bold: bool,
    pub(super) italic: bool,
    pub(super) struck: bool,
    pub(super) code: bool,
    pub(super) link: Option<String>,
}

/// The address, if a document may link to it.
pub(super) fn link_to(address: &str) -> Option<String> {
    let url = url::Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))?;
    // Office calls a file damaged if it cannot parse one of its links.
    let strict = |text: String, c: char| text.replace(c, &format!("%{:02X}", c as u8));
    Some(" \"<>\\^`{|}".chars().fold(url.into(), strict)).filter(|address| address.len() <= LONGEST_LINK)
}

impl Text {
    pub(super) fn new(text: &str, style: &Style) -> Self {
        let mut new = Self::default();
        new.push(text, style);
        new
    }

    pub(super) fn push(&mut self, text: &str, style: &Style) {
        let text = printable(text);
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.style == *style => last.text += &text,
            _ => self.0.push(Span { text: text.into_owned(), style: style.clone() }),
        }
    }

    /// Makes links of the web addresses in it.
    pub(super) fn push_linking(&mut self, mut text: &str, style: &Style) {
        while let Some(start) = ["https://", "http://"].iter().filter_map(|scheme| text.find(scheme)).min() {
            let (before, rest) = text.split_at(start);
            let ends = |c: char| c.is_whitespace() || "<>\"”".contains(c) || c.width() == Some(2);
            let word = rest.split(ends).next().unwrap_or(rest);
            let address = word.trim_end_matches(|c| ".,;!?'".contains(c) || (c == ')' && !word.contains('(')));
            self.push(before, style);
            self.push(address, &Style { link: style.link.clone().or_else(|| link_to(address)), ..style.clone() });
            text = &rest[address.len()..];
        }
        self.push(text, style);
    }

    pub(super) fn plain(&self) -> Cow<'_, str> {
        match &self.0[..] {
            [only] => only.text.as_str().into(),
            spans => spans.iter().map(|span| span.text.as_str()).collect::<String>().into(),
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.0.iter().all(|span| span.text.trim().is_empty())
    }

    pub(super) fn is_bold(&self) -> bool {
        !self.0.is_empty() && self.0.iter().all(|span| span.style.bold)
    }

    pub(super) fn is_right_to_left(&self) -> bool {
        unicode_bidi::get_base_direction(&*self.plain()) == unicode_bidi::Direction::Rtl
    }

    /// The text between two byte offsets.
    pub(super) fn slice(&self, range: std::ops::Range<usize>) -> Self {
        let (mut part, mut at) = (Self::default(), 0);
        for Span { text, style } in &self.0 {
            let within = |offset: usize| offset.saturating_sub(at).min(text.len());
            part.push(text.get(within(range.start)..within(range.end)).unwrap_or_default(), style);
            at += text.len();
        }
        part
    }

    pub(super) fn trimmed(&self) -> Self {
        let plain = self.plain();
        self.slice(plain.len() - plain.trim_start().len()..plain.trim_end().len())
    }

    /// The offset at which each line starts, when lines are `room` ems long.
    pub(super) fn line_starts(&self, room: f64) -> Vec<usize> {
        let (mut starts, mut at, mut used) = (vec![0], 0, 0.0);
        for Span { text, style } in &self.0 {
            let width = |text: &str| match style {
                Style { code: true, .. } => ems(text).max(text.chars().count() as f64 * 0.61),
                Style { bold: true, .. } => ems(text) * BOLD,
                _ => ems(text),
            };
            for word in words(text) {
                let too_long = width(word.trim_end()) > room;
                for piece in word.split_inclusive(|_| too_long) {
                    if used > 0.0 && used + width(piece.trim_end()) > room {
                        starts.push(at);
                        used = 0.0;
                    }
                    (at, used) = (at + piece.len(), used + width(piece));
                }
                if word.ends_with('\n') {
                    starts.push(at);
                    used = 0.0;
                }
            }
        }
        starts
    }

    /// Takes off the first `lines` lines.
    pub(super) fn take_lines(&mut self, lines: usize, room: f64) -> Self {
        let Some(&cut) = self.line_starts(room).get(lines) else { return std::mem::take(self) };
        let head = self.slice(0..self.plain()[..cut].trim_end().len());
        *self = self.slice(cut..usize::MAX);
        head
    }
}
