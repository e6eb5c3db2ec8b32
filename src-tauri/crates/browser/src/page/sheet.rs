//! Reads and writes ranges of a web spreadsheet as a person does, by keyboard and clipboard. That works on grids
//! that draw only some of their cells, or draw them on a canvas.

use std::fmt;
use std::iter::repeat_n;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::json;

use crate::act::Step;
use crate::turn::{Need, Turn};
use crate::{Chord, Click, Context, Error, Outcome, Result};

const MOST_ROWS: usize = 5000;
const MOST_COLUMNS: usize = 702;
/// A jump crosses one block of filled or empty cells, so a sparse sheet takes many to reach its corner.
const ROUNDS_OF_JUMPS: [usize; 5] = [4, 16, 64, 512, MOST_ROWS];
const SEPARATORS: [char; 3] = ['\t', '\n', '\r'];

/// A cell such as `B3`, counted from zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub column: usize,
    pub row: usize,
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let plain = name.trim().replace('$', "").to_ascii_uppercase();
        let (letters, digits) = plain.split_at(plain.find(|c: char| !c.is_ascii_uppercase()).unwrap_or(0));
        let column = letters.bytes().take(3).fold(0, |column, letter| column * 26 + usize::from(letter - b'A') + 1);
        match digits.parse::<usize>() {
            Ok(row @ 1..=MOST_ROWS) if (1..=MOST_COLUMNS).contains(&column) => {
                Ok(Self { column: column - 1, row: row - 1 })
            }
            _ => Err(Error::Invalid(format!("{name:?} is not a cell from A1 to ZZ{MOST_ROWS}."))),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |index: usize| char::from(b'A' + (index % 26) as u8);
        if self.column >= 26 {
            write!(f, "{}", letter(self.column / 26 - 1))?;
        }
        write!(f, "{}{}", letter(self.column), self.row + 1)
    }
}

/// What a range held before and after a paste. Where the sheet ends inside the range, so do these.
pub struct Pasted {
    pub before: Vec<Vec<String>>,
    pub after: Vec<Vec<String>>,
}

/// A grid that has the keys.
struct Grid {
    frame: String,
    step: Step,
    /// Whether it takes quotation marks around a cell as packaging, as Excel does, and not as text.
    knows_quoting: bool,
}

impl Context {
    pub async fn read_cells(&self, target: Option<&str>, from: Cell, to: Cell) -> Result<Vec<Vec<String>>> {
        let mut turn = self.turn(Need::Page).await?;
        let _clipboard = self.0.browser.hold_clipboard().await;
        let mut grid = turn.enter_grid(target).await?;
        let saved = turn.read_clipboard(&grid.frame).await?;
        let first = Cell { column: from.column.min(to.column), row: from.row.min(to.row) };
        let last = Cell { column: from.column.max(to.column), row: from.row.max(to.row) };
        let cells = turn.copy_range(&mut grid, first, last).await;
        turn.write_clipboard(&grid.frame, &saved).await?;
        cells
    }

    /// Pastes rows with their first cell at `from`.
    pub async fn write_cells(
        &self,
        target: Option<&str>,
        from: Cell,
        rows: &[Vec<String>],
    ) -> Result<(Pasted, Outcome)> {
        let width = rows.first().map_or(0, Vec::len);
        if width == 0 || rows.iter().any(|row| row.len() != width) {
            return Err(Error::Invalid("Give at least one row, and the same number of cells in each.".to_owned()));
        }
        let to = Cell { column: from.column + width - 1, row: from.row + rows.len() - 1 };
        if to.row >= MOST_ROWS || to.column >= MOST_COLUMNS {
            return Err(Error::Invalid(format!("The rows reach beyond ZZ{MOST_ROWS}, which is the limit.")));
        }
        let mut turn = self.turn(Need::Page).await?;
        let _clipboard = self.0.browser.hold_clipboard().await;
        let mut grid = turn.enter_grid(target).await?;
        let saved = turn.read_clipboard(&grid.frame).await?;
        let pasted = turn.paste_range(&mut grid, from, to, rows).await;
        turn.write_clipboard(&grid.frame, &saved).await?;
        Ok((pasted?, turn.finish(grid.step).await?))
    }
}

