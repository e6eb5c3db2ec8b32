//! A site with one account, whose session token can be made to rotate. All its secrets are made up.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use axum::extract::{Form, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{Router, any};
use base64::prelude::{BASE64_STANDARD, Engine as _};

use crate::site::Site;

pub const USERNAME: &str = "ada";
/// `CANARY` survives every encoding of this but Base64.
pub const PASSWORD: &str = "quokkaZ81 &é\"x";
pub const CANARY: &str = "quokkaZ81";
pub const TOKEN: &str = "wombatK42";
pub const FIELDS: &str =
    "<label>Username <input name=user></label><label>Password <input name=pass type=password></label>";

type Generation = State<Arc<AtomicU32>>;
type Values = HashMap<String, String>;

/// It serves `/login`, `/session` (which takes `user` and `pass`), `/inbox`, `/rotate`, `/basic`, and `/redirect` and
/// `/forward`, which take `?to=` and answer 303 and 307.
pub async fn start() -> Site {
    let routes = Router::new()
        .route("/session", any(session))
        .route("/inbox", any(inbox))
        .route("/rotate", any(rotate))
        .route("/basic", any(basic))
        .route("/redirect", any(|Query(query): Query<Values>| async move { Redirect::to(&query["to"]) }))
        .route("/forward", any(|Query(query): Query<Values>| async move { Redirect::temporary(&query["to"]) }));
    let site = Site::with_routes(routes.with_state(Arc::default())).await;
    site.page("login", &form("/session"));
    site
}

pub fn form(action: &str) -> String {
    format!("<h1>Sign in</h1><form method=post action='{action}'>{FIELDS}<button>Sign in</button></form>")
}

async fn session(State(generation): Generation, Form(values): Form<Values>) -> Response {
    if values.get("user").is_some_and(|user| user == USERNAME) && values["pass"] == PASSWORD {
        return signed_in(generation.load(Ordering::SeqCst));
    }
    Html(format!("<meta charset=utf-8><p>Wrong password: {}</p>{}", values["pass"], form("/session"))).into_response()
}

fn signed_in(generation: u32) -> Response {
    ([(header::SET_COOKIE, format!("session={TOKEN}-{generation}; HttpOnly; Path=/"))], Redirect::to("/inbox"))
        .into_response()
}

fn is_signed_in(generation: &AtomicU32, headers: &HeaderMap) -> bool {
    let cookies = headers.get(header::COOKIE).map(|cookies| cookies.to_str().unwrap()).unwrap_or_default();
    cookies.contains(&format!("{TOKEN}-{}", generation.load(Ordering::SeqCst)))
}

async fn inbox(State(generation): Generation, headers: HeaderMap) -> Html<&'static str> {
    Html(if is_signed_in(&generation, &headers) { "<h1>Inbox of ada</h1>" } else { "<h1>Signed out</h1>" })
}

/// The old token is worthless from here on.
async fn rotate(State(generation): Generation, headers: HeaderMap) -> Response {
    assert!(is_signed_in(&generation, &headers));
    signed_in(generation.fetch_add(1, Ordering::SeqCst) + 1)
}

async fn basic(headers: HeaderMap) -> Response {
    let expected = format!("Basic {}", BASE64_STANDARD.encode(format!("{USERNAME}:{PASSWORD}")));
    match headers.get(header::AUTHORIZATION) {
        Some(given) if *given == expected => Html(format!("<h1>Archive</h1>You sent {expected}")).into_response(),
        _ => (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Basic realm=\"Archive\"")]).into_response(),
    }
}
