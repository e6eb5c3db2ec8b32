//! Reads a column of numbers, percentages or amounts of money, in whichever way it writes them.

use std::net::Ipv4Addr;

use super::table::{Values, Verdict};

const SYMBOLS: &str = "$€£¥￥₹₩₽₺₪₫₱₴฿₦";
const CURRENCIES: &str = "USD EUR GBP CHF JPY CNY CAD AUD NZD INR SEK NOK DKK PLN CZK HUF RON BRL MXN ZAR SGD HKD KRW AED \
                          SAR TRY ILS kr kr. zł Kč Ft lei Rs Rs. 円 元 원";
const SPACES: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\u{2009}'];
/// A spreadsheet keeps no more.
const MOST_DIGITS: usize = 15;
/// This many digits in a row are a bar code or an account, not a quantity.
const LONG_ID: usize = 12;

/// A cell that has the shape of a number.
struct Amount<'a> {
    negative: bool,
    plus: bool,
    before: &'a str,
    digits: &'a str,
    after: &'a str,
}

#[derive(Clone, Copy)]
struct Reading {
    value: f64,
    decimals: usize,
    grouped: bool,
}

impl<'a> Amount<'a> {
    fn parse(cell: &'a str) -> Option<Self> {
        let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let text = bracketed.unwrap_or(cell);
        let first = text.find(|c: char| c.is_ascii_digit())?;
        let (lead, rest) = text.split_at(if &text[..first] == "." { 0 } else { first });
        let (digits, after) = rest.split_at(rest.rfind(|c: char| c.is_ascii_digit())? + 1);
        let signs = ['-', '−', '+'];
        let before = lead.strip_prefix(signs).or_else(|| lead.strip_suffix(signs)).unwrap_or(lead);
        let is_unit = match (before.trim(), after.trim()) {
            ("", "" | "%") => before.is_empty(),
            (unit, "") | ("", unit) => is_currency(unit),
            _ => false,
        };
        let is_figure = digits.chars().all(|c| c.is_ascii_digit() || ".,'’".contains(c) || SPACES.contains(&c));
        // A plain number in brackets is a count or a footnote, where an amount is a loss.
        let is_aside = bracketed.is_some() && text.bytes().all(|c| c.is_ascii_digit());
        let (negative, plus) = (bracketed.is_some() || lead.contains(['-', '−']), lead.contains('+'));
        (is_unit && is_figure && !is_aside).then_some(Self { negative, plus, before, digits, after })
    }

    fn is_identifier(&self) -> bool {
        let (digits, bare) = (self.digits, self.before.is_empty() && self.after.is_empty());
        let (count, marked) = (digits.bytes().filter(u8::is_ascii_digit).count(), digits.contains(['.', ',']));
        matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..])
            || (count > MOST_DIGITS && digits.rfind(['.', ',']).is_none_or(|mark| mark > MOST_DIGITS))
            || (bare && count == digits.len() && count >= LONG_ID)
            || (bare && self.plus && !marked && count >= 7)
            || (bare && count > 3 && digits.parse::<Ipv4Addr>().is_ok())
    }

    fn read(&self, mark: char) -> Option<Reading> {
        let (whole, fraction) = self.digits.split_once(mark).unwrap_or((self.digits, ""));
        let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
        let well_grouped = match &groups[..] {
            // India groups by twos above a thousand.
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && middle.iter().all(|group| group.len() == 3 || (group.len() == 2 && whole.contains(',')))
                    && last.len() == 3
            }
            _ => true,
        };
        let exponent = if self.after.contains('%') { "e-2" } else { "" };
        let size: f64 = format!("{}.{fraction}{exponent}", groups.concat()).parse().ok().filter(|_| well_grouped)?;
        let value = if self.negative { -size } else { size };
        Some(Reading { value, decimals: fraction.len(), grouped: groups.len() > 1 })
    }
}

fn is_currency(unit: &str) -> bool {
    let country = unit.strip_suffix(|c| SYMBOLS.contains(c));
    country.is_some_and(|country| country.len() <= 2 && country.bytes().all(|c| c.is_ascii_uppercase()))
        || CURRENCIES.split(' ').any(|code| code == unit)
}

