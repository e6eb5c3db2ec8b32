//! Cells and ranges, as formulas and files name them.

use std::fmt;

const LAST_ROW: u32 = 1_048_576;
const LAST_COLUMN: u32 = 16_384;

/// Both count from 1. They sort in the order of a sheet's XML.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    pub row: u32,
    pub column: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub first: Address,
    pub last: Address,
}

/// One end of a reference. `A:A` has no rows, and `1:1` no columns. The flag is that of a `$`.
#[derive(Clone, Copy)]
struct Corner {
    column: Option<(u32, bool)>,
    row: Option<(u32, bool)>,
}

impl Corner {
    fn parse(text: &str) -> Option<Self> {
        let (letters, digits) = text.split_at(text.rfind(|c: char| c.is_ascii_alphabetic()).map_or(0, |at| at + 1));
        let part = |text: &str, base: u32, last: u32| {
            let bare = text.strip_prefix('$').unwrap_or(text);
            let digit =
                |c: char| if base == 10 { c.to_digit(10) } else { c.to_digit(36)?.checked_sub(9).filter(|n| *n > 0) };
            let number = bare.chars().try_fold(0, |sum, c| Some(sum * base + digit(c)?).filter(|sum| *sum <= last))?;
            if number > 0 { Some(Some((number, bare != text))) } else { text.is_empty().then_some(None) }
        };
        Some(Self { column: part(letters, 26, LAST_COLUMN)?, row: part(digits, 10, LAST_ROW)? })
    }
}

impl fmt::Display for Corner {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = |fixed| if fixed { "$" } else { "" };
        if let Some((column, fixed)) = self.column {
            write!(out, "{}{}", sign(fixed), crate::read::letters(column - 1))?;
        }
        self.row.map_or(Ok(()), |(row, fixed)| write!(out, "{}{row}", sign(fixed)))
    }
}

impl Address {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let Corner { column, row } = Corner::parse(text)?;
        Some(Self { row: row?.0, column: column?.0 })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Corner { column: Some((self.column, false)), row: Some((self.row, false)) }.fmt(out)
    }
}

impl From<Address> for Area {
    fn from(cell: Address) -> Self {
        Self { first: cell, last: cell }
    }
}

impl Area {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let Some((one, other)) = text.split_once(':') else { return Address::parse(text).map(Self::from) };
        let or = |corner: Corner, row, column| Address {
            row: corner.row.map_or(row, |row| row.0),
            column: corner.column.map_or(column, |column| column.0),
        };
        Some(Self::from(or(Corner::parse(one)?, 1, 1)).with(or(Corner::parse(other)?, LAST_ROW, LAST_COLUMN)))
    }

    pub(super) fn with(self, cell: Address) -> Self {
        let Self { first, last } = self;
        Self {
            first: Address { row: first.row.min(cell.row), column: first.column.min(cell.column) },
            last: Address { row: last.row.max(cell.row), column: last.column.max(cell.column) },
        }
    }

    pub(super) fn contains(self, cell: Address) -> bool {
        (self.first.row..=self.last.row).contains(&cell.row)
            && (self.first.column..=self.last.column).contains(&cell.column)
    }
}

impl fmt::Display for Area {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.first, self.last)
    }
}

/// A reference as it reads once its formula is copied `from` one cell `to` another. Nothing if it leaves the sheet.
pub(super) fn moved(reference: &str, from: Address, to: Address) -> Option<String> {
    let shift = |part: Option<(u32, bool)>, from: u32, to: u32, last: u32| match part {
        Some((at, false)) => {
            (at + to).checked_sub(from).filter(|at| (1..=last).contains(at)).map(|at| Some((at, false)))
        }
        fixed => Some(fixed),
    };
    let corners = reference.split(':').map(|corner| {
        let Corner { column, row } = Corner::parse(corner)?;
        let column = shift(column, from.column, to.column, LAST_COLUMN)?;
        Some(Corner { column, row: shift(row, from.row, to.row, LAST_ROW)? }.to_string())
    });
    Some(corners.collect::<Option<Vec<_>>>()?.join(":"))
}
