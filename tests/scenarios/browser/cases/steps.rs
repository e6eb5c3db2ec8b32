//! Plays one case: an HTML file whose leading comment lists steps, one a line, with `#` for remarks.
//!
//! A step is `verb SUBJECT` or `verb SUBJECT = VALUE`. A target is a name, or `NAME @ RECORD` for the first of that
//! name from the line that mentions the record. `<!-- part: NAME -->` starts another document, served at `/NAME`.
//!
//! As for a model, refs come from the replies so far. No step looks again or waits unless the case says so, so an
//! action that answers before the page has settled fails its case.

use anyhow::{Context, Result, anyhow, bail, ensure};
use errand_tests::mcp::{Mcp, Wanted, ref_in};
use errand_tests::site::Site;
use regex::Regex;
use serde_json::{Value, json};

const MOST_SCROLLS: usize = 25;

pub async fn play(case: &str) -> Result<()> {
    let (steps, documents) = case.trim_start_matches("<!--").split_once("-->").context("no steps")?;
    let site = Site::start().await;
    let divider = Regex::new(r"<!-- part: (\w+) -->")?;
    let names = divider.captures_iter(documents).map(|found| found[1].to_owned());
    for (name, html) in [String::new()].into_iter().chain(names).zip(divider.split(documents)) {
        site.page(&name, html);
    }
    let mut run = Run { mcp: Mcp::start().await, site, replies: Vec::new(), marked: None };
    let steps = steps.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let outcome = run.all(["visit"].into_iter().chain(steps).collect()).await;
    run.mcp.close().await;
    outcome
}

struct Run {
    mcp: Mcp,
    site: Site,
    replies: Vec<String>,
    marked: Option<String>,
}

/// Tells a tool's refusal from any other way for a step to fail.
#[derive(Debug)]
struct Refusal;

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("refused")
    }
}

impl Run {
    async fn all(&mut self, steps: Vec<&str>) -> Result<()> {
        for line in steps {
            println!("> {line}");
            let outcome = match line.strip_prefix("refused ") {
                Some(line) => match self.step(line).await {
                    Ok(()) => Err(anyhow!("not refused")),
                    Err(error) if error.is::<Refusal>() => Ok(()),
                    other => other,
                },
                None => self.step(line).await,
            };
            outcome.map_err(|error| anyhow!("`{line}`: {error}. The last reply:\n{}", self.last()))?;
        }
        ensure!(self.site.reported().is_empty(), "the page also reported {:?}", self.site.reported());
        Ok(())
    }

    async fn step(&mut self, line: &str) -> Result<()> {
        let (verb, rest) = line.split_once(' ').unwrap_or((line, ""));
        match verb {
            // The last reply has these words, or lacks them.
            "says" => ensure!(self.last().contains(rest), "not said"),
            "omits" => ensure!(!self.last().contains(rest), "said"),
            "unseen" => self.unseen(rest).await?,
            // Since the last `expect`, the page has reported this with `done`, once, and nothing else.
            "expect" => {
                let reported = self.site.take_reported().await;
                ensure!(reported == [rest], "the page reported {reported:?}");
            }
            // Keeps a ref for a later step whose target is MARKED.
            "mark" => self.marked = Some(self.target(rest, Wanted::Control)?),
            _ => self.act(verb, rest).await?,
        }
        Ok(())
    }

    async fn act(&mut self, verb: &str, rest: &str) -> Result<()> {
        let (subject, value) = rest.split_once(" = ").unwrap_or((rest, ""));
        let control = |name| self.target(name, Wanted::Control);
        let field = |name| self.target(name, Wanted::Field);
        let (tool, arguments) = match verb {
            "visit" => ("browser_navigate", json!({"url": self.site.url(subject)})),
            "look" => ("browser_snapshot", json!({})),
            "find" => ("browser_find", json!({"text": subject})),
            "wait" => ("browser_wait_for", json!({"text": subject})),
            "click" => ("browser_click", json!({"target": control(subject)?})),
            "hover" => ("browser_hover", json!({"target": control(subject)?})),
            "type" => ("browser_type", json!({"target": field(subject)?, "text": value.replace("\\n", "\n")})),
            "select" => {
                let values: Vec<_> = value.split('|').collect();
                ("browser_select_option", json!({"target": field(subject)?, "values": values}))
            }
            "drag" => ("browser_drag", json!({"startTarget": control(subject)?, "endTarget": control(value)?})),
            "press" => ("browser_press_key", json!({"key": subject})),
            "point" => ("browser_mouse_click_xy", point(subject)?),
            "accept" => ("browser_handle_dialog", json!({"accept": true, "promptText": subject})),
            "dismiss" => ("browser_handle_dialog", json!({"accept": false})),
            "upload" => {
                let path = self.mcp.home.folder().join(subject);
                std::fs::write(&path, "hello")?;
                ("browser_file_upload", json!({"paths": [path]}))
            }
            // These two go on until a reply shows the value.
            "wheel" => {
                let mut arguments = point(subject)?;
                arguments["deltaY"] = json!(280);
                return self.repeat("browser_mouse_wheel", arguments, value).await;
            }
            "scroll" => {
                let arguments = json!({"target": control(subject)?, "direction": "down"});
                return self.repeat("browser_scroll", arguments, value).await;
            }
            _ => bail!("no such verb"),
        };
        self.call(tool, arguments).await
    }

    async fn repeat(&mut self, tool: &str, arguments: Value, until: &str) -> Result<()> {
        for _ in 0..MOST_SCROLLS {
            self.call(tool, arguments.clone()).await?;
            if self.last().contains(until) {
                return Ok(());
            }
        }
        bail!("never reached")
    }

    /// No reply so far has the text, and no way of looking gives it.
    async fn unseen(&mut self, text: &str) -> Result<()> {
        self.call("browser_snapshot", json!({})).await?;
        self.call("browser_find", json!({"text": text})).await?;
        self.call("browser_read", json!({"all": true})).await?;
        match self.replies.iter().find(|reply| reply.contains(text)) {
            Some(reply) => bail!("shown in:\n{reply}\n"),
            None => Ok(()),
        }
    }

    async fn call(&mut self, tool: &str, arguments: Value) -> Result<()> {
        let (text, outcome) = match self.mcp.call(tool, arguments).await {
            Ok(reply) => (reply.text, Ok(())),
            Err(text) => (text, Err(anyhow!(Refusal))),
        };
        println!("{text}");
        self.replies.push(text);
        outcome
    }

    fn target(&self, target: &str, wanted: Wanted) -> Result<String> {
        if target == "MARKED" {
            return self.marked.clone().context("nothing is marked");
        }
        let (name, record) = target.split_once(" @ ").unwrap_or((target, ""));
        let pick = |name: &str| {
            self.replies.iter().rev().find_map(|reply| {
                let from_record: Vec<_> = reply.lines().skip_while(|line| !line.contains(record)).collect();
                ref_in(&from_record.join("\n"), name, wanted)
            })
        };
        let exact = pick(&format!("\"{name}\""));
        exact.or_else(|| pick(name)).with_context(|| format!("no reply gave a ref for {target:?}"))
    }

    fn last(&self) -> &str {
        self.replies.last().map_or("", String::as_str)
    }
}

fn point(written: &str) -> Result<Value> {
    let (x, y) = written.split_once(' ').context("a point is `X Y`")?;
    Ok(json!({"x": x.parse::<f64>()?, "y": y.parse::<f64>()?}))
}
