//! Installing from a package index that the test serves, and using the package later with no network.

use std::io::{Cursor, Write};

use errand_tests::keyring::rerun_with;
use errand_tests::site::Site;
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Backend, Rig, for_each_backend, landlock};

for_each_backend!(npm_installs_into_the_workspace);

const WHEEL: &str = "greeting-1.0-py3-none-any.whl";

fn wheel() -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("greeting.py", "def main():\n    print('hello')\n"),
        ("greeting-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n"),
        ("greeting-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"),
        ("greeting-1.0.dist-info/entry_points.txt", "[console_scripts]\ngreet = greeting:main\n"),
        ("greeting-1.0.dist-info/RECORD", ""),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

async fn pip_installs_into_the_workspace(mut rig: Rig) {
    let site = Site::start().await;
    site.file(WHEEL, "application/zip", wheel());
    site.file("simple/greeting/", "text/html", format!("<a href='/{WHEEL}'>{WHEEL}</a>").into_bytes());
    rig.job.network = true;
    rig.ok(&format!("pip install --index-url {}/simple greeting", site.at("127.0.0.1"))).await;
    rig.job.network = false;
    assert_eq!(rig.ok("python3 -c 'import greeting; greeting.main()'; greet; ls").await, "hello\nhello\n");
    assert!(rig.job.workspace.join(".home/python/bin/greet").exists());
}

/// The first Python on the developer's `PATH` may be a version manager's, in their home.
#[tokio::test]
async fn pip_installs_for_the_persons_python() {
    pip_installs_into_the_workspace(Rig::new(Backend::Bubblewrap).await).await;
    pip_installs_into_the_workspace(Rig::new(landlock()).await).await;
}

/// Debian marks it as externally managed.
#[tokio::test]
async fn pip_installs_for_the_systems_python() {
    if rerun_with(&[("PATH", "/usr/bin:/bin")]) {
        pip_installs_into_the_workspace(Rig::new(Backend::Bubblewrap).await).await;
        pip_installs_into_the_workspace(Rig::new(landlock()).await).await;
    }
}

async fn npm_installs_into_the_workspace(mut rig: Rig) {
    // A project in a folder above must not be taken for this one.
    rig.put("package.json", "{}");
    rig.ok(r#"mkdir package; echo 'module.exports = "hello"' > package/index.js
        echo '{"name": "greeting", "version": "1.0.0"}' > package/package.json; tar czf a.tgz package; rm -r package"#)
        .await;
    let site = Site::start().await;
    let registry = site.at("127.0.0.1");
    site.file("a.tgz", "application/gzip", std::fs::read(rig.job.workspace.join("a.tgz")).unwrap());
    let version = json!({"name": "greeting", "version": "1.0.0", "dist": {"tarball": format!("{registry}/a.tgz")}});
    let listing = json!({"name": "greeting", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": version}});
    site.file("greeting", "application/json", listing.to_string().into_bytes());
    rig.job.network = true;
    rig.ok(&format!("npm install --registry {registry} greeting")).await;
    rig.job.network = false;
    assert_eq!(rig.ok("node -p 'require(\"greeting\")'").await, "hello\n");
}
