//! Sets cells in an XLSX.

mod address;
mod book;
mod formula;
mod layout;
mod sheet;
mod stale;
mod styles;
mod value;

use std::collections::BTreeMap;

use address::Address;
use book::{Book, Grid, Part};
use formula::{Formulas, Mention, sheet_name};
use styles::Styles;
use value::Writer;

use super::refuse;
use super::splice::{Changes, Splices, prefix};
use crate::Error;
use crate::read::{Package, package};
use crate::xml::Element;

const MOST_CELLS: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// A number, a date or a truth value if it reads as one, and otherwise text. If it is empty, it clears the cell.
    Typed(String),
    Text(String),
    Number(f64),
    Formula(String),
}

impl Content {
    fn is_empty(&self) -> bool {
        matches!(self, Self::Typed(text) | Self::Text(text) if text.is_empty())
    }
}

pub struct CellsSet {
    pub bytes: Vec<u8>,
    /// The names of the sheets that the cells were on.
    pub sheets: Vec<String>,
    /// How many formulas have no result until a spreadsheet program opens the file.
    pub pending: usize,
}

/// A cell is named as `B2` or, on another sheet than `sheet`, as `Totals!B2`.
pub fn set_cells(bytes: &[u8], sheet: Option<&str>, cells: &[(&str, Content)]) -> Result<CellsSet, Error> {
    if !(1..=MOST_CELLS).contains(&cells.len()) {
        return refuse(format!("Give from 1 to {MOST_CELLS} cells."));
    }
    let (package, reader) = (package(bytes)?, Formulas::new()?);
    let book = Book::open(&package)?;
    let mut wanted = by_sheet(&book, &reader, sheet, cells)?;
    let grids: Vec<_> = book.sheets.iter().map(|sheet| Grid::of(sheet, &reader)).collect();
    let set = wanted.iter().enumerate().flat_map(|(sheet, cells)| cells.keys().map(move |at| (sheet, *at)));
    let mut stale = stale::formulas(&book, &grids, &reader, set);
    stale.retain(|(sheet, formula)| !wanted[*sheet].contains_key(&formula.at));

    let from_1904 = book.part.root().at("workbookPr").flag("date1904") == Some(true);
    let mut writer = Writer { styles: Styles::of(book.styles.as_ref().map(Part::root)), from_1904 };
    let (mut changes, mut sheets) = (Changes::default(), Vec::new());
    for (index, ((sheet, grid), cells)) in book.sheets.iter().zip(&grids).zip(&mut wanted).enumerate() {
        let mut splices = Splices::default();
        if !cells.is_empty() {
            layout::check(sheet, grid, cells)?;
            sheet
                .tables
                .iter()
                .try_for_each(|table| layout::rename_columns(&book, &grids, table, cells, &mut changes))?;
            splices = sheet::write(sheet.part.root(), grid, cells, &mut writer)?;
            sheets.push(sheet.title.clone());
        }
        let results = stale.iter().filter(|(of, _)| *of == index).flat_map(|(_, formula)| grid.within(formula.fills));
        results.for_each(|(_, cell)| sheet::forget_result(cell, &mut splices));
        changes.edit(&sheet.part.name, &sheet.part.xml, &splices)?;
    }
    if let Some(part) = &book.styles {
        changes.edit(&part.name, &part.xml, &writer.styles.additions())?;
    }
    let pending = stale.len() + cells.iter().filter(|(_, content)| matches!(content, Content::Formula(_))).count();
    if pending > 0 {
        recalculate_on_opening(&book.part, &mut changes)?;
    }
    if grids.iter().zip(&wanted).any(|(grid, cells)| grid.formulas.iter().any(|old| cells.contains_key(&old.at))) {
        drop_calculation_chain(&package, &book.part.name, &mut changes)?;
    }
    Ok(CellsSet { bytes: changes.pack(bytes)?, sheets, pending })
}

fn by_sheet(
    book: &Book,
    reader: &Formulas,
    usual: Option<&str>,
    cells: &[(&str, Content)],
) -> Result<Vec<BTreeMap<Address, Content>>, Error> {
    let (usual, mut wanted) = (book.choose(usual)?, vec![BTreeMap::new(); book.sheets.len()]);
    for (name, content) in cells {
        let (sheet, cell) = match name.trim().rsplit_once('!') {
            Some((title, cell)) => (book.choose(Some(&sheet_name(title)))?, cell),
            None => (usual, name.trim()),
        };
        let Some(at) = Address::parse(cell) else {
            return refuse(format!("“{name:.80}” is not one cell. Name each like B2, from A1 to XFD1048576."));
        };
        let mut content = content.clone();
        if let Content::Formula(formula) = &mut content {
            *formula = reader.stored(formula)?;
            // Excel would take an unknown sheet for another file.
            for mention in reader.mentions(formula) {
                if let Mention::Cells(Some(titles), _) = mention {
                    titles.split(':').try_for_each(|title| book.choose(Some(title)).map(drop))?;
                }
            }
        }
        if wanted[sheet].insert(at, content).is_some() {
            return refuse(format!("{at} is given twice. Give it once."));
        }
    }
    Ok(wanted)
}

fn recalculate_on_opening(book: &Part, changes: &mut Changes) -> Result<(), Error> {
    let (root, mut splices) = (book.root(), Splices::default());
    let before = ["definedNames", "externalReferences", "functionGroups", "sheets"].iter().find_map(|it| root.at(it));
    if let Some(settings) = root.at("calcPr") {
        splices.set(settings, "fullCalcOnLoad", "1");
    } else if let Some(before) = before {
        splices.insert(before.range().end, &format!(r#"<{}calcPr fullCalcOnLoad="1"/>"#, prefix(root)));
    }
    changes.edit(&book.name, &book.xml, &splices)
}

/// Excel wants to repair a chain that lists a cell with no formula, and quietly rebuilds one that is missing.
fn drop_calculation_chain(package: &Package, book: &str, changes: &mut Changes) -> Result<(), Error> {
    let Some(chain) = package.relationships(book).into_iter().find(|link| link.kind == "calcChain") else {
        return Ok(());
    };
    changes.remove(&chain.target);
    let (folder, file) = book.split_at(book.rfind('/').map_or(0, |slash| slash + 1));
    for (list, key, value) in [
        (format!("{folder}_rels/{file}.rels"), "Id", chain.id),
        ("[Content_Types].xml".to_owned(), "PartName", format!("/{}", chain.target)),
    ] {
        let (list, mut splices) = (Part::open(package, list)?, Splices::default());
        let entries =
            list.root().children().filter(|entry| entry.get(key).is_some_and(|it| it.eq_ignore_ascii_case(&value)));
        entries.for_each(|entry| splices.replace(entry, ""));
        changes.edit(&list.name, &list.xml, &splices)?;
    }
    Ok(())
}
