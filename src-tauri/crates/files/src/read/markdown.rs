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

/// Text in which no line can pass for a heading or open a code block, either of which would mislead the outline.
pub(super) fn paragraph(text: &str) -> String {
    let lines = text.trim().lines().map(str::trim).map(|line| {
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        let is_rule =
            !line.is_empty() && (line.bytes().all(|byte| byte == b'-') || line.bytes().all(|byte| byte == b'='));
        if is_heading || is_rule || line.starts_with("```") { format!("\\{line}") } else { line.to_owned() }
    });
    lines.collect::<Vec<_>>().join("\n")
}

pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn link(text: &str, address: &str) -> String {
    if text.trim().is_empty() || text == address { text.to_owned() } else { format!("[{text}]({address:.2000})") }
}

/// Blocks, with an empty line between each two unless both are items of a list.
#[derive(Default)]
pub(super) struct Blocks {
    pub(super) text: String,
    in_list: bool,
}

impl Blocks {
    pub(super) fn push(&mut self, block: &str) -> Result<(), Error> {
        self.add(block, false)
    }

    pub(super) fn push_item(&mut self, level: usize, label: &str, text: &str) -> Result<(), Error> {
        if text.trim().is_empty() {
            return Ok(());
        }
        // An item that is indented with none above it would be a code block.
        let indent = "  ".repeat(if self.in_list { level.min(8) } else { 0 });
        self.add(&format!("{indent}{label} {}", paragraph(text).replace('\n', &format!("\n{indent}  "))), true)
    }

    fn add(&mut self, block: &str, is_item: bool) -> Result<(), Error> {
        if !block.trim().is_empty() {
            let follows_item = std::mem::replace(&mut self.in_list, is_item);
            if !self.text.is_empty() {
                self.text.push_str(if follows_item && is_item { "\n" } else { "\n\n" });
            }
            self.text.push_str(block);
        }
        check_length(self.text.len())
    }
}
