//! What the readers share in writing Markdown: tables, and the limit on its length.

use crate::{Error, size_in_words};

/// In bytes. A small file can repeat one long text without end.
const LONGEST_TEXT: usize = 250_000_000;

pub(super) fn check_length(length: usize) -> Result<(), Error> {
    if length <= LONGEST_TEXT {
        return Ok(());
    }
    Err(Error::Refused(format!("The file's text expands past the limit of {}.", size_in_words(LONGEST_TEXT as u64))))
}

/// The first row is the header, and is made as wide as any other.
pub(super) fn table(rows: &[Vec<String>]) -> String {
    let (mut out, width) = (String::new(), rows.iter().map(Vec::len).max().unwrap_or(0));
    if let Some((header, rows)) = rows.split_first().filter(|_| width > 0) {
        push_row(&mut out, header.iter().map(String::as_str).chain(std::iter::repeat("")).take(width));
        push_rule(&mut out, width);
        rows.iter().for_each(|row| push_row(&mut out, row.iter().map(String::as_str)));
    }
    out.trim_end().to_owned()
}

pub(super) fn push_row<'a>(out: &mut String, cells: impl Iterator<Item = &'a str>) {
    for cell in cells {
        out.push_str("| ");
        let lines = cell.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
        for (index, line) in lines.enumerate() {
            out.push_str(if index > 0 { "<br>" } else { "" });
            out.push_str(&line.replace('|', "\\|"));
        }
        out.push(' ');
    }
    out.push_str("|\n");
}

pub(super) fn push_rule(out: &mut String, width: usize) {
    out.push_str(&"|---".repeat(width));
    out.push_str("|\n");
}
