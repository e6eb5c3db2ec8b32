//! A site and a browser to visit it with, and the checks that hold for every answer.

use std::path::PathBuf;

use errand_protocol::Settings;
use errand_tests::binaries::in_tests;
use errand_tests::cli::Home;
use errand_tests::mcp::{Mcp, Wanted, ref_in};
use errand_tests::site::Site;
use regex::Regex;
use serde_json::{Value, json};

const BUDGET: usize = 12_000;

/// Tools are named without their `browser_`. In answers, the site's port reads `PORT`.
pub struct Visit {
    pub site: Site,
    pub mcp: Mcp,
}

impl Visit {
    pub async fn start() -> Self {
        Self::start_in(Home::new()).await
    }

    pub async fn start_with(change: impl FnOnce(&mut Settings)) -> Self {
        let home = Home::new();
        home.change_settings(change);
        Self::start_in(home).await
    }

    pub async fn start_in(home: Home) -> Self {
        Self { site: Site::start().await, mcp: Mcp::start_in(home).await }
    }

    pub async fn ok(&mut self, tool: &str, arguments: Value) -> String {
        let text = self.mcp.ok(&format!("browser_{tool}"), arguments).await;
        self.checked(&text)
    }

    pub async fn refused(&mut self, tool: &str, arguments: Value) -> String {
        let text = self.mcp.refused(&format!("browser_{tool}"), arguments).await;
        self.checked(&text)
    }

    /// For a call that may rightly go either way.
    pub async fn attempt(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let reply = self.mcp.call(&format!("browser_{tool}"), arguments).await;
        reply.map(|reply| self.checked(&reply.text)).map_err(|text| self.checked(&text))
    }

    pub async fn open(&mut self, path: &str) -> String {
        self.ok("navigate", json!({"url": self.site.url(path)})).await
    }

    /// Serves `html` and opens it.
    pub async fn show(&mut self, html: &str) -> String {
        self.site.page("page", html);
        self.open("page").await
    }

    /// Opens a file of `pages/`. A query may follow its name.
    pub async fn load(&mut self, path: &str) -> String {
        let name = path.split('?').next().unwrap();
        self.site.page(name, &fixture(name));
        self.open(path).await
    }

    pub async fn click(&mut self, target: &str) -> String {
        self.ok("click", json!({"target": target})).await
    }

    /// The value of an expression in the page.
    pub async fn value(&mut self, expression: &str) -> Value {
        let answer = self.ok("evaluate", json!({"function": format!("() => {expression}")})).await;
        let result = answer.lines().find_map(|line| line.strip_prefix("Result: "));
        result.unwrap_or_else(|| panic!("no result in:\n{answer}")).parse().unwrap()
    }

    #[track_caller]
    fn checked(&self, text: &str) -> String {
        assert!(text.chars().count() <= BUDGET, "an answer of {} characters:\n{text}", text.chars().count());
        let reference = Regex::new(r"\[e\d+\]").unwrap();
        assert_eq!(text.lines().find(|line| reference.find_iter(line).count() > 1), None, "two refs on a line");
        let origin = self.site.origin("shop");
        text.replace(&origin["http://shop".len()..], ".localhost:PORT")
    }
}

pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(in_tests(&format!("scenarios/browser/tools/pages/{name}.html"))).unwrap()
}

#[track_caller]
pub fn says(text: &str, wanted: &[&str]) {
    for words in wanted {
        assert!(text.contains(words), "{words:?} is missing from:\n{text}");
    }
}

#[track_caller]
pub fn omits(text: &str, unwanted: &[&str]) {
    for words in unwanted {
        assert!(!text.contains(words), "{words:?} should not be in:\n{text}");
    }
}

#[track_caller]
pub fn ref_of(text: &str, name: &str) -> String {
    ref_in(text, name, Wanted::Control).unwrap_or_else(|| panic!("no ref for {name:?} in:\n{text}"))
}

/// The first group of `pattern`.
#[track_caller]
pub fn capture(text: &str, pattern: &str) -> String {
    let found = Regex::new(pattern).unwrap().captures(text);
    found.unwrap_or_else(|| panic!("{pattern} is missing from:\n{text}"))[1].to_owned()
}

/// The file that an answer says it made.
#[track_caller]
pub fn file_in(text: &str) -> PathBuf {
    capture(text, r"(?:Downloaded|Saved as|into) (/.*?\.(?:csv|pdf|jpg))").into()
}

pub fn closed_port() -> String {
    errand_tests::model::unreachable_url().replace("/v1", "/")
}
