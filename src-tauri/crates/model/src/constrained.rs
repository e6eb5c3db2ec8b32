//! Tools for a model that cannot call them: they are listed in its prompt, and its reply is JSON held to a schema.

use errand_agent::ToolSchema;
use serde_json::{Value, json};

use crate::concession::Concession;
use crate::json::{self, items, words};
use crate::request::{Reply, Request, Turn, arguments_of};

const HOW: &str = r#"Reply with one JSON object and nothing else: {"tool": NAME, "arguments": {...}} to call a tool, or {"answer": TEXT} to end with your answer. The tools:"#;
const LONGEST_REPLY: u32 = 4_096;
/// More white space than any layout of JSON has in one place.
const PADDING: usize = 64;

/// Each turn is written the same way every time, so the prompt still grows only at its end.
pub(crate) fn rewrite(mut request: Request<'_>) -> Request<'_> {
    let share = request.context_tokens.map_or(LONGEST_REPLY, |tokens| tokens / 4);
    request.reply_tokens = Some(share.clamp(256, LONGEST_REPLY));
    let tools = std::mem::take(&mut request.tools);
    if tools.is_empty() {
        return request;
    }
    let listed: String = tools.iter().map(|tool| format!("\n{}", signature(tool))).collect();
    request.system = format!("{}\n\n{HOW}{listed}", request.system).trim_start().to_owned();
    request.calls_as_json = true;
    request.schema = (!request.terms.has(Concession::NoSchema)).then(|| schema(tools));
    for turn in std::mem::take(&mut request.turns) {
        let (text, images) = match turn {
            Turn::Reply(reply) => {
                request.turns.push(Turn::Reply(as_json(reply)));
                continue;
            }
            Turn::User { text, images } => (text, images),
            Turn::Result { tool, text, image, .. } => (format!("Result of {tool}:\n{text}"), Vec::from_iter(image)),
        };
        // Many templates refuse turns that do not alternate.
        match request.turns.last_mut() {
            Some(Turn::User { text: earlier, images: shown }) => {
                *earlier = format!("{earlier}\n\n{text}");
                shown.extend(images);
            }
            _ => request.turns.push(Turn::User { text, images }),
        }
    }
    request
}

fn as_json(reply: Reply) -> Reply {
    let calls = reply.calls.iter().map(|call| json!({"tool": call.name, "arguments": arguments_of(call)}).to_string());
    let text = match calls.collect::<Vec<_>>().join("\n") {
        calls if calls.is_empty() => json!({"answer": reply.text}).to_string(),
        calls => calls,
    };
    Reply { text, calls: Vec::new(), opaque: Default::default() }
}

/// As in `browser_type {target: string, submit?: boolean}: Types.`, which takes half the tokens of its schema.
fn signature(tool: &ToolSchema) -> String {
    format!("{} {}: {}", tool.name, shape(&tool.parameters), tool.description)
}

fn shape(schema: &Value) -> String {
    let either = |choices: &[Value], each: fn(&Value) -> String| choices.iter().map(each).collect::<Vec<_>>().join("|");
    if let Some(fields) = schema["properties"].as_object() {
        let fields = fields.iter().map(|(name, field)| {
            let mark = if items(&schema["required"]).iter().any(|required| required == name) { "" } else { "?" };
            let note = words(&field["description"]).map(|note| format!(" ({note})")).unwrap_or_default();
            format!("{name}{mark}: {}{note}", shape(field))
        });
        format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
    } else if let Some(values) = schema["enum"].as_array() {
        either(values, Value::to_string)
    } else if let Some(choices) = schema["anyOf"].as_array() {
        either(choices, shape)
    } else if schema["type"] == "array" {
        format!("[{}]", shape(&schema["items"]))
    } else {
        words(&schema["type"]).unwrap_or("any").to_owned()
    }
}

fn schema(tools: &[ToolSchema]) -> Value {
    let object = |properties: Value, required: &[&str]| json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
    let calls = tools.iter().map(|tool| {
        // A reference would be looked up from the root of the whole schema, and not be found.
        let has_references = tool.parameters.to_string().contains("\"$ref\"");
        let arguments = if has_references { &json!({"type": "object"}) } else { &tool.parameters };
        object(json!({"tool": {"enum": [tool.name]}, "arguments": arguments}), &["tool", "arguments"])
    });
    let answer = object(json!({"answer": {"type": "string"}}), &["answer"]);
    json!({"anyOf": calls.chain([answer]).collect::<Vec<_>>()})
}

/// What follows the opening quote, if `text` is the start of an answer.
pub(crate) fn answer_start(text: &str) -> Option<&str> {
    let text = text.trim_start().trim_start_matches('`').trim_start_matches("json");
    let object = text.trim_start().strip_prefix('{')?.trim_start();
    json::after_key(object, "answer").filter(|_| object.starts_with("\"answer\""))?.strip_prefix('"')
}

/// The answer in what follows its opening quote. One that is not valid JSON is taken as it stands.
pub(crate) fn read_answer(rest: &str) -> String {
    match read_string(rest) {
        (_, 0) => rest.trim_end_matches(|c: char| c.is_whitespace() || "\"}`".contains(c)).to_owned(),
        (answer, _) => answer,
    }
}

/// Reads on in a JSON string, up to its end or to an escape that is not whole. Also returns the bytes read.
pub(crate) fn read_string(rest: &str) -> (String, usize) {
    // The longest escape is a pair of surrogates.
    let mut ends = (rest.len().saturating_sub(12)..=rest.len()).rev().filter_map(|end| rest.get(..end));
    let read = ends.find_map(|part| {
        // A model that is held to no schema breaks its lines as it would anywhere.
        let quoted = format!("\"{}\"", part.replace('\n', "\\n"));
        let (value, after) = json::leading(&quoted)?;
        let unread = after.len().saturating_sub(after.matches("\\n").count());
        Some((json::text(&value).to_owned(), part.len().saturating_sub(unread)))
    });
    read.unwrap_or_default()
}

/// Ollama's grammar allows white space without end, and a model may write it until its limit.
pub(crate) fn is_padded(text: &str) -> bool {
    let (written, padding) = text.split_at(text.trim_end().len());
    padding.len() >= PADDING && (padding.contains('\n') || written.ends_with('}'))
}
