//! The checklist that the model keeps, and that the person may have to approve first.

use errand_protocol::{EntryBody, Error, Outcome, Question, QuestionKind, Todo, TodoStatus, ToolCall};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::any_tool::Request;
use crate::{AnyTool, CallResult, EVERYDAY, Gate, Journal};

pub(crate) const PLAN_FIRST: &str = "The person wants to approve a plan before you act. Write one with write_todos.";
const MOST_TODOS: usize = 100;
const LONGEST_TODO: usize = 500;

/// Keep a checklist for a task of many steps. Send the whole list each time.
#[derive(Deserialize, JsonSchema)]
struct WriteTodos {
    #[schemars(with = "Vec<Item>")]
    todos: Vec<Written>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected content, and a status of pending, in_progress or completed")]
enum Written {
    Item(Item),
    Words(String),
}

#[derive(Deserialize, JsonSchema)]
struct Item {
    #[serde(alias = "title", alias = "text", alias = "task")]
    content: String,
    status: Option<Status>,
    /// Independent of its neighbours
    #[serde(default)]
    parallel: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    #[serde(alias = "todo")]
    Pending,
    #[serde(alias = "in-progress", alias = "in progress")]
    InProgress,
    #[serde(alias = "done", alias = "complete")]
    Completed,
}

pub fn plan_tool() -> AnyTool {
    let todo = |written| {
        let Item { content, status, parallel } = match written {
            Written::Item(item) => item,
            Written::Words(content) => Item { content, status: None, parallel: false },
        };
        let status = match status {
            None | Some(Status::Pending) => TodoStatus::Pending,
            Some(Status::InProgress) => TodoStatus::InProgress,
            Some(Status::Completed) => TodoStatus::Completed,
        };
        Todo { content, status, parallel }
    };
    AnyTool::from_fn("write_todos", EVERYDAY, move |WriteTodos { todos }| {
        Request::Plan(todos.into_iter().map(todo).collect())
    })
}

/// Puts each item on one line and drops the empty ones. The error is a whole sentence.
pub fn check_plan(mut todos: Vec<Todo>) -> Result<Vec<Todo>, String> {
    todos.iter_mut().for_each(|todo| todo.content = Vec::from_iter(todo.content.split_whitespace()).join(" "));
    todos.retain(|todo| !todo.content.is_empty());
    if todos.is_empty()
        || todos.len() > MOST_TODOS
        || todos.iter().any(|todo| todo.content.chars().count() > LONGEST_TODO)
    {
        return Err(format!("A plan has from 1 to {MOST_TODOS} items, each of at most {LONGEST_TODO} characters."));
    }
    Ok(todos)
}

pub fn plan_in_words(todos: &[Todo]) -> String {
    let line = |(number, todo): (usize, &Todo)| {
        let status = match todo.status {
            TodoStatus::Pending => "",
            TodoStatus::InProgress => " (in progress)",
            TodoStatus::Completed => " (completed)",
        };
        format!("{number}. {}{}{status}", todo.content, if todo.parallel { " (parallel)" } else { "" })
    };
    Vec::from_iter((1..).zip(todos).map(line)).join("\n")
}

pub(crate) fn changed_by_person(todos: &[Todo]) -> String {
    format!("(The person changed the plan. Follow it as it now stands:)\n{}", plan_in_words(todos))
}

pub(crate) fn too_early(step: &str) -> CallResult {
    CallResult::new(Outcome::Denied, format!("{step} waits for a plan"), format!("Not run. {PLAN_FIRST}"))
}

impl Gate {
    pub(crate) async fn plan(
        &self,
        journal: &mut Journal,
        call: &ToolCall,
        todos: Vec<Todo>,
    ) -> Result<CallResult, Error> {
        let redacted = todos.into_iter().map(|todo| Todo { content: self.guard.redact(&todo.content), ..todo });
        let todos = match check_plan(redacted.collect()) {
            Ok(todos) => todos,
            Err(fault) => return Ok(CallResult::new(Outcome::Failed, "The plan was not understood", fault)),
        };
        // An edit that the model has not seen yet must not be overwritten.
        journal.write(|history| {
            let written = EntryBody::PlanWritten { todos: todos.clone(), by_person: false };
            Vec::from_iter((history.me().unread_messages == 0).then_some(written))
        })?;
        if journal.history.task.awaits_plan() || journal.history.me().unread_messages > 0 {
            let text = format!("Is this plan right?\n{}", plan_in_words(&todos));
            let question = Question { call_id: call.id.clone(), kind: QuestionKind::Plan, text, ..Question::default() };
            return self.put(journal, call, &question).await;
        }
        let done = todos.iter().filter(|todo| todo.status == TodoStatus::Completed).count();
        let progress = format!("{done} of {} done", todos.len());
        Ok(CallResult::new(Outcome::Done, format!("Updated the plan: {progress}"), format!("Saved: {progress}.")))
    }
}
