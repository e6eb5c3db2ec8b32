//! Finds the calls that a model wrote into its text, and tells them from an answer that quotes some JSON.

use errand_agent::{Message, Prompt};
use errand_protocol::ToolCall;
use serde_json::{Map, Value};

use crate::json::{self, items, words};

/// With these a model says that it means a call.
const TAGS: [&str; 7] = [
    "<tool_call>",
    "<function_call>",
    "<function=",
    "<|python_tag|>",
    "<|tool_call|>",
    "[TOOL_CALLS]",
    "[TOOL_REQUEST]",
];
const UNTAGGED: [&str; 5] = ["```json", "```tool_call", "```\n{", "{", "[{"];
const CLOSERS: [&str; 7] = ["</tool_call>", "</function_call>", "</function>", "[END_TOOL_REQUEST]", "```", ",", ";"];
const NAME_KEYS: [&str; 2] = ["name", "tool"];
const ARGUMENT_KEYS: [&str; 3] = ["arguments", "parameters", "args"];
/// In characters. More words than these before untagged JSON are an answer.
const LONGEST_LEAD: usize = 300;
const SHOWING: [&str; 6] = ["example", "e.g.", "would", "could", "like this", "looks like"];

pub(crate) fn openers() -> impl Iterator<Item = &'static str> + Clone {
    TAGS.into_iter().chain(UNTAGGED)
}

/// The words before the calls, and the calls, which must run to the end of the text.
pub(crate) fn find<'a>(text: &'a str, prompt: &Prompt) -> Option<(&'a str, Vec<ToolCall>)> {
    let first = |openers: &[&str]| openers.iter().filter_map(|opener| text.find(opener)).min();
    let (lead, written) = text.split_at(first(&TAGS).or(first(&UNTAGGED))?);
    let is_tagged = TAGS.iter().any(|tag| written.starts_with(tag));
    let is_whole_reply = lead.trim().is_empty();
    let calls = parse(written).or_else(|| Some(vec![malformed(written).filter(|_| is_tagged && is_whole_reply)?]))?;
    let is_meant = if is_tagged { lead.matches('`').count() % 2 == 0 } else { is_whole_reply || announces(lead) };
    let are_known = calls.iter().all(|call| is_plausible(&call.name, is_tagged, prompt));
    (is_meant && are_known && !is_quoted(written, prompt)).then_some((lead.trim(), calls))
}

/// In a reply that was asked to be a call or an answer. One that is cut short or names no real tool is still a
/// call, so that the model is told what was wrong with it.
pub(crate) fn demanded(text: &str) -> Option<Vec<ToolCall>> {
    let text = text.trim_start();
    let is_call = openers().any(|opener| text.starts_with(opener)) && json::after_key(text, "tool").is_some();
    is_call.then(|| parse(text).or_else(|| Some(vec![malformed(text)?])))?
}

fn parse(mut rest: &str) -> Option<Vec<ToolCall>> {
    let mut calls = Vec::new();
    loop {
        rest = rest.trim_start();
        let mut wrappers = ["```json", "```tool_call"].into_iter().chain(TAGS).chain(CLOSERS);
        if rest.is_empty() {
            return Some(calls).filter(|calls| !calls.is_empty());
        } else if let Some((name, body)) = rest.strip_prefix("<function=").and_then(|rest| rest.split_once('>')) {
            let (arguments, after) = json::leading(body).unwrap_or_else(|| parameters(body));
            calls.push(call(name, &arguments));
            rest = after;
        } else if let Some(after) = wrappers.find_map(|wrapper| rest.strip_prefix(wrapper)) {
            rest = after;
        } else if let Some((value, after)) = json::leading(rest) {
            let objects = if value.is_array() { items(&value) } else { std::slice::from_ref(&value) };
            calls.extend(objects.iter().map(from_object).collect::<Option<Vec<_>>>()?);
            rest = after;
        } else {
            // Mistral's form.
            let (name, body) = rest.split_once("[ARGS]")?;
            let (arguments, after) = json::leading(body)?;
            calls.push(call(name, &arguments));
            rest = after;
        }
    }
}

