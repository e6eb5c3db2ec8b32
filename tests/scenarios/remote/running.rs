//! A Chromium with a debugging port, started as a person or a container would start it.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use errand_tests::binaries;
use errand_tests::cli::{PATIENCE, eventually};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;
use tempfile::TempDir;

pub(super) struct Chrome {
    pub(super) port: u16,
    /// The path of its WebSocket.
    pub(super) path: String,
    /// Its `HOME`.
    pub(super) folder: TempDir,
    process: Child,
}

impl Chrome {
    pub(super) async fn start(page: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let process = Command::new(binaries::chromium())
            .args([
                "--headless",
                "--no-sandbox",
                "--no-first-run",
                "--password-store=basic",
                "--remote-debugging-port=0",
            ])
            .args(["--disable-background-networking", "--disable-component-update"])
            .arg(format!("--user-data-dir={}", folder.path().display()))
            .arg(page)
            .env_clear()
            .envs([("HOME", folder.path()), ("TMPDIR", folder.path())])
            .env("PATH", std::env::var_os("PATH").unwrap())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .unwrap();
        let mut chrome = Self { port: 0, path: String::new(), folder, process };
        (chrome.port, chrome.path) = eventually("the debugging port", || {
            let written = std::fs::read_to_string(chrome.folder.path().join("DevToolsActivePort")).ok()?;
            written.split_once('\n').map(|(port, path)| (port.parse().unwrap(), path.to_owned()))
        })
        .await;
        chrome
    }

    pub(super) fn address(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Opens a tab in front, as the person would.
    pub(super) async fn open(&self, url: &str) {
        client().put(format!("{}/json/new?{url}", self.address())).send().await.unwrap().error_for_status().unwrap();
    }

    /// Waits until the tabs are just those whose addresses end in these words.
    pub(super) async fn shows(&self, expected: &[&str]) {
        let started = std::time::Instant::now();
        loop {
            let listed = client().get(format!("{}/json/list", self.address())).send().await.unwrap();
            let listed: Vec<Value> = listed.json().await.unwrap();
            let pages = listed.iter().filter(|target| target["type"] == "page");
            let mut tabs: Vec<_> = pages.map(|tab| tab["url"].as_str().unwrap().rsplit('/').next().unwrap()).collect();
            tabs.sort_unstable();
            if tabs == expected {
                return;
            }
            assert!(started.elapsed() < PATIENCE, "the tabs are {tabs:?}, not {expected:?}");
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
    }
}

impl Drop for Chrome {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        let _ = self.process.wait();
    }
}

fn client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}
