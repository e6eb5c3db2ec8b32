//! Creates and releases sessions at Browserbase, by the requests that its SDK makes.

use std::time::Duration;

use parking_lot::Mutex;
use reqwest::header::HeaderMap;
use reqwest::{RequestBuilder, StatusCode};
use serde::Deserialize;
use serde_json::json;
use tokio::runtime::Handle;
use url::Url;

use super::socket::body_of;
use crate::access::{cause_of, client_for};
use crate::{Access, Viewport};

const CREATE_PATIENCE: Duration = Duration::from_secs(60);
const RELEASE_PATIENCE: Duration = Duration::from_secs(5);
/// A plan allows only so many sessions at once, and one that was just released takes a moment to count as ended.
const BUSY_WAITS: [u64; 4] = [1, 3, 8, 20];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Created {
    id: String,
    project_id: Option<String>,
    connect_url: String,
}

/// A session that is being paid for. It is released when this is dropped, if it has not been before.
pub(super) struct Lease(Mutex<Option<RequestBuilder>>);

impl Lease {
    /// If this fails, Browserbase still ends a session that nobody is connected to.
    pub(super) async fn release(&self) {
        let request = self.0.lock().take();
        if let Some(request) = request {
            let _ = request.send().await;
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let (Some(request), Ok(runtime)) = (self.0.get_mut().take(), Handle::try_current()) {
            runtime.spawn(request.send());
        }
    }
}

pub(super) async fn create(api: Access, project: Option<String>, size: Viewport) -> Result<(Access, Lease), String> {
    let client = client_for(&api.url).default_headers(api.headers).build().map_err(cause_of)?;
    let sessions = format!("{}/v1/sessions", api.url.as_str().trim_end_matches('/'));
    // Left alone, it would solve CAPTCHAs, and keep a recording and a log of all that is typed.
    let mut body = json!({"browserSettings": {
        "solveCaptchas": false,
        "recordSession": false,
        "logSession": false,
        "viewport": {"width": size.width, "height": size.height},
    }});
    if let Some(project) = project {
        body["projectId"] = project.into();
    }
    let mut waits = BUSY_WAITS.into_iter();
    let response = loop {
        let response = client.post(&sessions).json(&body).timeout(CREATE_PATIENCE).send().await.map_err(cause_of)?;
        match (response.status(), waits.next()) {
            (status, _) if status.is_success() => break response,
            (StatusCode::TOO_MANY_REQUESTS, Some(wait)) => tokio::time::sleep(Duration::from_secs(wait)).await,
            (status, _) => return Err(refusal(status)),
        }
    };
    let unreadable = || "its answer names no session".to_owned();
    let created: Created = serde_json::from_slice(&body_of(response).await?).map_err(|_| unreadable())?;
    let release = json!({"projectId": created.project_id, "status": "REQUEST_RELEASE"});
    let release = client.post(format!("{sessions}/{}", created.id)).json(&release).timeout(RELEASE_PATIENCE);
    let lease = Lease(Mutex::new(Some(release)));
    Ok((Access { url: Url::parse(&created.connect_url).map_err(|_| unreadable())?, headers: HeaderMap::new() }, lease))
}

fn refusal(status: StatusCode) -> String {
    let words = match status.as_u16() {
        401 | 403 => "it refused the key",
        400 | 404 => "it refused the request, perhaps for the project's id",
        402 => "the plan's browser time is used up",
        429 => "the plan allows no more sessions at once",
        _ => "it gave no session",
    };
    format!("{words} ({status})")
}
