//! Errand's scripts in one document, in an isolated world that the page can neither see nor alter.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use chromiumoxide::cdp::browser_protocol::dom::{BackendNodeId, GetFrameOwnerParams, ResolveNodeParams};
use chromiumoxide::cdp::browser_protocol::page::CreateIsolatedWorldParams;
use chromiumoxide::cdp::js_protocol::runtime::{
    CallArgument, CallFunctionOnParams, EvaluateParams, ExceptionDetails, ExecutionContextId, ReleaseObjectParams,
    RemoteObject, RemoteObjectId, SerializationOptions, SerializationOptionsSerialization,
};
use futures::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::cdp::Session;
use crate::{Error, Obstacle, Result};

/// They share one scope, in this order.
static SCRIPTS: &[&str] = &[
    include_str!("scripts/dom.js"),
    include_str!("scripts/secrets.js"),
    include_str!("scripts/sight.js"),
    include_str!("scripts/roles.js"),
    include_str!("scripts/names.js"),
    include_str!("scripts/refs.js"),
    include_str!("scripts/layout.js"),
    include_str!("scripts/walk.js"),
    include_str!("scripts/changes.js"),
    include_str!("scripts/view.js"),
    include_str!("scripts/find.js"),
    include_str!("scripts/settle.js"),
    include_str!("scripts/aim.js"),
    include_str!("scripts/scroll.js"),
    include_str!("scripts/fields.js"),
    include_str!("scripts/examine.js"),
    include_str!("scripts/signin.js"),
    include_str!("scripts/read.js"),
    include_str!("scripts/records.js"),
    include_str!("scripts/bearings.js"),
    include_str!("scripts/survey.js"),
    include_str!("scripts/clipboard.js"),
    include_str!("scripts/api.js"),
];

/// The name of the event by which the two worlds talk.
pub(crate) static CHANNEL: LazyLock<String> = LazyLock::new(|| format!("x{:x}", RandomState::new().hash_one(0)));

pub(crate) fn hook_source() -> String {
    format!("(() => {{ 'use strict'; {}\ninstallHook('{}'); }})()", include_str!("scripts/hook.js"), *CHANNEL)
}

#[derive(Clone)]
pub(crate) struct World {
    pub(crate) session: Session,
    context: ExecutionContextId,
    /// Calls go through this object, whose id, unlike a context's, is never given to another document.
    api: RemoteObjectId,
}

impl World {
    pub(crate) async fn create(session: Session, frame: &str) -> Result<Self> {
        let world = CreateIsolatedWorldParams {
            world_name: Some("errand".to_owned()),
            ..CreateIsolatedWorldParams::new(frame.to_owned())
        };
        let context = session.send(world).await?.execution_context_id;
        let source = format!("(() => {{ 'use strict'; {}\nreturn createApi('{}'); }})()", SCRIPTS.join("\n"), *CHANNEL);
        let made = session.send(EvaluateParams { context_id: Some(context), ..EvaluateParams::new(source) }).await?;
        let api = returned(made.result, made.exception_details)?.object_id.ok_or(Error::PageChanged)?;
        Ok(Self { session, context, api })
    }

