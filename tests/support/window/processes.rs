//! The programs that a window needs, ended when the test is.

use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

/// Dropping it ends the program and its children.
pub(super) struct Program(pub(super) Child);

impl Program {
    pub(super) fn spawn(command: &mut Command) -> Self {
        let spawned = command.stdin(Stdio::null()).stderr(Stdio::null()).spawn();
        let program = command.get_program().display();
        Self(spawned.unwrap_or_else(|error| panic!("{program}: {error}; `make test` installs it")))
    }

    /// A child that has ended but is not yet reaped is left out.
    pub(super) fn children(&self) -> Vec<Pid> {
        let living_child = |id: i32| {
            let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
            let mut fields = stat.rsplit_once(") ")?.1.split(' ');
            let (state, parent) = (fields.next()?, fields.next()?);
            Pid::from_raw(id).filter(|_| state != "Z" && parent.parse() == Ok(self.0.id()))
        };
        let entries = std::fs::read_dir("/proc").unwrap();
        entries.filter_map(|entry| living_child(entry.ok()?.file_name().to_str()?.parse().ok()?)).collect()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        for child in self.children() {
            kill_process(child, Signal::KILL).ok();
        }
        // Not KILL, after which Xvfb would leave its socket behind.
        kill_process(Pid::from_child(&self.0), Signal::TERM).ok();
        self.0.wait().unwrap();
    }
}
