//! The tools with which the model turns to the person, and what it is told of an answer.

use errand_protocol::{Answer, Outcome, Question, QuestionKind};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::any_tool::Request;
use crate::{AnyTool, CallResult, EVERYDAY};

/// Ask the person and wait for the answer.
#[derive(Deserialize, JsonSchema)]
struct AskUser {
    question: String,
    #[serde(default)]
    options: Vec<String>,
}

/// Get the person's yes or no. State exactly what you will do, with amounts and recipients.
#[derive(Deserialize, JsonSchema)]
struct RequestConfirmation {
    action: String,
}

pub fn question_tools() -> [AnyTool; 2] {
    [
        AnyTool::from_fn("ask_user", EVERYDAY, |AskUser { question, options }| Request::Question {
            kind: QuestionKind::Text,
            text: question,
            options,
        }),
        AnyTool::from_fn("request_confirmation", EVERYDAY, |RequestConfirmation { action }| Request::Question {
            kind: QuestionKind::Confirmation,
            text: action,
            options: Vec::new(),
        }),
    ]
}

/// The result of a call that ends with the answer to its question.
pub(crate) fn result_of(question: &Question, answer: &Answer) -> CallResult {
    let (outcome, summary, text) = match (question.kind, answer) {
        (_, Answer::Text { text }) => (Outcome::Done, "Got your answer", format!("The person answered: {text}")),
        (QuestionKind::Text, _) => {
            (Outcome::Denied, "Got no answer", "The person chose not to answer. Do what you can without.".to_owned())
        }
        (_, Answer::Denied) => (
            Outcome::Denied,
            "Did not get approval",
            "The person declined. Do not do this by any other means; go on without it, or say what is left undone."
                .to_owned(),
        ),
        (QuestionKind::Confirmation, Answer::Approved) => {
            (Outcome::Done, "Got approval", "The person approved.".to_owned())
        }
        // An approval in time leads to the action itself, so this one outlived its run.
        (QuestionKind::Approval, Answer::Approved) => (
            Outcome::Skipped,
            "Got approval after the run had ended",
            "Not run: the person approved, but the run had ended by then. Call it again if it still applies."
                .to_owned(),
        ),
    };
    CallResult::new(outcome, summary, text)
}
