//! Writes cells into a sheet's XML, in order, and takes out the results that they make untrue.

use std::collections::{BTreeMap, HashSet};

use quick_xml::escape::escape;

use super::Content;
use super::address::{Address, Area};
use super::book::{Formula, Grid};
use super::layout::area_of;
use super::value::Writer;
use crate::Error;
use crate::edit::refuse;
use crate::edit::splice::{Splices, prefix};
use crate::xml::{Element, Node};

pub(super) fn write(
    root: Node,
    grid: &Grid,
    cells: &BTreeMap<Address, Content>,
    writer: &mut Writer,
) -> Result<Splices, Error> {
    let Some(data) = root.at("sheetData") else {
        return refuse("The file is damaged: a sheet has no place for cells.");
    };
    let (p, mut splices, mut last_rows) = (prefix(data), Splices::default(), String::new());
    let ordered: Vec<_> = cells.iter().collect();
    for in_row in ordered.chunk_by(|one, next| one.0.row == next.0.row) {
        let number = in_row[0].0.row;
        let (row, mut last_cells) = (grid.rows.get(&number).copied(), String::new());
        for &(&at, content) in in_row {
            let old = grid.cells.get(&at).copied();
            let style = old.map_or_else(|| inherited_style(root, row, at.column), |old| old.number("s"));
            let (attributes, children) = writer.cell(content, style.unwrap_or_default() as usize, p)?;
            let xml = format!(r#"<{p}c r="{at}" {attributes}>{children}</{p}c>"#);
            match (old, grid.cells.range(at..).next().filter(|(next, _)| next.row == number)) {
                (Some(old), _) => splices.replace(old, &xml),
                (None, Some((_, next))) => splices.insert(next.range().start, &xml),
                (None, None) => last_cells += &xml,
            }
        }
        let new_row = format!(r#"<{p}row r="{number}">{last_cells}</{p}row>"#);
        match (row, grid.rows.range(number..).next()) {
            (Some(row), _) => {
                splices.unset(row, "spans");
                match row.at("extLst") {
                    Some(extensions) => splices.insert(extensions.range().start, &last_cells),
                    None => splices.append(row, &last_cells),
                }
            }
            (None, Some((_, next))) => splices.insert(next.range().start, &new_row),
            (None, None) => last_rows += &new_row,
        }
    }
    splices.append(data, &last_rows);
    if let Some((dimension, area)) = root.at("dimension").and_then(|node| Some((node, area_of(node)?)))
        && !cells.keys().all(|at| area.contains(*at))
    {
        splices.set(dimension, "ref", &cells.keys().copied().fold(area, Area::with).to_string());
    }
    // The cell that is overwritten may be the one that spells out a formula for its neighbours.
    let (lost, kept): (Vec<_>, Vec<_>) = grid.formulas.iter().partition(|formula| cells.contains_key(&formula.at));
    let broken: HashSet<_> = lost.into_iter().filter_map(Formula::group).collect();
    for formula in kept.into_iter().filter(|formula| formula.group().is_some_and(|group| broken.contains(group))) {
        splices.replace(formula.node, &format!("<{p}f>{}</{p}f>", escape(&formula.text)));
    }
    Ok(splices)
}

/// What a cell that is not in the file looks like.
fn inherited_style(root: Node, row: Option<Node>, column: u32) -> Option<f64> {
    let column = Some(f64::from(column));
    let of_column = || root.at("cols").all("col").find(|it| it.number("min") <= column && column <= it.number("max"));
    row.filter(|row| row.flag("customFormat") == Some(true)).number("s").or_else(|| of_column().number("style"))
}

/// Every spreadsheet program works out a formula that has no stored result.
pub(super) fn forget_result(cell: Node, splices: &mut Splices) {
    splices.unset(cell, "t");
    cell.all("v").chain(cell.all("is")).for_each(|result| splices.replace(result, ""));
}
