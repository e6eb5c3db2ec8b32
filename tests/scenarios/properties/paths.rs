//! Paths in a thread's folder, judged by what is on the disk afterwards.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use errand_files::Workspace;
use proptest::prelude::*;
use tempfile::TempDir;

use super::{jumble, one_of, seeded};

const PRIVATE: &[u8] = b"Not the thread's.";
/// The folder that holds the thread's, as deep as a path can climb.
const HOME: &str = "a/b/c/d";
/// `HOME` stands for that folder's absolute path. The names from `up` on are links.
const PARTS: &[&str] = &[
    "..", "..", ".", "", "HOME", "thread", "thread-2", "private", "inner", "new", " a", "a ", "é", "up", "beside",
    "leak", "dangling", "down",
];
const NAME_SCRAPS: &[&str] = &[
    "report",
    ".pdf",
    ".",
    "..",
    "/",
    "\\",
    " ",
    "\u{a0}",
    "\n",
    "\0",
    ":",
    "é",
    "表",
    "a-name-that-goes-on-and-on-for-ninety-nine-bytes-so-that-two-of-them-come-close-to-the-longest-name",
];

/// A thread's folder, with links that lead out of it and a neighbour whose name starts like its own.
fn stage() -> (TempDir, Workspace) {
    let root = tempfile::tempdir().unwrap();
    let home = root.path().join(HOME);
    let (thread, neighbour) = (home.join("thread"), home.join("thread-2"));
    for folder in [&thread.join("inner"), &neighbour] {
        fs::create_dir_all(folder).unwrap();
    }
    for folder in [&home, &neighbour] {
        fs::write(folder.join("private"), PRIVATE).unwrap();
    }
    let links = [("up", ".."), ("leak", "../private"), ("dangling", "../new"), ("down", "inner")];
    for (link, target) in links.map(|(link, to)| (link, Path::new(to))).into_iter().chain([("beside", &*neighbour)]) {
        symlink(target, thread.join(link)).unwrap();
    }
    (root, Workspace::new(thread))
}

/// All that is in `folder` but outside `except`, with each file's bytes.
fn contents(folder: &Path, except: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path != except) {
        if path.is_dir() {
            found.extend(contents(&path, except));
        }
        found.insert(path.clone(), fs::read(path).unwrap_or_default());
    }
    found
}

fn path() -> impl Strategy<Value = String> {
    prop::collection::vec(one_of(PARTS), 1..5).prop_map(|parts| parts.join("/"))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_path_reads_or_changes_anything_outside(paths in prop::collection::vec(path(), 1..12)) {
        let (root, workspace) = stage();
        let outside = contents(root.path(), workspace.folder());
        for path in paths {
            // Whichever way a path climbs, it stays among this test's own files.
            let path = path.trim_start_matches('/').replace("HOME", root.path().join(HOME).to_str().unwrap());
            prop_assert!(workspace.read(&path).ok().is_none_or(|bytes| bytes != PRIVATE), "{}", path);
            prop_assert!(workspace.real_path(&path).ok().is_none_or(|real| fs::read(real).unwrap() != PRIVATE));
            let listed = workspace.list(&path, None).unwrap_or_default();
            prop_assert!(listed.iter().all(|file| file.size != PRIVATE.len() as u64), "{}", path);
            let _ = workspace.remove(&path);
            let _ = workspace.write(&path, b"Written");
            let _ = workspace.add(&path, "added", &mut &b"Added"[..]);
            prop_assert_eq!(&contents(root.path(), workspace.folder()), &outside, "{}", path);
        }
    }

    #[test]
    fn a_file_is_written_where_its_result_says_or_not_at_all(path in path()) {
        let root = tempfile::tempdir().unwrap();
        let workspace = Workspace::new(root.path().to_owned());
        let path = format!("./{path}");
        let written = workspace.write(&path, b"Written");
        let files = contents(root.path(), Path::new("")).into_iter().filter(|(_, bytes)| !bytes.is_empty());
        let said = written.as_ref().ok().map(|file| root.path().join(&file.path));
        prop_assert_eq!(Vec::from_iter(files.map(|(path, _)| path)), Vec::from_iter(said));
        if let Ok(file) = written {
            prop_assert_eq!(workspace.read(&file.path).unwrap(), b"Written");
            prop_assert_eq!(workspace.read(&path).unwrap(), b"Written");
        }
    }

    #[test]
    fn any_name_gives_a_visible_file_of_its_own(name in jumble(NAME_SCRAPS, 9), is_long in any::<bool>()) {
        let root = tempfile::tempdir().unwrap();
        let workspace = Workspace::new(root.path().to_owned());
        let name = if is_long { name.repeat(60) } else { name };
        let added = ["First", "Second"].map(|text| (text, workspace.add("downloads", &name, &mut text.as_bytes())));
        for (text, file) in added {
            let path = file.unwrap().path;
            let name = path.strip_prefix("downloads/").unwrap();
            prop_assert!(!name.starts_with('.') && !name.contains(['/', '\\']), "{}", name);
            prop_assert_eq!(fs::read_to_string(root.path().join(&path)).unwrap(), text);
        }
    }
}
