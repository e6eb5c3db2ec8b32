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
/// Each jump crosses one block of filled or empty cells.
const JUMPS_TO_EDGE: usize = 12;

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

impl Context {
    pub async fn read_cells(&self, target: Option<&str>, from: Cell, to: Cell) -> Result<Vec<Vec<String>>> {
        let mut turn = self.turn(Need::Page).await?;
        let _clipboard = self.0.browser.hold_clipboard().await;
        let (frame, mut step) = turn.enter_grid(target).await?;
        let saved = turn.read_clipboard(&frame).await?;
        let cells = turn.copy_range(&frame, from, to, &mut step).await;
        turn.write_clipboard(&frame, &saved).await?;
        cells
    }

    /// Pastes rows with their first cell at `from`, and returns what the range holds afterwards.
    pub async fn write_cells(
        &self,
        target: Option<&str>,
        from: Cell,
        rows: &[Vec<String>],
    ) -> Result<(Vec<Vec<String>>, Outcome)> {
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
        let (frame, mut step) = turn.enter_grid(target).await?;
        let saved = turn.read_clipboard(&frame).await?;
        turn.go_to_cell(&frame, from).await?;
        turn.write_clipboard(&frame, &to_tsv(rows)).await?;
        turn.send_keys(&turn.frame(&frame)?.session, &[Chord::shortcut("v")]).await?;
        turn.settle(&mut step).await?;
        let written = turn.copy_range(&frame, from, to, &mut step).await;
        turn.write_clipboard(&frame, &saved).await?;
        Ok((written?, turn.finish(step).await?))
    }
}

impl Turn<'_> {
    /// Gives the grid the keys, and returns its frame.
    async fn enter_grid(&mut self, target: Option<&str>) -> Result<(String, Step)> {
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
        Ok((frame, step))
    }

    async fn go_to_cell(&self, frame: &str, cell: Cell) -> Result<()> {
        // Not every grid knows Control+Home.
        let keys: Vec<_> = [Chord::shortcut("Home")]
            .into_iter()
            .chain(repeat_n(Chord::shortcut("ArrowUp"), JUMPS_TO_EDGE))
            .chain(repeat_n(Chord::shortcut("ArrowLeft"), JUMPS_TO_EDGE))
            .chain(repeat_n(Chord::plain("ArrowDown"), cell.row))
            .chain(repeat_n(Chord::plain("ArrowRight"), cell.column))
            .collect();
        self.send_keys(&self.frame(frame)?.session, &keys).await
    }

    async fn copy_range(&mut self, frame: &str, from: Cell, to: Cell, step: &mut Step) -> Result<Vec<Vec<String>>> {
        const UNTOUCHED: &str = "\u{2063}";
        self.go_to_cell(frame, Cell { column: from.column.min(to.column), row: from.row.min(to.row) }).await?;
        let session = self.frame(frame)?.session;
        let down = repeat_n(Chord::shifted("ArrowDown"), from.row.abs_diff(to.row));
        let keys: Vec<_> =
            down.chain(repeat_n(Chord::shifted("ArrowRight"), from.column.abs_diff(to.column))).collect();
        self.send_keys(&session, &keys).await?;
        self.write_clipboard(frame, UNTOUCHED).await?;
        self.send_keys(&session, &[Chord::shortcut("c")]).await?;
        self.settle(step).await?;
        match self.read_clipboard(frame).await? {
            text if text == UNTOUCHED => {
                Err(Error::Invalid("Nothing was copied: the cells are empty, or this is not a spreadsheet.".to_owned()))
            }
            text => Ok(from_tsv(&text)),
        }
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

fn to_tsv(rows: &[Vec<String>]) -> String {
    let quote = |cell: &String| match cell.contains(['\t', '\n', '\r', '"']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.clone(),
    };
    rows.iter().map(|row| row.iter().map(quote).collect::<Vec<_>>().join("\t")).collect::<Vec<_>>().join("\n")
}

/// A CSV reader would skip an empty line, which here is an empty cell.
fn from_tsv(text: &str) -> Vec<Vec<String>> {
    #[expect(clippy::expect_used, reason = "the pattern is constant")]
    static CELL: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r#"(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r?\n)"#).expect("valid")
    });
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    for cell in CELL.captures_iter(&format!("{}\n", text.strip_suffix('\n').unwrap_or(text))) {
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
        assert_eq!(from_tsv(&to_tsv(&rows)), rows);
        assert_eq!(from_tsv("a\r\n\r\n5\" nail\r\n"), [["a"], [""], ["5\" nail"]]);
    }
}
