//! Notes what an action worked and what came of it, so that a routine can repeat and check it.

use std::time::Duration;

use errand_browser::{Notice, Outcome, Sight};
use errand_policy::Effect;
use errand_protocol::{Aftereffect, Trace};

use super::Page;

/// The answers were asked for before the action, so only a page that has hung still owes them.
const LATE_BEARINGS: Duration = Duration::from_millis(200);

impl Page {
    pub(super) async fn traced<T>(&self, action: impl Future<Output = T>) -> T {
        let consequence = self.judged.lock().as_ref().and_then(Effect::consequence);
        *self.trace.lock() =
            Some(Trace { from: self.context.url().unwrap_or_default(), consequence, ..Trace::default() });
        if !self.takes_bearings {
            return action.await;
        }
        let bearings = self.context.bearings().await;
        let result = action.await;
        let bearings = tokio::time::timeout(LATE_BEARINGS, bearings).await.unwrap_or_default();
        if let Some(trace) = &mut *self.trace.lock() {
            let read = |(target, element)| Some((target, serde_json::from_value(element).ok()?));
            trace.elements = bearings.into_iter().filter_map(read).collect();
        }
        result
    }

    pub(super) fn note_after(&self, note: impl FnOnce(&mut Aftereffect)) {
        if let Some(trace) = &mut *self.trace.lock() {
            note(&mut trace.after);
        }
    }

    pub(super) fn note_outcome(&self, Outcome { notices, sight, .. }: &Outcome) {
        self.note_after(|after| {
            after.address = self.context.url().unwrap_or_default();
            after.new_page = matches!(sight, Sight::NewPage(_));
            after.dialog = matches!(sight, Sight::Dialog(_));
            after.changed = !matches!(sight, Sight::Unchanged { restyled: false, .. }) || !notices.is_empty();
            after.downloading = notices.iter().any(|notice| matches!(notice, Notice::Downloading { .. }));
            after.downloads.extend(notices.iter().filter_map(|notice| match notice {
                Notice::Downloaded { path, .. } => {
                    path.strip_prefix(self.workspace.folder()).ok()?.to_str().map(str::to_owned)
                }
                _ => None,
            }));
        });
    }
}
