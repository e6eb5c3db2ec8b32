//! A workbook of one table, from cells that are never read as Markdown or as formulas.

use super::document::{Block, Document};
use super::locale::Locale;
use super::table::{Side, Table, Verdict};
use super::text::{Style, Text};
use super::xlsx;
use crate::Error;

/// The first row is the header. Only in a column that `may_be_figures` do numbers and dates become such.
pub fn to_xlsx(name: &str, rows: &[Vec<String>], may_be_figures: impl Fn(usize) -> bool) -> Result<Vec<u8>, Error> {
    let cells = |row: &Vec<String>| row.iter().map(|cell| Text::new(cell, &Style::default())).collect();
    let locale = Locale::new(None)?;
    let mut table = Table::new(Some(name.to_owned()), rows.iter().map(cells).collect(), &locale);
    for (_, column) in table.columns.iter_mut().enumerate().filter(|(at, _)| !may_be_figures(*at)) {
        (column.verdict, column.side) = (Verdict::Text, Side::Left);
    }
    let (title, blocks, tables) = (name.to_owned(), vec![Block::Table(0)], vec![table]);
    let document = Document { title, locale, blocks, tables, ..Document::default() };
    Ok(xlsx::write(&document, &[], &mut Vec::new())?.bytes)
}
