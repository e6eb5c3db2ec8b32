//! Previews of files that are text, each within what the window can lay out without freezing.

use errand_files::Error;
use errand_protocol::PreviewContent;
use serde_json::value::RawValue;

const MOST_CHARACTERS: usize = 5_000_000;
/// In bytes.
const LONGEST_MARKDOWN: usize = 100_000;
const LONGEST_MARKUP: usize = 30_000_000;
const MOST_TAGS: usize = 100_000;
/// Without a limit, a file of nothing but brackets would grow by the square of its length.
const DEEPEST_INDENT: usize = 40;

pub(super) fn preview(extension: &str, text: String) -> PreviewContent {
    match extension {
        "html" | "htm" | "xhtml" if is_modest(text.as_bytes()) => PreviewContent::Html { html: text },
        "md" | "markdown" if text.len() <= LONGEST_MARKDOWN => PreviewContent::Markdown { text },
        "html" | "htm" | "xhtml" | "md" | "markdown" => unformatted(text),
        "json" => match serde_json::from_str::<&RawValue>(&text) {
            Ok(_) => plain(indented(&text), None),
            Err(error) => plain(text, Some(format!("This is not valid JSON, so it is shown as written: {error}."))),
        },
        _ => plain(text, None),
    }
}

pub(super) fn unformatted(text: String) -> PreviewContent {
    plain(text, Some("This file is too long to lay out here, so it is shown as plain text.".to_owned()))
}

pub(super) fn check_drawing(svg: &[u8]) -> Result<(), Error> {
    let refusal = || Error::Refused(format!("The drawing is too large: the limit is 30 MB and {MOST_TAGS} tags."));
    is_modest(svg).then_some(()).ok_or_else(refusal)
}

fn is_modest(markup: &[u8]) -> bool {
    markup.len() <= LONGEST_MARKUP && markup.iter().filter(|byte| **byte == b'<').count() <= MOST_TAGS
}

fn plain(mut text: String, mut note: Option<String>) -> PreviewContent {
    if let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        text.truncate(end);
        note = Some("These are the first 5 million characters. Save the file to read the rest.".to_owned());
    }
    PreviewContent::Text { text, note }
}

/// Changes only the white space of valid JSON. Parsing and printing it would round long numbers and drop repeated keys.
fn indented(json: &str) -> String {
    let new_line = |out: &mut String, depth: usize| {
        out.push('\n');
        out.extend(std::iter::repeat_n("  ", depth.min(DEEPEST_INDENT)));
    };
    let (mut out, mut depth, mut last) = (String::new(), 0, ' ');
    let mut rest = json.chars();
    // A character takes four bytes at most, and what is past the limit would only be cut off again.
    while let Some(next) = rest.find(|next| !next.is_ascii_whitespace()).filter(|_| out.len() <= 4 * MOST_CHARACTERS) {
        let (opened, closes) = (matches!(last, '[' | '{'), matches!(next, ']' | '}'));
        depth = depth + usize::from(opened) - usize::from(closes);
        if opened != closes || last == ',' {
            new_line(&mut out, depth);
        }
        out.push(next);
        match next {
            ':' => out.push(' '),
            '"' => copy_string(&mut rest, &mut out),
            _ => {}
        }
        last = next;
    }
    out
}

fn copy_string(rest: &mut std::str::Chars<'_>, out: &mut String) {
    while let Some(next) = rest.next() {
        out.push(next);
        match next {
            '\\' => out.extend(rest.next()),
            '"' => return,
            _ => {}
        }
    }
}
