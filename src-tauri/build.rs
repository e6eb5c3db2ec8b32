//! Embeds the configuration, the permissions and the built UI.

use tauri_build::{AppManifest, Attributes};

const PERMISSIONS: &str = "src-tauri/permissions.toml";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo:rerun-if-changed=ui/dist");
    println!("cargo:rerun-if-changed={PERMISSIONS}");
    // Without a manifest, Tauri checks no capability before it runs one of the app's own commands.
    let manifest = AppManifest::new().permissions_path_pattern(PERMISSIONS);
    Ok(tauri_build::try_build(Attributes::new().app_manifest(manifest))?)
}
