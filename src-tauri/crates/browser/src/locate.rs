//! Finds an installed browser of the Chromium family.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// A name is looked for on `PATH`. The full paths cover desktop sessions, whose `PATH` is often bare.
const CANDIDATES: &[&str] = &[
    "google-chrome-stable",
    "google-chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge-stable",
    "microsoft-edge",
    "brave-browser",
    "brave",
    "/snap/bin/chromium",
    "/snap/bin/brave",
    "/opt/google/chrome/chrome",
    "/opt/microsoft/msedge/msedge",
    "/opt/brave.com/brave/brave",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "/Applications/Brave Browser.app/Contents/MacOS/Brave Browser",
];

/// The browser that the person chose, by path or by name, or else the first one installed.
pub fn find_executable(chosen: Option<&Path>) -> Result<PathBuf> {
    match chosen {
        Some(chosen) => which::which(chosen).map_err(|_| Error::NotABrowser(chosen.display().to_string())),
        None => CANDIDATES.iter().find_map(|name| which::which(name).ok()).ok_or(Error::NoBrowser),
    }
}

/// Where profiles go. A snap has a private `/tmp` and cannot enter hidden folders, so it gets its own folder.
pub(crate) fn profile_parent(executable: &Path) -> PathBuf {
    match (snap_name(executable), dirs::home_dir()) {
        (Some(snap), Some(home)) => home.join("snap").join(snap).join("common"),
        _ => std::env::temp_dir(),
    }
}

/// A snap's command is a link to `snap`. Ubuntu's `chromium-browser` is a short script that runs one.
pub(crate) fn snap_name(executable: &Path) -> Option<String> {
    if executable.canonicalize().ok()?.file_name()? == "snap" {
        return Some(executable.file_name()?.to_string_lossy().into_owned());
    }
    let script = (executable.metadata().ok()?.len() < 16_384).then(|| std::fs::read_to_string(executable))?.ok()?;
    let (_, rest) = script.split_once("/snap/bin/")?;
    Some(rest.chars().take_while(|c| c.is_ascii_alphanumeric() || *c == '-').collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snap_gets_its_profile_where_it_may_write() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        std::fs::write(path("snap"), "").unwrap();
        std::os::unix::fs::symlink(path("snap"), path("brave")).unwrap();
        std::fs::write(path("chromium-browser"), "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n").unwrap();
        std::fs::write(path("chromium"), "#!/bin/sh\nexec /usr/lib/chromium/chromium \"$@\"\n").unwrap();

        assert!(profile_parent(&path("brave")).ends_with("snap/brave/common"));
        assert!(profile_parent(&path("chromium-browser")).ends_with("snap/chromium/common"));
        assert_eq!(profile_parent(&path("chromium")), std::env::temp_dir());
    }
}
