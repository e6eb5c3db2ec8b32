//! Desktop notifications: the engine's notices, a thread that waits for the person, and one that ends out of sight.

use std::collections::{HashMap, HashSet};

use errand_engine::Events;
use errand_protocol::{Activity, Entry, EntryBody, Event, RunStatus};
use notify_rust::Notification;
use tauri::AppHandle;

use crate::{platform, window};

/// In characters. A notification has room for less, and some services refuse a long one.
const LONGEST: usize = 500;

/// Of a thread it gives only the title, since a notification may show on a locked screen.
pub(crate) async fn follow(app: AppHandle, mut events: Events) {
    let mut waiting = HashSet::new();
    let mut ended = HashMap::new();
    while let Some(event) = events.next().await {
        let (title, text) = match event {
            Event::Notice { title, text, .. } => (title, text),
            // A thread's summary follows its entries.
            Event::Entry { thread, entry: Entry { body: EntryBody::RunFinished { status, .. }, .. } } => {
                ended.insert(thread, status);
                continue;
            }
            Event::ThreadChanged { summary } => {
                let status = ended.remove(&summary.id).filter(|_| !summary.unattended);
                let status = if status.is_some() && window::is_hidden(&app).await { status } else { None };
                if summary.activity != Activity::Waiting {
                    waiting.remove(&summary.id);
                }
                let news = match (summary.activity, status) {
                    (Activity::Waiting, _) if waiting.insert(summary.id) => "needs you",
                    (_, Some(RunStatus::Done)) => "has finished",
                    (_, Some(RunStatus::Failed | RunStatus::Limited)) => "could not finish",
                    _ => continue,
                };
                (format!("Errand {news}: {}", summary.title), String::new())
            }
            _ => continue,
        };
        // Without a notification service there is still the window.
        tokio::spawn(async move { show(&title, &text).await });
    }
}

/// Answers whether the desktop took it.
pub(crate) async fn show(title: &str, text: &str) -> bool {
    let (title, text) = (plain(title), plain(text));
    let showing = tokio::task::spawn_blocking(move || {
        let mut notification = Notification::new();
        platform::fill_notification(notification.appname("Errand").summary(&title), &text);
        notification.show().is_ok()
    });
    showing.await.unwrap_or(false)
}

fn plain(text: &str) -> String {
    let mut letters = text.chars().filter(|letter| !letter.is_control() || *letter == '\n');
    let start: String = letters.by_ref().take(LONGEST).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
