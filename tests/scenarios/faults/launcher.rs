//! Starting Errand in namespaces of the test's own: on a small disk, or as somebody whom a file's mode binds.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;

use errand_tests::binaries::built;
use errand_tests::cli::{Finished, Home, eventually};
use tokio::process::{Child, Command};

/// The words that go before a program's own.
pub(super) struct Launcher<'a> {
    home: &'a Home,
    words: String,
}

impl<'a> Launcher<'a> {
    /// The owner of the home, but without the rights that root has.
    pub(super) fn unprivileged(home: &'a Home) -> Self {
        Self { home, words: "unshare --map-user=1000 --map-group=1000".to_owned() }
    }

    pub(super) fn spawn(&self, arguments: &[&str]) -> Child {
        let mut command = Command::from(self.command());
        command.arg(built("errand")).args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.kill_on_drop(true).spawn().unwrap()
    }

    pub(super) async fn run(&self, arguments: &[&str]) -> Finished {
        Finished::of(self.spawn(arguments)).await
    }

    /// A `Desktop` looks in its own folder first for the driver, which starts the app.
    pub(super) fn use_for_windows(&self) {
        let driver = self.home.folder().join("WebKitWebDriver");
        let script = format!("#!/bin/sh\nPATH=${{PATH#*:}}\nexec {} WebKitWebDriver \"$@\"\n", self.words);
        fs::write(&driver, script).unwrap();
        fs::set_permissions(driver, PermissionsExt::from_mode(0o755)).unwrap();
    }

    fn command(&self) -> std::process::Command {
        let mut words = self.words.split(' ');
        let mut command = std::process::Command::new(words.next().unwrap());
        command.args(words).env_clear().envs(self.home.variables()).stdin(Stdio::null());
        command
    }
}

/// A tmpfs in the place of a home, which only what its launcher starts can see.
pub(super) struct SmallDisk<'a> {
    pub(super) launcher: Launcher<'a>,
    /// Keeps the namespace, until its input ends.
    holder: std::process::Child,
}

impl<'a> SmallDisk<'a> {
    pub(super) fn mount(home: &'a Home) -> Self {
        fs::create_dir_all(home.path()).unwrap();
        let script = r#"mount -t tmpfs -o size=8m tmpfs "$0" && echo mounted && exec cat"#;
        let mut unshare = std::process::Command::new("unshare");
        unshare.args(["--map-root-user", "--mount", "sh", "-c", script]).arg(home.path());
        let mut holder = unshare.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(holder.stdout.take().unwrap()).lines().next().expect("no tmpfs could be mounted").unwrap();
        let words = format!("nsenter --target={} --user --mount --preserve-credentials", holder.id());
        Self { launcher: Launcher { home, words }, holder }
    }

    /// Where the test itself finds the disk's files.
    pub(super) fn path(&self) -> PathBuf {
        format!("/proc/{}/root{}", self.holder.id(), self.launcher.home.path().display()).into()
    }

    /// Takes up all the room but `kilobytes`.
    pub(super) fn fill_up_to(&self, kilobytes: u64) {
        let mut filler = File::create(self.path().join("filler")).unwrap();
        let filled = std::io::copy(&mut std::io::repeat(0).take(9 << 20), &mut filler);
        assert_eq!(filled.unwrap_err().kind(), ErrorKind::StorageFull);
        filler.set_len(filler.metadata().unwrap().len() - kilobytes * 1024).unwrap();
    }

    pub(super) fn free(&self) {
        fs::remove_file(self.path().join("filler")).unwrap();
    }

    /// A webview outlives its app by a moment, with files open for writing.
    pub(super) async fn make_read_only(&self) {
        let mut mount = self.launcher.command();
        mount.args(["mount", "-o", "remount,bind,ro"]).arg(self.launcher.home.path());
        eventually("the disk to be read-only", || mount.output().unwrap().status.success().then_some(())).await;
    }
}

impl Drop for SmallDisk<'_> {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.holder.wait();
    }
}
