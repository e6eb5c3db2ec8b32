//! The boundaries that docs/architecture.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, MetadataCommand};

use super::root;

/// A crate may depend only on those in the layers after its own.
const LAYERS: [&[&str]; 6] = [
    &["desktop", "cli"],
    &["engine"],
    &["tools", "model", "store", "routines", "schedule"],
    &["agent"],
    &["policy"],
    &["protocol"],
];
/// These depend on none of ours, and serve the layers above the agent.
const LEAVES: [&str; 9] = ["shop", "search", "browser", "vault", "files", "sandbox", "memory", "skills", "mcp"];

#[test]
fn crate_dependencies_run_one_way() {
    let layer = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    for package in metadata().workspace_packages() {
        let name = package.name.trim_start_matches("errand-");
        if name == "tests" {
            continue;
        }
        assert!(layer(name).is_some() || LEAVES.contains(&name), "give the crate {name} a place in this test");
        for dependency in package.dependencies.iter().filter_map(|dependency| dependency.name.strip_prefix("errand-")) {
            let ceiling = if LEAVES.contains(&dependency) { layer("agent") } else { layer(dependency) };
            assert!(layer(name).is_some() && layer(name) < ceiling, "{name} may not depend on {dependency}");
        }
    }
}

#[test]
fn only_the_window_links_tauri_or_webkit() {
    let metadata = metadata();
    let nodes: BTreeMap<_, _> = metadata.resolve.as_ref().unwrap().nodes.iter().map(|node| (&node.id, node)).collect();
    let mut linking = Vec::new();
    for package in metadata.workspace_packages() {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![&package.id]);
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                pending.extend(&nodes[id].dependencies);
            }
        }
        if reached
            .iter()
            .any(|id| ["tauri", "wry", "webkit", "gtk"].iter().any(|name| metadata[id].name.starts_with(name)))
        {
            linking.push(package.name.as_str());
        }
    }
    assert_eq!(linking, ["errand-desktop"]);
}

#[test]
fn only_the_host_folder_of_the_ui_imports_tauri() {
    let importing: Vec<_> = files(&root().join("ui/src"), &["ts", "tsx"])
        .into_iter()
        .filter(|path| ["@tauri-apps/", "__TAURI"].iter().any(|name| read(path).contains(name)))
        .collect();
    let host = root().join("ui/src/host");
    assert!(!importing.is_empty() && importing.iter().all(|path| path.starts_with(&host)), "{importing:#?}");
}

#[test]
fn every_rust_file_starts_with_a_module_doc() {
    let sources = ["src-tauri", "tests"].map(|folder| files(&root().join(folder), &["rs"])).concat();
    let undocumented: Vec<_> = sources.iter().filter(|path| !read(path).starts_with("//! ")).collect();
    assert!(!sources.is_empty() && undocumented.is_empty(), "{undocumented:#?}");
}

/// A crate with no unit tests turns them off, which saves compiling it a second time.
#[test]
fn no_unit_test_is_turned_off() {
    for target in metadata().workspace_packages().iter().flat_map(|package| &package.targets) {
        let sources = files(target.src_path.parent().unwrap().as_ref(), &["rs"]);
        let is_off = (target.is_lib() || target.is_bin()) && !target.test;
        assert!(!is_off || !sources.iter().any(|path| read(path).contains("#[test]")), "{}", target.name);
    }
}

/// Limited to this platform, so that no other platform's packages are fetched.
fn metadata() -> Metadata {
    let rustc = std::process::Command::new("rustc").args(["--print", "host-tuple"]).output().unwrap();
    let host = String::from_utf8(rustc.stdout).unwrap();
    let options = ["--locked", "--filter-platform", host.trim()].map(String::from);
    MetadataCommand::new().current_dir(root()).other_options(options).exec().unwrap()
}

fn files(path: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    if path.is_dir() && !path.ends_with("node_modules") {
        return path.read_dir().unwrap().flat_map(|entry| files(&entry.unwrap().path(), extensions)).collect();
    }
    let is_wanted = path.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted));
    is_wanted.then(|| path.to_owned()).into_iter().collect()
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}
