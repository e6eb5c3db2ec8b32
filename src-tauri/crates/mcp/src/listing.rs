//! A server's tools, bounded and named so that any model service accepts them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// Some services refuse a request with more than 128 tools, Errand's own among them.
const MOST_TOOLS: usize = 80;
const LONGEST_NAME: usize = 64;
const LONGEST_GROUP: usize = 24;
const LONGEST_DESCRIPTION: usize = 1_000;
const LONGEST_SCHEMA: usize = 12_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub tools: Vec<ToolSpec>,
    /// How many more the server has.
    pub left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    /// As the server knows it.
    pub name: String,
    /// As a model knows it.
    pub alias: String,
    pub description: String,
    /// A JSON Schema for an object.
    pub parameters: Value,
}

/// The start of all a server's aliases. None of Errand's tools starts with `mcp_`, and no `_` follows that in a
/// group's name, so no alias can equal another server's, or a group's name.
pub fn group_name(server: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let words: Vec<_> = server.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let plain = if words.is_empty() { "server".to_owned() } else { words.join("-").to_lowercase() };
    unique(&format!("mcp_{plain}"), LONGEST_GROUP, is_taken)
}

impl Listing {
    pub(crate) fn of(group: &str, offered: Vec<rmcp::model::Tool>) -> Self {
        let (mut tools, count) = (Vec::<ToolSpec>::new(), offered.len());
        for tool in offered.into_iter().filter(|tool| tool.name.len() <= 4 * LONGEST_NAME).take(MOST_TOOLS) {
            let plain = tool.name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
            let is_taken = |alias: &str| tools.iter().any(|other| other.alias == alias);
            tools.push(ToolSpec {
                alias: unique(&format!("{group}_{plain}"), LONGEST_NAME, is_taken),
                name: tool.name.into_owned(),
                description: format!("{:.LONGEST_DESCRIPTION$}", tool.description.unwrap_or_default().trim()),
                parameters: parameters(&tool.input_schema),
            });
        }
        Self { left_out: count - tools.len(), tools }
    }
}

fn unique(name: &str, longest: usize, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut candidate, mut number) = (format!("{name:.longest$}"), 1);
    while is_taken(&candidate) {
        number += 1;
        let suffix = format!("-{number}");
        candidate = format!("{name:.0$}{suffix}", longest - suffix.len());
    }
    candidate
}

/// Of a schema that is too long, only the arguments' names and plain types are kept. The server checks the rest.
fn parameters(schema: &Map<String, Value>) -> Value {
    let mut schema = schema.clone();
    // Some services refuse these at the top, and an object that has no `properties`.
    schema.retain(|key, _| !["$schema", "anyOf", "oneOf", "allOf", "not", "enum"].contains(&key.as_str()));
    let properties = schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    let plain = |(name, property): (&String, &Value)| {
        let kind = property["type"].as_str().filter(|kind| *kind != "array");
        (name.clone(), kind.map_or(json!({}), |kind| json!({"type": kind})))
    };
    let outline = json!({"type": "object", "properties": properties.iter().map(plain).collect::<Map<_, _>>()});
    schema.extend([("type".to_owned(), json!("object")), ("properties".to_owned(), properties.into())]);
    let fitting =
        [schema.into(), outline].into_iter().find(|schema: &Value| schema.to_string().len() <= LONGEST_SCHEMA);
    fitting.unwrap_or_else(|| json!({"type": "object", "properties": {}}))
}
