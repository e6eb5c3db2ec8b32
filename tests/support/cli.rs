//! A temporary Errand home, and the `errand` binary started on it with nothing of the developer's environment.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;

use errand_engine::{Engine, Environment};
use errand_protocol::Settings;
use errand_store::Store;
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::{binaries, keyring, model};

/// Longer than anything takes on a loaded machine; only a hang reaches it.
pub const PATIENCE: Duration = Duration::from_secs(300);

const OUTSIDE_SERVICES: [&str; 4] =
    ["ERRAND_DUCKDUCKGO_URL", "ERRAND_BRAVE_URL", "ERRAND_BROWSER_INDEX_URL", "BROWSERBASE_BASE_URL"];

/// It starts with the loopback-only Chromium, and with no model, keyring or local model server in reach.
pub struct Home {
    folder: TempDir,
    variables: BTreeMap<String, OsString>,
}

impl Default for Home {
    fn default() -> Self {
        Self::new()
    }
}

impl Home {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().to_owned();
        Self { folder, variables: BTreeMap::new() }
            .with([("PATH", std::env::var_os("PATH").unwrap()), ("TZ", "UTC".into())])
            .with([("ERRAND_HOME", root.join("errand")), ("ERRAND_CHROMIUM", binaries::chromium())])
            .with([("HOME", &root), ("TMPDIR", &root)])
            .with(keyring::no_bus())
            .with(model::no_local_servers())
            .with(OUTSIDE_SERVICES.map(|name| (name, model::unreachable_url())))
    }

    /// Adds or replaces variables, such as `ScriptedModel::environment`. An empty value unsets one of Errand's.
    pub fn with(mut self, variables: impl IntoIterator<Item = (impl Into<String>, impl Into<OsString>)>) -> Self {
        self.variables.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// `ERRAND_HOME`, which does not exist until something opens it.
    pub fn path(&self) -> PathBuf {
        self.variables["ERRAND_HOME"].clone().into()
    }

    /// The working directory, `HOME` and `TMPDIR` of every command.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn variables(&self) -> impl Iterator<Item = (&String, &OsString)> {
        self.variables.iter()
    }

    pub fn store(&self) -> Store {
        Store::open(&self.path()).unwrap()
    }

    pub fn change_settings(&self, change: impl FnOnce(&mut Settings)) {
        let store = self.store();
        let mut settings = store.read_settings().unwrap();
        change(&mut settings);
        store.write_settings(&settings).unwrap();
    }

    /// An engine in the test's own process. Shut it down before the test ends.
    pub fn engine(&self) -> Engine {
        Engine::open(Environment::from_pairs(self.variables())).unwrap()
    }

    /// `errand` with no input and its output captured. It is killed if the test ends first.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binaries::built("errand"));
        command.args(arguments).env_clear().envs(self.variables()).current_dir(self.folder()).kill_on_drop(true);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Finished {
        Finished::of(self.command(arguments).spawn().unwrap()).await
    }

    /// The ids of the living Chromium processes that this home's commands started, known by their `TMPDIR`.
    pub fn browser_processes(&self) -> Vec<u32> {
        let mark = self.folder().to_str().unwrap();
        let is_ours = |id: &u32| {
            let command = std::fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default();
            let command = String::from_utf8_lossy(&command);
            command.contains("--user-data-dir") && command.contains(mark)
        };
        let ids =
            std::fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        ids.filter(is_ours).collect()
    }
}

#[derive(Debug)]
pub struct Finished {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub async fn of(child: Child) -> Self {
        let waited = tokio::time::timeout(PATIENCE, child.wait_with_output()).await;
        let Output { status, stdout, stderr } = waited.expect("errand did not exit").unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }

    #[track_caller]
    pub fn expect_code(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// The lines of `--json`.
    pub fn events(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn last_event(&self) -> Value {
        self.events().pop().unwrap_or_else(|| panic!("no events; stderr:\n{}", self.stderr))
    }
}

/// Polls until `find` finds something.
pub async fn eventually<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let polling = async {
        loop {
            match find() {
                Some(found) => return found,
                None => tokio::time::sleep(Duration::from_millis(20)).await,
            }
        }
    };
    tokio::time::timeout(PATIENCE, polling).await.unwrap_or_else(|_| panic!("waited in vain for {what}"))
}
