//! Turns placed glyphs into lines of words, in the order in which they are read.

use std::collections::HashMap;

use unicode_bidi::{BidiClass, BidiInfo, Level, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

/// Distances, in units of the font's size.
const WORD_GAP: f32 = 0.15;
const COLUMN_GAP: f32 = 0.9;
/// Justified text stretches its spaces.
const WIDEST_SPACE: f32 = 1.5;
const SAME_LINE: f32 = 0.6;
const SAME_PLACE: f32 = 0.08;
const PARAGRAPH_GAP: f32 = 1.7;
const LONGEST_AMOUNT: usize = 24;

pub(super) struct Glyph {
    pub(super) text: String,
    pub(super) start: f32,
    pub(super) end: f32,
    pub(super) baseline: f32,
    pub(super) size: f32,
}

/// Lines keep the order in which they were drawn, which follows columns. An empty one parts paragraphs.
pub(super) fn lines(glyphs: Vec<Glyph>) -> Vec<String> {
    let mut drawn: Vec<Vec<Glyph>> = Vec::new();
    for glyph in with_marks_attached(glyphs) {
        let is_level = |last: &Glyph| (last.baseline - glyph.baseline).abs() <= SAME_LINE * last.size.max(glyph.size);
        match drawn.last_mut().filter(|line| line.last().is_some_and(is_level)) {
            Some(line) => line.push(glyph),
            None => drawn.push(vec![glyph]),
        }
    }
    let (mut lines, mut above) = (Vec::new(), None::<f32>);
    for line in with_amounts_beside_labels(drawn) {
        let Glyph { baseline, size, .. } = line[0];
        let text = spell(line);
        if !text.is_empty() {
            let apart = above.replace(baseline).is_some_and(|above| (above - baseline).abs() > PARAGRAPH_GAP * size);
            lines.extend(apart.then(String::new).into_iter().chain([text]));
        }
    }
    lines
}

/// An accent that is drawn by itself joins its letter. In right-to-left text that may be drawn before or after it.
fn with_marks_attached(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let (mut letters, mut waiting) = (Vec::<Glyph>::new(), Vec::<Glyph>::new());
    for mut glyph in glyphs.into_iter().filter(|glyph| !glyph.text.is_empty()) {
        if glyph.text.chars().all(|c| bidi_class(c) == BidiClass::NSM) {
            waiting.push(glyph);
            continue;
        }
        for mark in waiting.drain(..) {
            let distance = |letter: &Glyph| {
                (letter.start - mark.start).max(mark.start - letter.end) + (letter.baseline - mark.baseline).abs()
            };
            let stays = |last: &&mut Glyph| !is_right_to_left(&glyph) || distance(last) < distance(&glyph);
            match letters.last_mut().filter(stays) {
                Some(last) => last.text.push_str(&mark.text),
                None => glyph.text.push_str(&mark.text),
            }
        }
        letters.push(glyph);
    }
    letters.last_mut().into_iter().for_each(|last| last.text.extend(waiting.drain(..).map(|mark| mark.text)));
    letters
}

/// Invoices are often drawn as a blank form first, and its figures afterwards.
fn with_amounts_beside_labels(drawn: Vec<Vec<Glyph>>) -> Vec<Vec<Glyph>> {
    let (mut lines, mut by_height) = (Vec::<Vec<Glyph>>::new(), HashMap::<i32, usize>::new());
    for line in drawn {
        let digits = line.iter().filter(|glyph| glyph.text.starts_with(|c: char| c.is_ascii_digit())).count();
        let is_amount = line.len() <= LONGEST_AMOUNT && digits * 2 >= line.len();
        let height = line[0].baseline.round() as i32;
        let is_left = |label: &&usize| lines[**label].last().is_some_and(|last| last.end < line[0].start);
        match by_height.get(&height).filter(|_| is_amount).filter(is_left) {
            Some(label) => lines[*label].extend(line),
            None => {
                by_height.insert(height, lines.len());
                lines.push(line);
            }
        }
    }
    lines
}

fn spell(mut line: Vec<Glyph>) -> String {
    let mixed = line.iter().any(is_right_to_left);
    if mixed {
        line.sort_by(|a, b| a.start.total_cmp(&b.start));
    }
    let mut words: Vec<_> = line.chunk_by(|a, b| b.start > a.start && (b.start - a.end).abs() < a.size / 2.0).collect();
    words.sort_by(|a, b| a[0].start.total_cmp(&b[0].start));
    // Bold is sometimes faked by drawing text twice.
    let same = |a: &Glyph, b: &Glyph| a.text == b.text && (a.start - b.start).abs() < SAME_PLACE * a.size;
    words.dedup_by(|a, b| a.len() == b.len() && a.iter().zip(*b).all(|(a, b)| same(a, b)));
    let (mut pieces, mut last, mut spaced) = (Vec::new(), None::<&Glyph>, false);
    for glyph in words.into_iter().flatten() {
        if glyph.text.trim().is_empty() {
            spaced = true;
            continue;
        }
        match last.replace(glyph).map(|last| (last, (glyph.start - last.end) / last.size.max(glyph.size))) {
            Some((last, _)) if same(last, glyph) => continue,
            Some((_, gap)) if gap > if spaced { WIDEST_SPACE } else { COLUMN_GAP } => pieces.push("\t"),
            Some((_, gap)) if gap > WORD_GAP || spaced => pieces.push(" "),
            _ => {}
        }
        spaced = false;
        pieces.push(glyph.text.as_str());
    }
    let text = if mixed { in_logical_order(pieces) } else { pieces.concat() };
    let mut plain = String::with_capacity(text.len());
    for c in text.chars().filter(|c| *c == '\t' || !c.is_control()) {
        match c {
            // Ligatures, the shaped forms of Arabic, and radicals that share a glyph with a Chinese character.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2e80}'..='\u{2fdf}' => plain.extend(c.nfkc()),
            c => plain.push(c),
        }
    }
    if plain.is_ascii() { plain } else { plain.nfc().collect() }
}

fn is_right_to_left(glyph: &Glyph) -> bool {
    glyph.text.chars().any(|c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL))
}

/// Undoes the reordering of right-to-left text, given its pieces from left to right.
fn in_logical_order(mut pieces: Vec<&str>) -> String {
    let first = |piece: &&str| piece.chars().next().unwrap_or(' ');
    let directions = pieces.iter().filter_map(|piece| match bidi_class(first(piece)) {
        BidiClass::R | BidiClass::AL => Some(true),
        class => (class == BidiClass::L).then_some(false),
    });
    // A line runs the way that both its ends do, or else the way that most of it does.
    let leftwards = match directions.collect::<Vec<_>>()[..] {
        [left, .., right] if left == right => left,
        ref all => all.iter().filter(|leftwards| **leftwards).count() * 2 >= all.len(),
    };
    // Numbers and punctuation take their direction from what is read before them.
    if leftwards {
        pieces.reverse();
    }
    let letters: String = pieces.iter().map(first).collect();
    let info = ParagraphBidiInfo::new(&letters, Some(if leftwards { Level::rtl() } else { Level::ltr() }));
    let mut order = BidiInfo::reorder_visual(&info.reordered_levels_per_char(0..letters.len()));
    if leftwards {
        order.reverse();
    }
    order.into_iter().map(|index| pieces[index]).collect()
}
