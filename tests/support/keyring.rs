//! A real gnome-keyring on a session bus of its own, for the child processes of one test.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const FOLDER: &str = "keyring";

/// With no service folders, the bus starts nothing on demand, so nothing outlives it.
const BUS_CONFIGURATION: &str = r#"<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"#;

pub struct Keyring {
    folder: TempDir,
    bus: Child,
    service: Option<Child>,
}

impl Keyring {
    /// An empty, unlocked keyring.
    pub fn start() -> Self {
        let mut keyring = Self::without_service();
        keyring.unlock();
        keyring
    }

    /// A session bus on which no Secret Service answers.
    pub fn without_service() -> Self {
        Self::bus_in(tempfile::tempdir().unwrap())
    }

    /// For a test that uses the keyring itself: the bus, with no service yet, that this process's environment names.
    /// The test is run again in a process of its own to arrange that, and the first process gets `None`.
    pub fn of_this_process() -> Option<Self> {
        let parent = tempfile::tempdir().unwrap();
        let bus = address(&parent.path().join(FOLDER));
        if !rerun_with(&[("DBUS_SESSION_BUS_ADDRESS", &bus), ("KEYRING_PARENT", parent.path().to_str().unwrap())]) {
            return None;
        }
        let parent = std::env::var_os("KEYRING_PARENT").unwrap();
        Some(Self::bus_in(tempfile::Builder::new().prefix(FOLDER).rand_bytes(0).tempdir_in(parent).unwrap()))
    }

    fn bus_in(folder: TempDir) -> Self {
        let configuration = folder.path().join("bus.conf");
        std::fs::write(&configuration, BUS_CONFIGURATION).unwrap();
        let mut bus = Command::new("dbus-daemon")
            .args(["--nofork", "--print-address", &format!("--address={}", address(folder.path())), "--config-file"])
            .arg(configuration)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("dbus-daemon is missing; `make test` installs it");
        let printed = BufReader::new(bus.stdout.take().unwrap()).lines().next();
        assert!(printed.is_some(), "dbus-daemon did not start");
        Self { folder, bus, service: None }
    }

    /// What a child process needs in order to use this keyring and no other.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        vec![("DBUS_SESSION_BUS_ADDRESS", address(self.folder.path()))]
    }

    /// Starts the Secret Service afresh, unlocked and with the secrets that it held before.
    pub fn unlock(&mut self) {
        self.stop_service();
        let mut service = self
            .command("gnome-keyring-daemon")
            .args(["--foreground", "--unlock", "--components=secrets"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("gnome-keyring-daemon is missing; `make test` installs it");
        service.stdin.take().unwrap().write_all(b"password").unwrap();
        self.service = Some(service);
        self.run("gdbus", &["wait", "--session", "--timeout", "60", "org.freedesktop.secrets"]);
    }

    /// Nothing on this bus can ask for the password, so it stays locked until `unlock`.
    pub fn lock(&self) {
        let arguments = [
            "--session",
            "--print-reply",
            "--dest=org.freedesktop.secrets",
            "/org/freedesktop/secrets",
            "org.freedesktop.Secret.Service.Lock",
            "array:objpath:/org/freedesktop/secrets/collection/login",
        ];
        self.run("dbus-send", &arguments);
    }

    /// Records the desktop notifications that are sent on this bus, for as long as the child lives.
    pub fn watch_notifications(&self, record: &Path) -> tokio::process::Child {
        let mut monitor = tokio::process::Command::from(self.command("dbus-monitor"));
        monitor.arg("member=Notify").stdout(std::fs::File::create(record).unwrap()).kill_on_drop(true).spawn().unwrap()
    }

    /// Errand's secrets, sorted, as another program reads them.
    pub fn secrets(&self) -> Vec<String> {
        let found = self.run("secret-tool", &["search", "--all", "service", "errand"]);
        let mut secrets: Vec<_> = found.lines().filter_map(|line| line.strip_prefix("secret = ")).collect();
        secrets.sort_unstable();
        secrets.into_iter().map(str::to_owned).collect()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).envs(self.environment());
        command.env("HOME", self.folder.path()).env("XDG_RUNTIME_DIR", self.folder.path());
        command
    }

    fn run(&self, program: &str, arguments: &[&str]) -> String {
        let output = self.command(program).args(arguments).output().unwrap();
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn stop_service(&mut self) {
        if let Some(service) = &mut self.service.take() {
            end(service);
        }
    }
}

impl Drop for Keyring {
    fn drop(&mut self) {
        self.stop_service();
        end(&mut self.bus);
    }
}

/// What a child process needs in order to find no session bus at all, not even the developer's own.
pub fn no_bus() -> Vec<(&'static str, String)> {
    vec![("DBUS_SESSION_BUS_ADDRESS", "unix:path=/dev/null/bus".to_owned())]
}

/// Runs the calling test again in a process with these variables, since a test cannot safely set its own.
/// Returns true in that process, and false in the first once that one has passed.
pub fn rerun_with(variables: &[(&str, &str)]) -> bool {
    if std::env::var_os("IS_RERUN").is_some() {
        return true;
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .env("IS_RERUN", "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}{}", String::from_utf8_lossy(&output.stderr));
    false
}

fn address(folder: &Path) -> String {
    format!("unix:path={}", folder.join("bus").display())
}

fn end(child: &mut Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}
