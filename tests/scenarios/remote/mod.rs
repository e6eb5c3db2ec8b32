//! Browsers that Errand did not start, proxies, the download of a browser, and the release of idle ones.

mod attached;
mod download;
mod own;
mod relay;
mod running;
mod secrets;
mod services;
mod window;

use crate::harness::Bench;

#[track_caller]
fn says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

impl Bench {
    async fn visit(&self, url: &str) -> String {
        self.done("browser_navigate", serde_json::json!({"url": url})).await
    }

    async fn press_on(&self, selector: &str) -> String {
        self.done("browser_click", serde_json::json!({"target": selector})).await
    }
}
