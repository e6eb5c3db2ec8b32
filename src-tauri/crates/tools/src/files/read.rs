//! The tools that read and search files.

use std::sync::Arc;

use errand_agent::AnyTool;

use super::Files;

pub(super) fn tools(_: &Arc<Files>) -> Vec<AnyTool> {
    Vec::new()
}
