//! A tool with its types erased, and the parsing of the arguments that a caller wrote for it.

use std::sync::Arc;

use async_trait::async_trait;
use errand_protocol::{QuestionKind, Todo, ToolCall, ToolInfo, Trace};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::crew::Delegation;
use crate::research::RecordFinding;
use crate::{Intent, Tool, ToolError, ToolOutput, ToolSchema, schema};

const ARGUMENTS_LIMIT: usize = 1_000_000;

#[derive(Clone)]
pub struct AnyTool {
    pub(crate) schema: ToolSchema,
    group: String,
    parse: Arc<dyn Fn(Value) -> Result<Request, String> + Send + Sync>,
}

/// What a call with valid arguments wants from the gate.
pub(crate) enum Request {
    Action(Box<dyn Action>),
    Question { kind: QuestionKind, text: String, options: Vec<String> },
    Plan(Vec<Todo>),
    Delegation(Delegation),
    Finding(RecordFinding),
}

#[async_trait]
pub(crate) trait Action: Send + Sync {
    async fn describe(&self) -> Result<Intent, ToolError>;
    async fn run(self: Box<Self>, trace: &mut Option<Trace>) -> Result<ToolOutput, ToolError>;
}

struct Bound<T: Tool>(Arc<T>, T::Arguments);

#[async_trait]
impl<T: Tool> Action for Bound<T> {
    async fn describe(&self) -> Result<Intent, ToolError> {
        self.0.describe(&self.1).await
    }

    async fn run(self: Box<Self>, trace: &mut Option<Trace>) -> Result<ToolOutput, ToolError> {
        let result = self.0.run(self.1).await;
        *trace = self.0.take_trace();
        result
    }
}

impl AnyTool {
    pub fn new<T: Tool>(tool: T) -> Self {
        let tool = Arc::new(tool);
        Self::from_fn(T::NAME, T::GROUP, move |arguments| Request::Action(Box::new(Bound(tool.clone(), arguments))))
    }

    pub(crate) fn from_fn<A: DeserializeOwned + JsonSchema>(
        name: &str,
        group: &'static str,
        request: impl Fn(A) -> Request + Send + Sync + 'static,
    ) -> Self {
        let parse = move |value| serde_path_to_error::deserialize(value).map(&request).map_err(|e| e.to_string());
        Self { schema: schema::of::<A>(name), group: group.to_owned(), parse: Arc::new(parse) }
    }

    /// For a tool whose name and schema are known only at run time, such as one of an MCP server.
    pub fn described_as(self, schema: ToolSchema) -> Self {
        Self { schema, ..self }
    }

    pub fn in_group(self, group: &str) -> Self {
        Self { group: group.to_owned(), ..self }
    }

    pub fn name(&self) -> &str {
        &self.schema.name
    }

    pub fn group(&self) -> &str {
        &self.group
    }

    pub fn schema(&self) -> &ToolSchema {
        &self.schema
    }

    pub fn info(&self) -> ToolInfo {
        let ToolSchema { name, description, .. } = self.schema.clone();
        ToolInfo { name, description, group: self.group.clone() }
    }

    /// The error carries the schema, which a caller of an unloaded tool has never seen.
    pub(crate) fn parse(&self, arguments: &str) -> Result<Request, String> {
        parse_object(arguments).and_then(|fields| (self.parse)(fields.into())).map_err(|fault| {
            let ToolSchema { name, parameters, .. } = &self.schema;
            format!("Invalid arguments: {fault:.300}. Call {name} again with a JSON object that fits {parameters}")
        })
    }
}

/// Forgives what models often write and plainly mean: nothing for `{}`, null for a field left out, and an object
/// encoded twice.
pub(crate) fn parse_object(arguments: &str) -> Result<Map<String, Value>, String> {
    if arguments.len() > ARGUMENTS_LIMIT {
        return Err("they are over the limit of 1,000,000 bytes".to_owned());
    }
    if arguments.trim().is_empty() {
        return Ok(Map::new());
    }
    match serde_json::from_str(arguments) {
        Ok(Value::Null) => Ok(Map::new()),
        Ok(Value::Object(fields)) => Ok(fields.into_iter().filter(|(_, value)| !value.is_null()).collect()),
        Ok(Value::String(inner)) => parse_object(&inner),
        Ok(_) => Err(format!("`{arguments:.120}` is not an object")),
        Err(error) => Err(format!("`{arguments:.120}` is not valid JSON ({error})")),
    }
}

pub(crate) fn text_argument(call: &ToolCall, name: &str) -> Option<String> {
    Some(parse_object(&call.arguments).ok()?.get(name)?.as_str()?.to_owned())
}
