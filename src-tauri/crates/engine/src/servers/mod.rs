//! The person's MCP servers, as a run uses them.

mod changes;
mod saved;

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::AnyTool;
use errand_mcp::{Client, Launch, Reply};
use errand_protocol::{Error, ErrorCode, ServerState};
use errand_tools::servers::{Server, tools};
use errand_vault::Slot;
use parking_lot::Mutex;
use secrecy::ExposeSecret;
use serde_json::{Map, Value};

use crate::Engine;
use crate::keyring::keeping;
use saved::{Record, Saved};

const KEYS: &str = "a server's environment, headers and keys";

/// This process's connections, and how each last failed, by the server's id.
#[derive(Default)]
pub(crate) struct Servers {
    clients: Mutex<HashMap<String, Arc<Client>>>,
    failures: Mutex<HashMap<String, Error>>,
}

impl Servers {
    pub(crate) async fn shutdown(&self) {
        let clients = std::mem::take(&mut *self.clients.lock());
        futures::future::join_all(clients.values().map(|client| client.close())).await;
    }

    fn client(&self, id: &str) -> Option<Arc<Client>> {
        self.clients.lock().get(id).cloned()
    }

    /// Of two that were made at once, the first is kept and returned.
    fn keep(&self, id: &str, client: Arc<Client>) -> Arc<Client> {
        self.clients.lock().entry(id.to_owned()).or_insert(client).clone()
    }

    async fn close(&self, id: &str) {
        self.failures.lock().remove(id);
        let client = self.clients.lock().remove(id);
        if let Some(client) = client {
            client.close().await;
        }
    }

    fn note<T>(&self, id: &str, outcome: Result<T, Error>) -> Result<T, Error> {
        match &outcome {
            Ok(_) => self.failures.lock().remove(id),
            Err(error) => self.failures.lock().insert(id.to_owned(), error.clone()),
        };
        outcome
    }

    fn state(&self, id: &str) -> ServerState {
        let failure = self.failures.lock().get(id).cloned();
        match failure {
            Some(error) => ServerState::Failed { error },
            None if self.client(id).is_some_and(|client| client.is_connected()) => ServerState::Connected,
            None => ServerState::Idle,
        }
    }
}

impl Engine {
    /// It starts no server, so a run is not held up by one that it does not use. Settings reports a damaged list.
    pub(crate) fn server_tools(&self) -> Vec<AnyTool> {
        let vision = self.0.configuration.settings().is_ok_and(|settings| settings.model.vision);
        let offer = |Record { id, label, group, listing, .. }| {
            let server: Arc<dyn Server> = Arc::new(Offered { engine: self.clone(), id, label });
            tools(&server, &group, listing.tools, vision)
        };
        let saved = Saved::read(self.0.store.home()).unwrap_or_default();
        saved.servers.into_iter().filter(|record| record.on).flat_map(offer).collect()
    }

    async fn client_of(&self, record: &Record) -> Result<Arc<Client>, Error> {
        if let Some(client) = self.0.servers.client(&record.id) {
            return Ok(client);
        }
        let launch = match &record.launch {
            Some(launch) => launch.clone(),
            None => {
                let slot = Slot::server(&record.id);
                let kept = keeping(KEYS, move || slot.read()).await?;
                kept.and_then(|kept| serde_json::from_str(kept.expose_secret()).ok()).ok_or_else(|| {
                    Error::new(ErrorCode::Keyring, "Its configuration is no longer in the keyring.", "Add it again.")
                })?
            }
        };
        Ok(self.0.servers.keep(&record.id, self.new_client(&launch)))
    }

    /// Its keys are masked from here on, before it can say anything.
    fn new_client(&self, launch: &Launch) -> Arc<Client> {
        launch.secrets().into_iter().for_each(|secret| self.0.browsers.redactor.add(&secret.into()));
        let home = self.0.configuration.person_home().unwrap_or_else(std::env::temp_dir);
        Arc::new(Client::new(launch.clone(), home))
    }

    fn masked(&self, text: &str) -> String {
        self.0.browsers.redactor.redact(text)
    }

    fn server_failure(&self, error: errand_mcp::Error) -> Error {
        to_protocol(errand_mcp::Error { cause: self.masked(&error.cause), ..error })
    }
}

/// A server as it was when a run began.
struct Offered {
    engine: Engine,
    id: String,
    label: String,
}

#[async_trait]
impl Server for Offered {
    fn label(&self) -> &str {
        &self.label
    }

    async fn call(&self, tool: &str, arguments: Map<String, Value>) -> Result<Reply, Error> {
        let Self { engine, id, .. } = self;
        let saved = Saved::read(engine.0.store.home())?;
        let Some(record) = saved.servers.iter().find(|record| record.id == *id && record.on) else {
            engine.0.servers.close(id).await;
            let cause = "The person has switched it off, replaced it or removed it, so the call was not sent.";
            return Err(Error::new(ErrorCode::NotFound, cause, "Do without it."));
        };
        let calling = async {
            engine.client_of(record).await?.call(tool, arguments).await.map_err(|error| engine.server_failure(error))
        };
        engine.0.servers.note(id, calling.await)
    }
}

fn to_protocol(errand_mcp::Error { cause, next_step }: errand_mcp::Error) -> Error {
    Error::new(ErrorCode::InvalidInput, cause, next_step)
}
