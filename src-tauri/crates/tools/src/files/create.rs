//! The tool that makes a document from Markdown.

use std::sync::Arc;

use errand_agent::AnyTool;

use super::Files;

pub(super) fn tools(_: &Arc<Files>) -> Vec<AnyTool> {
    Vec::new()
}
