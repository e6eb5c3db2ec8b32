//! What is put in a cell, as the XML that holds it.

use jiff::civil::{DateTime, Time, date};
use quick_xml::escape::escape;

use super::Content;
use super::styles::{DATE, DATE_AND_TIME, Styles};
use crate::Error;
use crate::edit::refuse;
use crate::edit::splice::writable;

/// In UTF-16 units, as in Excel.
const LONGEST_TEXT: usize = 32_767;
/// A cell rounds a longer number, which is then likely to be an id.
const EXACT_DIGITS: usize = 15;

pub(super) struct Writer<'a> {
    pub styles: Styles<'a>,
    /// The workbook counts its days from 1904, as old Macs did.
    pub from_1904: bool,
}

impl Writer<'_> {
    /// The attributes and the children of a cell. `p` is the prefix of the sheet's elements.
    pub(super) fn cell(&mut self, content: &Content, mut style: usize, p: &str) -> Result<(String, String), Error> {
        let value = |value: f64| format!("<{p}v>{value}</{p}v>");
        let text =
            |text| Ok::<_, Error>(format!(r#"<{p}is><{p}t xml:space="preserve">{}</{p}t></{p}is>"#, stored(text)?));
        let (kind, children) = match content {
            Content::Formula(formula) => ("n", format!("<{p}f>{}</{p}f>", escape(formula))),
            Content::Number(number) => ("n", value(*number)),
            Content::Typed(typed) | Content::Text(typed) if typed.is_empty() => ("n", String::new()),
            Content::Text(plain) => ("inlineStr", text(plain)?),
            Content::Typed(typed) if self.styles.is_text(style) => ("inlineStr", text(typed)?),
            Content::Typed(typed) => match Typed::of(typed.trim()) {
                Typed::Number(number) => ("n", value(number)),
                Typed::Truth(truth) => ("b", value(u8::from(truth).into())),
                Typed::Moment(moment) => match self.dated(moment, style) {
                    Some((days, dated)) => {
                        style = dated;
                        ("n", value(days))
                    }
                    None => ("inlineStr", text(typed)?),
                },
                Typed::Text => ("inlineStr", text(typed)?),
            },
        };
        Ok((format!(r#"s="{style}" t="{kind}""#), children))
    }

    /// Its number and its style. Nothing for a date before those that the workbook can hold.
    fn dated(&mut self, moment: DateTime, style: usize) -> Option<(f64, usize)> {
        // Before March 1900, spreadsheets disagree by a day.
        let (zero, first) = if self.from_1904 { (date(1904, 1, 1), 0.0) } else { (date(1899, 12, 30), 61.0) };
        let days = Some(moment.duration_since(zero.into()).as_secs_f64() / 86_400.0).filter(|days| *days >= first)?;
        Some((days, self.styles.for_date(style, if moment.time() == Time::midnight() { DATE } else { DATE_AND_TIME })?))
    }
}

enum Typed {
    Number(f64),
    Truth(bool),
    Moment(DateTime),
    Text,
}

impl Typed {
    fn of(text: &str) -> Self {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_plain = digits.chars().all(|c| c.is_ascii_digit() || c == '.')
            && digits.find('.').unwrap_or(digits.len()) <= EXACT_DIGITS;
        let is_code = digits.starts_with('0') && digits.len() > 1 && !digits.starts_with("0.");
        let shape = text.replace(|c: char| c.is_ascii_digit(), "0").replace(' ', "T");
        let is_iso = ["0000-00-00", "0000-00-00T00:00", "0000-00-00T00:00:00"].contains(&shape.as_str());
        match (text.parse(), text.to_lowercase().parse(), text.parse()) {
            (Ok(number), ..) if is_plain && !is_code => Self::Number(number),
            (_, Ok(truth), _) => Self::Truth(truth),
            (.., Ok(moment)) if is_iso => Self::Moment(moment),
            _ => Self::Text,
        }
    }
}

/// Text as a workbook's XML holds it, where `_x0041_` would be read as a letter.
pub(super) fn stored(text: &str) -> Result<String, Error> {
    if text.encode_utf16().count() > LONGEST_TEXT {
        return refuse(format!("A cell holds {LONGEST_TEXT} characters at most."));
    }
    let (text, mut stored) = (writable(text)?, String::new());
    for (at, c) in text.char_indices() {
        stored.push(c);
        if let [b'_', b'x', code @ .., b'_'] = text.as_bytes().get(at..at + 7).unwrap_or_default()
            && code.iter().all(u8::is_ascii_hexdigit)
        {
            stored += "x005F_";
        }
    }
    Ok(escape(stored).into_owned())
}
