//! The workspace's files that `![](path)` brings into a document.

use super::refused;
use super::text::{Style, Text};
use crate::read::{Sheet, sheets};
use crate::{Error, Workspace, extension};

pub(super) struct Included {
    pub(super) name: String,
    /// The lines above the header, such as a title.
    pub(super) above: Vec<Text>,
    /// The first is the header.
    pub(super) rows: Vec<Vec<Text>>,
}

pub(super) fn is_remote(address: &str) -> bool {
    ["http://", "https://", "//"].iter().any(|start| address.to_lowercase().starts_with(start))
}

pub(super) fn is_table(path: &str) -> bool {
    ["csv", "tsv", "xlsx", "xls", "ods"].contains(&extension(path).as_str())
}

/// The file's path, and the sheet that follows a `#`.
pub(super) fn locate(workspace: &Workspace, address: &str) -> Result<(String, Option<String>), Error> {
    if address.starts_with("data:") {
        return refused("An image cannot be given as a data: address. Give the path of a file.");
    } else if workspace.describe(address).is_ok() {
        return Ok((address.to_owned(), None));
    }
    let address = address.trim_start_matches("file://").replace("%20", " ");
    let (path, sheet) = address.split_once('#').map_or((&*address, None), |(path, sheet)| (path, Some(sheet)));
    let found = workspace.describe(path).or_else(|error| workspace.describe(&format!("outputs/{path}")).or(Err(error)));
    Ok((found?.path, sheet.map(str::to_owned)))
}

pub(super) fn tables(path: &str, bytes: &[u8], wanted: Option<String>) -> Result<Vec<Included>, Error> {
    let mut sheets = sheets(path, bytes)?;
    sheets.retain(|sheet| !sheet.header.is_empty());
    let names = Vec::from_iter(sheets.iter().map(|sheet| sheet.name.as_str())).join(", ");
    sheets
        .retain(|sheet| wanted.as_ref().map_or(!sheet.hidden, |name| name.to_lowercase() == sheet.name.to_lowercase()));
    match wanted {
        _ if !sheets.is_empty() => Ok(sheets.into_iter().map(included).collect()),
        Some(name) => refused(format!("{path} has no sheet \"{name:.40}\". It has: {names:.300}.")),
        None => refused(format!("{path} is empty, so there is no table to include.")),
    }
}

fn included(Sheet { name, preamble, header, rows, .. }: Sheet) -> Included {
    let header = header.iter().map(|text| cell(text)).collect();
    let body = rows.iter().map(|row| row.into_iter().map(cell).collect());
    Included {
        name,
        above: preamble.iter().map(|line| cell(line)).collect(),
        rows: [header].into_iter().chain(body).collect(),
    }
}

/// Never read as Markdown, and without the apostrophe that keeps a CSV's cell from running as a formula.
fn cell(text: &str) -> Text {
    let guarded = text.strip_prefix('\'').filter(|rest| rest.trim_start().starts_with(['=', '+', '-', '@']));
    let mut cell = Text::default();
    cell.push_linking(guarded.unwrap_or(text), &Style::default());
    cell
}
