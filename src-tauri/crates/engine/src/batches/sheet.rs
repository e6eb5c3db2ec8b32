//! A batch's file, read as a value for each of the routine's parameters in each row, or refused whole.

use std::path::Path;

use errand_files::read::{self, Sheet};
use errand_files::write::{Doubt, plain_dates, plain_numbers};
use errand_files::{check_size, extension};
use errand_protocol::{Error, ParameterInfo, RoutineInfo};
use jiff::ZonedDateTime;

use super::invalid;
use crate::Engine;
use crate::files::blocking;

const MOST_ROWS: usize = 5_000;
/// A title's lines and the header, with room to spare.
const ROWS_ABOVE: usize = 40;
/// In characters.
const LONGEST_CELL: usize = 10_000;
const MOST_NAMED: usize = 10;
const FORMULA_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"];

/// Rows of a sheet, each with its number in the file.
type Lines<'a> = Vec<(u64, Vec<&'a str>)>;

impl Engine {
    pub(super) async fn read_values(&self, routine: &RoutineInfo, path: String) -> Result<Vec<Vec<String>>, Error> {
        let parameters = &routine.outline.parameters;
        if parameters.is_empty() {
            let cause = format!("{} has no parameters, so every row would do the same.", routine.name);
            return Err(invalid(cause, "Give it one for each thing that differs from row to row."));
        }
        let (is_workbook, has_dates) = (extension(&path) == "xlsx", parameters.iter().any(|each| each.is_date));
        let beside = std::path::absolute(&path).unwrap_or_default().with_file_name("");
        let (sheets, unformatted) = blocking(move || {
            let (bytes, most) = (bytes_of(&path)?, MOST_ROWS + ROWS_ABOVE + 1);
            let unformatted = has_dates.then(|| read::unformatted_rows(&path, &bytes, most)).transpose()?;
            Ok((read::first_rows(&path, &bytes, most)?, unformatted.unwrap_or_default()))
        })
        .await?;
        let sheet = choose(&sheets, parameters)?;
        let (header, lines) = split(sheet, parameters);
        let places = places(sheet, &header, parameters)?;
        if lines.is_empty() {
            return Err(invalid("The file has no rows below its header.", "Add a row for each run."));
        } else if lines.len() > MOST_ROWS {
            return Err(invalid(format!("The file has more than {MOST_ROWS} rows."), "Split it into several files."));
        }
        // A workbook knows which day it means, however its cell shows it.
        let twin = unformatted.iter().find(|twin| twin.name == sheet.name).map(|twin| split(twin, parameters));
        let exact = twin.filter(|twin| twin.0 == header && twin.1.len() == lines.len()).map(|twin| twin.1);
        let mut rows = vec![Vec::new(); lines.len()];
        for (parameter, place) in parameters.iter().zip(places) {
            let lines = exact.as_ref().filter(|_| parameter.is_date).unwrap_or(&lines);
            let values = match parameter.is_file {
                true => paths(&parameter.name, lines, place, &beside)?,
                false => column(parameter, lines, place, is_workbook)?,
            };
            rows.iter_mut().zip(values).for_each(|(row, value)| row.push(value));
        }
        let (engine, routine) = (self.clone(), routine.clone());
        let numbers: Vec<_> = lines.iter().map(|(number, _)| *number).collect();
        blocking(move || Ok(engine.check_rows(&routine, &numbers, &rows).map(|()| rows))).await?
    }

    /// Each as its run will check it.
    fn check_rows(&self, routine: &RoutineInfo, numbers: &[u64], rows: &[Vec<String>]) -> Result<(), Error> {
        let today = ZonedDateTime::now().date();
        for (number, row) in numbers.iter().zip(rows) {
            let names = routine.outline.parameters.iter().map(|parameter| parameter.name.clone());
            let values = self.routine_values(&routine.name, &names.zip(row.clone()).collect(), today);
            values.map_err(|error| Error { cause: format!("Row {number}: {}", error.cause), ..error })?;
        }
        Ok(())
    }
}

