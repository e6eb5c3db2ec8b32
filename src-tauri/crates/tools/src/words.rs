//! Pieces of the sentences that tools write.

/// Text within a sentence for the person.
pub(crate) fn quoted(text: &str) -> String {
    format!("“{}”", clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), 60))
}

pub(crate) fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
