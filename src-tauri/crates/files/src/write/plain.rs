//! A column's dates or numbers in their plainest spelling. The whole column decides how each cell is read, and a cell
//! that is neither stays as it is.

use jiff::SignedDuration;
use jiff::civil::date;

use super::table::Verdict;
use super::{dates, numbers};

/// As many as a spreadsheet keeps.
const MOST_DECIMALS: usize = 15;

/// Why a column cannot be read without guessing.
#[derive(Debug, PartialEq)]
pub enum Doubt {
    /// The cell at this place can be read in two ways, and no other settles it.
    Either(usize),
    /// Some cells can be read only one way, and some only the other.
    Mixed,
}

/// As 2027-01-31.
pub fn plain_dates(cells: &[&str]) -> Result<Vec<String>, Doubt> {
    let whole: Vec<_> = cells.iter().map(|cell| with_century(cell)).collect();
    let whole: Vec<_> = whole.iter().map(String::as_str).collect();
    let days = match dates::read(&whole, 0, None) {
        Verdict::Dates(values) => values.cells,
        Verdict::Unsure(_) => return Err(doubt(&whole, |cells, way| dates::read(cells, 0, way.then_some(true)))),
        _ => vec![None; cells.len()],
    };
    let day = |days: f64| date(1899, 12, 30).checked_add(SignedDuration::from_hours(days as i64 * 24)).ok();
    let plain = |(cell, days): (&&str, Option<(f64, usize)>)| {
        days.and_then(|(days, _)| day(days)).map_or_else(|| (*cell).to_owned(), |day| day.to_string())
    };
    Ok(cells.iter().zip(days).map(plain).collect())
}

/// Without groups of thousands or a currency that all share. `read_mark` is the decimal mark to assume where the cells
/// allow either, and `written_mark` the one to write in place of theirs.
pub fn plain_numbers(
    cells: &[&str],
    read_mark: Option<char>,
    written_mark: Option<char>,
) -> Result<Vec<String>, Doubt> {
    let values = match numbers::read(cells, 0, read_mark) {
        Verdict::Numbers(values) if values.formats.len() == 1 && !values.unit.1.contains('%') => values.cells,
        Verdict::Unsure(_) => return Err(doubt(cells, |cells, way| numbers::read(cells, 0, way.then_some('.')))),
        _ => vec![None; cells.len()],
    };
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).skip_while(|c| *c == '0').collect::<String>();
    let plain = |cell: &str, value: f64| {
        let mut spellings = (0..=MOST_DECIMALS).map(|decimals| format!("{value:.decimals$}"));
        let number = spellings.find(|number| digits(number) == digits(cell))?;
        let own = || cell.trim_end_matches(|c: char| !c.is_ascii_digit()).chars().rfind(|c| ".,".contains(*c));
        Some(number.replace('.', &written_mark.or_else(own).unwrap_or('.').to_string()))
    };
    let cells = cells.iter().zip(values);
    Ok(cells
        .map(|(cell, value)| value.and_then(|value| plain(cell, value.0)).unwrap_or_else(|| (*cell).into()))
        .collect())
}

/// `read` is told whether to assume one of the two ways.
fn doubt(cells: &[&str], read: impl Fn(&[&str], bool) -> Verdict) -> Doubt {
    let is_unsure = |cells: &[&str], assume| matches!(read(cells, assume), Verdict::Unsure(_));
    let either = cells.iter().position(|cell| is_unsure(&[cell], false));
    either.filter(|_| !is_unsure(cells, true)).map_or(Doubt::Mixed, Doubt::Either)
}

/// Spreadsheets save 31/01/27 as readily as 31/01/2027. As in POSIX, 69 and later are of the last century.
fn with_century(cell: &str) -> String {
    let parts: Vec<_> = cell.split(['/', '.', '-']).collect();
    match parts[..] {
        // With dashes and a month in figures, the year may as well come first.
        [first, month, year]
            if first.len() <= 2
                && year.len() == 2
                && year.parse::<u8>().is_ok()
                && (!cell.contains('-') || month.contains(char::is_alphabetic)) =>
        {
            format!("{}{}{year}", &cell[..cell.len() - 2], if year < "69" { 20 } else { 19 })
        }
        _ => cell.to_owned(),
    }
}
