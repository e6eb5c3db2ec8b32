//! Limits on what a person types, a thread's title from its task, and text cut to a length.

use errand_protocol::{Error, ErrorCode};

/// All in characters.
const MESSAGE_LIMIT: usize = 100_000;
const TITLE_LIMIT: usize = 200;
const SEARCH_LIMIT: usize = 1_000;
const TITLE_LENGTH: usize = 60;

pub(crate) fn message(text: &str) -> Result<String, Error> {
    required("message", text.trim(), MESSAGE_LIMIT)
}

pub(crate) fn title(text: &str) -> Result<String, Error> {
    required("title", &words(text).collect::<Vec<_>>().join(" "), TITLE_LIMIT)
}

pub(crate) fn search(text: &str) -> Result<&str, Error> {
    within("search", text, SEARCH_LIMIT)
}

/// The task's first line, with addresses bare, cut at the end of a sentence or word if it is long.
pub(crate) fn title_of(task: &str) -> String {
    let line = task.lines().find(|line| line.chars().any(char::is_alphanumeric)).unwrap_or(task);
    let line = words(line.trim_start_matches(['#', '>', ' '])).map(bare_address).collect::<Vec<_>>().join(" ");
    let Some((end, _)) = line.char_indices().nth(TITLE_LENGTH) else {
        return if line.is_empty() { "New errand".to_owned() } else { line };
    };
    let head = &line[..end];
    let keeps_enough = |at: &usize| *at >= end / 2;
    if let Some(at) = head.rfind(". ").filter(keeps_enough) {
        return head[..at].to_owned();
    }
    let at = if line[end..].starts_with(' ') { end } else { head.rfind(' ').filter(keeps_enough).unwrap_or(end) };
    format!("{}…", head[..at].trim_end_matches([',', ';', ':', '.', ' ']))
}

pub(crate) fn clip(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

fn bare_address(word: &str) -> &str {
    let rest = word.strip_prefix("https://").or_else(|| word.strip_prefix("http://"));
    rest.map_or(word, |rest| rest.trim_start_matches("www.").trim_end_matches('/'))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty())
}

fn required(what: &str, text: &str, limit: usize) -> Result<String, Error> {
    if text.is_empty() {
        return Err(Error::new(ErrorCode::InvalidInput, format!("The {what} is empty."), "Write something first."));
    }
    within(what, text, limit).map(str::to_owned)
}

fn within<'a>(what: &str, text: &'a str, limit: usize) -> Result<&'a str, Error> {
    let length = text.chars().count();
    if length > limit {
        let cause = format!("The {what} has {length} characters, and the limit is {limit}.");
        return Err(Error::new(ErrorCode::InvalidInput, cause, "Shorten it."));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::title_of;

    #[test]
    fn a_title_is_the_first_line_cut_where_it_reads_well() {
        for (task, title) in [
            ("---\n#  Book a\ttable\nfor two", "Book a table"),
            ("Check https://www.shop.example/ today", "Check shop.example today"),
            (
                "Find the cheapest flight to Lisbon in May. It must leave after ten in the morning.",
                "Find the cheapest flight to Lisbon in May",
            ),
            (
                "Download last month's invoices from my three suppliers, afterwards total them",
                "Download last month's invoices from my three suppliers…",
            ),
            (&"語".repeat(70), &format!("{}…", "語".repeat(60))),
            ("###", "New errand"),
        ] {
            assert_eq!(title_of(task), title);
        }
    }
}
