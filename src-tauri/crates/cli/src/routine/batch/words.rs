//! A batch as a terminal shows it.

use errand_protocol::{Batch, BatchRow, RowState};

const BAR_WIDTH: usize = 24;
/// A longer cell is shown whole, since it is being approved, but does not widen its column.
const WIDEST_COLUMN: usize = 40;
const STATES: [(RowState, &str); 7] = [
    (RowState::Done, "done"),
    (RowState::Failed, "failed"),
    (RowState::Unknown, "unknown"),
    (RowState::Skipped, "skipped"),
    (RowState::Running, "running"),
    (RowState::NeedsPerson, "waiting for you"),
    (RowState::Waiting, "to run"),
];

pub(super) fn table(batch: &Batch) -> String {
    let line = |first: String, cells: &[String], last: &str| {
        let cells = cells.iter().map(|cell| cell.replace('\n', " ↵ ").replace('\t', " "));
        Vec::from_iter([first].into_iter().chain(cells).chain([last.to_owned()]))
    };
    let rows = batch.rows.iter().map(|row| line(row.number.to_string(), &row.values, state(row)));
    let lines = Vec::from_iter([line("Row".to_owned(), &batch.columns, "State")].into_iter().chain(rows));
    let width = |at: usize| lines.iter().map(|line| line[at].chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN);
    let widths: Vec<_> = (0..batch.columns.len() + 2).map(width).collect();
    let padded = |line: &Vec<String>| {
        let cells = line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    lines.iter().map(padded).collect()
}

/// What to know before saying yes. `all` are the routine's batches.
pub(super) fn preface(batch: &Batch, all: &[Batch]) -> Vec<String> {
    let is_repeated = |other: &Batch| {
        let same_rows = other.rows.iter().map(|row| &row.values).eq(batch.rows.iter().map(|row| &row.values));
        other.id != batch.id && count(other, RowState::Done) > 0 && same_rows
    };
    let (left, mut lines) = (count(batch, RowState::Waiting), Vec::new());
    if left < batch.rows.len() {
        lines.push(format!("This resumes a batch: {}.", tally(batch)));
    } else if all.iter().any(is_repeated) {
        lines.push("An earlier batch has already run these very rows. This would run them again.".to_owned());
    }
    if left > 0 && !batch.approves.is_empty() {
        lines.push("For each row, without asking again:".to_owned());
        lines.extend(batch.approves.iter().map(|step| format!("  - {step}")));
    }
    lines
}

pub(super) fn bar(batch: &Batch) -> String {
    let left = [RowState::Waiting, RowState::Running, RowState::NeedsPerson].map(|state| count(batch, state));
    let (all, ended) = (batch.rows.len(), batch.rows.len() - left.iter().sum::<usize>());
    let filled = BAR_WIDTH * ended / all.max(1);
    format!("{}{} {ended} of {all}", "█".repeat(filled), "░".repeat(BAR_WIDTH - filled))
}

/// Such as "Row 2 failed: …".
pub(super) fn ending(row: &BatchRow) -> String {
    let readings = row.readings.iter().map(|reading| format!("{} = {:.80}", reading.name, reading.text));
    let details = Vec::from_iter(readings.chain(Some(row.note.clone()).filter(|note| !note.is_empty()))).join("; ");
    format!("Row {} {}{}{details}", row.number, state(row), if details.is_empty() { "" } else { ": " })
}

/// Such as "8 done, 2 failed".
pub(super) fn tally(batch: &Batch) -> String {
    let counts = STATES.iter().map(|(state, words)| (count(batch, *state), words)).filter(|(count, _)| *count > 0);
    Vec::from_iter(counts.map(|(count, words)| format!("{count} {words}"))).join(", ")
}

pub(super) fn rows(count: usize) -> String {
    format!("{count} row{}", if count == 1 { "" } else { "s" })
}

pub(super) fn count(batch: &Batch, state: RowState) -> usize {
    batch.rows.iter().filter(|row| row.state == state).count()
}

fn state(row: &BatchRow) -> &'static str {
    STATES.iter().find(|(state, _)| *state == row.state).map_or("", |(_, words)| words)
}
