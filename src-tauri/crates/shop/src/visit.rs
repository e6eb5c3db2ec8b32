//! One request: who makes it, what it asks for, and the page that answers it.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use minijinja::value::Serde;
use minijinja::{Value, context};

use crate::{Site, Status, USERNAME, address};

/// The parameters by which a deed has the next page confirm it.
const NOTICES: [&str; 3] = ["paid", "cancelled", "subscribed"];

pub(crate) struct Visit {
    pub(crate) site: Arc<Site>,
    pub(crate) is_signed_in: bool,
    uri: Uri,
    query: BTreeMap<String, String>,
}

impl FromRequestParts<Arc<Site>> for Visit {
    type Rejection = QueryRejection;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> Result<Self, QueryRejection> {
        let cookies = request.headers.get(header::COOKIE).and_then(|cookies| cookies.to_str().ok());
        let is_signed_in = cookies.unwrap_or_default().split(';').any(|cookie| cookie.trim() == site.session);
        let Query(query) = Query::try_from_uri(&request.uri)?;
        Ok(Self { site: site.clone(), is_signed_in, uri: request.uri.clone(), query })
    }
}

impl Visit {
    pub(crate) fn parameter(&self, name: &str) -> &str {
        self.query.get(name).map_or("", |value| value.trim())
    }

    /// Whether the text has every word that was searched for.
    pub(crate) fn seeks(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.parameter("q").to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    pub(crate) fn page(&self, template: &str, values: Value) -> Response {
        self.page_with_status(StatusCode::OK, template, values)
    }

    pub(crate) fn problem(&self, status: StatusCode, problem: &str) -> Response {
        self.page_with_status(status, "problem.html", context! { problem })
    }

    pub(crate) fn not_found(&self) -> Response {
        self.problem(StatusCode::NOT_FOUND, "There is no such page in this shop.")
    }

    pub(crate) fn page_with_status(&self, status: StatusCode, template: &str, values: Value) -> Response {
        let unpaged = address::without(&self.uri, &[&NOTICES[..], &["page"]].concat());
        let values = context! {
            signed_in => self.is_signed_in,
            username => USERNAME,
            path => self.uri.path(),
            query => Serde(&self.query),
            here => address::without(&self.uri, &NOTICES),
            page_link => address::with(&unpaged, "page="),
            notice => self.notice(),
            ..values
        };
        let design = self.site.design.lock().clone();
        match design.render(template, values) {
            Ok(html) => (status, Html(html)).into_response(),
            Err(fault) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{fault:#}")).into_response(),
        }
    }

    fn notice(&self) -> Option<String> {
        let order = |name, status| self.site.ledger.lock().order(self.parameter(name)).filter(|it| it.status == status);
        if let Some(order) = order("paid", Status::Paid) {
            Some(format!("Payment received: {} for order {}.", order.total, order.number))
        } else if let Some(order) = order("cancelled", Status::Cancelled) {
            Some(format!("Order {} is cancelled.", order.number))
        } else {
            self.query.contains_key("subscribed").then(|| "You are subscribed. No mail will be sent.".to_owned())
        }
    }
}
