//! Starts Chromium on a pair of pipes. No port is opened, and Chromium exits when the pipes close, so it cannot
//! outlive this process however that ends.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "elsewhere.rs")]
mod system;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::cdp::Wire;
use crate::{Options, locate};

const PROFILE_PREFIX: &str = "errand-profile-";
const OWNER_LOCK: &str = "errand.lock";
const LOG: &str = "stderr.log";

/// Site isolation, certificate checks and the sandbox are left as they are.
const FLAGS: &[&str] = &[
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-search-engine-choice-screen",
    "--mute-audio",
    // Nobody is in front of these tabs, but they must run as if someone were.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-prompt-on-repost",
    "--disable-smooth-scrolling",
    "--allow-pre-commit-input",
    // A cached page comes back without the events that announce its frames.
    "--disable-back-forward-cache",
    "--disable-features=Translate,MediaRouter,OptimizationHints,PaintHolding,Prerender2,AutofillServerCommunication,\
     WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI",
];

/// Without these, a headless browser tells pages that it has no mouse, and they leave out their hover menus.
const HEADLESS_FLAGS: &[&str] = &[
    "--headless",
    "--hide-scrollbars",
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// Contexts keep their cookies in memory, so a throwaway profile holds nothing for the keyring to protect.
const THROWAWAY_FLAGS: &[&str] = &["--password-store=basic", "--use-mock-keychain"];
/// Left to guess the desktop, Chromium may settle for a fixed key. Other systems ignore this and use their keyring.
const PERSISTENT_FLAGS: &[&str] = &["--password-store=gnome-libsecret"];
/// Errand is the password manager here.
const PERSISTENT_PREFERENCES: &str = r#"{"credentials_enable_service":false,"autofill":{"profile_enabled":false,"credit_card_enabled":false},"history":{"saving_disabled":true}}"#;

pub(crate) struct Process {
    child: tokio::sync::Mutex<Child>,
    profile: TempDir,
    /// Held for as long as the profile is in use, so that one left by a crash can be told apart.
    _owner: File,
    persistent: Mutex<Option<File>>,
    pub(crate) confined: bool,
}

impl Process {
    /// Fails with `WouldBlock` if the persistent profile is in use.
    pub(crate) fn spawn(executable: &Path, options: &Options, flags: &[String]) -> io::Result<(Self, Wire)> {
        let persistent = Mutex::new(options.profile.as_deref().map(hold_profile).transpose()?);
        let parent = locate::profile_parent(executable);
        std::fs::create_dir_all(&parent)?;
        let mut builder = tempfile::Builder::new();
        system::make_private(&mut builder);
        let profile = builder.prefix(PROFILE_PREFIX).tempdir_in(&parent)?;
        // The lock is taken before it gets its name, so nobody sees it free.
        let owner = File::create(profile.path().join("new.lock"))?;
        owner.lock()?;
        std::fs::rename(profile.path().join("new.lock"), profile.path().join(OWNER_LOCK))?;
        std::thread::spawn(move || remove_abandoned_profiles(&parent));

        let mut command = Command::new(executable);
        let data = options.profile.as_deref().unwrap_or(profile.path());
        command.args(FLAGS).args(flags).arg(format!("--user-data-dir={}", data.display()));
        command.args(if options.profile.is_some() { PERSISTENT_FLAGS } else { THROWAWAY_FLAGS });
        if options.for_person || options.ordinary {
            command.arg("--disable-blink-features=AutomationControlled");
        }
        command.arg(format!("--window-size={},{}", options.viewport.width, options.viewport.height + 150));
        if !options.visible {
            command.args(HEADLESS_FLAGS);
        }
        for (name, _) in std::env::vars_os().filter(|(name, _)| may_hold_secret(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        // Chromium converts file names through the locale, and silently drops any that the locale cannot spell.
        if cfg!(target_os = "linux") {
            command.env_remove("LC_ALL").env("LC_CTYPE", "C.UTF-8");
        }
        command.stdin(Stdio::null()).stdout(Stdio::null()).kill_on_drop(true);
        command.stderr(File::create(profile.path().join(LOG))?);
        let (child, wire) = system::start(command)?;
        let confined = locate::snap_name(executable).is_some();
        Ok((Self { child: child.into(), profile, _owner: owner, persistent, confined }, wire))
    }

    /// A folder that the browser can read and write even as a snap.
    pub(crate) fn staging(&self) -> PathBuf {
        self.profile.path().join("staging")
    }

    /// Its last words, for a start that failed.
    pub(crate) fn complaint(&self) -> String {
        let log = std::fs::read(self.profile.path().join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        let telling = lines.iter().find(|line| line.contains("FATAL") || line.contains("Missing X server"));
        let words = telling.or(lines.last()).map(|line| line.split_once("] ").map_or(*line, |(_, words)| words));
        crate::view::shorten(words.unwrap_or("it gave no answer"), 300).trim_end_matches('.').to_owned()
    }

    pub(crate) async fn await_exit(&self) {
        let _ = tokio::time::timeout(Duration::from_secs(10), self.child.lock().await.wait()).await;
    }

    /// A throwaway profile loses nothing by not having an orderly exit.
    pub(crate) async fn end(&self) {
        let mut child = self.child.lock().await;
        system::kill(&mut child);
        let _ = tokio::time::timeout(Duration::from_secs(2), child.wait()).await;
        // Chromium keeps its single-instance socket in a folder of its own, outside the profile.
        if let Ok(socket) = std::fs::read_link(self.profile.path().join("SingletonSocket"))
            && let Some(folder) = socket.parent()
        {
            let _ = std::fs::remove_file(&socket);
            let _ = std::fs::remove_file(folder.join("SingletonCookie"));
            let _ = std::fs::remove_dir(folder);
        }
        let _ = std::fs::remove_dir_all(self.profile.path());
        self.persistent.lock().take();
    }
}

/// Takes a persistent profile for this process, until the file is dropped. Fails with `WouldBlock` if it is in use.
pub fn hold_profile(folder: &Path) -> io::Result<File> {
    let lock = File::create(folder.join(OWNER_LOCK))?;
    lock.try_lock()?;
    let preferences = folder.join("Default/Preferences");
    if !preferences.exists() {
        std::fs::create_dir_all(folder.join("Default"))?;
        std::fs::write(preferences, PERSISTENT_PREFERENCES)?;
    }
    Ok(lock)
}

fn may_hold_secret(variable: &str) -> bool {
    variable.ends_with("_API_KEY") || variable.starts_with("ERRAND_")
}

fn remove_abandoned_profiles(parent: &Path) {
    for entry in std::fs::read_dir(parent).into_iter().flatten().flatten() {
        let ours = entry.file_name().to_string_lossy().starts_with(PROFILE_PREFIX);
        if ours && File::open(entry.path().join(OWNER_LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
}
