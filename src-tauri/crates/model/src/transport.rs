//! The HTTP layer under async-openai, in place of its own, which has no limits and drops a refusal's headers.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use http::header::{CONTENT_TYPE, LOCATION};
use parking_lot::Mutex;
use reqwest::{Body, Response};
use serde_json::Value;
use tokio::time::timeout;

use crate::failure::{Failure, REPLY_LIMIT};
use crate::patience::Patience;
use crate::refusal::Refusal;

/// The largest list of models is about a tenth of this.
const BODY_LIMIT: usize = 16 << 20;
/// Framing makes a stream some sixty times the size of the reply in it.
const STREAM_LIMIT: usize = 64 * REPLY_LIMIT;
const LAST_EVENT: &[u8] = b"data: [DONE]\n\n";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expected {
    Json,
    Events,
}

/// Why a stream ended early. async-openai would pass this on as mere text.
pub(crate) type Interruption = Arc<Mutex<Option<Failure>>>;

pub(crate) async fn send(
    http: reqwest::Client,
    request: HttpRequestFactory,
    expected: Expected,
    patience: Patience,
    interruption: Interruption,
) -> Result<Response, OpenAIError> {
    let response = patience
        .wait(http.execute(request.build().await?))
        .await?
        .map_err(|error| if error.is_connect() { Failure::Unreachable(root_cause(&error)) } else { Failure::Cut })?;
    let (status, headers) = (response.status(), response.headers().clone());
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let is_lines = header(CONTENT_TYPE).contains("ndjson");
    let reader = Reader { response, patience, is_lines, total: 0, line: 0 };

    let body = if status.is_redirection() {
        return Err(Failure::Redirected(header(LOCATION).to_owned()).into());
    } else if !status.is_success() {
        let body = reader.whole().await.unwrap_or_default();
        return Err(Failure::Refused(Box::new(Refusal::from_response(status, &headers, &body))).into());
    } else if expected == Expected::Json {
        reader.whole().await?.into()
    } else if is_lines || header(CONTENT_TYPE).contains("event-stream") {
        reader.streamed(interruption)
    } else {
        as_events(reader.whole().await?)?.into()
    };
    Ok(http::Response::<Body>::new(body).into())
}

/// Some servers answer a request for a stream with one JSON object, which is a whole reply or an error.
fn as_events(body: Vec<u8>) -> Result<Vec<u8>, Failure> {
    match serde_json::from_slice::<Value>(&body) {
        Ok(object) => Ok(format!("data: {object}\n\n").into_bytes()),
        Err(_)
            if body.is_empty()
                || ["data:", "event:"].iter().any(|field| body.trim_ascii_start().starts_with(field.as_bytes())) =>
        {
            Ok(body)
        }
        Err(_) => Err(Failure::NotAModelService),
    }
}

fn lines_as_events(piece: &[u8], mut starts_line: bool) -> Vec<u8> {
    let mut events = Vec::new();
    for line in piece.split_inclusive(|byte| *byte == b'\n') {
        if std::mem::replace(&mut starts_line, true) && line != b"\n" {
            events.extend(b"data: ");
        }
        events.extend(line.iter().chain(line.last().filter(|byte| **byte == b'\n')));
    }
    events
}

struct Reader {
    response: Response,
    patience: Patience,
    /// Ollama streams one JSON object a line.
    is_lines: bool,
    total: usize,
    /// The bytes since the last line break, all of which the event parser holds and scans.
    line: usize,
}

impl Reader {
    async fn whole(mut self) -> Result<Vec<u8>, Failure> {
        let mut body = Vec::new();
        while let Some(piece) = self.next(BODY_LIMIT).await? {
            body.extend(piece);
        }
        Ok(body)
    }

    fn streamed(self, interruption: Interruption) -> Body {
        Body::wrap_stream(futures::stream::unfold(Some((self, interruption)), |state| async {
            let (mut reader, interruption) = state?;
            let piece =
                reader.next_of_stream().await.map_err(|failure| *interruption.lock() = Some(failure)).ok()??;
            if piece.ends_with(LAST_EVENT) {
                // The parser stops here. Reading on to the end keeps the connection for the next step.
                tokio::spawn(timeout(Duration::from_secs(2), reader.whole()));
                return Some((Ok::<_, Infallible>(piece), None));
            }
            Some((Ok(piece), Some((reader, interruption))))
        }))
    }

    async fn next_of_stream(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        let Some(piece) = self.next(STREAM_LIMIT).await? else { return Ok(None) };
        let starts_line = self.line == 0;
        self.line = piece.iter().rev().position(|byte| *byte == b'\n').unwrap_or(self.line + piece.len());
        if self.line > REPLY_LIMIT {
            return Err(Failure::TooLarge);
        }
        Ok(Some(if self.is_lines { lines_as_events(&piece, starts_line) } else { piece }))
    }

    async fn next(&mut self, limit: usize) -> Result<Option<Vec<u8>>, Failure> {
        let piece = self.patience.wait(self.response.chunk()).await?;
        let Some(piece) = piece.map_err(|_| Failure::Cut)? else { return Ok(None) };
        // The event parser panics on a byte order mark.
        let piece = piece.strip_prefix("\u{feff}".as_bytes()).filter(|_| self.total == 0).unwrap_or(&piece);
        self.total += piece.len();
        if self.total > limit { Err(Failure::TooLarge) } else { Ok(Some(piece.to_vec())) }
    }
}

/// The innermost error is the one that says what happened, such as "Connection refused".
pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