fn bytes_of(path: &str) -> Result<Vec<u8>, errand_files::Error> {
    let refused = |why: &dyn std::fmt::Display| errand_files::Error::Refused(format!("{path} cannot be read: {why}."));
    let metadata = Path::new(path).metadata().map_err(|error| refused(&error))?;
    if !metadata.is_file() {
        return Err(refused(&"it is not a file"));
    }
    check_size(path, metadata.len())?;
    std::fs::read(path).map_err(|error| refused(&error))
}

/// The one visible sheet that has the columns, or else the first, whose faults are then named.
fn choose<'a>(sheets: &'a [Sheet], parameters: &[ParameterInfo]) -> Result<&'a Sheet, Error> {
    let mut visible = sheets.iter().filter(|sheet| !sheet.hidden && !sheet.header.is_empty());
    let fitting: Vec<_> = visible.clone().filter(|sheet| names_all(&split(sheet, parameters).0, parameters)).collect();
    match fitting[..] {
        [] => visible.next().ok_or_else(|| invalid("The file is empty.", wanted(parameters))),
        [sheet] => Ok(sheet),
        _ => {
            let names = listed(fitting.iter().map(|sheet| format!("{:?}", sheet.name)).collect());
            Err(invalid(format!("Several sheets have the columns: {names}."), "Hide all but the one to run."))
        }
    }
}

/// The header and the rows below it. The parameters' names tell a header from a title where the shape does not, as
/// over a single column, and mark one that is repeated further down.
fn split<'a>(sheet: &'a Sheet, parameters: &[ParameterInfo]) -> (Vec<&'a str>, Lines<'a>) {
    let mut header: Vec<_> = sheet.header.iter().map(String::as_str).collect();
    let mut lines: Lines = sheet.rows.iter().enumerate().map(|(at, cells)| (sheet.rows.number(at), cells)).collect();
    if !names_all(&header, parameters)
        && let Some(at) = lines.iter().take(ROWS_ABOVE).position(|(_, cells)| names_all(cells, parameters))
    {
        header = lines[at].1.clone();
        lines.drain(..=at);
    }
    lines.retain(|(_, cells)| *cells != header);
    (header, lines)
}

/// Which column each parameter has.
fn places(sheet: &Sheet, header: &[&str], parameters: &[ParameterInfo]) -> Result<Vec<usize>, Error> {
    let keys: Vec<_> = header.iter().map(|heading| key(heading)).collect();
    let (mut places, mut missing, mut doubled) = (Vec::new(), Vec::new(), Vec::new());
    for ParameterInfo { name, .. } in parameters {
        match Vec::from_iter((0..keys.len()).filter(|at| keys[*at] == key(name)))[..] {
            [] => missing.push(name.clone()),
            [place] => places.push(place),
            _ => doubled.push(name.clone()),
        }
    }
    // A column may hold nothing but a piece of the title.
    let is_used =
        |at: usize| !header[at].is_empty() || split(sheet, parameters).1.iter().any(|line| !line.1[at].is_empty());
    let is_unknown = |at: &usize| parameters.iter().all(|each| key(&each.name) != keys[*at]) && is_used(*at);
    let named = |at: usize| match header[at] {
        "" => format!("column {}, which has no heading", sheet.rows.letters(at)),
        heading => format!("\"{heading:.40}\""),
    };
    let unknown: Vec<_> = (0..keys.len()).filter(is_unknown).take(MOST_NAMED + 1).map(named).collect();
    let faults = [("Unknown", unknown), ("Missing", missing), ("Doubled", doubled)].into_iter();
    let sentence = |(kind, names): (&str, Vec<String>)| {
        format!("{kind} column{}: {}.", if names.len() == 1 { "" } else { "s" }, listed(names))
    };
    let faults: Vec<_> = faults.filter(|(_, names)| !names.is_empty()).map(sentence).collect();
    if faults.is_empty() { Ok(places) } else { Err(invalid(faults.join(" "), wanted(parameters))) }
}

/// A relative path starts in the folder of the batch's own file.
fn paths(name: &str, lines: &Lines, place: usize, folder: &Path) -> Result<Vec<String>, Error> {
    let found = |(number, cells): &(u64, Vec<&str>)| match folder.join(cells[place]) {
        path if path.is_file() => Ok(path.to_string_lossy().into_owned()),
        _ => Err(invalid(
            format!("Row {number} has \"{:.200}\" for {name}, and there is no such file.", cells[place]),
            format!("Give a whole path, or one that starts in {}.", folder.display()),
        )),
    };
    lines.iter().map(found).collect()
}

