//! Raises a desktop notification when a thread begins to wait for the person.

use std::collections::HashSet;

use errand_engine::Events;
use errand_protocol::{Activity, Event};
use notify_rust::Notification;

/// It names only the thread, since a notification may show on a locked screen.
pub(crate) async fn when_waiting(mut events: Events) {
    let mut waiting = HashSet::new();
    while let Some(event) = events.next().await {
        let Event::ThreadChanged { summary } = event else { continue };
        if summary.activity != Activity::Waiting {
            waiting.remove(&summary.id);
        } else if waiting.insert(summary.id) {
            // A notification's body is markup on Linux, and its summary is not.
            let title = format!("Errand needs you: {}", summary.title);
            // Without a notification service there is still the badge in the list of threads.
            std::thread::spawn(move || Notification::new().appname("Errand").summary(&title).show().is_ok());
        }
    }
}
