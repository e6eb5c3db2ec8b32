//! A sheet's cells in one string. Only those with something in them take room, wherever they stand.

use crate::Error;
use crate::read::markdown::check_length;

const MOST_CELLS: usize = 20_000_000;
const MOST_COLUMNS: u32 = 16_384;

#[derive(Clone, Copy)]
struct Cell {
    row: u32,
    column: u32,
    start: u32,
    end: u32,
}

/// What the sheets of one file have used between them.
#[derive(Default)]
pub(in crate::read) struct Budget {
    cells: usize,
    bytes: usize,
}

/// A sheet that is being read.
pub(in crate::read) struct Cells<'a> {
    budget: &'a mut Budget,
    text: String,
    cells: Vec<Cell>,
}

impl<'a> Cells<'a> {
    pub(in crate::read) fn new(budget: &'a mut Budget) -> Self {
        Self { budget, text: String::new(), cells: Vec::new() }
    }

    /// `row` and `column` count from 0. Cells may come in any order, and the first at a place stays.
    pub(in crate::read) fn put(&mut self, row: u32, column: u32, text: &str) -> Result<(), Error> {
        let text = text.trim();
        if text.is_empty() {
            return Ok(());
        }
        self.budget.cells += 1;
        self.budget.bytes += text.len();
        check_length(self.budget.bytes)?;
        if self.budget.cells > MOST_CELLS || column >= MOST_COLUMNS {
            let limits = format!("{} million cells and {MOST_COLUMNS} columns", MOST_CELLS / 1_000_000);
            return Err(Error::Refused(format!("The table is too large: the limits are {limits}.")));
        }
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.cells.push(Cell { row, column, start, end: self.text.len() as u32 });
        Ok(())
    }

    pub(super) fn finish(self) -> Rows {
        let Self { text, mut cells, .. } = self;
        cells.sort_by_key(|cell| (cell.row, cell.column));
        cells.dedup_by_key(|cell| (cell.row, cell.column));
        let starts = (0..cells.len()).filter(|at| *at == 0 || cells[at - 1].row != cells[*at].row).collect();
        let mut used = vec![false; cells.iter().map(|cell| cell.column as usize + 1).max().unwrap_or(0)];
        cells.iter().for_each(|cell| used[cell.column as usize] = true);
        let columns = (0..).zip(used).filter_map(|(column, used)| used.then_some(column)).collect();
        Rows { text, cells, starts, columns, first: 0 }
    }
}

pub struct Rows {
    text: String,
    cells: Vec<Cell>,
    /// Where each row starts in `cells`. A row's index here is its place.
    starts: Vec<usize>,
    /// Those in use.
    columns: Vec<u32>,
    /// The place of the first row below the header.
    first: usize,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.starts.len() - self.first
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A text for each column.
    pub fn get(&self, index: usize) -> Option<Vec<&str>> {
        (index < self.len()).then(|| {
            let mut filled = self.filled(self.first + index).peekable();
            let text_in = |column: &u32| filled.next_if(|(at, _)| at == column).map_or("", |(_, text)| text);
            self.columns.iter().map(text_in).collect()
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Vec<&str>> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    /// A row's number in the file, counted from 1.
    pub fn number(&self, index: usize) -> u64 {
        self.number_at(self.first + index)
    }

    /// A column's name in the file, such as `AB`.
    pub fn letters(&self, column: usize) -> String {
        self.columns.get(column).map(|column| super::letters(*column)).unwrap_or_default()
    }

    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn set_aside(&mut self, rows: usize) {
        self.first = rows.min(self.starts.len());
    }

    pub(super) fn number_at(&self, place: usize) -> u64 {
        self.starts.get(place).map_or(0, |start| u64::from(self.cells[*start].row) + 1)
    }

    pub(super) fn filled(&self, place: usize) -> impl Iterator<Item = (u32, &str)> {
        let [start, end] = [place, place + 1].map(|place| self.starts.get(place).copied().unwrap_or(self.cells.len()));
        self.cells[start..end].iter().map(|cell| (cell.column, &self.text[cell.start as usize..cell.end as usize]))
    }
}