/// Qwen's coding models write `<parameter=url>…</parameter>`.
fn parameters(mut rest: &str) -> (Value, &str) {
    let mut arguments = Map::new();
    while let Some((name, body)) = rest.trim_start().strip_prefix("<parameter=").and_then(|rest| rest.split_once('>'))
        && let Some((value, after)) = body.split_once("</parameter>")
    {
        arguments.insert(name.to_owned(), value.trim_matches('\n').into());
        rest = after;
    }
    (arguments.into(), rest)
}

/// Gives values that were written as bare text the types that their tool has for them.
pub(crate) fn retype(call: &mut ToolCall, prompt: &Prompt) {
    let tool = prompt.tools.iter().find(|tool| tool.name == call.name);
    let (Some(tool), Ok(Value::Object(mut arguments))) = (tool, call.arguments.parse()) else { return };
    for (name, value) in &mut arguments {
        let is_other = words(&tool.parameters["properties"][name]["type"]).is_some_and(|kind| kind != "string");
        if let Some(typed) = value.as_str().filter(|_| is_other).and_then(|text| text.parse().ok()) {
            *value = typed;
        }
    }
    call.arguments = Value::Object(arguments).to_string();
}

fn from_object(object: &Value) -> Option<ToolCall> {
    let object = object.get("function").unwrap_or(object).as_object()?;
    let is_part = |key: &String| NAME_KEYS.iter().chain(&ARGUMENT_KEYS).chain(&["type", "id"]).any(|part| part == key);
    let name = NAME_KEYS.iter().find_map(|key| words(object.get(*key)?))?;
    let arguments = ARGUMENT_KEYS.iter().find_map(|key| object.get(*key))?;
    object.keys().all(is_part).then(|| call(name, arguments))
}

fn malformed(written: &str) -> Option<ToolCall> {
    let (name, _) = NAME_KEYS.iter().rev().find_map(|key| json::leading(json::after_key(written, key)?))?;
    let rest = ARGUMENT_KEYS.iter().find_map(|key| json::after_key(written, key));
    // What is missing may be only the last brace, or the arguments of a tool that takes none.
    let arguments = rest.map(|rest| json::leading(rest).map_or_else(|| format!("{rest}…").into(), |(whole, _)| whole));
    Some(call(words(&name)?, &arguments.unwrap_or_default()))
}

fn call(name: &str, arguments: &Value) -> ToolCall {
    let name = name.trim().trim_start_matches("functions.").to_owned();
    ToolCall { name, arguments: json::arguments(arguments), ..ToolCall::default() }
}

/// Whether these words, on lines of their own, could lead up to a call.
fn announces(lead: &str) -> bool {
    let lower = lead.to_lowercase();
    lead.ends_with('\n')
        && lead.chars().count() <= LONGEST_LEAD
        && !lead.contains("```")
        && !SHOWING.iter().any(|words| lower.contains(words))
}

/// A tool that is not loaded yet is of the same family as one that is, or is named by the one that loads it.
fn is_plausible(name: &str, is_tagged: bool, prompt: &Prompt) -> bool {
    let is_identifier = name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let family = name.split_inclusive('_').next().filter(|family| is_identifier && family.ends_with('_'));
    prompt.tools.iter().any(|tool| {
        let is_kin = |family| is_tagged || tool.name.starts_with(family) || tool.description.contains(name);
        tool.name == name || family.is_some_and(is_kin)
    })
}

/// A call that stands in a page or a message is being repeated, and must not run.
fn is_quoted(written: &str, prompt: &Prompt) -> bool {
    let bare = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let object = written.find('{').zip(written.rfind('}')).and_then(|(start, end)| written.get(start..end));
    let written =
        bare(object.filter(|_| !written.contains("<function=") && !written.contains("[ARGS]")).unwrap_or(written));
    prompt.messages.iter().any(|message| match message {
        Message::User { text } | Message::ToolResult { text, .. } => bare(text).contains(&written),
        Message::Assistant(_) => false,
    })
}
