//! Browsers that Errand did not start, proxies, the download of a browser, and the release of idle ones.

mod attached;
mod download;
mod own;
mod relay;
mod running;
mod secrets;
mod services;
mod window;

use errand_tests::cli::Home;
use serde_json::json;

use crate::harness::Bench;

/// Saves a routine called "visit" that opens this address, in which `{row}` is a parameter.
fn save_routine(home: &Home, url: &str) {
    let (parameters, steps) = (json!([{"name": "row", "default": "0"}]), json!([{"do": "open", "url": url}]));
    let routine = json!({"format": 1, "task": "Visit", "parameters": parameters, "steps": steps});
    std::fs::create_dir_all(home.path().join("routines")).unwrap();
    std::fs::write(home.path().join("routines/visit.json"), routine.to_string()).unwrap();
}

#[track_caller]
fn says(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

impl Bench {
    async fn visit(&self, url: &str) -> String {
        self.done("browser_navigate", json!({"url": url})).await
    }

    async fn press_on(&self, selector: &str) -> String {
        self.done("browser_click", json!({"target": selector})).await
    }
}
