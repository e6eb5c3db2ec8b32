//! Values at named places in a page's lines of text. A row's cells are parted by " | ", as in a view.

use std::sync::LazyLock;

use regex::Regex;

use crate::format::Place;
use crate::text::{ANYTHING, NUMBER, fits, has_digit, is_number, occurrences, pattern, same, word_spans};

const LONGEST_TEXT: usize = 200;
/// How many words, such as "is now", may stand between a label and its number.
const MOST_FILLERS: usize = 2;

pub(crate) enum Miss {
    Nowhere,
    Several(Vec<String>),
}

impl Place {
    /// `label` is the place's own, filled in. A label's tile says which of its two neighbours is its value.
    pub(crate) fn read(&self, label: &str, lines: &[String], tiles: &[[String; 2]]) -> Result<String, Miss> {
        let captioned = tiles.iter().flat_map(|[first, second]| [(first, second), (second, first)]);
        let captioned = captioned.filter(|(caption, _)| self.column.is_empty() && fits(label, caption));
        let (captions, mut beside): (Vec<_>, Vec<_>) =
            captioned.filter_map(|(caption, text)| Some((caption.as_str(), self.value_in(text)?))).unzip();
        let table: Vec<Vec<&str>> = lines.iter().map(|line| cells(line)).collect();
        // A cell that is the label and no more says more than a sentence that has its words.
        let mut within = Vec::new();
        for (line, cells) in table.iter().enumerate().filter(|(line, _)| !captions.contains(&lines[*line].as_str())) {
            for (at, cell) in cells.iter().enumerate() {
                if fits(label, cell) {
                    beside.extend(self.beside(&table, line, at).and_then(|text| self.value_in(text)));
                } else if self.column.is_empty() && !label.contains(ANYTHING) {
                    within.extend(self.within(cell, label));
                }
            }
        }
        let mut found = if beside.is_empty() { within } else { beside };
        found.sort();
        found.dedup();
        match <[_; 1]>::try_from(found) {
            Ok([only]) => Ok(only),
            Err(found) if found.is_empty() => Err(Miss::Nowhere),
            Err(found) => Err(Miss::Several(found)),
        }
    }

    fn beside<'a>(&self, table: &[Vec<&'a str>], line: usize, at: usize) -> Option<&'a str> {
        let cells = &table[line];
        if !self.column.is_empty() {
            let column = header_above(table, line)?.iter().position(|title| same(title, &self.column))?;
            return cells.get(column).copied();
        } else if self.before {
            return at.checked_sub(1).map(|at| cells[at]).or_else(|| table[..line].last()?.last().copied());
        }
        let is_like = |line: usize| table.get(line).is_some_and(|other| other.len() == cells.len());
        match cells.len() > 1 && !cells.iter().any(|cell| has_digit(cell)) && (cells.len() > 2 || self.number) {
            // A line of labels has its values below it, unless it heads a table of many.
            true => (is_like(line + 1) && !is_like(line + 2)).then(|| table[line + 1][at]),
            false => cells.get(at + 1).or_else(|| table.get(line + 1)?.first()).copied(),
        }
    }

    fn value_in(&self, cell: &str) -> Option<String> {
        let number = NUMBER.find(cell).filter(|found| word_spans(&cell[..found.start()]).is_empty());
        let value = if self.number { number?.as_str() } else { cell };
        (!value.is_empty() && value.len() <= LONGEST_TEXT).then(|| value.to_owned())
    }

    fn within(&self, cell: &str, label: &str) -> Option<String> {
        let found = occurrences(cell, label).into_iter().next()?;
        let (before, after) = (&cell[..found.start], &cell[found.end..]);
        if self.before {
            let number = NUMBER.find_iter(before).last()?;
            return before[number.end()..].trim().is_empty().then(|| number.as_str().to_owned());
        }
        match after.trim_start().strip_prefix([':', '=']) {
            Some(rest) => self.value_in(rest.trim()),
            None => {
                let number = NUMBER.find(after)?;
                let is_near = word_spans(&after[..number.start()]).len() <= MOST_FILLERS;
                (is_near && (self.number || is_number(after))).then(|| number.as_str().to_owned())
            }
        }
    }
}

