//! The tools that change an existing document.

use std::sync::Arc;

use errand_agent::AnyTool;

use super::Files;

pub(super) fn tools(_: &Arc<Files>) -> Vec<AnyTool> {
    Vec::new()
}
