//! Checks on the project itself: generated files are fresh, and the design's boundaries hold.

mod structure;
mod types;

use std::path::Path;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}
