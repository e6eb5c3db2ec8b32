//! Turns Markdown as models write it into Markdown that a strict parser reads as it was meant.

use std::sync::LazyLock;

use regex::Regex;

#[expect(clippy::expect_used, reason = "the pattern is constant")]
static NOTES_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(?:>\s*|#+\s*)?[*_]*(?:(?:speaker|presenter)(?:'?s)? notes?|notes)[*_]*[:：][*_]*|^#+\s*speaker notes$|^\?\?\?$")
        .expect("valid")
});

/// With `slides`, speaker notes in any of their spellings become a fenced `notes` block.
pub(super) fn tidy(markdown: &str, slides: bool) -> String {
    let mut markdown = markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    // A small model may escape its line feeds twice.
    if !markdown.trim().contains('\n') && (markdown.contains(r"\n\n") || markdown.contains(r"|\n|")) {
        markdown = markdown.replace(r"\n", "\n");
    }
    let lines: Vec<&str> = markdown.trim_matches('\n').trim_end().lines().collect();
    let mut tidied = Vec::new();
    let mut rest = without_front_matter(unwrapped(&lines), &mut tidied);
    let has_hashes = rest.iter().any(|line| is_heading(line));
    while let Some(&line) = rest.first() {
        let taken = if let Some(length) = fenced(rest) {
            tidied.push(rest[..length].join("\n"));
            length
        } else if let Some((length, notes)) = slides.then(|| notes(rest)).flatten() {
            tidied.push(format!("\n~~~~~~notes\n{notes}\n~~~~~~\n"));
            length
        } else if let Some(length) = table_length(rest) {
            tidied.push(table(&rest[..length]));
            length
        } else {
            // Beside `#` headings, dashes under a line are a rule, not another way to write a heading.
            let bullet = line.trim_start().starts_with("• ");
            tidied.push(match line.trim() {
                "---" if has_hashes => format!("\n{line}"),
                _ if bullet => line.replacen('•', "-", 1),
                _ => line.to_owned(),
            });
            1
        };
        rest = &rest[taken..];
    }
    tidied.join("\n")
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn unwrapped<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    match lines {
        [first, inner @ .., "```"] if matches!(first.trim(), "```markdown" | "```md") => inner,
        all => all,
    }
}

/// Its title, subtitle, author and date are kept, as the first lines.
fn without_front_matter<'a>(lines: &'a [&'a str], tidied: &mut Vec<String>) -> &'a [&'a str] {
    let ["---", rest @ ..] = lines else { return lines };
    let is_key = |key: &str| key.bytes().all(|c| c.is_ascii_lowercase() || b"_-".contains(&c));
    let fields: Vec<_> = rest.iter().map_while(|line| line.split_once(": ").filter(|field| is_key(field.0))).collect();
    let ["---", body @ ..] = &rest[fields.len()..] else { return lines };
    if !body.iter().find(|line| !line.is_empty()).is_some_and(|line| line.starts_with("# ")) {
        for (wanted, mark) in [("title", "# "), ("subtitle", ""), ("author", ""), ("date", "")] {
            let given = fields.iter().find(|field| field.0 == wanted);
            tidied.extend(given.map(|(_, value)| format!("{mark}{}\n", value.trim_matches(['"', '\'', ' ']))));
        }
    }
    body
}

/// How many lines the code block that starts here has.
fn fenced(lines: &[&str]) -> Option<usize> {
    let first = lines[0].trim_start();
    let mark = first.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (fence, info) = first.split_at(first.len() - first.trim_start_matches(mark).len());
    let closes = |line: &&str| line.trim().starts_with(fence) && line.trim().chars().all(|c| c == mark);
    (fence.len() >= 3 && !info.contains('`'))
        .then(|| lines[1..].iter().position(closes).map_or(lines.len(), |inner| inner + 2))
}

/// How many lines the notes that start here have, and what they say.
fn notes(lines: &[&str]) -> Option<(usize, String)> {
    let first = lines[0].trim();
    let (length, text) = if first.starts_with("<!--") {
        let length = lines.iter().position(|line| line.contains("-->"))? + 1;
        (length, lines[..length].join("\n").trim().strip_prefix("<!--")?.strip_suffix("-->")?.to_owned())
    } else if first.starts_with(":::") && first.contains("notes") {
        let end = lines.iter().position(|line| line.trim() == ":::")?;
        (end + 1, lines[1..end].join("\n"))
    } else {
        let bare = NOTES_LABEL.find(first)?.len() == first.len();
        let start = 1 + usize::from(bare && lines.get(1).is_some_and(|line| line.trim().is_empty()));
        let goes_on = |line: &&&str| !matches!(line.trim(), "" | "---") && !is_heading(line);
        let length = start + lines[start..].iter().take_while(goes_on).count();
        let unquoted: Vec<_> = lines[..length].iter().map(|line| line.trim().trim_start_matches("> ")).collect();
        (length, unquoted.join("\n"))
    };
    let mut lines: Vec<_> = text.trim().lines().map(str::trim).collect();
    if let Some(first) = lines.first_mut() {
        *first = &first[NOTES_LABEL.find(first).map_or(0, |label| label.end())..];
    }
    Some((length, lines.join("\n").trim().to_owned()))
}

fn table_length(lines: &[&str]) -> Option<usize> {
    let piped = |line: &str| line.trim_start().starts_with('|');
    let [first, second, ..] = lines else { return None };
    let is_row = |line: &&&str| if piped(first) { piped(line) } else { line.contains('|') };
    let starts = first.contains('|') && !first.trim_start().starts_with('>') && !is_heading(first);
    (starts && (is_delimiter(second) || (piped(first) && piped(second))))
        .then(|| 2 + lines[2..].iter().take_while(is_row).count())
}

fn is_delimiter(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: \t".contains(c))
}

/// Set apart, and with a header and a delimiter row as long as the longest row, whose last cells would be dropped.
fn table(lines: &[&str]) -> String {
    let indent = &lines[0][..lines[0].len() - lines[0].trim_start().len()];
    let delimited = is_delimiter(lines[1]);
    let body = lines[1 + usize::from(delimited)..].iter().filter(|line| !(is_delimiter(line) && line.contains("---")));
    let mut rows: Vec<_> = lines[..1].iter().chain(body).map(|line| cells(line)).collect();
    let used = |row: &Vec<String>| row.iter().rposition(|cell| !cell.trim().is_empty()).map_or(1, |last| last + 1);
    let width = rows.iter().map(used).max().unwrap_or(1);
    let mut delimiter = if delimited { cells(lines[1]) } else { Vec::new() };
    delimiter.resize(width, String::new());
    for cell in &mut delimiter {
        *cell = if cell.contains('-') { cell.replace(' ', "") } else { "-".to_owned() };
    }
    rows[0].resize(width, String::new());
    rows.insert(1, delimiter);
    // Four spaces would make it code.
    let indent = &indent[..indent.bytes().take(3).take_while(|c| *c == b' ').count()];
    rows.iter().fold("\n".to_owned(), |table, row| table + indent + "| " + &row.join(" | ") + " |\n")
}

/// A pipe divides cells unless it is escaped or in code.
fn cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let mut cells: Vec<String> = Vec::new();
    let paired = line.matches('`').count().is_multiple_of(2);
    for piece in line.strip_prefix('|').unwrap_or(line).split('|') {
        match cells.last_mut() {
            Some(cell) if cell.ends_with('\\') => *cell += &format!("|{piece}"),
            Some(cell) if paired && cell.matches('`').count() % 2 == 1 => *cell += &format!("\\|{piece}"),
            _ => cells.push(piece.to_owned()),
        }
    }
    cells
}
