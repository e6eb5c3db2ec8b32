//! Runs a caller's script in the page's own world, and reads the page's console.

use chromiumoxide::cdp::browser_protocol::dom::ResolveNodeParams;
use chromiumoxide::cdp::browser_protocol::log;
use chromiumoxide::cdp::js_protocol::runtime::{self, CallFunctionOnParams, EvaluateParams, RemoteObject};
use futures::future::join_all;
use serde_json::Value;

use crate::cdp::Session;
use crate::events::Event;
use crate::turn::{Element, Need, Turn};
use crate::view::shorten;
use crate::world::returned;
use crate::{Context, Error, Outcome, Result};

const MOST_SPELLED: usize = 100;
const RUN_SCRIPT: &str = include_str!("../scripts/evaluate.js");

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
    /// Runs a script with V8 barring every side effect. `None` if it would have had one, or is asynchronous.
    pub async fn read_by_script(&self, source: &str, target: Option<&str>) -> Result<Option<Value>> {
        let turn = self.turn(Need::Page).await?;
        let element = match target {
            Some(target) => Some(turn.element(target).await?),
            None => None,
        };
        let frame = element.as_ref().map_or(&turn.tab, |element| &element.frame);
        turn.guard(frame, turn.patience * 2, turn.read_by_script(tidy(source), element.as_ref())).await
    }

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

impl Turn<'_> {
    async fn run_script(&self, source: &str, element: Option<&Element>) -> Result<Value> {
        let (source, patience) = (tidy(source), self.patience.as_millis());
        let function = format!("async function () {{ return ({RUN_SCRIPT})(({source}\n), this, {patience}); }}");
        let call = CallFunctionOnParams {
            await_promise: Some(true),
            user_gesture: Some(true),
            ..CallFunctionOnParams::new(function)
        };
        let result = self.call_in_page(element, call).await?;
        Ok(result.value.or(result.description.map(Value::String)).unwrap_or_default())
    }

    async fn read_by_script(&self, source: &str, element: Option<&Element>) -> Result<Option<Value>> {
        // The bar covers the call but not the text around it. What parses in square brackets cannot close round ones.
        let parse =
            EvaluateParams { throw_on_side_effect: Some(true), ..EvaluateParams::new(format!("throw 0;[{source}\n]")) };
        match self.session()?.send(parse).await?.exception_details.and_then(|thrown| thrown.exception) {
            Some(thrown) if thrown.value == Some(0.into()) => {}
            _ => return Ok(None),
        }
        // Only text comes back, since handing over an object would run its getters unbarred.
        let function = format!(
            "function () {{ try {{ const given = ({source}\n); \
               const result = typeof given === 'function' ? given(this) : given; \
               return result instanceof Promise ? '' : '=' + JSON.stringify(result); \
             }} catch (error) {{ try {{ return '!' + error; }} catch {{ return ''; }} }} }}"
        );
        let call = CallFunctionOnParams { throw_on_side_effect: Some(true), ..CallFunctionOnParams::new(function) };
        let answer = match self.call_in_page(element, call).await {
            Err(Error::Script(_)) => return Ok(None),
            answer => answer?.value.unwrap_or_default(),
        };
        match answer.as_str().and_then(|answer| answer.split_at_checked(1)) {
            Some(("=", json)) => Ok(Some(serde_json::from_str(json).unwrap_or_default())),
            Some((_, thrown)) => Err(Error::Script(shorten(thrown, 500))),
            None => Ok(None),
        }
    }

    /// Calls a function on the element, or on the document's root, as the page's own scripts know it.
    async fn call_in_page(&self, element: Option<&Element>, call: CallFunctionOnParams) -> Result<RemoteObject> {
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
        let answer = session
            .send(CallFunctionOnParams { object_id: object.object_id, return_by_value: Some(true), ..call })
            .await?;
        returned(answer.result, answer.exception_details)
    }
}

fn tidy(source: &str) -> &str {
    source.trim().trim_end_matches(';')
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
