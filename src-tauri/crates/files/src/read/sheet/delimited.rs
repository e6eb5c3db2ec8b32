//! CSV and its relatives, whichever character separates the fields.

use std::borrow::Cow;
use std::io::Read;

use csv::{ReaderBuilder, StringRecord};

use super::{Budget, Cells, SAMPLE, Sheet, commonest};
use crate::Error;

/// Of those that fit equally well the last wins, since commas are the likeliest to be part of a value.
const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];
/// Splits nothing, for a list with one column. Decoded text never holds it.
const NO_SEPARATOR: u8 = 0;
/// Read after the text. It is a record of its own unless an open quote swallows it.
const END: &str = "\n\u{1}";

pub(in crate::read) fn sheet(name: &str, text: &str, most_rows: usize) -> Result<Sheet, Error> {
    let (separator, text) = declared(text).unwrap_or_else(|| (separator(text), text));
    let quoted = read(name, &tightened(text, separator), separator, true, most_rows);
    // What writes tabs seldom quotes, so there a lone quote is part of the value.
    if quoted.is_err() && separator == b'\t' { read(name, text, separator, false, most_rows) } else { quoted }
}

fn read(name: &str, text: &str, separator: u8, quoting: bool, most_rows: usize) -> Result<Sheet, Error> {
    let mut budget = Budget::default();
    let mut cells = Cells::new(&mut budget);
    let mut reader = format(separator).quoting(quoting).from_reader(text.as_bytes().chain(END.as_bytes()));
    let (mut record, mut row) = (StringRecord::new(), 0);
    while (row as usize) < most_rows && reader.read_record(&mut record).map_err(std::io::Error::from)? {
        row += record.position().map_or(0, |position| empty_lines(text, position.byte() as usize));
        if record.as_slice().ends_with(END) {
            return Err(Error::Refused(format!(
                "Row {} of the table opens a quote (\") that is never closed, so the rest cannot be split into \
                 cells. Close or remove it. The row starts: {:.60}",
                row + 1,
                record.as_slice().lines().next().unwrap_or_default()
            )));
        } else if record.as_slice() != &END[1..] {
            (0..).zip(&record).try_for_each(|(column, field)| cells.put(row, column, field))?;
        }
        row += 1;
    }
    Ok(Sheet::new(name, cells))
}

/// How many the reader passes over at `offset`, where a record has just ended. A spreadsheet counts them as rows.
fn empty_lines(text: &str, offset: usize) -> u32 {
    let Some((before, after)) = text.split_at_checked(offset) else { return 0 };
    let start = before.trim_end_matches(['\r', '\n']).len();
    let breaks = &text[start..text.len() - after.trim_start_matches(['\r', '\n']).len()];
    let count = if breaks.len() > 1 { breaks.len() - breaks.matches("\r\n").count() } else { breaks.len() };
    count.saturating_sub(usize::from(start > 0)) as u32
}

fn format(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

/// Without the spaces that people type between a separator and an opening quote, which would make it plain text.
fn tightened(text: &str, separator: u8) -> Cow<'_, str> {
    let separator = char::from(separator);
    if !text.contains(&format!("{separator} \"")) {
        return text.into();
    }
    let pieces = text.split('"').enumerate().map(|(index, piece)| {
        let tight = piece.trim_end_matches(' ');
        if index % 2 == 0 && tight.ends_with(separator) { tight } else { piece }
    });
    pieces.collect::<Vec<_>>().join("\"").into()
}

/// Excel's first line of `sep=;`, and the text after it.
fn declared(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_once(['\r', '\n'])?;
    let rest = rest.strip_prefix('\n').filter(|_| text[line.len()..].starts_with('\r')).unwrap_or(rest);
    let (start, separator) = line.trim_matches('"').split_at_checked(4)?;
    separator.bytes().next().filter(|byte| byte.is_ascii() && start.eq_ignore_ascii_case("sep=")).zip(Some(rest))
}

/// The one that gives the most rows the same number of fields.
fn separator(text: &str) -> u8 {
    let fit = |separator: u8| {
        let records: Vec<_> = format(separator).from_reader(text.as_bytes()).records().take(SAMPLE).flatten().collect();
        let split: Vec<_> = records.iter().filter(|record| record.len() > 1).collect();
        let (_, agreeing) = commonest(&Vec::from_iter(split.iter().map(|record| record.len())))?;
        let is_decimal = |record: &&StringRecord| {
            let digits = |field: &str| field.trim_start_matches('-').bytes().all(|b| b.is_ascii_digit() || b == b'.');
            separator == b',' && record.len() == 2 && record.iter().all(digits)
        };
        let under_one_heading = split.len() < records.len() && split.iter().all(is_decimal);
        // Ragged rows count too, though for less. A quote left in a field shows that it was cut in the wrong place.
        let torn = split.iter().filter(|record| record.iter().any(|field| field.ends_with('"'))).count();
        (split.len() * 4 >= records.len() && !under_one_heading).then_some(split.len() * 2 + agreeing - torn)
    };
    let fitting = SEPARATORS.into_iter().filter_map(|separator| Some((separator, fit(separator)?)));
    fitting.max_by_key(|(_, fit)| *fit).map_or(NO_SEPARATOR, |(separator, _)| separator)
}
