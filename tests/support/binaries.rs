//! Where the programs under test are.

use std::path::{Path, PathBuf};

/// A binary of this workspace, from the same profile as the running test.
pub fn built(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let path = test.ancestors().nth(2).unwrap().join(name);
    assert!(path.is_file(), "{} is missing; `make test` builds it", path.display());
    path
}

/// The value of `ERRAND_CHROMIUM` in every test: a browser that can reach loopback only.
pub fn chromium() -> PathBuf {
    in_tests("bin/chromium-loopback")
}

pub fn in_tests(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}