    /// Calls a function of `api.js` at once. An answer with an `obstacle` becomes an error.
    pub(crate) fn call<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: Value,
    ) -> impl Future<Output = Result<T>> + Send + use<T> {
        let answer =
            self.session.send(CallFunctionOnParams { return_by_value: Some(true), ..self.request(name, arguments) });
        async move {
            let answer = answer.await?;
            let value = returned(answer.result, answer.exception_details)?.value.unwrap_or_default();
            let unreadable = |error| Error::Script(format!("unreadable answer: {error}"));
            match value.get("obstacle") {
                Some(obstacle) => Err(Obstacle::deserialize(obstacle).map_err(unreadable)?.into()),
                None => serde_json::from_value(value).map_err(unreadable),
            }
        }
    }

    fn request(&self, name: &str, arguments: Value) -> CallFunctionOnParams {
        let arguments = [json!(name), arguments].map(by_value).into();
        self.function("function (name, values) { return this[name](...values); }", arguments)
    }

    fn function(&self, source: &str, arguments: Vec<CallArgument>) -> CallFunctionOnParams {
        CallFunctionOnParams {
            object_id: Some(self.api.clone()),
            arguments: Some(arguments),
            await_promise: Some(true),
            ..CallFunctionOnParams::new(source)
        }
    }

    /// Calls a function that returns nodes, and gives their description, closed shadow roots included.
    async fn nodes(&self, name: &str, arguments: Value) -> Result<Value> {
        let options = SerializationOptions {
            max_depth: Some(2),
            additional_parameters: Some(json!({ "maxNodeDepth": 0, "includeShadowTree": "all" })),
            ..SerializationOptions::new(SerializationOptionsSerialization::Deep)
        };
        let request = CallFunctionOnParams { serialization_options: Some(options), ..self.request(name, arguments) };
        let answer = self.session.send(request).await?;
        let object = returned(answer.result, answer.exception_details)?;
        if let Some(id) = object.object_id {
            self.session.post(ReleaseObjectParams::new(id));
        }
        Ok(object.deep_serialized_value.and_then(|described| described.value).unwrap_or_default())
    }

    pub(crate) async fn node_of(&self, local: u64) -> Result<BackendNodeId> {
        let node = self.nodes("lookUp", json!([local])).await?;
        node["backendNodeId"].as_i64().map(BackendNodeId::new).ok_or(Error::PageChanged)
    }

    /// Gives the scripts the closed shadow roots among the elements that they last met. Returns whether there were any.
    pub(crate) async fn open_closed_roots(&self) -> Result<bool> {
        let hosts = self.nodes("takeUnprobed", json!([])).await?;
        let roots = hosts.as_array().into_iter().flatten().map(|host| &host["value"]["shadowRoot"]["value"]);
        let closed = roots.filter(|root| root["mode"] == "closed").filter_map(|root| root["backendNodeId"].as_i64());
        let handed = join_all(closed.map(|root| self.hand_over("adoptRoot", BackendNodeId::new(root), ""))).await;
        Ok(handed.iter().any(Result::is_ok))
    }

    /// Tells the scripts which of their elements holds a child frame.
    pub(crate) async fn adopt_frame(&self, frame: &str) -> Result<()> {
        let owner = self.session.send(GetFrameOwnerParams::new(frame.to_owned())).await?.backend_node_id;
        self.hand_over("adoptFrame", owner, frame).await
    }

    async fn hand_over(&self, name: &str, node: BackendNodeId, detail: &str) -> Result<()> {
        let request = ResolveNodeParams {
            backend_node_id: Some(node),
            execution_context_id: Some(self.context),
            ..ResolveNodeParams::default()
        };
        let object_id = self.session.send(request).await?.object.object_id;
        let node = CallArgument { object_id: object_id.clone(), ..CallArgument::default() };
        let arguments = vec![by_value(json!(name)), node, by_value(json!(detail))];
        let call = self.session.send(self.function("function (name, ...values) { this[name](...values); }", arguments));
        if let Some(id) = object_id {
            self.session.post(ReleaseObjectParams::new(id));
        }
        call.await.map(drop)
    }
}

fn by_value(value: Value) -> CallArgument {
    CallArgument { value: Some(value), ..CallArgument::default() }
}

/// What a script returned, or what it threw.
pub(crate) fn returned(result: RemoteObject, thrown: Option<ExceptionDetails>) -> Result<RemoteObject> {
    let Some(thrown) = thrown else { return Ok(result) };
    let exception = thrown.exception.and_then(|error| {
        error.description.or(error.value.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
    });
    let message = exception.unwrap_or(thrown.text);
    Err(Error::Script(crate::view::shorten(message.split("\n    at ").next().unwrap_or_default(), 500)))
}
