//! Commands in the sandbox.

mod confinement;
mod endings;
mod gate;
mod packages;
mod tiers;
mod whole;

use std::fs::File;
use std::path::{Path, PathBuf};

use errand_sandbox::{Backend, Ending, Finished, Job, Sandbox};
use errand_tests::cli::{PATIENCE, eventually};
use errand_tests::model::Reply;
use serde_json::json;
use tempfile::TempDir;

/// Starts children that try to outlive it, each holding the lock on the file `lock`, and then makes the file `ready`.
const TREE: &str = "exec 9>lock; flock 9
    setsid sh -c 'touch 1; exec sleep 300' >/dev/null 2>&1 &
    (nohup sh -c 'trap \"\" TERM; touch 2; exec sleep 300' >/dev/null 2>&1 &)
    (set -m; sh -c 'touch 3; exec sleep 300' &)
    until [ -e 1 -a -e 2 -a -e 3 ]; do sleep 0.05; done; touch ready";

/// A workspace beside other folders, and one back end to run commands in it.
struct Rig {
    sandbox: Sandbox,
    job: Job,
    root: TempDir,
}

impl Rig {
    async fn new(backend: Backend) -> Self {
        let root = tempfile::tempdir().unwrap();
        let workspace = root.path().join("errand/threads/a thread");
        std::fs::create_dir_all(&workspace).unwrap();
        let job = Job {
            command: String::new(),
            workspace,
            readable: Vec::new(),
            hidden: vec![root.path().join("errand")],
            network: false,
            time_limit: PATIENCE,
        };
        Self { sandbox: Sandbox::using(backend).await.unwrap(), job, root }
    }

    /// Writes a file outside the workspace, and returns its path.
    fn put(&self, path: &str, text: &str) -> PathBuf {
        let path = self.root.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    fn job(&self, command: &str) -> Job {
        Job { command: command.to_owned(), ..self.job.clone() }
    }

    async fn run(&self, command: &str) -> Finished {
        self.sandbox.run(&self.job(command), |_| ()).await.unwrap()
    }

    async fn ok(&self, command: &str) -> String {
        let Finished { ending, output } = self.run(command).await;
        assert_eq!(ending, Ending::Exited(0), "{:?}: {command}\n{output}", self.sandbox.backend());
        output
    }

    async fn fails(&self, command: &str) -> String {
        let Finished { ending, output } = self.run(command).await;
        // 127 would be a program that is missing, not a refusal.
        assert!(matches!(ending, Ending::Exited(1..127)), "{:?}: {command}\n{output}", self.sandbox.backend());
        output
    }
}

/// Makes a test for each Linux back end out of an `async fn(Rig)`.
macro_rules! for_each_backend {
    ($($test:ident),+) => {$(
        mod $test {
            use errand_sandbox::Backend;

            #[tokio::test]
            async fn bubblewrap() {
                super::$test(super::Rig::new(Backend::Bubblewrap).await).await;
            }

            #[tokio::test]
            async fn landlock() {
                super::$test(super::Rig::new(crate::shell::landlock()).await).await;
            }
        }
    )+};
}
use for_each_backend;

/// The most that this kernel's Landlock can do.
fn landlock() -> Backend {
    Backend::Landlock { signals: errand_sandbox::landlock_scopes_signals() }
}

fn shell(command: &str) -> Reply {
    Reply::call("shell", json!({"command": command}))
}

async fn tree_started(workspace: &Path) {
    eventually("the command's children", || workspace.join("ready").exists().then_some(())).await;
    assert!(File::open(workspace.join("lock")).unwrap().try_lock().is_err());
}

async fn tree_ended(workspace: &Path) {
    assert!(workspace.join("ready").exists());
    eventually("the end of every child", || File::open(workspace.join("lock")).unwrap().try_lock().ok()).await;
}

#[track_caller]
fn says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}