/// Dates and numbers lose a spreadsheet's dress. All else is typed as it stands.
fn column(parameter: &ParameterInfo, lines: &Lines, place: usize, is_workbook: bool) -> Result<Vec<String>, Error> {
    let ParameterInfo { name, default, is_date, .. } = parameter;
    let cells: Vec<_> = lines.iter().map(|(_, cells)| cells[place]).collect();
    let at = |index: usize| format!("Row {} has \"{:.40}\" for {name}", lines[index].0, cells[index]);
    let is_number = !is_date && is_plain_number(default);
    for (index, cell) in cells.iter().enumerate() {
        if cell.chars().count() > LONGEST_CELL {
            return Err(invalid(format!("{}, of more than {LONGEST_CELL} characters.", at(index)), "Shorten it."));
        } else if *is_date && cell.is_empty() {
            return Err(invalid(format!("Row {} has no {name}.", lines[index].0), "Give a date such as 2027-01-31."));
        } else if FORMULA_ERRORS.contains(cell) {
            return Err(invalid(format!("{}, which is a formula's error.", at(index)), "Mend the formula."));
        } else if cell.split_once("E+").is_some_and(|(start, end)| is_plain_number(start) && is_plain_number(end)) {
            let cause = format!("{}, a long number that the spreadsheet has cut short.", at(index));
            return Err(invalid(cause, "Format the column as text, and enter it again."));
        }
    }
    let (plain, doubt, next_step) = if *is_date {
        (plain_dates(&cells), "may start with the day or the month", "Write dates as 2027-01-31.")
    } else if is_number {
        // Cells that are all written as the recorded value was mean what that meant.
        let mark = default.chars().find(|c| !c.is_ascii_digit() && *c != '-');
        let as_recorded = |cell: &&str| !cell.contains(if mark == Some(',') { '.' } else { ',' });
        let assumed = if is_workbook { Some('.') } else { mark.filter(|_| cells.iter().all(as_recorded)) };
        let next_step = "Write numbers one way, with nothing between the thousands.";
        // Many programs save a whole number as 2.0, which a field for whole numbers refuses.
        let whole = |number: String| match number.split_once(['.', ',']) {
            Some((whole, decimals)) if mark.is_none() && decimals.bytes().all(|c| c == b'0') => whole.to_owned(),
            _ => number,
        };
        let numbers = plain_numbers(&cells, assumed, mark).map(|numbers| numbers.into_iter().map(whole).collect());
        (numbers, "may have decimals or thousands", next_step)
    } else {
        return Ok(cells.iter().map(|cell| cell.replace("\r\n", "\n")).collect());
    };
    plain.map_err(|why| match why {
        Doubt::Either(index) => invalid(format!("{}, which {doubt}.", at(index)), next_step),
        Doubt::Mixed => invalid(format!("The column {name} is written in two ways that disagree."), next_step),
    })
}

fn is_plain_number(text: &str) -> bool {
    let mut parts = text.strip_prefix('-').unwrap_or(text).splitn(2, ['.', ',']);
    parts.all(|part| !part.is_empty() && part.bytes().all(|c| c.is_ascii_digit()))
}

fn names_all(cells: &[&str], parameters: &[ParameterInfo]) -> bool {
    parameters.iter().all(|parameter| cells.iter().any(|cell| key(cell) == key(&parameter.name)))
}

/// What "Order number", "order_number" and "OrderNumber" have in common.
fn key(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

fn wanted(parameters: &[ParameterInfo]) -> String {
    let names = Vec::from_iter(parameters.iter().map(|parameter| parameter.name.as_str())).join(", ");
    format!("The header must name each of these once, and nothing else: {names}.")
}

fn listed(mut names: Vec<String>) -> String {
    let more = if names.len() > MOST_NAMED { " and more" } else { "" };
    names.truncate(MOST_NAMED);
    names.join(", ") + more
}
