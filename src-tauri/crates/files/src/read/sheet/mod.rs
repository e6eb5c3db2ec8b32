//! A table of cells as the person sees them, with its title and header told apart from its rows.

pub(super) mod delimited;
pub(super) mod excel;
pub(super) mod ods;
mod rows;

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;
pub use rows::Rows;
pub(super) use rows::{Budget, Cells};

use super::markdown::{check_length, push_row, push_rule};
use crate::Error;

/// How many rows are looked at to find the header and the numeric columns.
const SAMPLE: usize = 200;
const LONGEST_PREAMBLE: usize = 30;

pub struct Sheet {
    pub name: String,
    /// The lines above the header, such as a title.
    pub preamble: Vec<String>,
    /// As long as every row, and empty only for an empty sheet.
    pub header: Vec<String>,
    /// For each column, whether it holds amounts.
    pub numeric: Vec<bool>,
    /// Those below the header. Rows and columns with nothing in them are left out.
    pub rows: Rows,
    pub hidden: bool,
    /// It is a workbook's, so its cells have names such as B7.
    addressed: bool,
}

impl Sheet {
    pub(super) fn new(name: &str, cells: Cells) -> Self {
        let mut rows = cells.finish();
        let above = header_place(&rows);
        let line = |place| Vec::from_iter(rows.filled(place).map(|(_, text)| text)).join(" ");
        let preamble = (0..above).map(line).collect();
        let header = rows.get(above).unwrap_or_default().into_iter().map(str::to_owned).collect();
        rows.set_aside(above + 1);
        let numeric = numeric_columns(&rows);
        Self { name: name.to_owned(), preamble, header, numeric, rows, hidden: false, addressed: false }
    }

    fn of_workbook(name: &str, cells: Cells, hidden: bool) -> Self {
        Self { hidden, addressed: true, ..Self::new(name, cells) }
    }

    pub(super) fn write_markdown(&self, out: &mut String) -> Result<(), Error> {
        let (rows, above) = (&self.rows, self.preamble.len());
        if self.addressed {
            let _ = writeln!(out, "## Sheet: {}{}\n", self.name, if self.hidden { " (hidden)" } else { "" });
        }
        if self.header.is_empty() {
            out.push_str(if self.addressed { "(empty)\n\n" } else { "" });
            return Ok(());
        }
        for (place, line) in self.preamble.iter().enumerate() {
            let number = rows.number_at(place);
            let named = rows.filled(place).map(|(column, text)| format!("{}{number}: {text}", letters(column)));
            let _ =
                writeln!(out, "{}\n", if self.addressed { Vec::from_iter(named).join(" · ") } else { line.clone() });
        }
        let mut header = self.header.clone();
        if self.addressed {
            header
                .iter_mut()
                .enumerate()
                .for_each(|(column, text)| *text = format!("{}: {text}", rows.letters(column)));
            header.insert(0, format!("Row {}", rows.number_at(above)));
        }
        push_row(out, header.iter().map(String::as_str));
        push_rule(out, header.len());
        for (index, cells) in rows.iter().enumerate() {
            let number = self.addressed.then(|| rows.number(index).to_string());
            push_row(out, number.as_deref().into_iter().chain(cells));
            check_length(out.len())?;
        }
        out.push('\n');
        Ok(())
    }
}

/// The first row that is about as full as most are.
fn header_place(rows: &Rows) -> usize {
    let counts: Vec<_> = (0..rows.len().min(SAMPLE)).map(|place| rows.filled(place).count()).collect();
    let wide: Vec<_> = counts.iter().copied().filter(|count| *count > 1).collect();
    let Some((usual, _)) = commonest(&wide) else { return 0 };
    let is_header = |(place, count): (usize, &usize)| {
        let blank_corner = rows.get(place).is_some_and(|row| row[0].is_empty()) && count + 1 >= usual;
        *count >= usual.min(3) && count * 2 > usual || blank_corner && *count > 1
    };
    // A list with a remark beside a few of its items has no title.
    let is_table = |place: &usize| (counts.len() - place) <= wide.len() * 4;
    counts.iter().enumerate().take(LONGEST_PREAMBLE).position(is_header).filter(is_table).unwrap_or(0)
}

/// The value that occurs most, or the largest of those, and how often.
fn commonest(values: &[usize]) -> Option<(usize, usize)> {
    let counted = values.iter().map(|value| (*value, values.iter().filter(|other| *other == value).count()));
    counted.max_by_key(|(value, times)| (*times, *value))
}

fn numeric_columns(rows: &Rows) -> Vec<bool> {
    // A leading zero marks a code, and groups of other than three digits a date or a telephone number.
    static AMOUNT: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let (sign, unit) = (r"[-+−(]?", r"(\s?(\p{Sc}|%|[A-Z]{3}|kr\.?|zł)\s?)?");
        let number = r"(0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}([.,'’\s][0-9]{3})+)([.,][0-9]+)?([eE][-+]?[0-9]+)?";
        Regex::new(&format!(r"^{sign}(\p{{Sc}}\s?|[A-Z]{{3}}\s)?{sign}{number}{unit}[-)]?$")).ok()
    });
    let mut tallies = vec![(0, 0); rows.width()];
    for row in rows.iter().take(SAMPLE) {
        for (text, (amounts, filled)) in row.into_iter().zip(&mut tallies).filter(|(text, _)| !text.is_empty()) {
            *amounts += usize::from(AMOUNT.as_ref().is_some_and(|amount| amount.is_match(text)));
            *filled += 1;
        }
    }
    tallies.into_iter().map(|(amounts, filled): (usize, usize)| amounts * 3 > filled * 2).collect()
}

/// A for column 0.
pub(crate) fn letters(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.to_string() } else { format!("{}{last}", letters(column / 26 - 1)) }
}
