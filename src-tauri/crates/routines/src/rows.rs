//! Rows and cards: what their cells say, which of them a condition picks, and what tells one from another.

use errand_protocol::Row;
use jiff::civil::Date;

use crate::dates;
use crate::format::{Condition, Test};
use crate::text::{amounts, decimals_of, has_digit, is_number, mentions, number_in, occurrences, plain_words, same};

/// A row as a list showed it.
#[derive(Clone, PartialEq)]
pub(crate) struct Listed {
    pub(crate) row: Row,
    /// Where its control leads, which tells apart rows that say the same.
    pub(crate) destination: Option<String>,
}

impl Listed {
    /// Whether this may be that row, after whatever was done to it.
    pub(crate) fn continues(&self, earlier: &Row) -> bool {
        identity(earlier).iter().all(|kept| texts(&self.row).any(|text| text == kept))
    }
}

/// By its column's title or, on a card, by the label before it. A number counts cells from 1.
pub(crate) fn cell(row: &Row, column: &str) -> Option<String> {
    let titled = row.iter().find(|(title, _)| same(title, column)).map(|(_, text)| text.clone());
    let on_card = |(at, (title, text)): (usize, &(String, String))| {
        let label = occurrences(text, column).into_iter().find(|found| title.is_empty() && found.start == 0)?;
        let rest = text[label.end..].trim_start_matches([':', ' ', '#']);
        if rest.is_empty() { row.get(at + 1).map(|(_, text)| text.clone()) } else { Some(rest.to_owned()) }
    };
    let counted = || row.get(column.parse::<usize>().ok()?.checked_sub(1)?).map(|(_, text)| text.clone());
    titled.or_else(counted).or_else(|| row.iter().enumerate().find_map(on_card))
}

/// What a cell goes by in `{row.…}`.
pub(crate) fn column_name(row: &Row, at: usize) -> String {
    let title = &row[at].0;
    if title.is_empty() || title.contains(['{', '}']) { (at + 1).to_string() } else { title.clone() }
}

pub(crate) fn texts(row: &Row) -> impl Iterator<Item = &str> {
    row.iter().map(|(_, text)| text.as_str()).filter(|text| !text.is_empty())
}

pub(crate) fn is_date(text: &str) -> bool {
    dates::read(text, None) != Ok(None)
}

/// A code or a long number that is neither a date nor an amount.
pub(crate) fn is_code(text: &str) -> bool {
    let long_number = |word: &String| word.chars().filter(char::is_ascii_digit).count() >= 3;
    plain_words(text).iter().any(long_number) && amounts(text).next().is_none() && !is_date(text)
}

/// The cells that say which record this is. A status, a count or an amount may change when it is acted on.
pub(crate) fn identity(row: &Row) -> Vec<String> {
    let lasting = texts(row).enumerate().filter(|(at, text)| *at == 0 || is_code(text) || is_date(text));
    let mut lasting: Vec<_> = lasting.map(|(_, text)| text.to_owned()).collect();
    // The first cell may be a button or a status, and is needed only where no code says more.
    if lasting.iter().skip(1).any(|text| is_code(text)) && lasting.first().is_some_and(|first| !has_digit(first)) {
        lasting.remove(0);
    }
    lasting
}

/// What a person would call the row.
pub(crate) fn title(row: &Row) -> String {
    format!("{:.60}", texts(row).find(|text| is_code(text)).or(texts(row).next()).unwrap_or_default())
}

impl Condition {
    /// `value` is the condition's own, filled in. The error says why the row cannot be judged.
    pub(crate) fn holds(&self, row: &Row, value: &str, today: Date) -> Result<bool, String> {
        let by_date = matches!(self.test, Test::InMonth | Test::From | Test::Until);
        let cells = match cell(row, &self.column).filter(|_| !self.column.is_empty()) {
            Some(text) => vec![text],
            None if self.column.is_empty() || row.iter().all(|(title, _)| title.is_empty()) => {
                texts(row).filter(|text| !by_date || is_date(text)).map(str::to_owned).collect()
            }
            None => return Err(format!("The list has no column “{}”.", self.column)),
        };
        if !by_date {
            let passes = |text: &String| if self.test == Test::Is { same(text, value) } else { mentions(text, value) };
            return Ok(cells.iter().any(passes));
        }
        let read = |text: &str| dates::read(text, self.date_format.as_deref()).map_err(|doubt| format!("{doubt}."));
        let wanted = read(value)?.or_else(|| dates::relative(value, today));
        let wanted = wanted.ok_or_else(|| format!("“{value:.40}” is not a date."))?;
        let date = match &cells[..] {
            [text] if !has_digit(text) && text.chars().count() < 2 => return Ok(false),
            [text] => read(text)?.ok_or_else(|| format!("“{text:.40}” cannot be read as a date."))?,
            _ => return Err(format!("It is not clear which date is meant in the row “{}”.", title(row))),
        };
        Ok(match self.test {
            Test::From => date >= wanted,
            Test::Until => date <= wanted,
            _ => date.first_of_month() == wanted.first_of_month(),
        })
    }
}

/// A last line that adds up the columns named in `totals`, written as the most exact of their cells is.
pub(crate) fn total_line(header: &[String], lines: &[Vec<String>], totals: &[String]) -> Result<Vec<String>, String> {
    let total = |(at, title): (usize, &String)| {
        if !totals.contains(title) {
            return Ok(if at == 0 { "Total".to_owned() } else { String::new() });
        }
        let cells: Vec<_> = lines.iter().filter_map(|line| line.get(at)).filter(|cell| !cell.is_empty()).collect();
        let unit = |cell: &str| cell.replace(|c: char| c.is_ascii_digit() || "-−.,' \u{a0}\u{202f}".contains(c), "");
        if let Some(odd) = cells.iter().find(|cell| !is_number(cell) || unit(cell) != unit(cells[0])) {
            return Err(format!("“{odd:.40}” cannot be added to the rest of {title}."));
        }
        let sum = cells.iter().filter_map(|cell| number_in(cell)).fold(0.0, |sum, number| sum + number);
        Ok(written_like(sum, cells.iter().max_by_key(|cell| decimals_of(cell)).map_or("0", |cell| cell.as_str())))
    };
    header.iter().enumerate().map(total).collect()
}

fn written_like(number: f64, sample: &str) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let (start, end) = (sample.find(is_digit).unwrap_or(0), sample.rfind(is_digit).map_or(0, |last| last + 1));
    let (places, mark) = decimals_of(sample).unwrap_or((0, '.'));
    let digits = format!("{:.*}", places.min(12), number.abs()).replace('.', &mark.to_string());
    let sign = if number < 0.0 { "-" } else { "" };
    format!("{sign}{}{digits}{}", sample[..start].trim_start_matches(['-', '−']), &sample[end..])
}

#[cfg(test)]
mod tests {
    use super::total_line;

    #[test]
    fn a_total_is_as_exact_as_its_cells() {
        let header = ["Sum".to_owned()];
        for (cells, total) in [
            (["0.125", "0.250"], "0.375"),
            (["3 €", "0,25 €"], "3,25 €"),
            (["$1,200", "-$1,300.50"], "-$100.50"),
            (["1,200", "7"], "1207"),
        ] {
            assert_eq!(total_line(&header, &cells.map(|cell| vec![cell.to_owned()]), &header), Ok(vec![total.into()]));
        }
    }
}
