//! The tools with which the model turns to the person, and what it is told of an answer.

use errand_protocol::{Answer, Outcome, Question, QuestionKind, SignInRequest};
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

/// Have the person work the browser: for a CAPTCHA, a passkey, or a choice that is theirs.
#[derive(Deserialize, JsonSchema)]
struct RequestTakeover {
    reason: String,
}

/// The group of the tools that call on the person at a sign-in.
pub const PERSON: &str = "person";

pub fn question_tools() -> [AnyTool; 3] {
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
        AnyTool::from_fn("request_takeover", PERSON, |RequestTakeover { reason }| Request::Question {
            kind: QuestionKind::Takeover,
            text: reason,
            options: Vec::new(),
        }),
    ]
}

pub(crate) fn for_credentials(call_id: &str, request: &SignInRequest) -> Question {
    let wanted = if request.code_only { "a one-time code" } else { "your username and password" };
    let embedders = request.embedders.join(" and ");
    let framed = if embedders.is_empty() { embedders } else { format!(", in a frame on a page of {embedders}") };
    let remote = request.remote.as_ref().map(|name| format!(" Whoever runs the remote browser {name} can read it."));
    Question {
        call_id: call_id.to_owned(),
        kind: QuestionKind::Credentials,
        text: format!("{} asks for {wanted}{framed}.{}", request.origin, remote.unwrap_or_default()),
        sign_in: Some(request.clone()),
        ..Question::default()
    }
}

/// The result of a call that ends with the answer to its question.
pub(crate) fn result_of(question: &Question, answer: &Answer) -> CallResult {
    let (outcome, summary, text) = match (question.kind, answer) {
        (_, Answer::Text { text }) => (Outcome::Done, "Got your answer", format!("The person answered: {text}")),
        (QuestionKind::Text, _) => {
            (Outcome::Denied, "Got no answer", "The person chose not to answer. Do what you can without.".to_owned())
        }
        (QuestionKind::Credentials | QuestionKind::Takeover, Answer::Denied) => (
            Outcome::Denied,
            "Did not get your help",
            "The person chose not to. Do what you can without, and say what is left undone.".to_owned(),
        ),
        (QuestionKind::Plan, Answer::Denied) => (
            Outcome::Denied,
            "Did not get the plan approved",
            "The person did not approve the plan. Write another if they say what to change, or else end.".to_owned(),
        ),
        (QuestionKind::Plan, _) => {
            (Outcome::Done, "Got the plan approved", "The person approved the plan. Carry it out.".to_owned())
        }
        (QuestionKind::Takeover, _) => (Outcome::Done, "Got your help", "The person is done.".to_owned()),
        (_, Answer::Denied) => (
            Outcome::Denied,
            "Did not get approval",
            "The person declined. Do not do this by any other means; go on without it, or say what is left undone."
                .to_owned(),
        ),
        (QuestionKind::Confirmation, _) => (Outcome::Done, "Got approval", "The person approved.".to_owned()),
        (QuestionKind::Credentials, _) => (
            Outcome::Skipped,
            "Got your sign-in after the run had ended",
            "Not run: the run had ended by the time the person answered. Open the sign-in page and call browser_login."
                .to_owned(),
        ),
        // An approval in time leads to the action itself, so this one outlived its run.
        (QuestionKind::Approval | QuestionKind::PersonalApproval, _) => (
            Outcome::Skipped,
            "Got approval after the run had ended",
            "Not run: the person approved, but the run had ended by then. Call it again if it still applies."
                .to_owned(),
        ),
    };
    CallResult::new(outcome, summary, text)
}
