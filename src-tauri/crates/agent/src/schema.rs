//! A tool's schema from its argument type, cut down to what a model needs: every prompt pays for it.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::ToolSchema;

const KEPT: [&str; 3] = ["type", "enum", "required"];

pub(crate) fn of<A: JsonSchema>(name: &str) -> ToolSchema {
    let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut root = compact(generator.into_root_schema_for::<A>().to_value());
    let description = root.shift_remove("description");
    // Some services refuse an object that has no `properties`.
    root.insert("type".to_owned(), json!("object"));
    root.entry("properties").or_insert_with(|| json!({}));
    ToolSchema {
        name: name.to_owned(),
        description: description.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned(),
        parameters: root.into(),
    }
}

fn compact(schema: Value) -> Map<String, Value> {
    let Value::Object(schema) = schema else { return Map::new() };
    let mut kept = Map::new();
    for (key, value) in schema {
        let value = match (key.as_str(), value) {
            ("description", Value::String(text)) => text.split_whitespace().collect::<Vec<_>>().join(" ").into(),
            ("type", Value::Array(mut types)) => {
                types.retain(|name| name != "null");
                if types.len() == 1 { types.remove(0) } else { types.into() }
            }
            ("enum", Value::Array(values)) => values.into_iter().filter(|value| !value.is_null()).collect(),
            ("const", value) => {
                kept.insert("enum".to_owned(), json!([value]));
                continue;
            }
            ("items", items) => compact(items).into(),
            ("properties", Value::Object(fields)) => {
                Value::Object(fields.into_iter().map(|(name, field)| (name, compact(field).into())).collect())
            }
            ("anyOf" | "oneOf" | "allOf", Value::Array(choices)) => {
                for (key, value) in merge(choices) {
                    kept.entry(key).or_insert(value);
                }
                continue;
            }
            (key, value) if KEPT.contains(&key) => value,
            _ => continue,
        };
        kept.insert(key, value);
    }
    kept
}

/// Optional values and enums with documented variants come as unions, which one plain schema says more briefly.
fn merge(choices: Vec<Value>) -> Map<String, Value> {
    let mut choices: Vec<_> = choices.into_iter().filter(|choice| choice["type"] != "null").map(compact).collect();
    if choices.len() == 1 {
        return choices.remove(0);
    }
    let names: Option<Vec<_>> = choices.iter().map(|choice| choice.get("enum")?.as_array()).collect();
    match names {
        Some(names) => Map::from_iter([
            ("type".to_owned(), json!("string")),
            ("enum".to_owned(), names.into_iter().flatten().cloned().collect()),
        ]),
        None => Map::from_iter([("anyOf".to_owned(), json!(choices))]),
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;

    /// Fill a form,
    /// all at once.
    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Fill {
        /// Named like a keyword.
        title: String,
        #[serde(default)]
        count: u32,
        side: Option<Side>,
        fields: Option<Vec<Field>>,
    }

    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Field {
        format: Option<f64>,
    }

    #[derive(Deserialize, Serialize, JsonSchema)]
    enum Side {
        /// Documented.
        Left,
        Right,
    }

    #[test]
    fn a_schema_is_inlined_and_free_of_noise() {
        let schema = of::<Fill>("fill");
        assert_eq!(schema.description, "Fill a form, all at once.");
        let field = json!({"type": "object", "properties": {"format": {"type": "number"}}});
        let properties = json!({
            "title": {"type": "string", "description": "Named like a keyword."},
            "count": {"type": "integer"},
            "side": {"type": "string", "enum": ["Right", "Left"]},
            "fields": {"type": "array", "items": field},
        });
        assert_eq!(schema.parameters, json!({"type": "object", "properties": properties, "required": ["title"]}));
    }
}
