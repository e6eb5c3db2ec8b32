//! Downloading a browser from a server that has the layout of Chrome for Testing.

use std::io::{Cursor, Write};
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::http::header::CONTENT_LENGTH;
use axum::routing::get;
use errand_protocol::{BrowserDownload, Command, DownloadRequest, Response};
use errand_tests::binaries;
use errand_tests::cli::{Home, PATIENCE};
use errand_tests::site::Site;
use futures::{StreamExt, stream};
use serde_json::json;
use tokio::sync::Semaphore;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::says;
use crate::harness::App;

const PLATFORM: &str = if cfg!(target_arch = "aarch64") { "linux-arm64" } else { "linux64" };
const FIRST_PART: usize = 2_000_000;

pub(super) struct Mirror {
    site: Site,
    /// Each permit lets one download of `/slow.zip` go on after its first part.
    pub(super) rest: Arc<Semaphore>,
}

/// `ROOT` in a name stands for the folder that the real archive has.
fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().unix_permissions(0o755).compression_method(CompressionMethod::Stored);
    for (name, content) in files {
        archive.start_file(name.replace("ROOT", &format!("chrome-{PLATFORM}")), options).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn working_archive() -> Vec<u8> {
    let program = format!("#!/bin/sh\nexec '{}' \"$@\"\n", binaries::chromium().display());
    archive(&[("ROOT/chrome", &program), ("ROOT/resources.pak", &"x".repeat(5_000_000))])
}

impl Mirror {
    pub(super) async fn start() -> Self {
        let rest = Arc::new(Semaphore::new(0));
        let permits = rest.clone();
        let slow = async move || {
            let mut first = working_archive();
            let (length, last) = (first.len(), first.split_off(FIRST_PART));
            let later =
                stream::once(async move { permits.acquire().await.map(|permit| permit.forget()).map(|()| last) });
            ([(CONTENT_LENGTH, length.to_string())], Body::from_stream(stream::iter([Ok(first)]).chain(later)))
        };
        let mirror = Self { site: Site::with_routes(Router::new().route("/slow.zip", get(slow))).await, rest };
        mirror.offer("156.0.1.2", "slow.zip");
        mirror
    }

    fn offer(&self, version: &str, file: &str) {
        let archives = json!([{"platform": PLATFORM, "url": format!("{}/{file}", self.site.at("127.0.0.1"))}]);
        let index = json!({"channels": {"Stable": {"version": version, "downloads": {"chrome": archives}}}});
        self.site.file("index.json", "application/json", index.to_string().into_bytes());
    }

    /// For a home whose settings name a browser that is not there.
    pub(super) fn environment(&self) -> [(&'static str, String); 2] {
        let index = format!("{}/index.json", self.site.at("127.0.0.1"));
        [("ERRAND_BROWSER_INDEX_URL", index), ("ERRAND_CHROMIUM", String::new())]
    }
}

async fn ask(app: &App, request: DownloadRequest) -> BrowserDownload {
    let Response::DownloadBrowser(state) = app.execute(Command::DownloadBrowser { request }).await else { panic!() };
    state
}

async fn download_until(app: &App, reached: impl Fn(&BrowserDownload) -> bool) -> BrowserDownload {
    let (mut state, started) = (ask(app, DownloadRequest::Start).await, std::time::Instant::now());
    while matches!(state, BrowserDownload::Running { .. }) && !reached(&state) {
        assert!(started.elapsed() < PATIENCE, "{state:?}");
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        state = ask(app, DownloadRequest::Read).await;
    }
    state
}

#[tokio::test]
async fn a_browser_is_installed_whole_or_not_at_all() {
    let mirror = Mirror::start().await;
    let home = Home::new().with(mirror.environment());
    home.change_settings(|settings| settings.browser.executable = Some("/no/browser/here".to_owned()));
    let app = App::open(&home);
    let left = || home.path().join("browser").read_dir().map_or(0, Iterator::count);

    let halfway = BrowserDownload::Running { received: FIRST_PART as u64, total: Some(working_archive().len() as u64) };
    assert_eq!(download_until(&app, |state| *state == halfway).await, halfway);
    assert_eq!((ask(&app, DownloadRequest::Cancel).await, left()), (BrowserDownload::Idle, 0));

    let lacks_library = "#!/bin/sh\necho 'libnss3.so: cannot open shared object file' >&2\n";
    for (version, bytes, words) in [
        ("../156", working_archive(), "the list of versions cannot be read"),
        ("156.0", working_archive()[..FIRST_PART].to_vec(), "not a whole archive"),
        ("156.0", archive(&[("ROOT/README", "")]), "does not hold a browser"),
        ("156.0", archive(&[("ROOT/chrome", ""), ("../beside", "")]), "does not hold a browser"),
        ("156.0", archive(&[("ROOT/chrome", lacks_library)]), "libnss3.so"),
    ] {
        mirror.site.file("bad.zip", "application/zip", bytes);
        mirror.offer(version, "bad.zip");
        let BrowserDownload::Failed { error } = download_until(&app, |_| false).await else { panic!("{words}") };
        says(&error.cause, words);
        assert_eq!(left(), 0, "{words}");
    }

    mirror.offer("156.0.1.2", "slow.zip");
    mirror.rest.add_permits(2);
    let executable = home.path().join(format!("browser/156.0.1.2/chrome-{PLATFORM}/chrome")).display().to_string();
    assert_eq!(download_until(&app, |_| false).await, BrowserDownload::Done { executable: executable.clone() });
    let Response::ReadSettings(view) = app.execute(Command::ReadSettings {}).await else { panic!() };
    assert_eq!((view.browser, view.browser_error, left()), (Some(executable), None, 1));
    app.quit().await;
}
