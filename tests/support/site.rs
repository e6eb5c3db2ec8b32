//! A web server on loopback that answers as several sites and records what its pages report.
//!
//! `shop.localhost`, `pay.localhost` and `bank.localhost` are cross-site to each other. Any name under `.test` leads
//! here too, and counts as a public site.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Path, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::any;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tower_http::services::ServeDir;

use crate::binaries::in_tests;

const MANUAL: &str = "/usr/share/doc/python3/html";
const PRELUDE: &str = "<!doctype html><meta charset=utf-8><title>Shop</title>\
    <script>const done = value => navigator.sendBeacon('/done?v=' + encodeURIComponent(value));</script>";

/// Besides its pages it serves `/docs/` (the Python manual), `/lib/` (widget libraries), `/echo?text=`,
/// `/status/CODE` and `/attachment/NAME`. Any address takes `?ms=` to delay its answer.
pub struct Site {
    port: u16,
    shared: Arc<Shared>,
    server: JoinHandle<()>,
}

#[derive(Default)]
struct Shared {
    pages: Mutex<HashMap<String, (String, Vec<u8>)>>,
    reported: Mutex<Vec<String>>,
    received: Mutex<Vec<String>>,
}

type Parameters = Query<HashMap<String, String>>;

impl Site {
    pub async fn start() -> Self {
        Self::with_routes(Router::new()).await
    }

    pub async fn with_routes(routes: Router) -> Self {
        let shared = Arc::new(Shared::default());
        let router = Router::new()
            .route("/done", any(done))
            .route(
                "/echo",
                any(|Query(query): Parameters| async move { query.get("text").cloned().unwrap_or_default() }),
            )
            .route("/status/{code}", any(status))
            .route("/attachment/{name}", any(attachment))
            .nest_service("/docs", ServeDir::new(MANUAL))
            .nest_service("/lib", ServeDir::new(in_tests("node_modules")))
            .fallback(page)
            .with_state(shared.clone())
            .merge(routes)
            .layer(middleware::from_fn(delay))
            .layer(middleware::from_fn_with_state(shared.clone(), record));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let server = tokio::spawn(async move { axum::serve(listener, router).await.unwrap() });
        Self { port, shared, server }
    }

    pub fn origin(&self, site: &str) -> String {
        format!("http://{site}.localhost:{}", self.port)
    }

    /// The origin of a host such as `mail.test`.
    pub fn at(&self, host: &str) -> String {
        format!("http://{host}:{}", self.port)
    }

    /// Each request so far, as its address followed by its method, headers and body.
    pub fn received(&self) -> Vec<String> {
        self.shared.received.lock().clone()
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}/{path}", self.origin("shop"))
    }

    /// Serves `html` at `/path` and returns its address. In it, `done(value)` reports to `reported`, and
    /// `{{pay}}` or `{{bank}}` stands for that site's root.
    pub fn page(&self, path: &str, html: &str) -> String {
        let html = ["shop", "pay", "bank"]
            .iter()
            .fold(html.to_owned(), |html, site| html.replace(&format!("{{{{{site}}}}}"), &(self.origin(site) + "/")));
        self.file(path, "text/html", format!("{PRELUDE}{html}").into_bytes())
    }

    pub fn file(&self, path: &str, content_type: &str, body: Vec<u8>) -> String {
        self.shared.pages.lock().insert(format!("/{path}"), (content_type.to_owned(), body));
        self.url(path)
    }

    /// All that the pages have reported so far.
    pub fn reported(&self) -> Vec<String> {
        self.shared.reported.lock().clone()
    }

    /// Waits for a first report, then returns and forgets all of them.
    pub async fn take_reported(&self) -> Vec<String> {
        for _ in 0..200 {
            if !self.reported().is_empty() {
                break;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        // A second, unwanted report would be right behind the first.
        tokio::time::sleep(Duration::from_millis(100)).await;
        std::mem::take(&mut self.shared.reported.lock())
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn delay(Query(query): Parameters, request: Request, next: Next) -> Response {
    if let Some(ms) = query.get("ms") {
        tokio::time::sleep(Duration::from_millis(ms.parse().unwrap())).await;
    }
    next.run(request).await
}

async fn record(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let (head, body) = request.into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    let (host, text) = (head.headers[header::HOST].to_str().unwrap(), String::from_utf8_lossy(&body));
    shared.received.lock().push(format!("http://{host}{} {} {:?} {text}", head.uri, head.method, head.headers));
    next.run(Request::from_parts(head, body.into())).await
}

async fn done(State(shared): State<Arc<Shared>>, Query(query): Parameters) {
    shared.reported.lock().push(query["v"].clone());
}

async fn status(Path(code): Path<u16>) -> impl IntoResponse {
    (StatusCode::from_u16(code).unwrap(), Html("<h1>Something went wrong</h1>"))
}

async fn attachment(Path(name): Path<String>) -> impl IntoResponse {
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\""))], "month,total\nMarch,41.20\n")
}

async fn page(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    match shared.pages.lock().get(request.uri().path()).cloned() {
        Some((content_type, body)) => ([(header::CONTENT_TYPE, content_type)], body).into_response(),
        None => (StatusCode::NOT_FOUND, Html("<h1>No such page</h1>")).into_response(),
    }
}