impl Turn<'_> {
    async fn enter_grid(&mut self, target: Option<&str>) -> Result<Grid> {
        #[derive(Deserialize)]
        struct Entrance {
            cell: u64,
        }
        let (mut frame, mut within) = (self.tab.clone(), None);
        if let Some(target) = target {
            let element = self.element(target).await?;
            (frame, within) = (element.frame, Some(element.local));
        }
        let mut step = self.begin(Some(&frame)).await?;
        step.draws = true;
        let Entrance { cell } = self.call(&frame, "gridCell", json!([within])).await?;
        self.press_on(&self.element_in(frame.clone(), cell).await?, Click::default()).await?;
        // A click on the cell that was already selected opens its editor in some grids.
        if self.call(&frame, "isEditingCell", json!([])).await? {
            self.send_keys(&self.frame(&frame)?.session, &[Chord::plain("Escape")]).await?;
        }
        self.settle(&mut step).await?;
        Ok(Grid { frame, step, knows_quoting: true })
    }

    async fn press_in(&self, grid: &Grid, keys: impl IntoIterator<Item = (Chord, usize)>) -> Result<()> {
        let keys: Vec<_> = keys.into_iter().flat_map(|(key, times)| repeat_n(key, times)).collect();
        self.send_keys(&self.frame(&grid.frame)?.session, &keys).await
    }

    async fn go_to_cell(&mut self, grid: &mut Grid, cell: Cell) -> Result<()> {
        let (up, left) = (Chord::shortcut("ArrowUp"), Chord::shortcut("ArrowLeft"));
        for jumps in ROUNDS_OF_JUMPS {
            // Not every grid knows Control+Home.
            self.press_in(grid, [(Chord::shortcut("Home"), 1), (up.clone(), jumps), (left.clone(), jumps)]).await?;
            // Only in the corner does a selection fail to grow up and to the left.
            self.press_in(grid, [(Chord::shifted("ArrowUp"), 2), (Chord::shifted("ArrowLeft"), 1)]).await?;
            let selected = from_tsv(&self.copy(grid).await?.unwrap_or_default(), grid.knows_quoting);
            if selected.concat().len() == 1 {
                let (down, right) = (Chord::plain("ArrowDown"), Chord::plain("ArrowRight"));
                return self.press_in(grid, [(up, 1), (down, cell.row), (right, cell.column)]).await;
            }
        }
        Err(Error::Invalid("The arrow keys do not lead to A1 here. Click and type in the cells instead.".to_owned()))
    }

    async fn copy_range(&mut self, grid: &mut Grid, first: Cell, last: Cell) -> Result<Vec<Vec<String>>> {
        // Arrow keys stop silently at the sheet's edge. A selection that starts one cell early shows by its size
        // whether `first` exists, and is never a lone empty cell, which some grids do not copy.
        let anchor = Cell { column: first.column.saturating_sub(1), row: first.row.saturating_sub(1) };
        self.go_to_cell(grid, anchor).await?;
        let (down, right) = (last.row - anchor.row, last.column.max(1) - anchor.column);
        self.press_in(grid, [(Chord::shifted("ArrowDown"), down), (Chord::shifted("ArrowRight"), right)]).await?;
        let Some(text) = self.copy(grid).await? else {
            return Err(Error::Invalid(
                "Nothing could be copied, so this is no spreadsheet. browser_extract reads a plain table.".to_owned(),
            ));
        };
        let within = |row: Vec<String>| -> Vec<String> {
            row.into_iter().take(last.column - anchor.column + 1).skip(first.column - anchor.column).collect()
        };
        let rows = from_tsv(&text, grid.knows_quoting).into_iter().skip(first.row - anchor.row);
        let rows: Vec<_> = rows.map(within).collect();
        if rows.first().is_none_or(Vec::is_empty) {
            let lacking = if rows.is_empty() { "rows" } else { "columns" };
            return Err(Error::Invalid(format!("The sheet has no cell {first}: it has too few {lacking}.")));
        }
        Ok(rows)
    }

    async fn paste_range(&mut self, grid: &mut Grid, first: Cell, last: Cell, rows: &[Vec<String>]) -> Result<Pasted> {
        let before = self.copy_range(grid, first, last).await?;
        // A grid that knows no quoting would spill a line break into the row below. The trial is made in a cell that
        // is about to be overwritten.
        let cells = rows.concat();
        let empty_end = (cells.len() > 1 && cells.last().is_some_and(String::is_empty)).then(|| cells.len() - 1);
        if let Some(index) = cells.iter().position(|cell| needs_quoting(cell)).or(empty_end) {
            let width = last.column - first.column + 1;
            self.go_to_cell(grid, Cell { column: first.column + index % width, row: first.row + index / width })
                .await?;
            self.paste(grid, "\"x\"").await?;
            grid.knows_quoting = self.copy(grid).await?.is_some_and(|text| text.trim() == "x");
        }
        self.go_to_cell(grid, first).await?;
        // Text that ends in a separator is read differently by each grid.
        let ending = if empty_end.is_some() && grid.knows_quoting { "\"\"" } else { "" };
        self.paste(grid, &(to_tsv(rows, grid.knows_quoting) + ending)).await?;
        Ok(Pasted { before, after: self.copy_range(grid, first, last).await? })
    }

    /// The selection as text, if the page copies anything.
    async fn copy(&mut self, grid: &mut Grid) -> Result<Option<String>> {
        const UNTOUCHED: &str = "\u{2063}";
        self.write_clipboard(&grid.frame, UNTOUCHED).await?;
        self.press_in(grid, [(Chord::shortcut("c"), 1)]).await?;
        self.settle(&mut grid.step).await?;
        Ok(Some(self.read_clipboard(&grid.frame).await?).filter(|text| text != UNTOUCHED))
    }

    async fn paste(&mut self, grid: &mut Grid, text: &str) -> Result<()> {
        self.write_clipboard(&grid.frame, text).await?;
        // Grids ignore an empty clipboard.
        let key = if text.is_empty() { Chord::plain("Delete") } else { Chord::shortcut("v") };
        self.press_in(grid, [(key, 1)]).await?;
        self.settle(&mut grid.step).await.map(drop)
    }

    async fn read_clipboard(&self, frame: &str) -> Result<String> {
        self.call::<()>(frame, "interceptClipboard", json!([null])).await?;
        self.send_command(&self.frame(frame)?.session, "paste").await?;
        self.call(frame, "releaseClipboard", json!([])).await
    }

    async fn write_clipboard(&self, frame: &str, text: &str) -> Result<()> {
        self.call::<()>(frame, "interceptClipboard", json!([text])).await?;
        self.send_command(&self.frame(frame)?.session, "copy").await?;
        self.call::<String>(frame, "releaseClipboard", json!([])).await.map(drop)
    }
}

