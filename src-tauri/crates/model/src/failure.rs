//! The ways in which one request fails: whether to repeat it, and what to tell the person.

use std::fmt;
use std::time::Duration;

use async_openai::error::OpenAIError;
use errand_protocol::{Error, ErrorCode};
use serde_json::Value;
use url::Url;

use crate::provider::is_loopback;
use crate::refusal::{Refusal, RefusalKind};

/// Bytes in one reply: about half a million tokens, several times what any model will write.
pub(crate) const REPLY_LIMIT: usize = 2 << 20;
const FIRST_DELAY: Duration = Duration::from_millis(500);
/// A service that asks for a longer wait than this is not waited for.
const LONGEST_DELAY: Duration = Duration::from_secs(60);
const QUOTE_LIMIT: usize = 400;

#[derive(Debug)]
pub(crate) enum Failure {
    Unreachable(String),
    Silent(Duration),
    Redirected(String),
    NotAModelService,
    Refused(Box<Refusal>),
    Cut,
    /// The stream ended properly with nothing in it, which is how LM Studio may report an overflow.
    Empty,
    TooLarge,
    OutOfRoom,
    /// The prompt left no room for a reply.
    Full,
    Filtered,
}

impl Failure {
    /// The error in a successful response or in a chunk of a stream, if there is one.
    pub(crate) fn in_body(body: &Value) -> Option<Self> {
        let first = body.get(0).unwrap_or(body);
        let holder = [first, &first["choices"][0]].into_iter().find(|holder| !holder["error"].is_null());
        let holder = holder.or((first["object"] == "error" || first["type"] == "error").then_some(first))?;
        Some(Self::Refused(Box::new(Refusal::from_body(holder))))
    }

    /// The wait before the next attempt, after `retries` earlier ones. `None` means give up.
    pub(crate) fn retry_delay(&self, retries: u32) -> Option<Duration> {
        let (allowed, asked) = match self {
            Self::Silent(_) | Self::Empty => (1, None),
            Self::Unreachable(_) => (2, None),
            Self::Cut => (3, None),
            Self::Refused(refusal) => match (refusal.should_retry, refusal.kind()) {
                (Some(false), _) => return None,
                // Seven doublings outlast a limit that is counted by the minute.
                (_, RefusalKind::RateLimit) => (7, refusal.retry_after),
                (Some(true), _) | (_, RefusalKind::Temporary) => (4, refusal.retry_after),
                _ => return None,
            },
            _ => return None,
        };
        // Spread out, so that threads which failed together do not return together.
        let jitter = 1.0 + f64::from(uuid::Uuid::new_v4().as_bytes()[0]) / 1024.0;
        let delay = (retries < allowed).then(|| asked.unwrap_or(FIRST_DELAY.mul_f64(jitter) * (1 << retries)));
        delay.filter(|delay| *delay <= LONGEST_DELAY)
    }

    pub(crate) fn explain(&self, base_url: &Url, key: Option<&str>) -> Error {
        let service = base_url.authority();
        let (code, cause, next_step) = match self {
            Self::Refused(refusal) => return explain_refusal(refusal, service, key),
            Self::Unreachable(reason) => (
                ErrorCode::ModelUnreachable,
                format!("Errand could not reach the model service at {service}: {reason}."),
                if is_loopback(base_url) {
                    "Start the model server, or check its address in Settings."
                } else {
                    "Check your connection, and the address in Settings."
                },
            ),
            Self::Silent(limit) => (
                ErrorCode::ModelTimeout,
                format!("The model service at {service} sent nothing for {}.", in_words(*limit)),
                "Try again. If the model is a slow one, raise its timeout in Settings.",
            ),
            Self::Redirected(location) => (
                ErrorCode::ModelRejected,
                format!("{service} redirects to \"{}\", and Errand sends nothing there.", quote(location, key)),
                "If you trust that address, enter it in Settings.",
            ),
            Self::NotAModelService => (
                ErrorCode::ModelRejected,
                format!("{service} answered, but not as a model service does."),
                "Check the address in Settings. Most end in /v1.",
            ),
            Self::Cut => (
                ErrorCode::ModelStreamCut,
                format!("The reply from {service} was cut off before its end."),
                "Try again. If it keeps happening, check your connection or the server's log.",
            ),
            Self::Empty => (
                ErrorCode::ModelStreamCut,
                format!("The reply from {service} ended before it began."),
                "Try again. A local server may do this when the thread outgrows its context: load the model with more.",
            ),
            Self::TooLarge => (
                ErrorCode::Limit,
                format!("The reply from {service} went past the limit of {} MB.", REPLY_LIMIT >> 20),
                "The model is probably repeating itself. Try again, or choose another model.",
            ),
            Self::OutOfRoom => (
                ErrorCode::Limit,
                "The model used up its output limit before it gave an answer.".to_owned(),
                "Try again. On a local server, give the model a larger context.",
            ),
            Self::Full => (
                ErrorCode::ContextOverflow,
                format!("The model at {service} has no room left in its context for a reply."),
                "Start a new thread, or give the model a larger context.",
            ),
            Self::Filtered => (
                ErrorCode::ModelRejected,
                format!("The content filter at {service} stopped the reply."),
                "Reword the task, or choose another model.",
            ),
        };
        Error::new(code, cause, next_step)
    }
}

