//! One server, which is started when it is first needed, and again after it has failed.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Map, Value};

use crate::connection::Connection;
use crate::{Error, Launch, Listing, Reply};

pub struct Client {
    launch: Launch,
    home: PathBuf,
    connection: Mutex<Option<Arc<Connection>>>,
    /// Held while connecting, so that calls made at once share one process.
    starting: tokio::sync::Mutex<()>,
}

impl Client {
    /// Starts nothing. `home` is the person's home folder.
    pub fn new(launch: Launch, home: PathBuf) -> Self {
        Self { launch, home, connection: Mutex::default(), starting: tokio::sync::Mutex::default() }
    }

    pub fn is_connected(&self) -> bool {
        self.current().is_some()
    }

    /// `group` comes from `group_name`.
    pub async fn list(&self, group: &str) -> Result<Listing, Error> {
        let connection = self.connect().await?;
        Ok(Listing::of(group, connection.tools().await.inspect_err(|_| self.give_up(&connection))?))
    }

    /// Dropping this future cancels the call. A call is never sent twice.
    pub async fn call(&self, tool: &str, arguments: Map<String, Value>) -> Result<Reply, Error> {
        let (connection, limit) = (self.connect().await?, Duration::from_secs(self.launch.timeout_seconds));
        connection.call(tool, arguments, limit).await.inspect_err(|_| self.give_up(&connection))
    }

    /// Ends the server, and with it any calls under way.
    pub async fn close(&self) {
        let connection = self.connection.lock().take();
        if let Some(connection) = connection {
            connection.close().await;
        }
    }

    fn current(&self) -> Option<Arc<Connection>> {
        self.connection.lock().clone().filter(|connection| connection.is_open())
    }

    async fn connect(&self) -> Result<Arc<Connection>, Error> {
        let _turn = self.starting.lock().await;
        if let Some(connection) = self.current() {
            return Ok(connection);
        }
        self.connection.lock().take();
        let connection = Arc::new(Connection::open(&self.launch.transport, &self.home).await?);
        *self.connection.lock() = Some(connection.clone());
        Ok(connection)
    }

    /// Other calls that are under way on it may still finish.
    fn give_up(&self, failed: &Arc<Connection>) {
        self.connection.lock().take_if(|current| Arc::ptr_eq(current, failed));
    }
}
