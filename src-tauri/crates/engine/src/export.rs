//! A thread as a file to keep or pass on.

mod index;
mod markup;
mod page;

use errand_protocol::{Error, ExportFormat, ThreadId};
use serde_json::json;

use crate::Engine;

impl Engine {
    pub(crate) fn export(&self, thread: &ThreadId, format: ExportFormat) -> Result<String, Error> {
        let (summary, entries) = (self.0.store.summary(thread)?, self.0.store.entries(thread, 0)?);
        Ok(match format {
            ExportFormat::JsonLines => {
                let lines = [json!(summary)].into_iter().chain(entries.iter().map(|entry| json!(entry)));
                lines.map(|line| format!("{line}\n")).collect()
            }
            ExportFormat::Html => page::write(&summary, &entries, &self.0.store.folder(thread)),
        })
    }
}
