//! Reading JSON in which any field may be missing or of another type.

use serde_json::{Deserializer, Value};

pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Services write an absent string as null or as "".
pub(crate) fn words(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

pub(crate) fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

/// A call's arguments, which come as text or as an object.
pub(crate) fn arguments(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        object => object.to_string(),
    }
}

/// Adds a piece to a string that is being streamed.
pub(crate) fn append(field: &mut Value, piece: &Value) {
    match field {
        Value::String(whole) => whole.push_str(text(piece)),
        other => *other = piece.clone(),
    }
}

/// The value that `text` starts with, and what follows it.
pub(crate) fn leading(text: &str) -> Option<(Value, &str)> {
    let mut values = Deserializer::from_str(text).into_iter();
    let value = values.next()?.ok()?;
    Some((value, text.get(values.byte_offset()..)?))
}

/// What follows the key `name` in JSON that need not be whole.
pub(crate) fn after_key<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("\"{name}\""))?.1.trim_start().strip_prefix(':')?.trim_start())
}
