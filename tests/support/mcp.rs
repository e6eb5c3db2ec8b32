//! A client of the real `errand mcp`, over its standard input and output.

use std::process::Stdio;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex::Regex;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};

use crate::cli::{Finished, Home, PATIENCE};

/// One `errand mcp --approve all`. It is killed if the test ends first.
pub struct Mcp {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    last_id: u64,
    pub home: Home,
}

#[derive(Debug)]
pub struct Reply {
    pub text: String,
    pub images: Vec<Vec<u8>>,
}

/// What a reader is after, where several things bear one name.
#[derive(Clone, Copy)]
pub enum Wanted {
    Control,
    Field,
}

impl Mcp {
    pub async fn start() -> Self {
        Self::start_in(Home::new()).await
    }

    pub async fn start_in(home: Home) -> Self {
        let mut command = home.command(&["mcp", "--approve", "all"]);
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut mcp = Self { child, lines, last_id: 0, home };
        let client = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        mcp.request("initialize", hello).await.unwrap();
        mcp.write(json!({"method": "notifications/initialized"})).await;
        mcp
    }

    /// A refusal, by the tool or by the protocol, is an `Err` with its text.
    pub async fn call(&mut self, tool: &str, arguments: Value) -> Result<Reply, String> {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments})).await?;
        let parts = |field| result["content"].as_array().unwrap().iter().filter_map(move |part| part[field].as_str());
        let text = parts("text").collect::<Vec<_>>().join("\n");
        let images = parts("data").map(|data| STANDARD.decode(data).unwrap()).collect();
        if result["isError"] == true { Err(text) } else { Ok(Reply { text, images }) }
    }

    /// The text of a call that must succeed.
    pub async fn ok(&mut self, tool: &str, arguments: Value) -> String {
        match self.call(tool, arguments.clone()).await {
            Ok(reply) => reply.text,
            Err(text) => panic!("{tool} {arguments} was refused:\n{text}"),
        }
    }

    /// The text of a call that must be refused.
    pub async fn refused(&mut self, tool: &str, arguments: Value) -> String {
        match self.call(tool, arguments.clone()).await {
            Ok(reply) => panic!("{tool} {arguments} was not refused:\n{}", reply.text),
            Err(text) => text,
        }
    }

    /// Each tool's `name`, `description` and `inputSchema`.
    pub async fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({})).await.unwrap()["tools"].as_array().unwrap().clone()
    }

    pub async fn open(&mut self, url: &str) -> String {
        self.ok("browser_navigate", json!({"url": url})).await
    }

    pub async fn view(&mut self) -> String {
        self.ok("browser_snapshot", json!({})).await
    }

    /// The ref for `name`, from the view or else from a search of the page.
    pub async fn find(&mut self, name: &str, wanted: Wanted) -> String {
        let view = self.view().await;
        if let Some(found) = ref_in(&view, name, wanted) {
            return found;
        }
        let matches = self.ok("browser_find", json!({"text": name})).await;
        ref_in(&matches, name, wanted).unwrap_or_else(|| panic!("no ref for {name:?} in:\n{view}\nor in:\n{matches}"))
    }

    /// Ends the input, as a client does, and waits for a clean exit.
    pub async fn close(mut self) {
        drop(self.child.stdin.take());
        Finished::of(self.child).await.expect_code(0);
    }

    async fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.last_id += 1;
        self.write(json!({"id": self.last_id, "method": method, "params": params})).await;
        loop {
            let line = tokio::time::timeout(PATIENCE, self.lines.next_line()).await;
            let line = line.unwrap_or_else(|_| panic!("no answer to {params}")).unwrap().expect("errand mcp exited");
            let mut message: Value = line.parse().unwrap();
            if message["id"] == self.last_id && message.get("method").is_none() {
                return match message["error"]["message"].as_str() {
                    Some(error) => Err(error.to_owned()),
                    None => Ok(message["result"].take()),
                };
            }
        }
    }

    async fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }
}

/// The ref that a reader of `text` would pick for `name`: the wanted role first, then the exact name, then the earliest.
pub fn ref_in(text: &str, name: &str, wanted: Wanted) -> Option<String> {
    let roles = match wanted {
        Wanted::Control => r"\b(button|link|checkbox|radio|option|menuitem|tab|switch|clickable)\b",
        Wanted::Field => r"\b(textbox|searchbox|combobox|listbox|spinbutton|slider)\b",
    };
    let mention = format!(r"(^|\W){}(\W|$)", regex::escape(name));
    let [roles, mention, reference] = [roles, &mention, r"\[(e\d+)\]"].map(|pattern| Regex::new(pattern).unwrap());
    let candidates = text.lines().filter(|line| mention.is_match(line) && reference.is_match(line));
    let best = candidates.min_by_key(|line| (!roles.is_match(line), !line.contains(&format!("\"{name}\""))))?;
    Some(reference.captures(best)?[1].to_owned())
}