/// `mark` is the decimal mark to assume where the cells allow either. `filled` counts the cells that say anything.
pub(super) fn read(cells: &[&str], filled: usize, mark: Option<char>) -> Verdict {
    let amounts: Vec<_> = cells.iter().map(|cell| Amount::parse(cell)).collect();
    let shaped = || amounts.iter().flatten();
    if shaped().count() * 2 < filled.max(1) || shaped().any(Amount::is_identifier) {
        return Verdict::Text;
    }
    let read_all = |mark| -> Vec<_> { amounts.iter().map(|amount| amount.as_ref()?.read(mark)).collect() };
    let by_point = read_all('.');
    let marked = shaped().any(|amount| amount.digits.contains(['.', ',']));
    let by_comma = if marked { read_all(',') } else { by_point.clone() };
    let pairs = || by_point.iter().zip(&by_comma).map(|(a, b)| (a.map(|a| a.value), b.map(|b| b.value)));
    let only_point = pairs().position(|pair| matches!(pair, (Some(_), None)));
    let only_comma = pairs().position(|pair| matches!(pair, (None, Some(_))));
    let either = pairs().position(|pair| matches!(pair, (Some(a), Some(b)) if a != b));
    // Where these signs stand first, a comma groups thousands.
    let is_anglo = |at: usize| cells[at].contains(',') && cells[at].starts_with(['$', '£', '¥', '￥', '₹', '₩']);
    let readings = match (only_point, only_comma, either) {
        (Some(a), Some(b), _) => {
            return Verdict::Unsure(format!("it has both {} and {}. Write them one way", cells[a], cells[b]));
        }
        (None, Some(_), _) => by_comma,
        (None, None, Some(_)) if mark == Some(',') => by_comma,
        (None, None, Some(at)) if mark.is_none() && !is_anglo(at) => {
            return Verdict::Unsure(format!(
                "{} may have decimals or thousands. Pass `locale` to say which",
                cells[at]
            ));
        }
        _ => by_point,
    };
    if readings.iter().flatten().count() * 2 < filled {
        return Verdict::Text;
    }
    Verdict::Numbers(formatted(&amounts, &readings))
}

/// Cells in one unit share one format, so that their digits line up.
fn formatted(amounts: &[Option<Amount>], readings: &[Option<Reading>]) -> Values {
    let mut units: Vec<((&str, &str), Reading, bool)> = Vec::new();
    let mut cells = Vec::new();
    for (amount, reading) in amounts.iter().zip(readings) {
        cells.push(amount.as_ref().zip(*reading).map(|(amount, reading)| {
            let unit = (amount.before, amount.after);
            let at = units.iter().position(|known| known.0 == unit).unwrap_or_else(|| {
                units.push((unit, reading, false));
                units.len() - 1
            });
            let (_, style, plus) = &mut units[at];
            (style.decimals, style.grouped) = (style.decimals.max(reading.decimals), style.grouped || reading.grouped);
            *plus |= amount.plus;
            (reading.value, at)
        }));
    }
    let format = |&((before, after), style, plus): &((&str, &str), Reading, bool)| {
        let is_money = !before.is_empty() || !matches!(after.trim(), "" | "%");
        let whole = if style.grouped || is_money { "#,##0" } else { "0" };
        let digits = format!("{whole}.{}", "0".repeat(style.decimals.min(MOST_DIGITS)));
        let code = format!("{}{}{}", literal(before), digits.trim_end_matches('.'), literal(after));
        if plus { format!("+{code};-{code};{code}") } else { code }
    };
    let unit = match units[..] {
        [((before, after), ..)] => (before.to_owned(), after.to_owned()),
        _ => Default::default(),
    };
    Values { cells, formats: units.iter().map(format).collect(), unit }
}

/// `terms` are the cells of one unit, each with its value. The sum has their unit, marks and most decimals.
pub(super) fn sum_written_alike(terms: &[(&str, f64)]) -> String {
    let style = |(cell, value): &(&'_ str, f64)| {
        let amount = Amount::parse(cell)?;
        let read = |mark| Some((mark, amount.read(mark).filter(|reading| reading.value == *value)?.decimals));
        let (mark, decimals) = ['.', ','].into_iter().find_map(read)?;
        Some((decimals, mark, amount.digits.chars().find(|c| !c.is_ascii_digit() && *c != mark)))
    };
    let (decimals, mark, _) = terms.iter().filter_map(style).max().unwrap_or((0, '.', None));
    let between = terms.iter().filter_map(style).find_map(|(.., between)| between);
    let first = terms.first().and_then(|(cell, _)| Amount::parse(cell));
    let (before, after) = first.map_or(("", ""), |amount| (amount.before, amount.after));

    let sum = terms.iter().map(|(_, value)| value).sum::<f64>() * if after.contains('%') { 100.0 } else { 1.0 };
    let plain = format!("{:.*}", decimals.min(MOST_DIGITS), sum.abs());
    let mut digits = plain.replace('.', &mark.to_string());
    if let Some(between) = between {
        (1..plain.find('.').unwrap_or(plain.len())).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, between));
    }
    let is_negative = sum < 0.0 && plain.contains(|c| ('1'..='9').contains(&c));
    format!("{}{before}{digits}{after}", if is_negative { "-" } else { "" })
}

/// A unit within a spreadsheet's number format.
fn literal(unit: &str) -> String {
    if matches!(unit.trim(), "" | "%") { unit.trim().to_owned() } else { format!("\"{unit}\"") }
}
