//! Embeds the configuration, the permissions and the built UI.

use std::error::Error;
use std::path::Path;
use std::process::Command;

use tauri_build::{AppManifest, Attributes};

const PERMISSIONS: &str = "src-tauri/permissions.toml";
const CAPABILITY: &str = "src-tauri/capability.json";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=ui/dist");
    println!("cargo:rerun-if-changed={PERMISSIONS}");
    println!("cargo:rerun-if-changed={CAPABILITY}");
    // The Makefile keeps the UI fresh, but `cargo install` starts from a bare checkout.
    if !Path::new("ui/dist/index.html").exists() {
        npm(&["ci", "--include=dev", "--no-audit", "--no-fund"])?;
        npm(&["run", "build"])?;
    }
    // Without a manifest, Tauri checks no capability before it runs one of the app's own commands.
    let manifest = AppManifest::new().permissions_path_pattern(PERMISSIONS);
    // Tauri would otherwise watch a folder that is not there, and so have every build compile the window again.
    Ok(tauri_build::try_build(Attributes::new().app_manifest(manifest).capabilities_path_pattern(CAPABILITY))?)
}

fn npm(arguments: &[&str]) -> Result<(), String> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    // Cargo reads standard output as instructions.
    let why = match npm.args(arguments).current_dir("ui").stdout(std::io::stderr()).status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => status.to_string(),
        Err(error) => error.to_string(),
    };
    let needs = "Building the window takes Node.js 20.19, or 22.13 or later, with npm.";
    Err(format!("`npm {}` failed in ui/: {why}. {needs}", arguments.join(" ")))
}
