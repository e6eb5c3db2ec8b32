//! What the person does with servers in Settings.

use std::sync::Arc;

use errand_mcp::{Client, Entry, Listing, group_name, read_pasted};
use errand_protocol::{Error, ErrorCode, Permit, ServerInfo, ServerState, ServerTool, ServersRequest, ServersView};
use errand_vault::Slot;
use serde_json::json;

use super::saved::{Record, Saved};
use super::{KEYS, to_protocol};
use crate::keyring::keeping;
use crate::{Engine, new_id};

const MOST_SERVERS: usize = 30;

impl Engine {
    pub(crate) async fn servers(&self, request: ServersRequest) -> Result<ServersView, Error> {
        let home = self.0.store.home();
        match request {
            ServersRequest::Read => (),
            ServersRequest::Add { json } => self.add_servers(&json.0).await?,
            ServersRequest::Refresh { name } => self.refresh_server(&name).await?,
            ServersRequest::Switch { name, on } => {
                let record = Saved::change(home, |saved| {
                    let record = saved.named(&name)?;
                    record.on = on;
                    Ok(record.clone())
                })?;
                if !on {
                    self.0.servers.close(&record.id).await;
                } else if record.listing.tools.is_empty() {
                    self.refresh_server(&name).await?;
                }
            }
            ServersRequest::Remove { name } => {
                if let Some(record) = Saved::change(home, |saved| Ok(saved.take(&name)))? {
                    self.forget_server(record).await?;
                }
            }
        }
        let servers = Saved::read(home)?.servers.into_iter().map(|record| self.server_info(record));
        Ok(ServersView { servers: servers.collect() })
    }

    fn server_info(&self, record: Record) -> ServerInfo {
        let state = if record.on { self.0.servers.state(&record.id) } else { ServerState::Off };
        let Record { name, summary, value_names, listing: Listing { tools, left_out }, .. } = record;
        let tools = tools.into_iter().map(|tool| ServerTool { name: tool.name, description: tool.description });
        ServerInfo { name, summary, value_names, state, tools: tools.collect(), tools_left_out: left_out }
    }

    async fn add_servers(&self, pasted: &str) -> Result<(), Error> {
        let entries = read_pasted(pasted).map_err(to_protocol)?;
        let saved = Saved::read(self.0.store.home())?.servers;
        let kept = saved.iter().filter(|record| entries.iter().all(|entry| entry.name != record.name));
        let mut groups: Vec<_> = kept.map(|record| record.group.clone()).collect();
        if groups.len() + entries.len() > MOST_SERVERS {
            let cause = format!("That would be more than the limit of {MOST_SERVERS} servers.");
            return Err(Error::new(ErrorCode::Limit, cause, "Remove some, or paste fewer."));
        }
        let count = entries.len();
        let additions = entries.into_iter().map(|entry| {
            let (name, group) =
                (entry.name.clone(), group_name(&entry.name, |group| groups.iter().any(|taken| taken == group)));
            groups.push(group.clone());
            async move {
                let error = self.add_server(entry, group).await.err()?;
                Some(Error { cause: format!("{name} was not added. {}", error.cause), ..error })
            }
        });
        let failures: Vec<_> = futures::future::join_all(additions).await.into_iter().flatten().collect();
        let Some(first) = failures.first() else { return Ok(()) };
        let mut causes: Vec<_> = failures.iter().map(|error| error.cause.as_str()).collect();
        causes.extend((failures.len() < count).then_some("The rest were added."));
        Err(Error { cause: causes.join("\n"), ..first.clone() })
    }

    /// A server of the same name stays until this one has answered.
    async fn add_server(&self, Entry { name, on, launch }: Entry, group: String) -> Result<(), Error> {
        let (id, launch) = (new_id(), launch.map_err(to_protocol)?);
        let client = self.new_client(&launch);
        let listing = if on { self.list_tools(&client, &group).await? } else { Listing::default() };
        let (summary, value_names) = (self.masked(&launch.summary()), launch.values().keys().cloned().collect());
        let launch = if launch.is_private() {
            let (slot, whole) = (Slot::server(&id), json!(launch).to_string());
            keeping(KEYS, move || slot.write(&whole.into())).await?;
            None
        } else {
            Some(launch)
        };
        let replaced = Saved::change(self.0.store.home(), |saved| {
            let (replaced, label) = (saved.take(&name), saved.new_label(&name));
            saved.servers.push(Record {
                id: id.clone(),
                name,
                label,
                group,
                summary,
                value_names,
                launch,
                on,
                listing,
            });
            saved.servers.sort_by_key(|record| record.name.to_lowercase());
            Ok(replaced)
        })?;
        self.0.servers.keep(&id, client);
        match replaced {
            Some(record) => self.forget_server(record).await,
            None => Ok(()),
        }
    }

    /// A failure shows in the server's state, and leaves its tools as they were.
    async fn refresh_server(&self, name: &str) -> Result<(), Error> {
        let record = Saved::read(self.0.store.home())?.named(name)?.clone();
        self.0.servers.close(&record.id).await;
        let listed = async { self.list_tools(&self.client_of(&record).await?, &record.group).await }.await;
        let Ok(listing) = self.0.servers.note(&record.id, listed) else { return Ok(()) };
        Saved::change(self.0.store.home(), |saved| {
            if let Some(current) = saved.servers.iter_mut().find(|current| current.id == record.id) {
                current.listing = listing;
            }
            Ok(())
        })
    }

    async fn list_tools(&self, client: &Arc<Client>, group: &str) -> Result<Listing, Error> {
        let mut listing = client.list(group).await.map_err(|error| self.server_failure(error))?;
        // The list is saved, and a server may write its own keys into it.
        for tool in &mut listing.tools {
            tool.description = self.masked(&tool.description);
            let parameters = serde_json::from_str(&self.masked(&tool.parameters.to_string()));
            tool.parameters = parameters.unwrap_or_else(|_| json!({"type": "object", "properties": {}}));
        }
        Ok(listing)
    }

    async fn forget_server(&self, record: Record) -> Result<(), Error> {
        self.0.servers.close(&record.id).await;
        for (permit, _) in self.0.store.permissions()? {
            if matches!(&permit, Permit::Tool { server, .. } if *server == record.label) {
                self.0.store.revoke(&permit)?;
            }
        }
        if record.launch.is_some() {
            return Ok(());
        }
        let slot = Slot::server(&record.id);
        keeping(KEYS, move || slot.clear()).await.map_err(|error| Error {
            cause: format!("The server is gone, but its keys are not. {}", error.cause),
            next_step: format!("Delete “MCP server {}” from the keyring.", record.id),
            ..error
        })
    }
}
