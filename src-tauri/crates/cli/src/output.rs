//! All writing to the standard streams. No control character gets through, since pages and models choose the
//! words and a terminal would obey it, and a closed stream is ignored, since the errand matters more than its reader.

use std::io::{Write, stderr, stdout};

use errand_protocol::Error;
use serde_json::Value;

/// A line on standard output.
pub(crate) fn result(text: &str) {
    let _ = writeln!(stdout(), "{}", printable(text));
}

/// A line on standard output, which decodes to exactly `value`.
pub(crate) fn json(value: &Value) {
    let mut line = String::new();
    // JSON lets DEL and the C1 controls stand unescaped.
    for character in value.to_string().chars() {
        if character.is_control() {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    result(&line);
}

/// A line on standard error.
pub(crate) fn progress(text: &str) {
    prompt(&format!("{text}\n"));
}

/// Words on standard error, with the cursor left after them.
pub(crate) fn prompt(text: &str) {
    let _ = stderr().write_all(printable(text).as_bytes());
}

/// Draws over the last such line on standard error, which must be a terminal. An empty one clears it.
pub(crate) fn status(text: &str) {
    let _ = write!(stderr(), "\r\u{1b}[K{}", printable(text));
}

pub(crate) fn failure(error: &Error) {
    progress(&format!("error: {}\n{}", error.cause, error.next_step));
}

fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "")
}
