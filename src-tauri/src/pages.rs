//! Serves the pages that previews show in frames, from an origin and under a policy of their own.
//!
//! A frame filled from the app's page would inherit the app's policy, which allows no inline style.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tauri::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use tauri::http::{HeaderValue, Request, Response, StatusCode};
use tauri::{Manager, State, UriSchemeContext, Url, Wry};

pub(crate) const SCHEME: &str = "preview";
const ORIGIN: &str = if cfg!(windows) { "http://preview.localhost/" } else { "preview://localhost/" };
const POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; \
                      base-uri 'none'; form-action 'none'";

#[derive(Default)]
pub(crate) struct Pages(Mutex<Held>);

#[derive(Default)]
struct Held {
    count: u64,
    by_address: HashMap<String, String>,
}

impl Pages {
    fn held(&self) -> MutexGuard<'_, Held> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Answers with the address at which `html` is served until it is released.
#[tauri::command]
pub(crate) fn hold_page(pages: State<'_, Pages>, html: String) -> String {
    let mut held = pages.held();
    held.count += 1;
    let address = format!("{ORIGIN}{}", held.count);
    held.by_address.insert(address.clone(), html);
    address
}

#[tauri::command]
pub(crate) fn release_page(pages: State<'_, Pages>, address: String) {
    pages.held().by_address.remove(&address);
}

pub(crate) fn serve(context: UriSchemeContext<'_, Wry>, request: Request<Vec<u8>>) -> Response<Vec<u8>> {
    let address = format!("{ORIGIN}{}", request.uri().path().trim_start_matches('/'));
    let html = context.app_handle().state::<Pages>().held().by_address.get(&address).cloned();
    let status = if html.is_some() { StatusCode::OK } else { StatusCode::NOT_FOUND };
    let mut response = Response::new(html.unwrap_or_default().into_bytes());
    *response.status_mut() = status;
    response.headers_mut().extend([
        (CONTENT_TYPE, HeaderValue::from_static("text/html; charset=utf-8")),
        (CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY)),
    ]);
    response
}

pub(crate) fn is_page(url: &Url) -> bool {
    url.as_str().starts_with(ORIGIN)
}