fn needs_quoting(cell: &str) -> bool {
    cell.contains(SEPARATORS) || cell.contains('"')
}

fn to_tsv(rows: &[Vec<String>], quoting: bool) -> String {
    let quote = |cell: &String| match quoting && needs_quoting(cell) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.replace(SEPARATORS, " "),
    };
    rows.iter().map(|row| row.iter().map(quote).collect::<Vec<_>>().join("\t")).collect::<Vec<_>>().join("\n")
}

/// A CSV reader would skip an empty line, which here is an empty cell.
fn from_tsv(text: &str, quoting: bool) -> Vec<Vec<String>> {
    #[expect(clippy::expect_used, reason = "the pattern is constant")]
    static CELL: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r#"(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r?\n)"#).expect("valid")
    });
    let text = format!("{}\n", text.strip_suffix('\n').unwrap_or(text));
    if !quoting {
        return text.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect();
    }
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    for cell in CELL.captures_iter(&text) {
        row.push(cell.get(1).map_or_else(|| cell[2].to_owned(), |quoted| quoted.as_str().replace("\"\"", "\"")));
        if &cell[3] != "\t" {
            rows.push(std::mem::take(&mut row));
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_named_as_in_a_spreadsheet() {
        assert_eq!(" $ab$12".parse(), Ok(Cell { column: 27, row: 11 }));
        assert_eq!(Cell { column: 27, row: 11 }.to_string(), "AB12");
        for name in ["", "A", "7", "A0", "AAAA1", "é1"] {
            assert!(name.parse::<Cell>().is_err(), "{name}");
        }
    }

    #[test]
    fn awkward_cells_survive_the_clipboard() {
        let rows =
            [["a\tb", "two\nlines"], ["", ""], ["5\" nail", "\"quoted\""]].map(|row| row.map(String::from).to_vec());
        assert_eq!(from_tsv(&to_tsv(&rows, true), true), rows);
        assert_eq!(from_tsv(&to_tsv(&rows, false), false)[0], ["a b", "two lines"]);
        assert_eq!(from_tsv("a\r\n\r\n5\" nail\r\n", true), [["a"], [""], ["5\" nail"]]);
    }
}