pub(crate) fn cells(line: &str) -> Vec<&str> {
    line.split(" | ").map(str::trim).collect()
}

/// The titles of the table that a line is a row of. A view leaves out the empty cells at a row's end.
pub(crate) fn header_above<'a, 'b>(table: &'a [Vec<&'b str>], line: usize) -> Option<&'a Vec<&'b str>> {
    let first = table[..line].iter().rev().take_while(|cells| cells.len() > 1).last()?;
    (table[line].len() > 1 && !first.iter().any(|cell| is_number(cell))).then_some(first)
}

pub(crate) fn headings_in(result: &str) -> impl Iterator<Item = &str> {
    let lines = result.lines().map(|line| line.trim_start_matches([' ', '+', '~']));
    lines.filter_map(|line| Some(line.strip_prefix("heading \"")?.rsplit_once('"')?.0))
}

/// The page's own words in a tool's result: a view, its changes, a search or the page as Markdown.
pub(crate) fn lines_in(result: &str) -> Vec<String> {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^(heading|link) "(.*)"( \[e[0-9]+\].*)?$"#));
    static CONTROL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^[a-z ]+( ".*")? \[e[0-9]+\]|^(image|frame) ""#));
    static MARKS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^#+ |\*\*|`|\\| \[e[0-9]+\]( clickable)?$|^\| *| *\|$|^[-*] |\[([^\]]*)\]\([^)]*\)")
    });
    let mut lines = Vec::new();
    for line in result.lines() {
        let own = line.strip_prefix(['+', '~']).and_then(|rest| rest.strip_prefix(' ')).unwrap_or(line);
        let is_gone =
            line.starts_with("- ") && result.lines().any(|line| line.starts_with("+ ") || line.starts_with("~ "));
        let is_header = line.contains(" · http");
        let text = match NAMED.captures(own.trim()) {
            Some(named) if &named[1] == "heading" || !own.starts_with(' ') => named[2].to_owned(),
            _ if is_gone || is_header || CONTROL.is_match(own.trim()) && own.contains('"') => continue,
            _ => MARKS.replace_all(own.trim(), "$2").into_owned(),
        };
        lines.extend(Some(text).filter(|text| !word_spans(text).is_empty()));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(label: &str, column: &str, before: bool, page: &str) -> Option<String> {
        let place = Place { column: column.into(), before, number: true, ..Place::default() };
        place.read(label, &lines_in(page), &[]).ok()
    }

    #[test]
    fn a_value_is_found_however_its_label_is_laid_out() {
        let pages = [
            "Price: $41.20",
            "heading \"Price\"\n$41.20 each",
            "Name | Kettle\nPrice | $41.20",
            "Price | Stock\n$41.20 | 3\nbutton \"Buy\" [e2]",
            "The price is now $41.20, down from $50.00.",
            "| **Price** | $41.20 |",
        ];
        for page in pages {
            assert_eq!(read("Price", "", false, page).as_deref(), Some("$41.20"), "{page}");
        }
        assert_eq!(read("in stock", "", true, "Only 12 in stock").as_deref(), Some("12"));
        let table = "Item | Stock | Price\nSteel kettle | 3 | $41.20\n  button \"Buy\" [e1]\nToaster | 5 | $9.00";
        assert_eq!(read("*toaster*", "Price", false, table).as_deref(), Some("$9.00"));
        assert_eq!(read("Price", "", false, table), None);
        assert_eq!(read("Price", "", false, "Price: $1.00\nPrice: $2.00"), None);
    }

    #[test]
    fn a_caption_belongs_to_the_figure_of_its_own_tile() {
        let tiles = [["$41.20", "Balance"], ["2", "Unpaid"], ["In stock", "12"]].map(|tile| tile.map(String::from));
        let read = |label, before| {
            Place { before, number: true, ..Place::default() }.read(label, tiles.as_flattened(), &tiles).ok().unwrap()
        };
        assert_eq!([read("Balance", false), read("Unpaid", false), read("in stock", true)], ["$41.20", "2", "12"]);
    }
}
