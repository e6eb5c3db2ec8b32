//! Confinement by bubblewrap: namespaces of the command's own, in which only its view is mounted.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use command_fds::{CommandFdExt, FdMapping};

use super::seccomp;
use crate::Job;
use crate::environment::BASH;
use crate::view::{Access, Rule, View};

const FILTER_DESCRIPTOR: i32 = 3;

pub(crate) fn bash(view: &View, job: &Job) -> io::Result<Command> {
    let program = which::which_global("bwrap").map_err(|_| io::Error::other("it is not installed"))?;
    let mut command = Command::new(program);
    command.args(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
    command.args(job.network.then_some("--share-net"));
    command.args(["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]);

    // Root needs no capability to change the kernel's settings in /proc. Elsewhere a write would be silently lost.
    let mut read_only = vec![Path::new("/"), Path::new("/proc")];
    for (index, Rule { real, path, access }) in view.rules.iter().enumerate() {
        let is_shown =
            view.rules[..index].iter().any(|outer| outer.access == Access::Read && real.starts_with(&outer.real));
        let bind = match access {
            Access::Read => "--ro-bind",
            Access::Write => "--bind",
            Access::Hidden if is_shown => {
                command.arg("--tmpfs").arg(real);
                read_only.push(real);
                continue;
            }
            Access::Hidden => continue,
        };
        command.arg(bind).args([real, real]);
        // A link, since a second mount would not have its hidden parts covered. A shown folder brings its own links.
        let brings_link =
            |outer: &Rule| outer.access == Access::Read && outer.path != *path && path.starts_with(&outer.path);
        if path != real && !view.rules.iter().any(brings_link) {
            command.arg("--symlink").args([real, path]);
        }
    }
    for mount in read_only {
        command.arg("--remount-ro").arg(mount);
    }

    let filter = seccomp::to_bytes(&seccomp::for_namespaces()?);
    let (reader, mut writer) = io::pipe()?;
    writer.write_all(&filter)?;
    let mapping = FdMapping { parent_fd: reader.into(), child_fd: FILTER_DESCRIPTOR };
    command.fd_mappings(vec![mapping]).map_err(io::Error::other)?;
    command.args(["--seccomp", &FILTER_DESCRIPTOR.to_string(), "--chdir"]).arg(&job.workspace).args(["--", BASH]);
    Ok(command)
}
