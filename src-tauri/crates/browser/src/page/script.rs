//! Runs a caller's script in the page's own world.

use chromiumoxide::cdp::browser_protocol::dom::ResolveNodeParams;
use chromiumoxide::cdp::js_protocol::runtime::{CallFunctionOnParams, EvaluateParams, RemoteObject};
use serde_json::Value;

use crate::turn::{Element, Need, Turn};
use crate::view::shorten;
use crate::world::returned;
use crate::{Context, Error, Outcome, Result};

const RUN_SCRIPT: &str = include_str!("../scripts/evaluate.js");

impl Context {
    /// Runs a script with V8 barring every side effect. `None` if it would have had one, or is asynchronous.
    pub async fn read_by_script(&self, source: &str, target: Option<&str>) -> Result<Option<Value>> {
        let turn = self.turn(Need::Page).await?;
        let element = turn.element_if(target).await?;
        let frame = element.as_ref().map_or(&turn.tab, |element| &element.frame);
        turn.guard(frame, turn.patience * 2, turn.read_by_script(tidy(source), element.as_ref())).await
    }

    /// `source` is a function, which is given the target's element, or an expression.
    pub async fn evaluate(&self, source: &str, target: Option<&str>) -> Result<(Value, Outcome)> {
        let mut turn = self.turn(Need::Page).await?;
        let element = turn.element_if(target).await?;
        let frame = element.as_ref().map_or(&turn.tab, |element| &element.frame).clone();
        let step = turn.begin(Some(&frame)).await?;
        let value = match turn.guard(&frame, turn.patience * 2, turn.run_script(source, element.as_ref())).await {
            Err(Error::DialogOpen(_) | Error::PageChanged) => Value::Null,
            value => value?,
        };
        Ok((value, turn.finish(step).await?))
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
