//! Dates as pages write them and as people ask for them.

use std::sync::LazyLock;

use jiff::civil::{Date, Weekday};
use jiff::fmt::strtime;
use jiff::{Span, ToSpan};
use regex::Regex;

use crate::text::{pattern, words};

/// Those that can be read in only one way. A month alone counts as its first day.
const FORMATS: [&str; 21] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d.%m.%Y",
    "%-d.%-m.%Y",
    "%-d %B %Y",
    "%-d %b %Y",
    "%d %B %Y",
    "%d %b %Y",
    "%B %-d, %Y",
    "%b %-d, %Y",
    "%b %d, %Y",
    "%B %-d %Y",
    "%b %-d %Y",
    "%d-%b-%Y",
    "%A, %-d %B %Y",
    "%a %-d %b %Y",
    "%Y-%m",
    "%m/%Y",
    "%B %Y",
    "%b %Y",
    "%Y/%m",
];
pub(crate) const TWO_WAYS: [&str; 6] = ["%d/%m/%Y", "%m/%d/%Y", "%-d/%-m/%Y", "%-m/%-d/%Y", "%d-%m-%Y", "%m-%d-%Y"];
const PERIODS: [&str; 4] = ["month", "week", "quarter", "year"];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// `Ok(None)` is no date at all. `format` is tried first. The error says why it could be two dates.
pub(crate) fn read(text: &str, format: Option<&str>) -> Result<Option<Date>, String> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(,? |T| at )[0-9]{1,2}:[0-9]{2}.*$"));
    let text = TIME.replace(text.trim(), "");
    if let Some(date) = format.into_iter().chain(FORMATS).find_map(|format| parse(&text, format)) {
        return Ok(Some(date));
    }
    let readings: Vec<_> = TWO_WAYS.iter().filter_map(|format| parse(&text, format)).collect();
    match readings.iter().all(|date| *date == readings[0]) {
        true => Ok(readings.first().copied()),
        false => Err(format!("{text} may start with the day or with the month")),
    }
}

fn parse(text: &str, format: &str) -> Option<Date> {
    let mut parts = strtime::parse(format, text).ok()?;
    parts.set_day(parts.day().or(Some(1))).ok()?;
    parts.to_date().ok().filter(|date| date.year() >= 1000)
}

/// Each date that the text may be, with the format that writes it just so.
pub(crate) fn spellings(text: &str) -> impl Iterator<Item = (Date, &'static str)> {
    let dates = FORMATS.into_iter().chain(TWO_WAYS).filter_map(|format| Some((parse(text.trim(), format)?, format)));
    dates.filter(|(date, format)| write(*date, format).is_some_and(|written| written.eq_ignore_ascii_case(text.trim())))
}

pub(crate) fn write(date: Date, format: &str) -> Option<String> {
    strtime::format(format, date).ok()
}

pub(crate) fn has_day(format: &str) -> bool {
    format.contains('d') || format.contains('e') || format.contains("%F")
}

/// Such as "yesterday", "last month", "last day of last month", "3 days ago", "in 2 weeks" or "next monday".
pub(crate) fn relative(phrase: &str, today: Date) -> Option<Date> {
    let words = words(phrase);
    let words: Vec<_> = words.iter().map(String::as_str).filter(|word| *word != "the").collect();
    let shifted = |by: i64, unit: &str| today.checked_add(span(by, unit)?).ok();
    let start = |which: &str, period: &str| {
        let by = [("last", -1), ("previous", -1), ("this", 0), ("next", 1)].iter().find(|(word, _)| *word == which)?.1;
        start_of(today, period)?.checked_add(span(by, period)?).ok()
    };
    match words[..] {
        ["today"] => Some(today),
        ["yesterday"] => shifted(-1, "day"),
        ["tomorrow"] => shifted(1, "day"),
        [number, unit, "ago"] => shifted(-i64::from(number.parse::<u16>().ok()?), unit),
        ["in", number, unit] => shifted(number.parse::<u16>().ok()?.into(), unit),
        [which @ ("last" | "next"), day] if WEEKDAYS.contains(&day) => {
            let day = Weekday::from_monday_zero_offset(WEEKDAYS.iter().position(|name| *name == day)? as i8).ok()?;
            today.nth_weekday(if which == "next" { 1 } else { -1 }, day).ok()
        }
        [which, period] | ["first", "day", "of", which, period] | ["start", "of", which, period] => {
            start(which, period)
        }
        ["last", "day", "of", which, period] | ["end", "of", which, period] => {
            start(which, period)?.checked_add(span(1, period)?).ok()?.yesterday().ok()
        }
        _ => None,
    }
}

