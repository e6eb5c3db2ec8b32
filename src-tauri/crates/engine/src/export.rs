//! A thread as a file to keep or pass on.

use errand_protocol::{Error, ExportFormat, ThreadId};

use crate::Engine;

impl Engine {
    pub(crate) fn export(&self, thread: &ThreadId, _format: ExportFormat) -> Result<String, Error> {
        let (summary, entries) = (self.0.store.summary(thread)?, self.0.store.entries(thread, 0)?);
        let lines =
            [serde_json::json!(summary)].into_iter().chain(entries.iter().map(|entry| serde_json::json!(entry)));
        Ok(lines.map(|line| format!("{line}\n")).collect())
    }
}
