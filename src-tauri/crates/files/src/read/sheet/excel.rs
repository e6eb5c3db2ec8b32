//! The sheets of an XLSX or XLS workbook, with each number in its cell's format.

use std::borrow::Cow;
use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::{Budget, Cells, Sheet};
use crate::Error;
use crate::read::Package;
use crate::read::kind::Ole;
use crate::read::package::damaged;

/// An XLS file is read into a grid, where empty cells take room too.
const LARGEST_GRID: usize = 10_000_000;
/// Excel's own limit.
const LONGEST_FORMAT: usize = 255;
/// Past this, the formatter's digits are wrong.
const LARGEST_FORMATTED: f64 = 1e15;
/// As a count of days, the end of the year 9999.
const LAST_DAY: f64 = 2_958_466.0;
const DATE: &str = "yyyy-mm-dd";
const DATE_AND_TIME: &str = "yyyy-mm-dd hh:mm";

/// `package` is `bytes` unpacked, which shows that they do not expand without end.
pub(in crate::read) fn xlsx(
    bytes: &[u8],
    package: &Package,
    most_rows: usize,
    formatted: bool,
) -> Result<Vec<Sheet>, Error> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let date_system = if book.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };
    let formats = if formatted { formats(package) } else { Vec::new() };
    let (mut budget, mut sheets) = (Budget::default(), Vec::new());
    let formula = regex::bytes::Regex::new("[<:]f[ >]").map_err(damaged)?;
    let mut worksheets = package.names().filter(|name| name.contains("worksheets/"));
    let has_formulas = worksheets.any(|name| package.part(name).is_some_and(|xml| formula.is_match(xml)));
    for about in book.sheets_metadata().to_vec().iter().filter(|about| about.typ == SheetType::WorkSheet) {
        let mut cells = Cells::new(&mut budget);
        let (mut rows, mut last_row, mut has_blanks) = (0, None, false);
        let mut reader = book.worksheet_cells_reader(&about.name).map_err(damaged)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let (row, column) = cell.get_position();
            let text = shown(cell.get_value(), formats.get(style).and_then(Option::as_ref), &options);
            has_blanks |= text.is_empty();
            rows += usize::from(!text.is_empty() && last_row.replace(row) != Some(row));
            if rows > most_rows {
                break;
            }
            cells.put(row, column, &text)?;
        }
        drop(reader);
        // Programs other than spreadsheets write formulas without their results.
        if has_formulas && has_blanks {
            let mut reader = book.worksheet_cells_reader(&about.name).map_err(damaged)?;
            while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
                let (row, column) = cell.pos;
                if rows > most_rows && Some(row) >= last_row {
                    break;
                } else if let Some(formula) = cell.formula.filter(|_| shown(&cell.value, None, &options).is_empty()) {
                    cells.put(row, column, &format!("={formula}"))?;
                }
            }
        }
        sheets.push(Sheet::of_workbook(&about.name, cells, about.visible != SheetVisible::Visible));
    }
    Ok(sheets)
}

pub(in crate::read) fn xls(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    let mut limits = XlsOptions::default();
    limits.max_cells = LARGEST_GRID;
    let mut book = Xls::new_with_options(Cursor::new(bytes), limits).map_err(|error| match error {
        XlsError::Password => Ole::Encrypted.refusal(),
        error => Error::Refused(format!("The .xls file cannot be read ({error}). Ask for a copy saved as XLSX.")),
    })?;
    let (mut budget, mut sheets) = (Budget::default(), Vec::new());
    for about in book.sheets_metadata().to_vec().iter().filter(|about| about.typ == SheetType::WorkSheet) {
        let (grid, mut cells) = (book.worksheet_range(&about.name).map_err(damaged)?, Cells::new(&mut budget));
        let (top, left) = grid.start().unwrap_or_default();
        for (row, column, value) in grid.used_cells() {
            let text = match value {
                Data::Float(number) => general(*number),
                Data::Bool(truth) => truth.to_string().to_uppercase(),
                Data::DateTime(moment) => plain_date(moment),
                other => other.to_string(),
            };
            cells.put(top + row as u32, left + column as u32, &text)?;
        }
        sheets.push(Sheet::of_workbook(&about.name, cells, about.visible != SheetVisible::Visible));
    }
    Ok(sheets)
}

/// The number format of each cell style, or none for General.
fn formats(package: &Package) -> Vec<Option<NumberFormat>> {
    let related = package.relationships(&package.main_part().unwrap_or_default());
    let part = related.iter().find(|relationship| relationship.kind == "styles");
    let Some(styles) = part.and_then(|part| package.xml(&part.target).ok()) else { return Vec::new() };
    let list = |name: &'static str| {
        let lists = styles.root_element().children().filter(move |list| list.tag_name().name() == name);
        lists.flat_map(|list| list.children()).filter(roxmltree::Node::is_element)
    };
    let own: std::collections::HashMap<_, _> =
        list("numFmts").filter_map(|format| format.attribute("numFmtId").zip(format.attribute("formatCode"))).collect();
    let code = |id: &str| match (own.get(id), id.parse().ok()?) {
        (Some(code), _) => Some(*code),
        // These follow the reader's region, so they are given in the one order that nobody misreads.
        (_, 14 | 27..=31 | 36 | 50..=58) => Some(DATE),
        (_, 22) => Some(DATE_AND_TIME),
        (_, 5 | 6 | 41 | 42) => Some("#,##0"),
        (_, 7 | 8 | 43 | 44) => Some("#,##0.00"),
        (_, id) => ssfmt::format_code_from_id(id),
    };
    let parsed = |code: &str| {
        let plain = code.eq_ignore_ascii_case("general") || code == "@" || code.len() > LONGEST_FORMAT;
        if plain { None } else { NumberFormat::parse(code).ok() }
    };
    list("cellXfs").take(usize::from(u16::MAX)).map(|style| parsed(code(style.attribute("numFmtId")?)?)).collect()
}

fn shown<'a>(value: &'a DataRef, format: Option<&NumberFormat>, options: &FormatOptions) -> Cow<'a, str> {
    let formatted = |number: f64| {
        // Spreadsheets round 1.005 up, although the nearest binary number is just below it.
        let nudged = if number.fract() == 0.0 { number } else { number * (1.0 + f64::EPSILON) };
        let text = format.filter(|_| number.abs() < LARGEST_FORMATTED)?.try_format(nudged, options).ok();
        text.filter(|text| !text.is_empty())
    };
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
        DataRef::Error(error) => error.to_string().into(),
        DataRef::Int(number) => formatted(*number as f64).unwrap_or_else(|| number.to_string()).into(),
        DataRef::Float(number) => formatted(*number).unwrap_or_else(|| general(*number)).into(),
        DataRef::DateTime(moment) => formatted(moment.as_f64()).unwrap_or_else(|| plain_date(moment)).into(),
    }
}

/// To the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 is 0.3.
fn general(number: f64) -> String {
    let exact = number.to_string();
    match exact.len() {
        ..=16 => exact,
        _ if (1e-9..1e21).contains(&number.abs()) => format!("{number:.14e}").parse().unwrap_or(number).to_string(),
        _ => format!("{number:E}"),
    }
}

fn plain_date(moment: &calamine::ExcelDateTime) -> String {
    let days = moment.as_f64();
    if !(0.0..LAST_DAY).contains(&days) {
        return general(days);
    } else if moment.is_duration() || days < 1.0 {
        return ssfmt::format_default(days, "[h]:mm:ss").unwrap_or_else(|_| general(days));
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
