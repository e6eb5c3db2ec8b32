//! What a PDF's font says of each code in a string: its letters and its width.

use std::collections::BTreeMap;

use lopdf::{Dictionary, Document, Encoding, Object};

const LARGEST_MAP: usize = 4_000_000;
const MOST_WIDTHS: usize = 1 << 16;
/// A ligature has a few letters, but a map may claim any number.
const LONGEST_GLYPH: usize = 64;

pub(super) struct Font<'a> {
    encoding: Option<Encoding<'a>>,
    /// In bytes.
    pub(super) code_length: usize,
    /// From the first code of each range to its last, and their width in units of the font's size.
    widths: BTreeMap<u32, (u32, f32)>,
    default_width: Option<f32>,
}

impl<'a> Font<'a> {
    pub(super) fn new(document: &'a Document, font: &'a Dictionary) -> Self {
        let resolve = |object: &'a Object| document.dereference(object).map_or(object, |(_, object)| object);
        let list = |of: &'a Dictionary, key: &[u8]| {
            let items = of.get_deref(key, document).and_then(Object::as_array);
            items.into_iter().flatten().map(resolve)
        };
        let number = |of: &Dictionary, key: &[u8]| of.get_deref(key, document).and_then(Object::as_float).ok();
        let scale = list(font, b"FontMatrix").next().and_then(|scale| scale.as_float().ok()).unwrap_or(0.001);
        let each = |first: f32, widths: &'a [Object]| {
            let widths = widths.iter().map(move |width| resolve(width).as_float().unwrap_or(0.0) * scale);
            (first as u32..u32::MAX).zip(widths).map(|(code, width)| (code, (code, width))).take(MOST_WIDTHS)
        };
        let encoding = font.get_font_encoding_with_limit(document, LARGEST_MAP).ok();
        let Some(inner) = list(font, b"DescendantFonts").next().and_then(|inner| inner.as_dict().ok()) else {
            let widths = font.get_deref(b"Widths", document).and_then(Object::as_array).map_or(&[][..], Vec::as_slice);
            let widths = each(number(font, b"FirstChar").unwrap_or(0.0), widths).take(256).collect();
            let name = font.get(b"BaseFont").and_then(Object::as_name).unwrap_or_default();
            return Self {
                encoding,
                code_length: 1,
                widths,
                default_width: name.starts_with(b"Courier").then_some(0.6),
            };
        };
        let (mut widths, mut items) = (BTreeMap::new(), list(inner, b"W"));
        while let Some((Ok(first), next)) = items.next().map(Object::as_float).zip(items.next()) {
            match next {
                _ if widths.len() > MOST_WIDTHS => break,
                Object::Array(listed) => widths.extend(each(first, listed)),
                last => {
                    let width = items.next().and_then(|width| width.as_float().ok()).unwrap_or(0.0);
                    widths.insert(first as u32, (last.as_float().unwrap_or(first) as u32, width * scale));
                }
            }
        }
        // For want of a map the library falls back on a Latin table, which would make up letters.
        let encoding = encoding.filter(|encoding| !matches!(encoding, Encoding::OneByteEncoding(_)));
        Self { encoding, code_length: 2, widths, default_width: Some(number(inner, b"DW").unwrap_or(1000.0) * scale) }
    }

    pub(super) fn glyph(&self, code: &[u8]) -> (String, f32) {
        let text = self.encoding.as_ref().and_then(|encoding| encoding.bytes_to_string(code).ok());
        let text =
            text.filter(|text| text.len() <= LONGEST_GLYPH).unwrap_or_else(|| char::REPLACEMENT_CHARACTER.into());
        let code = code.iter().fold(0, |code, byte| code << 8 | u32::from(*byte));
        let range = self.widths.range(..=code).next_back().filter(|(_, (last, _))| code <= *last);
        let width = range.map(|(_, (_, width))| *width).or(self.default_width).unwrap_or_else(|| usual_width(&text));
        (text, width)
    }
}

/// The standard fonts come without widths. These are near enough to tell where a word ends.
fn usual_width(text: &str) -> f32 {
    match text.chars().next().unwrap_or(' ') {
        'i' | 'j' | 'l' | '\'' => 0.23,
        ' ' | '.' | ',' | ':' | ';' | '!' | '/' | 'f' | 't' | 'I' => 0.28,
        'r' | '(' | ')' | '-' => 0.33,
        'm' | 'M' | 'W' | '%' | '@' => 0.87,
        'w' | 'A'..='Z' => 0.7,
        _ => 0.54,
    }
}
