//! A closing row for an included table, in which `=SUM` is worked out. It fits however many rows the file has.

use super::locale::Locale;
use super::table::{BLANKS, Table, Verdict};
use super::text::{Style, Text};
use super::{numbers, refused};
use crate::Error;

const SUM: &str = "=SUM";

/// Whether a line of Markdown is a row that holds sums and words, and no figure of its own.
pub fn is_row_of_sums(line: &str) -> bool {
    let has_sum = cells_of(line).is_some_and(|cells| cells.iter().any(|cell| is_sum(cell.trim_matches('*'))));
    has_sum && !line.contains(|c: char| c.is_ascii_digit())
}

/// `None` unless the text is a single row.
pub(super) fn cells_of(text: &str) -> Option<Vec<&str>> {
    let inner = text.trim().strip_prefix('|')?.strip_suffix('|').filter(|inner| !inner.contains('\n'))?;
    Some(inner.split('|').map(str::trim).collect())
}

fn is_sum(cell: &str) -> bool {
    cell.trim_end_matches("()").eq_ignore_ascii_case(SUM)
}

pub(super) fn close(table: &mut Table, cells: &[&str], locale: &Locale) -> Result<(), Error> {
    let width = table.header.len();
    if cells.len() != width {
        let titles = Vec::from_iter(table.header.iter().map(Text::plain)).join(" | ");
        return refused(format!("The row under the included table needs a cell for each of: {titles:.300}."));
    }
    let cell = |(at, cell): (usize, &&str)| {
        let text = match () {
            () if is_sum(cell) => sum(table, at)?,
            () if cell.starts_with('=') => {
                return refused(format!("Under an included table, write {SUM} alone. It adds up its whole column."));
            }
            () => (*cell).to_owned(),
        };
        Ok(Text::new(&text, &Style { bold: true, ..Style::default() }))
    };
    let row = cells.iter().enumerate().map(cell).collect::<Result<_, _>>()?;
    table.rows.push(row);
    table.columns = (0..width).map(|at| table.column(at, locale)).collect();
    Ok(())
}

fn sum(table: &Table, at: usize) -> Result<String, Error> {
    let title = table.header[at].plain();
    let cannot = |why: &str| refused(format!("The column {title:.60} cannot be added up: {why}."));
    let cells: Vec<_> = table.rows[..table.records()].iter().map(|row| row[at].plain()).collect();
    let values = match &table.columns[at].verdict {
        Verdict::Numbers(values) if values.formats.len() > 1 => return cannot("it has several units"),
        Verdict::Numbers(values) => &values.cells[..],
        Verdict::Unsure(why) => return cannot(why),
        Verdict::Text | Verdict::Dates(_) => &[],
    };
    let mut terms = Vec::new();
    for (row, cell) in cells.iter().map(|cell| cell.trim()).enumerate().filter(|(_, cell)| !BLANKS.contains(cell)) {
        let Some(Some((value, _))) = values.get(row) else { return cannot(&format!("“{cell:.40}” is no amount")) };
        terms.push((cell, *value));
    }
    Ok(numbers::sum_written_alike(&terms))
}
