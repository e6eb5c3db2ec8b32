//! The protocol events that Errand follows, with only the fields that it reads.
//!
//! chromiumoxide's event types demand every field of one protocol version, and drop events from other versions.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::Dialog;

#[derive(Deserialize)]
#[serde(tag = "method", content = "params", rename_all_fields = "camelCase")]
pub(crate) enum Event {
    #[serde(rename = "Target.attachedToTarget")]
    Attached { session_id: String, target_info: Target },
    #[serde(rename = "Target.detachedFromTarget")]
    Detached { session_id: String },
    #[serde(rename = "Target.targetCreated")]
    TargetCreated { target_info: Target },
    #[serde(rename = "Target.targetInfoChanged")]
    TargetChanged { target_info: Target },
    #[serde(rename = "Inspector.targetCrashed")]
    Crashed {},
    #[serde(rename = "Browser.downloadWillBegin")]
    DownloadBegan { frame_id: String, guid: String, suggested_filename: String },
    #[serde(rename = "Browser.downloadProgress")]
    DownloadProgressed { guid: String, state: String, received_bytes: f64, file_path: Option<PathBuf> },

    #[serde(rename = "Page.frameAttached")]
    FrameAttached { frame_id: String, parent_frame_id: String },
    #[serde(rename = "Page.frameDetached")]
    FrameDetached { frame_id: String, reason: Option<String> },
    #[serde(rename = "Page.frameRequestedNavigation")]
    NavigationRequested { frame_id: String, disposition: String },
    #[serde(rename = "Page.frameStartedNavigating")]
    NavigationStarted { frame_id: String, url: String, loader_id: String, navigation_type: String },
    #[serde(rename = "Page.frameNavigated")]
    Navigated { frame: CommittedFrame, r#type: Option<String> },
    #[serde(rename = "Page.navigatedWithinDocument")]
    NavigatedWithin { frame_id: String, url: String },
    #[serde(rename = "Page.frameStoppedLoading")]
    StoppedLoading { frame_id: String },
    #[serde(rename = "Page.windowOpen")]
    WindowOpened { url: String, user_gesture: bool },
    #[serde(rename = "Page.javascriptDialogOpening")]
    DialogOpened(Dialog),
    #[serde(rename = "Page.javascriptDialogClosed")]
    DialogClosed { result: bool },
    #[serde(rename = "Page.fileChooserOpened")]
    ChooserOpened { frame_id: String, mode: String, backend_node_id: i64 },
    #[serde(rename = "Page.screencastFrame")]
    Painted { data: Arc<str>, session_id: i64 },

    #[serde(rename = "Network.requestWillBeSent")]
    RequestSent { request_id: String, frame_id: Option<String>, r#type: Option<String>, request: Request },
    #[serde(rename = "Network.responseReceived")]
    Responded { request_id: String, r#type: String, response: Response },
    #[serde(rename = "Network.loadingFinished")]
    RequestFinished { request_id: String },
    #[serde(rename = "Network.loadingFailed")]
    RequestFailed { request_id: String, error_text: String },

    #[serde(rename = "Fetch.requestPaused")]
    RequestPaused(Paused),
    #[serde(rename = "Fetch.authRequired")]
    Challenged { request_id: String, frame_id: String, resource_type: String, auth_challenge: Challenge },

    #[serde(rename = "Input.dragIntercepted")]
    DragStarted { data: Value },
    #[serde(rename = "Runtime.consoleAPICalled")]
    Logged { r#type: String, args: Vec<Value>, timestamp: f64 },
    #[serde(rename = "Runtime.exceptionThrown")]
    Thrown { exception_details: Value, timestamp: f64 },
    #[serde(rename = "Log.entryAdded")]
    BrowserLogged { entry: LogEntry },

    #[serde(skip)]
    Disconnected,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Target {
    pub(crate) target_id: String,
    pub(crate) r#type: String,
    pub(crate) title: String,
    pub(crate) url: String,
    pub(crate) browser_context_id: Option<String>,
    pub(crate) opener_id: Option<String>,
    pub(crate) parent_frame_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CommittedFrame {
    pub(crate) id: String,
    pub(crate) loader_id: String,
    pub(crate) url: String,
    pub(crate) unreachable_url: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Request {
    pub(crate) url: String,
    pub(crate) method: String,
    pub(crate) post_data: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Paused {
    pub(crate) request_id: String,
    pub(crate) request: Request,
    #[serde(default)]
    pub(crate) frame_id: String,
    pub(crate) resource_type: String,
}

#[derive(Deserialize)]
pub(crate) struct Challenge {
    /// `Server` or `Proxy`.
    source: Option<String>,
    pub(crate) origin: String,
}

impl Challenge {
    pub(crate) fn is_by_proxy(&self) -> bool {
        self.source.as_deref() == Some("Proxy")
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Response {
    pub(crate) status: u16,
    pub(crate) status_text: String,
}

#[derive(Deserialize)]
pub(crate) struct LogEntry {
    pub(crate) level: String,
    pub(crate) text: String,
    pub(crate) url: Option<String>,
    pub(crate) timestamp: f64,
}
