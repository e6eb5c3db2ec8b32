//! Finds the formulas whose stored results a change makes untrue. In doubt, a result counts as untrue.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::address::{Address, Area};
use super::book::{Book, Formula, Grid};
use super::formula::{Formulas, Mention};
use crate::xml::Element;

/// A chain that doubles back more often than this is not followed further, and all results are given up.
const MOST_SWEEPS: usize = 24;

#[derive(Clone, Copy)]
enum Input {
    Cells(usize, Area),
    Anything,
}

/// The rows that have changed, in each column of each sheet.
#[derive(Default)]
struct Changed(BTreeMap<(usize, u32), BTreeSet<u32>>);

impl Changed {
    fn add(&mut self, sheet: usize, cell: Address) {
        self.0.entry((sheet, cell.column)).or_default().insert(cell.row);
    }

    fn touches(&self, input: &Input) -> bool {
        let Input::Cells(sheet, Area { first, last }) = *input else { return true };
        let mut columns = self.0.range((sheet, first.column)..=(sheet, last.column));
        columns.any(|(_, rows)| rows.range(first.row..=last.row).next().is_some())
    }
}

/// Each with the index of its sheet.
pub(super) fn formulas<'g, 'a>(
    book: &Book,
    grids: &'g [Grid<'a>],
    reader: &Formulas,
    set: impl Iterator<Item = (usize, Address)>,
) -> Vec<(usize, &'g Formula<'a>)> {
    let mut changed = Changed::default();
    set.for_each(|(sheet, cell)| changed.add(sheet, cell));
    let names = names(book, reader);
    let inputs = |sheet: usize, formula: &Formula| -> Vec<Input> {
        let of = |mention| match mention {
            Mention::Cells(None, area) => vec![Input::Cells(sheet, area)],
            Mention::Name(name) => names.get(&name.to_lowercase()).cloned().unwrap_or_default(),
            other => vec![input(book, other)],
        };
        // A what-if table has no text.
        if formula.text.is_empty() {
            vec![Input::Anything]
        } else {
            reader.mentions(&formula.text).flat_map(of).collect()
        }
    };
    let all = grids.iter().enumerate().flat_map(|(sheet, grid)| grid.formulas.iter().map(move |it| (sheet, it)));
    let mut fresh: Vec<_> = all.map(|(sheet, formula)| (sheet, formula, inputs(sheet, formula))).collect();
    let mut stale = Vec::new();
    for _ in 0..MOST_SWEEPS {
        let before = stale.len();
        fresh.retain(|(sheet, formula, inputs)| {
            let is_stale = inputs.iter().any(|input| changed.touches(input));
            if is_stale {
                grids[*sheet].within(formula.fills).for_each(|(cell, _)| changed.add(*sheet, cell));
                stale.push((*sheet, *formula));
            }
            !is_stale
        });
        if stale.len() == before {
            return stale;
        }
        fresh.reverse();
    }
    stale.extend(fresh.into_iter().map(|(sheet, formula, _)| (sheet, formula)));
    stale
}

fn input(book: &Book, mention: Mention) -> Input {
    match mention {
        Mention::Cells(Some(title), area) => book.position(&title).map_or(Input::Anything, |it| Input::Cells(it, area)),
        _ => Input::Anything,
    }
}

/// What each defined name and each table stands for, by name in lower case.
fn names(book: &Book, reader: &Formulas) -> HashMap<String, Vec<Input>> {
    let mut names = HashMap::<_, Vec<_>>::new();
    let mut add =
        |name: Option<&str>, input| names.entry(name.unwrap_or_default().to_lowercase()).or_default().push(input);
    for name in book.part.root().at("definedNames").all("definedName") {
        let meaning = name.text().unwrap_or_default();
        // Without its dollars, a name means other cells in each place that uses it.
        let is_fixed = reader.copied(meaning, Address { row: 1, column: 1 }, Address { row: 2, column: 2 }) == meaning;
        for mention in reader.mentions(meaning) {
            add(name.get("name"), if is_fixed { input(book, mention) } else { Input::Anything });
        }
    }
    for (index, sheet) in book.sheets.iter().enumerate() {
        for table in sheet.tables.iter().map(|table| table.root()) {
            let area = table.get("ref").and_then(Area::parse);
            add(table.get("displayName"), area.map_or(Input::Anything, |area| Input::Cells(index, area)));
        }
    }
    names
}