fn span(by: i64, unit: &str) -> Option<Span> {
    match unit.trim_end_matches('s') {
        "day" => Some(by.days()),
        "week" => Some(by.weeks()),
        "month" => Some(by.months()),
        "quarter" => Span::new().try_months(by * 3).ok(),
        "year" => Span::new().try_years(by).ok(),
        _ => None,
    }
}

fn start_of(day: Date, period: &str) -> Option<Date> {
    match period {
        "week" => day.checked_sub(day.weekday().to_monday_zero_offset().days()).ok(),
        "month" => Some(day.first_of_month()),
        "quarter" => Date::new(day.year(), (day.month() - 1) / 3 * 3 + 1, 1).ok(),
        "year" => Some(day.first_of_year()),
        _ => None,
    }
}

/// The relative words for a date, if the task asked for it in such words.
pub(crate) fn phrase_for(date: Date, format: &str, task: &str, today: Date) -> Option<String> {
    let said = |phrase: &str| crate::text::mentions(task, phrase);
    let mut phrases: Vec<_> =
        ["today", "yesterday", "tomorrow"].into_iter().filter(|day| said(day)).map(str::to_owned).collect();
    for which in ["last", "previous", "this", "next"] {
        phrases.extend(WEEKDAYS.map(|day| format!("{which} {day}")).into_iter().filter(|day| said(day)));
        for period in PERIODS.map(|period| format!("{which} {period}")).into_iter().filter(|period| said(period)) {
            phrases.extend((!has_day(format)).then(|| period.clone()));
            phrases.extend([format!("first day of {period}"), format!("last day of {period}")]);
        }
    }
    phrases.into_iter().find(|phrase| relative(phrase, today) == Some(date))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn relative_dates_cross_months_and_years() {
        let cases = [
            ("First day of last month", "2027-12-01"),
            ("last day of next month", "2028-02-29"),
            ("the end of last quarter", "2027-12-31"),
            ("last week", "2028-01-24"),
            ("next monday", "2028-02-07"),
            ("in 1 month", "2028-02-29"),
            ("3 days ago", "2028-01-28"),
        ];
        for (phrase, expected) in cases {
            assert_eq!(relative(phrase, date(2028, 1, 31)).unwrap().to_string(), expected, "{phrase}");
        }
        assert_eq!(
            [relative("last resort", date(2028, 1, 31)), relative("in 60000 years", date(2028, 1, 31))],
            [None; 2]
        );
    }

    #[test]
    fn a_date_that_could_be_two_is_not_guessed() {
        for text in ["2026-11-03", "3 Nov 2026", "November 3, 2026", "03.11.2026", "2026/11/03 14:20"] {
            assert_eq!(read(text, None), Ok(Some(date(2026, 11, 3))), "{text}");
        }
        assert_eq!(read("23/11/2026", None), Ok(Some(date(2026, 11, 23))));
        assert!(read("03/11/2026", None).is_err());
        assert_eq!(read("03/11/2026", Some("%m/%d/%Y")), Ok(Some(date(2026, 3, 11))));
        assert_eq!(read("1003", None), Ok(None));
    }
}
