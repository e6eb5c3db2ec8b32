//! The download of a browser, which goes on while the person does other things.

use std::sync::Arc;

use errand_browser::install_browser;
use errand_protocol::{BrowserDownload, DownloadRequest, Error, ErrorCode};
use errand_store::Store;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use crate::Engine;
use crate::settings::Configuration;

const FOLDER: &str = "browser";

/// Dropping it cancels the download.
pub(crate) struct Download {
    state: Arc<Mutex<BrowserDownload>>,
    task: AbortOnDropHandle<()>,
}

impl Engine {
    pub(crate) fn download_browser(&self, request: DownloadRequest) -> BrowserDownload {
        let mut download = self.0.browsers.download.lock();
        match request {
            DownloadRequest::Start if download.as_ref().is_none_or(|download| download.task.is_finished()) => {
                let state = Arc::new(Mutex::new(BrowserDownload::Running { received: 0, total: None }));
                let (configuration, store, shown) = (self.0.configuration.clone(), self.0.store.clone(), state.clone());
                let task = tokio::spawn(async move {
                    let progress = |received, total| *shown.lock() = BrowserDownload::Running { received, total };
                    let ended = install(&configuration, &store, progress).await;
                    *shown.lock() = ended.unwrap_or_else(|error| BrowserDownload::Failed { error });
                });
                *download = Some(Download { state, task: AbortOnDropHandle::new(task) });
            }
            DownloadRequest::Cancel => *download = None,
            DownloadRequest::Start | DownloadRequest::Read => {}
        }
        download.as_ref().map(|download| download.state.lock().clone()).unwrap_or_default()
    }
}

async fn install(
    configuration: &Configuration,
    store: &Store,
    progress: impl Fn(u64, Option<u64>),
) -> Result<BrowserDownload, Error> {
    let (index, folder) = (configuration.browser_index()?, store.home().join(FOLDER));
    let options = configuration.browser_options(&configuration.settings()?.browser);
    let program = install_browser(&index, &folder, options, progress).await.map_err(|reason| {
        let cause = format!("The browser was not installed: {}.", reason.trim_end_matches('.'));
        Error::new(ErrorCode::NoBrowser, cause, "Try again, or install Chrome or Chromium yourself.")
    })?;
    let (mut settings, executable) = (store.read_settings()?, program.to_string_lossy().into_owned());
    settings.browser.executable = Some(executable.clone());
    store.write_settings(&settings)?;
    Ok(BrowserDownload::Done { executable })
}
