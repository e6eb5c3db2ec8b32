//! The cells and columns in which formulas were asked for.

use std::ops::RangeInclusive;

use super::refused;
use super::table::Table;
use crate::Error;

/// They reach outside the workbook.
const BARRED: [&str; 8] =
    ["WEBSERVICE(", "IMAGE(", "DDE(", "CALL(", "RTD(", "IMPORTXML(", "IMPORTDATA(", "REGISTER.ID("];

pub(super) struct Area {
    sheet: usize,
    columns: RangeInclusive<usize>,
    /// The header is row 1.
    rows: RangeInclusive<usize>,
}

impl Area {
    /// A column's header or letter, a cell or a range. It is on the first sheet unless it starts with `Sheet!`.
    pub(super) fn parse(given: &str, names: &[String], tables: &[Table]) -> Result<Self, Error> {
        let (sheet, place) = given.trim().rsplit_once('!').unwrap_or((&names[0], given.trim()));
        let Some(sheet) = names.iter().position(|name| name.to_lowercase() == sheet.trim_matches('\'').to_lowercase())
        else {
            return refused(format!(
                "`formulas` names no sheet in \"{given:.60}\". The sheets are: {}.",
                names.join(", ")
            ));
        };
        let header = &tables[sheet].header;
        if let Some(column) = header.iter().position(|cell| cell.plain().to_lowercase() == place.to_lowercase()) {
            return Ok(Self { sheet, columns: column..=column, rows: 2..=usize::MAX });
        }
        let corner = |text: &str| {
            let text = text.replace('$', "").to_uppercase();
            let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_uppercase()).unwrap_or(text.len()));
            let number = letters.bytes().take(4).fold(0, |number, letter| number * 26 + usize::from(letter - b'@'));
            let row = if digits.is_empty() { None } else { Some(digits.parse().ok()?) };
            (1..=header.len()).contains(&number).then(|| (number - 1, row))
        };
        let (first, last) = place.split_once(':').unwrap_or((place, place));
        match corner(first).zip(corner(last)) {
            Some((from, to)) => {
                Ok(Self { sheet, columns: from.0..=to.0, rows: from.1.unwrap_or(2)..=to.1.unwrap_or(usize::MAX) })
            }
            None => {
                refused(format!("\"{given:.60}\" in `formulas` is not in the table. Write D, D9, D2:D9 or Sheet!D9."))
            }
        }
    }

    pub(super) fn holds(&self, sheet: usize, row: usize, column: usize) -> bool {
        self.sheet == sheet && self.rows.contains(&row) && self.columns.contains(&column)
    }
}

pub(super) fn check(formula: &str) -> Result<(), Error> {
    let code: String =
        formula.split('"').step_by(2).collect::<String>().to_uppercase().replace(char::is_whitespace, "");
    if code.contains(['|', '[', '\\']) || code.contains("://") || BARRED.iter().any(|name| code.contains(name)) {
        return refused(format!("The formula {formula:.80} reaches outside the workbook, so it is not written."));
    } else if code.len() < 2
        || code.matches('(').count() != code.matches(')').count()
        || formula.matches('"').count() % 2 == 1
    {
        return refused(format!("The formula {formula:.80} is incomplete. Check its brackets and quotes."));
    }
    Ok(())
}
