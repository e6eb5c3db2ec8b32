//! Reads what a page has logged.

use chromiumoxide::cdp::browser_protocol::log;
use chromiumoxide::cdp::js_protocol::runtime::{self, CallFunctionOnParams};
use futures::future::join_all;
use serde_json::Value;

use crate::cdp::Session;
use crate::events::Event;
use crate::turn::Need;
use crate::view::shorten;
use crate::{Context, Result};

const MOST_SPELLED: usize = 100;

/// From the most severe.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum ConsoleLevel {
    Error,
    Warning,
    Info,
    Debug,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ConsoleMessage {
    pub level: ConsoleLevel,
    pub text: String,
    timestamp: f64,
    /// Logged objects, which a replay gives only as a kind and an id.
    objects: Vec<(String, String)>,
}

impl Context {
    /// What the current page has logged since it loaded.
    pub async fn console(&self) -> Result<Vec<ConsoleMessage>> {
        let turn = self.turn(Need::Page).await?;
        let session = turn.session()?;
        // Chromium keeps the messages and replays them to whoever starts listening, so nobody listens in between.
        let replayed =
            async { tokio::try_join!(session.send(runtime::EnableParams {}), session.send(log::EnableParams {})) };
        let replayed = turn.guard(&turn.tab, turn.patience, replayed).await;
        let mut messages = turn.change_tab(|tab| std::mem::take(&mut tab.console))?;
        let spelled =
            join_all(messages.iter_mut().rev().take(MOST_SPELLED).map(|message| message.spell_objects(&session)));
        let _ = tokio::time::timeout(turn.patience, spelled).await;
        session.post(runtime::DisableParams {});
        session.post(log::DisableParams {});
        messages.sort_by(|a, b| a.timestamp.total_cmp(&b.timestamp));
        messages.dedup();
        replayed.map(|_| messages)
    }
}

impl ConsoleMessage {
    pub(crate) fn of(event: &Event) -> Option<Self> {
        let (level, text, timestamp) = match event {
            Event::Logged { r#type, args, timestamp } => {
                (r#type.as_str(), args.iter().map(spell).collect::<Vec<_>>().join(" "), *timestamp)
            }
            Event::Thrown { exception_details, timestamp } => {
                let text = exception_details["text"].as_str().unwrap_or_default();
                let thrown = exception_details.get("exception").map(spell).filter(|thrown| !text.contains(thrown));
                ("error", format!("{text} {}", thrown.unwrap_or_default()), *timestamp)
            }
            // The browser asks for an icon by itself, so its absence is no fault of the page.
            Event::BrowserLogged { entry } if !entry.url.as_ref().is_some_and(|url| url.ends_with("/favicon.ico")) => {
                let text = format!("{} {}", entry.text, entry.url.as_deref().unwrap_or_default());
                (entry.level.as_str(), text, entry.timestamp)
            }
            _ => return None,
        };
        let level = match level {
            "error" | "assert" => ConsoleLevel::Error,
            "warning" => ConsoleLevel::Warning,
            "debug" | "verbose" | "trace" => ConsoleLevel::Debug,
            _ => ConsoleLevel::Info,
        };
        let arguments = if let Event::Logged { args, .. } = event { &args[..] } else { &[] };
        let plain = arguments.iter().filter(|object| object["className"] == "Object" || object["className"] == "Array");
        let objects = plain.filter_map(|object| Some((spell(object), object["objectId"].as_str()?.to_owned())));
        Some(Self { level, text: shorten(text.trim(), 1000), timestamp, objects: objects.collect() })
    }

    async fn spell_objects(&mut self, session: &Session) {
        for (kind, id) in std::mem::take(&mut self.objects) {
            let itself = CallFunctionOnParams::new("function () { return this; }");
            let copy = session.send(CallFunctionOnParams {
                object_id: Some(id.into()),
                return_by_value: Some(true),
                ..itself
            });
            if let Ok(Some(value)) = copy.await.map(|copy| copy.result.value) {
                self.text = self.text.replacen(&kind, &shorten(&value.to_string(), 300), 1);
            }
        }
    }
}

fn spell(object: &Value) -> String {
    match (&object["value"], object["description"].as_str()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(description)) => description.to_owned(),
        (value, None) => value.to_string(),
    }
}
