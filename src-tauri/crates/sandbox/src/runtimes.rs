//! The person's Python and Node, and what must be shown for them to run.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use tokio::process::Command;

use crate::{PROBE_LIMIT, view};

const SYSTEM_PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
/// Not `etc`, where npm may keep a registry's token.
const INSTALLED: &[&str] = &["bin", "lib", "lib64", "include", "ssl"];

#[derive(Default)]
pub(crate) struct Runtimes {
    pub(crate) python: Option<PathBuf>,
    node: Option<PathBuf>,
    /// The parts of those installations that lie outside the system's folders.
    pub(crate) folders: Vec<PathBuf>,
}

impl Runtimes {
    pub(crate) async fn find() -> Self {
        let (python, node) = tokio::join!(
            locate("python3", &["-Ic", "import sys; print(sys.executable)"]),
            locate("node", &["-p", "process.execPath"]),
        );
        let installations = python.iter().chain(&node).filter_map(|program| installation_of(program));
        let folders = installations.flat_map(|root| INSTALLED.iter().map(move |part| root.join(part))).collect();
        Self { python, node, folders }
    }

    pub(crate) fn search_path(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.node.iter().chain(&self.python).filter_map(|program| program.parent());
        let system = || std::env::split_paths(SYSTEM_PATH);
        own.map(Path::to_owned).filter(move |folder| !system().any(|known| known == *folder)).chain(system())
    }
}

/// The first on the `PATH` that can be shown safely. A version manager's shim is asked, by `question`, what it runs.
async fn locate(name: &str, question: &[&str]) -> Option<PathBuf> {
    let found: Vec<_> = which::which_all_global(name).ok()?.collect();
    for program in found {
        let program = if is_of_system(&program) { Some(program) } else { ask(&program, question).await };
        let Some(program) = program else { continue };
        let Ok(real) = program.canonicalize() else { continue };
        if is_of_system(&real) {
            return Some(if is_of_system(&program) { program } else { real });
        }
        if installation_of(&real).is_some() {
            return Some(real);
        }
    }
    None
}

/// It runs unconfined, and so far from any workspace, where a file could choose the version.
async fn ask(program: &Path, question: &[&str]) -> Option<PathBuf> {
    let mut command = Command::new(program);
    command.args(question).current_dir("/").stdin(Stdio::null()).kill_on_drop(true);
    let answer = tokio::time::timeout(PROBE_LIMIT, command.output()).await.ok()?.ok()?;
    Some(String::from_utf8(answer.stdout).ok()?.trim().into())
}

fn is_of_system(program: &Path) -> bool {
    let in_home = std::env::home_dir().is_some_and(|home| home.parent().is_some() && program.starts_with(home));
    !in_home && view::programs().any(|folder| program.starts_with(folder))
}

/// A folder that is named for a version holds that version alone. `~/.local` and the like hold much else.
fn installation_of(program: &Path) -> Option<&Path> {
    let root = program.parent().filter(|bin| bin.ends_with("bin") && !is_of_system(bin))?.parent()?;
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok()).unwrap_or_default();
    let mut names = root.strip_prefix(home).unwrap_or(root).iter().rev().take(2);
    names.any(|name| name.as_encoded_bytes().iter().any(u8::is_ascii_digit)).then_some(root)
}
