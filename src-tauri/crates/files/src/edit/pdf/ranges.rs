//! Page ranges, as people write them.

use std::ops::RangeInclusive;

use crate::Error;
use crate::edit::refuse;

const MOST_RANGES: usize = 1000;

/// Pages count from 1, and all that it gives exist.
pub(super) fn parse(text: &str, last: usize) -> Result<Vec<RangeInclusive<usize>>, Error> {
    let mut plain = text.to_lowercase();
    for (spellings, meaning) in [
        (&["–", "—", "−", "..", " to ", " through "][..], "-"),
        (&[";", "，", "、", " and "], ","),
        (&["pages", "page", "pp.", "p."], ""),
        (&["last", "end"], &last.to_string()),
        (&["all"], "1-"),
    ] {
        plain = spellings.iter().fold(plain, |plain, spelling| plain.replace(spelling, meaning));
    }
    let plain = plain.split('-').map(str::trim).collect::<Vec<_>>().join("-");
    let range = |item: &str| {
        let (from, to) = item.split_once('-').unwrap_or((item, item));
        let number = |digits: &str, open| if digits.is_empty() { Ok(open) } else { digits.parse::<usize>() };
        match (number(from, 1), number(to, last)) {
            (Ok(from), Ok(to)) if from.min(to) == 0 || from.max(to) > last => {
                refuse(format!("{item:.40} is outside the PDF, whose pages are 1 to {last}."))
            }
            (Ok(from), Ok(to)) if from > to => refuse(format!("{item:.40} runs backwards. Write {to}-{from}.")),
            (Ok(from), Ok(to)) => Ok(from..=to),
            _ => refuse(format!("“{item:.40}” is not a page or a range. Write them like 1-3, 7, 9-.")),
        }
    };
    let items: Vec<_> = plain.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty()).collect();
    if !(1..=MOST_RANGES).contains(&items.len()) {
        return refuse(format!("Give from 1 to {MOST_RANGES} pages or ranges, like 1-3, 7, 9-."));
    }
    items.into_iter().map(range).collect()
}

pub(super) fn label(numbers: &[usize]) -> String {
    let stretches = numbers.chunk_by(|one, next| one + 1 == *next).map(|stretch| match stretch {
        [first, .., last] => format!("{first}-{last}"),
        single => single.iter().map(usize::to_string).collect(),
    });
    stretches.collect::<Vec<_>>().join(",")
}
