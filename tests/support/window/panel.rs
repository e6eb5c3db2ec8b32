//! A stand-in for the desktop's panel: its tray and its notifications.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde::Deserialize;

use super::Desktop;
use super::processes::Program;
use crate::cli::eventually;

/// Dropping it takes the tray away.
pub struct Panel {
    program: Program,
    record: PathBuf,
}

#[derive(Debug, Deserialize)]
pub struct Notification {
    pub title: String,
    pub body: String,
}

impl Desktop {
    /// `capabilities` are those of its notifications, such as `body-markup`.
    pub fn start_panel(&self, capabilities: &[&str]) -> Panel {
        let record = self.home.folder().join("notified");
        let mut command = Command::new("/usr/bin/python3");
        command.args(["-c", include_str!("panel.py")]).arg(&record).args(capabilities);
        command.env_clear().envs(self.home.variables()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut program = Program(command.spawn().unwrap());
        let mut said = BufReader::new(program.0.stdout.take().unwrap()).lines();
        said.next().expect("the panel needs python3-gi; `make test` installs it").unwrap();
        Panel { program, record }
    }
}

impl Panel {
    /// Clicks an item in the menu of the newest icon, once there is one.
    pub fn click(&self, label: &str) {
        self.program.0.stdin.as_ref().unwrap().write_all(format!("{label}\n").as_bytes()).unwrap();
    }

    /// All that any panel of this desktop has shown.
    pub fn notifications(&self) -> Vec<Notification> {
        let record = std::fs::read_to_string(&self.record).unwrap_or_default();
        record.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub async fn notified(&self, part_of_title: &str) -> Notification {
        eventually(part_of_title, || self.notifications().into_iter().find(|shown| shown.title.contains(part_of_title)))
            .await
    }
}
