//! What a command starts with: its variables, and the script that leads up to it.

use std::ffi::OsString;
use std::io;

use crate::{FILE_LIMIT, Job, Sandbox};

pub(crate) const BASH: &str = "/bin/bash";
/// In the workspace, whose listings leave out hidden folders.
const HOME: &str = ".home";
/// In bytes, for each process.
const MEMORY_LIMIT: u64 = 8 << 30;

const FIXED: &[(&str, &str)] = &[
    ("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }),
    ("SHELL", BASH),
    ("TERM", "dumb"),
    ("NO_COLOR", "1"),
    ("GIT_TERMINAL_PROMPT", "0"),
    // Run by root, tar would fail for want of the capability to give files away.
    ("TAR_OPTIONS", "--no-same-owner"),
    ("PYTHONUNBUFFERED", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("MPLBACKEND", "Agg"),
    ("PIP_DISABLE_PIP_VERSION_CHECK", "1"),
    ("PIP_NO_CACHE_DIR", "1"),
    ("PIP_PROGRESS_BAR", "off"),
    ("PIP_ROOT_USER_ACTION", "ignore"),
    ("npm_config_audit", "false"),
    ("npm_config_fund", "false"),
    ("npm_config_update_notifier", "false"),
];

pub(crate) fn variables(sandbox: &Sandbox, job: &Job) -> io::Result<Vec<(&'static str, OsString)>> {
    let home = job.workspace.join(HOME);
    let installed = [home.join("python/bin"), home.join(".local/bin"), job.workspace.join("node_modules/.bin")];
    let path = std::env::join_paths(installed.into_iter().chain(sandbox.runtimes.search_path()));
    let tmp = if sandbox.backend.has_own_tmp() { "/tmp".into() } else { home.join("tmp") };
    let own = [
        ("PATH", path.map_err(io::Error::other)?),
        ("PWD", job.workspace.clone().into()),
        ("TMPDIR", tmp.into()),
        ("npm_config_prefix", home.join(".local").into()),
        ("NODE_PATH", home.join(".local/lib/node_modules").into()),
        ("HOME", home.into()),
    ];
    Ok(FIXED.iter().map(|&(name, value)| (name, value.into())).chain(own).collect())
}

/// The arguments for Bash.
pub(crate) fn arguments(sandbox: &Sandbox, job: &Job) -> io::Result<Vec<OsString>> {
    let names = std::fs::read_dir("/dev/fd")?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let open: Vec<_> = names.filter(|name| !matches!(name.as_str(), "0" | "1" | "2")).collect();
    Ok(vec![
        "-c".into(),
        include_str!("start.sh").into(),
        "bash".into(),
        job.command.clone().into(),
        open.join(" ").into(),
        (FILE_LIMIT >> 10).to_string().into(),
        (MEMORY_LIMIT >> 10).to_string().into(),
        sandbox.runtimes.python.clone().unwrap_or_default().into(),
    ])
}
