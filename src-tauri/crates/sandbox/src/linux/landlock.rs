//! Confinement by Landlock and seccomp, which need no namespace and no helper program.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use caps::CapSet;
use landlock::{
    ABI, Access as _, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};
use rustix::process::Pid;
use seccompiler::BpfProgram;

use super::seccomp;
use crate::Job;
use crate::view::{Access, View};

/// Before this, of Linux 6.2, any file could be truncated.
const NEEDED: ABI = ABI::V3;
const WANTED: ABI = ABI::V5;
const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
/// The rest of `/proc` tells of other programs.
const HARDWARE: &[&str] = &["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/loadavg", "/sys/devices/system/cpu"];

pub(crate) struct Confinement {
    ruleset: RulesetCreated,
    filters: [BpfProgram; 2],
}

/// Whether this kernel can keep a command's signals to its own processes.
pub fn landlock_scopes_signals() -> bool {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement).scope(Scope::Signal).is_ok()
}

impl Confinement {
    pub(crate) fn new(view: &View, job: &Job, group: Pid, signals: bool) -> io::Result<Self> {
        let handled = handled(signals).map_err(|_| io::Error::other("it needs Linux 6.2, with Landlock turned on"))?;
        let ruleset = grant(handled, view).map_err(io::Error::other)?;
        // npm would take a folder above for the project, since it can still tell that these names are there.
        let is_project = |folder: &Path| ["package.json", "node_modules"].iter().any(|name| folder.join(name).exists());
        if job.workspace.ancestors().any(is_project) && !is_project(&job.workspace) {
            let _ = std::fs::create_dir(job.workspace.join("node_modules"));
        }
        Ok(Self { ruleset, filters: [seccomp::for_landlock(job.network, signals)?, seccomp::for_group(group)?] })
    }

    /// All three restrictions bind one thread and its children. That thread shares Errand's memory, and has ended
    /// by the time this returns.
    pub(crate) fn spawn(self, mut command: Command) -> io::Result<Child> {
        let confined = std::thread::Builder::new().spawn(move || {
            // With no new privileges, which Landlock sets, not even root gets these back by running a program.
            for set in [CapSet::Effective, CapSet::Inheritable, CapSet::Permitted] {
                caps::clear(None, set).map_err(io::Error::other)?;
            }
            self.ruleset.restrict_self().map_err(io::Error::other)?;
            for filter in &self.filters {
                seccompiler::apply_filter(filter).map_err(io::Error::other)?;
            }
            command.spawn()
        })?;
        confined.join().map_err(|_| io::Error::other("the thread that starts it failed"))?
    }
}

fn handled(signals: bool) -> Result<Ruleset, RulesetError> {
    let mut ruleset =
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(AccessFs::from_all(NEEDED))?;
    if signals {
        ruleset = ruleset.scope(Scope::Signal)?;
    }
    ruleset.set_compatibility(CompatLevel::BestEffort).handle_access(AccessFs::from_all(WANTED))
}

fn grant(ruleset: Ruleset, view: &View) -> Result<RulesetCreated, RulesetError> {
    let with = |access| view.rules.iter().filter(move |rule| rule.access == access).map(|rule| rule.real.as_path());
    let hidden: Vec<_> = with(Access::Hidden).collect();
    let readable = with(Access::Read).flat_map(|path| around(path, &hidden));
    ruleset
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(WANTED)))?
        .add_rules(path_beneath_rules(HARDWARE, AccessFs::from_read(WANTED)))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::IoctlDev))?
        .add_rules(path_beneath_rules(with(Access::Write), AccessFs::from_all(WANTED)))
}

/// Landlock cannot take back part of what it grants, so a folder that holds a hidden one is granted in pieces.
fn around(path: &Path, hidden: &[&Path]) -> Vec<PathBuf> {
    if !hidden.iter().any(|hidden| hidden.starts_with(path)) {
        return vec![path.to_owned()];
    }
    if hidden.contains(&path) {
        return Vec::new();
    }
    // Granting a link would grant what it points at.
    let entries = path.read_dir().into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
    entries.flat_map(|entry| around(&entry.path(), hidden)).collect()
}
