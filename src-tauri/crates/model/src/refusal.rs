//! Reads an error from a service, in any of the shapes that services use, and says what kind it is.

use std::time::{Duration, SystemTime};

use http::{HeaderMap, StatusCode};
use serde_json::Value;

const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "exceed_context_size",
    "context length",
    "context size",
    "context window",
    "context limit",
    "context overflow",
    "prompt is too long",
    "input token count",
];

#[derive(Debug)]
pub(crate) struct Refusal {
    /// An error inside a successful response has a status only if it gives one as its code.
    pub(crate) status: Option<StatusCode>,
    /// The service's own words, which may echo the key.
    pub(crate) message: String,
    pub(crate) retry_after: Option<Duration>,
    pub(crate) should_retry: Option<bool>,
    /// The message with the error's code, type and parameter, in lower case.
    searchable: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RefusalKind {
    Key,
    Credit,
    RateLimit,
    Overflow,
    NoTools,
    NotFound,
    Temporary,
    Other,
}

impl Refusal {
    pub(crate) fn from_response(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Self {
        let body = serde_json::from_slice(body).unwrap_or_else(|_| {
            // A proxy's error page says no more than its status does.
            let text = String::from_utf8_lossy(body);
            if text.trim_start().starts_with('<') { Value::Null } else { text.into() }
        });
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        let duration = |text: &str, unit: f64| Duration::try_from_secs_f64(text.parse::<f64>().ok()? * unit).ok();
        let until =
            |text| Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
        let retry_after = header("retry-after-ms")
            .and_then(|text| duration(text, 0.001))
            .or_else(|| header("retry-after").and_then(|text| duration(text, 1.0).or_else(|| until(text))));
        let should_retry = header("x-should-retry").and_then(|text| text.parse().ok());
        Self { status: Some(status), retry_after, should_retry, ..Self::from_body(&body) }
    }

    pub(crate) fn from_body(body: &Value) -> Self {
        // Gemini wraps its error in an array, and vLLM does not wrap it at all.
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").unwrap_or(body);
        let mut message = match error.get("message").or(error.get("detail")).unwrap_or(error) {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        // OpenRouter's own message is just "Provider returned error".
        if let Some(original) = error["metadata"]["raw"].as_str() {
            message = format!("{message}: {original}");
        }
        let status = error["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
        let searchable = format!("{message} {} {} {}", error["code"], error["type"], error["param"]).to_lowercase();
        Self { status, message, retry_after: None, should_retry: None, searchable }
    }

    pub(crate) fn kind(&self) -> RefusalKind {
        match self.status.map(|status| status.as_u16()) {
            Some(401) => RefusalKind::Key,
            Some(402) => RefusalKind::Credit,
            _ if self.mentions(&["insufficient_quota", "credit balance", "billing_error"]) => RefusalKind::Credit,
            Some(429) => RefusalKind::RateLimit,
            None if self.mentions(&["rate_limit", "too_many_requests"]) => RefusalKind::RateLimit,
            Some(413) => RefusalKind::Overflow,
            _ if self.mentions(OVERFLOW) => RefusalKind::Overflow,
            _ if self.mentions(&["not support tools", "support tool use", "--jinja", "--enable-auto-tool-choice"]) => {
                RefusalKind::NoTools
            }
            Some(403) => RefusalKind::Key,
            Some(400) | None if self.mentions(&["api key", "api_key"]) => RefusalKind::Key,
            Some(404 | 405) => RefusalKind::NotFound,
            None if self.mentions(&["\"invalid_", "\"unsupported_", "policy"]) => RefusalKind::Other,
            Some(408 | 409 | 500..) | None => RefusalKind::Temporary,
            Some(_) => RefusalKind::Other,
        }
    }

    /// `phrases` are in lower case.
    pub(crate) fn mentions(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.searchable.contains(phrase))
    }
}