fn explain_refusal(refusal: &Refusal, service: &str, key: Option<&str>) -> Error {
    let (code, what, next_step) = match refusal.kind() {
        RefusalKind::Key if key.is_none() => {
            (ErrorCode::ModelAuth, "needs an API key", "Enter one in Settings, or set ERRAND_API_KEY.")
        }
        RefusalKind::Key => {
            (ErrorCode::ModelAuth, "did not accept the API key", "Check the key in Settings, or in ERRAND_API_KEY.")
        }
        RefusalKind::Credit => (
            ErrorCode::ModelRejected,
            "reports no credit left",
            "Add credit to the account, or choose another service.",
        ),
        RefusalKind::RateLimit => (ErrorCode::ModelRateLimited, "is limiting requests", "Wait a while, then continue."),
        RefusalKind::Overflow => (
            ErrorCode::ContextOverflow,
            "found the thread too long for the model's context",
            "Start a new thread, or use a model with a larger context.",
        ),
        RefusalKind::NoTools => (
            ErrorCode::ModelRejected,
            "cannot use tools with this model",
            "In Settings, let tool calls be written as JSON, or choose a model that supports tool calling.",
        ),
        RefusalKind::NotFound => (
            ErrorCode::ModelRejected,
            "does not know this model or address",
            "Check the model's name and the address in Settings. Most addresses end in /v1.",
        ),
        RefusalKind::Temporary => (ErrorCode::ModelUnreachable, "had a problem", "Try again in a moment."),
        RefusalKind::Other => {
            (ErrorCode::ModelRejected, "refused the request", "Check the model's settings, or choose another model.")
        }
    };
    let mut cause = format!("The model service at {service} {what}");
    cause.extend(refusal.status.map(|status| format!(" (HTTP {})", status.as_u16())));
    cause.push('.');
    let said = quote(&refusal.message, key);
    if !said.is_empty() {
        cause.push_str(&format!(" It said: \"{}\".", said.trim_end_matches('.')));
    }
    let long_wait = refusal.retry_after.filter(|wait| *wait > LONGEST_DELAY);
    cause.extend(long_wait.map(|wait| format!(" It asks for a wait of {}.", in_words(wait))));
    Error::new(code, cause, next_step)
}

/// A service's words as one short line, without the key, which services echo whole or partly starred out.
fn quote(text: &str, key: Option<&str>) -> String {
    // Local servers are given placeholders such as "x", which are no secret and would match everywhere.
    let text = key.filter(|key| key.len() > 3).map_or_else(|| text.to_owned(), |key| text.replace(key, "[key]"));
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line = words.map(|word| if word.contains("***") { "[key]" } else { word }).collect::<Vec<_>>().join(" ");
    line.char_indices().nth(QUOTE_LIMIT).map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

fn in_words(duration: Duration) -> String {
    match duration.as_secs() {
        0 | 1 => "a second".to_owned(),
        seconds @ ..120 => format!("{seconds} seconds"),
        seconds => format!("{} minutes", seconds / 60),
    }
}

// A failure crosses async-openai as a boxed error.

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the model request failed")
    }
}

impl std::error::Error for Failure {}

impl From<Failure> for OpenAIError {
    fn from(failure: Failure) -> Self {
        Self::Boxed(Box::new(failure))
    }
}

impl From<OpenAIError> for Failure {
    fn from(error: OpenAIError) -> Self {
        match error {
            OpenAIError::Boxed(boxed) => boxed.downcast().map_or(Self::Cut, |failure| *failure),
            OpenAIError::JSONDeserialize(..) => Self::NotAModelService,
            other => Self::Unreachable(crate::transport::root_cause(&other)),
        }
    }
}
