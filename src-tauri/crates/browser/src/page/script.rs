//! Runs a caller's script in the page's own world, and reads the page's console.

use chromiumoxide::cdp::browser_protocol::dom::ResolveNodeParams;
use chromiumoxide::cdp::browser_protocol::log;
use chromiumoxide::cdp::js_protocol::runtime::{self, CallFunctionOnParams, EvaluateParams};
use serde_json::Value;

use crate::events::Event;
use crate::turn::{Element, Need, Turn};
use crate::view::shorten;
use crate::world::returned;
use crate::{Context, Error, Outcome, Result};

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
}

impl Context {
    /// `source` is a function, which is given the target's element, or an expression.
    pub async fn evaluate(&self, source: &str, target: Option<&str>) -> Result<(Value, Outcome)> {
        let mut turn = self.turn(Need::Page).await?;
        let element = match target {
            Some(target) => Some(turn.element(target).await?),
            None => None,
        };
        let frame = element.as_ref().map_or(&turn.tab, |element| &element.frame).clone();
        let step = turn.begin(Some(&frame)).await?;
        let value = match turn.guard(&frame, turn.patience * 2, turn.run_script(source, element.as_ref())).await {
            Err(Error::DialogOpen(_) | Error::PageChanged) => Value::Null,
            value => value?,
        };
        Ok((value, turn.finish(step).await?))
    }

    /// What the current page has logged since it loaded.
    pub async fn console(&self) -> Result<Vec<ConsoleMessage>> {
        let turn = self.turn(Need::Page).await?;
        let session = turn.session()?;
        // Chromium keeps the messages and replays them to whoever starts listening, so nobody listens in between.
        let replayed =
            async { tokio::try_join!(session.send(runtime::EnableParams {}), session.send(log::EnableParams {})) };
        let replayed = turn.guard(&turn.tab, turn.patience, replayed).await;
        session.post(runtime::DisableParams {});
        session.post(log::DisableParams {});
        let mut messages = turn.change_tab(|tab| std::mem::take(&mut tab.console))?;
        messages.sort_by(|a, b| a.timestamp.total_cmp(&b.timestamp));
        messages.dedup();
        replayed.map(|_| messages)
    }
}

impl Turn<'_> {
    async fn run_script(&self, source: &str, element: Option<&Element>) -> Result<Value> {
        let source = source.trim().trim_end_matches(';');
        let function = format!(
            "async function () {{ const given = ({source}\n); return typeof given === 'function' ? given(this) : given; }}"
        );
        let (session, object) = match element {
            Some(element) => {
                let world = self.world(&element.frame).await?;
                let backend_node_id = Some(world.node_of(element.local).await?);
                let resolved =
                    world.session.send(ResolveNodeParams { backend_node_id, ..ResolveNodeParams::default() });
                (world.session, resolved.await?.object)
            }
            None => {
                (self.session()?, self.session()?.send(EvaluateParams::new("document.documentElement")).await?.result)
            }
        };
        let call = CallFunctionOnParams {
            object_id: object.object_id,
            return_by_value: Some(true),
            await_promise: Some(true),
            user_gesture: Some(true),
            ..CallFunctionOnParams::new(function)
        };
        let answer = session.send(call).await?;
        let result = returned(answer.result, answer.exception_details)?;
        Ok(result.value.or(result.description.map(Value::String)).unwrap_or_default())
    }
}

impl ConsoleMessage {
    pub(crate) fn of(event: &Event) -> Option<Self> {
        let (level, text, timestamp) = match event {
            Event::Logged { r#type, args, timestamp } => {
                (r#type.as_str(), args.iter().map(spell).collect::<Vec<_>>().join(" "), *timestamp)
            }
            Event::Thrown { exception_details, timestamp } => {
                ("error", format!("Uncaught {}", spell(&exception_details["exception"])), *timestamp)
            }
            Event::BrowserLogged { entry } => {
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
        Some(Self { level, text: shorten(text.trim(), 1000), timestamp })
    }
}

fn spell(object: &Value) -> String {
    match (&object["value"], object["description"].as_str()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(description)) => description.to_owned(),
        (value, None) => value.to_string(),
    }
}
