//! Reads a column of dates, in whichever way it writes them.

use jiff::civil::{Date, Time, date};

use super::table::{Values, Verdict};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const LONGEST: usize = 40;

/// `day_first` is the order to assume where the cells allow either. `filled` counts the cells that say anything.
pub(super) fn read(cells: &[&str], filled: usize, day_first: Option<bool>) -> Verdict {
    // A look at the first cells spares most columns the rest.
    let mut sample = cells.iter().filter(|cell| !cell.is_empty()).take(50);
    if !sample.any(|cell| parse(cell, true).or_else(|| parse(cell, false)).is_some()) {
        return Verdict::Text;
    }
    let read_all = |day_first| -> Vec<_> { cells.iter().map(|cell| parse(cell, day_first)).collect() };
    let (by_day, by_month) = (read_all(true), read_all(false));
    let pairs = || by_day.iter().zip(&by_month);
    if pairs().filter(|(a, b)| a.is_some() || b.is_some()).count() * 2 < filled {
        return Verdict::Text;
    }
    let only_day = pairs().position(|pair| matches!(pair, (Some(_), None)));
    let only_month = pairs().position(|pair| matches!(pair, (None, Some(_))));
    let either = pairs().position(|pair| matches!(pair, (Some(a), Some(b)) if a.0 != b.0));
    let dates = match (only_day, only_month, either, day_first) {
        (Some(a), Some(b), ..) => {
            return Verdict::Unsure(format!("it has both {} and {}. Write them as 2027-01-31", cells[a], cells[b]));
        }
        (None, None, Some(at), None) => {
            return Verdict::Unsure(format!(
                "{} may start with the day or the month. Pass `locale` to say which",
                cells[at]
            ));
        }
        (None, Some(_), ..) | (None, None, _, Some(false)) => by_month,
        _ => by_day,
    };
    let day = dates.iter().flatten().next().map_or("", |first| first.1);
    let time = dates.iter().flatten().map(|date| date.2).max_by_key(|time| time.len()).unwrap_or_default();
    let cells = dates.iter().map(|date| date.map(|date| (date.0, 0))).collect();
    Verdict::Dates(Values { cells, formats: vec![format!("{day}{time}")], unit: Default::default() })
}

/// A spreadsheet's number for it, and the formats of its day and its time.
fn parse(cell: &str, day_first: bool) -> Option<(f64, &'static str, &'static str)> {
    if cell.len() > LONGEST {
        return None;
    }
    let (day, time) = match cell.find(':') {
        Some(colon) => cell[..colon].rfind([' ', 'T']).map(|at| (&cell[..at], Some(&cell[at + 1..])))?,
        None => (cell, None),
    };
    let (day, format) = parse_day(day.trim_end_matches(','), day_first)?;
    let (time, clock) = time.map_or(Some((Time::midnight(), "")), parse_time)?;
    let seconds = day.to_datetime(time).duration_since(date(1899, 12, 30).into()).as_secs_f64();
    // Spreadsheets disagree about earlier days.
    (day >= date(1900, 3, 1)).then_some((seconds / 86_400.0, format, clock))
}

fn parse_day(text: &str, day_first: bool) -> Option<(Date, &'static str)> {
    let parts: Vec<_> =
        text.split(['-', '/', '.', ' ', ',', '年', '月', '日']).filter(|part| !part.is_empty()).collect();
    let [a, b, c] = parts[..] else { return None };
    let number = |part: &str| part.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse::<i8>().ok();
    let named = |part: &str| {
        let part = Some(part).filter(|part| part.len() >= 3)?.to_lowercase();
        MONTHS.iter().zip(1..).find(|(name, _)| name.starts_with(&part)).map(|(_, month)| month)
    };
    let (year, month, day, format) = match (named(a), named(b)) {
        (Some(month), _) => (c, month, b, "mmm d, yyyy"),
        (_, Some(month)) => (c, month, a, "d mmm yyyy"),
        _ if !text.contains(['-', '/', '.', '年']) || text.starts_with(['-', '+']) => return None,
        _ if a.len() == 4 => (a, number(b)?, c, "yyyy-mm-dd"),
        // Nobody writes the month first with dots.
        _ if text.contains('.') => (c, number(b)?, a, r"dd\.mm\.yyyy"),
        _ if day_first => (c, number(b)?, a, "dd/mm/yyyy"),
        _ => (c, number(a)?, b, "mm/dd/yyyy"),
    };
    let year = Some(year).filter(|year| year.len() == 4)?.parse().ok()?;
    Some((Date::new(year, month, number(day)?).ok()?, format))
}

/// A time with a zone is refused, since a cell cannot keep the zone.
fn parse_time(text: &str) -> Option<(Time, &'static str)> {
    let text = text.replace(' ', "");
    let forms =
        [("%H:%M", " hh:mm"), ("%H:%M:%S", " hh:mm:ss"), ("%I:%M%p", " h:mm AM/PM"), ("%I:%M:%S%p", " h:mm:ss AM/PM")];
    forms.into_iter().find_map(|(form, format)| Some((Time::strptime(form, &text).ok()?, format)))
}
