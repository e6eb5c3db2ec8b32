//! Merged cells, arrays and tables, each of which a careless change would leave in need of repair.

use std::collections::{BTreeMap, HashSet};

use super::Content;
use super::address::{Address, Area};
use super::book::{Book, Grid, Part, Sheet};
use super::value::stored;
use crate::Error;
use crate::edit::refuse;
use crate::edit::splice::{Changes, Splices};
use crate::xml::{Element, Node};

pub(super) fn check(sheet: &Sheet, grid: &Grid, cells: &BTreeMap<Address, Content>) -> Result<(), Error> {
    let within = |area: Area| cells.range(area.first..=area.last).filter(move |(at, _)| area.contains(**at));
    for area in sheet.part.root().at("mergeCells").all("mergeCell").filter_map(area_of) {
        if let Some((at, _)) = within(area).find(|(at, content)| **at != area.first && !content.is_empty()) {
            return refuse(format!("{at} is hidden in the merged cells {area}. Set {} instead.", area.first));
        }
    }
    for area in grid.formulas.iter().map(|formula| formula.fills).filter(|area| area.first != area.last) {
        if let Some((at, _)) = within(area).next().filter(|_| grid.within(area).any(|(at, _)| !cells.contains_key(&at)))
        {
            return refuse(format!("{at} is part of one formula that fills {area}. Set all of those cells, or none."));
        }
    }
    for table in sheet.tables.iter().map(Part::root).filter(|table| table.number("totalsRowCount") >= Some(1.0)) {
        let totals =
            area_of(table).map(|Area { first, last }| Area { first: Address { row: last.row, ..first }, last });
        if let Some((at, _)) = totals.and_then(|totals| within(totals).next()) {
            return refuse(format!("{at} is in a table's totals row, which the table fills. Set the cells above it."));
        }
    }
    Ok(())
}

/// A table keeps its own copy of each heading, which must be the same text as the cell's.
pub(super) fn rename_columns(
    book: &Book,
    grids: &[Grid],
    table: &Part,
    cells: &mut BTreeMap<Address, Content>,
    changes: &mut Changes,
) -> Result<(), Error> {
    let root = table.root();
    let Some(Area { first, .. }) = area_of(root).filter(|_| root.get("headerRowCount") != Some("0")) else {
        return Ok(());
    };
    let (mut splices, mut headings) = (Splices::default(), HashSet::new());
    for (node, column) in root.at("tableColumns").all("tableColumn").zip(first.column..) {
        let (at, old) = (Address { column, ..first }, node.get("name").unwrap_or_default());
        let new = match cells.get(&at) {
            None => old.to_owned(),
            Some(Content::Number(number)) => number.to_string(),
            Some(Content::Typed(text))
                if (1..=255).contains(&text.chars().count()) && !text.contains(char::is_control) =>
            {
                text.clone()
            }
            Some(_) => return refuse(format!("{at} heads a column of a table, so it must be one short line of text.")),
        };
        if !headings.insert(new.to_lowercase()) {
            return refuse(format!("The table at {first} would have two columns called “{new}”. Choose another name."));
        } else if new != old && is_named(book, grids, old) {
            return refuse(format!(
                "{at} heads a column that formulas call “{old}”. Rename it in a spreadsheet program."
            ));
        } else if new != old {
            splices.set(node, "name", &stored(&new)?);
        }
        cells.entry(at).and_modify(|content| *content = Content::Text(new));
    }
    changes.edit(&table.name, &table.xml, &splices)
}

fn is_named(book: &Book, grids: &[Grid], column: &str) -> bool {
    let plain = |text: &str| text.to_lowercase().replace('\'', "");
    let wanted = format!("[{}]", plain(column));
    let parts = book.sheets.iter().flat_map(|sheet| &sheet.tables).chain([&book.part]);
    let elsewhere = parts.flat_map(|part| part.xml.descendants()).filter_map(|node| node.text());
    let in_cells = grids.iter().flat_map(|grid| &grid.formulas).map(|formula| formula.text.as_str());
    in_cells.chain(elsewhere).any(|formula| plain(formula).contains(&wanted))
}

pub(super) fn area_of(node: Node) -> Option<Area> {
    Area::parse(node.get("ref")?)
}
