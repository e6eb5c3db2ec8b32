//! What stands between Errand and a server on loopback: a grid's gateway, a proxy, or a network that fails.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::running::Chrome;

pub(super) struct Relay {
    pub(super) port: u16,
    passed: Arc<Mutex<Vec<String>>>,
    faults: watch::Sender<Fault>,
    server: JoinHandle<()>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    Cut,
    /// The connections stay open, and carry nothing more.
    Silence,
}

/// Given a request's head: the port to pass it to with the head to send, or the status line and headers of a refusal.
type Decision = Result<(u16, String), &'static str>;

impl Relay {
    pub(super) async fn start(decide: impl Fn(&str) -> Decision + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (port, decide) = (listener.local_addr().unwrap().port(), Arc::new(decide));
        let (passed, faults) = (Arc::<Mutex<Vec<String>>>::default(), watch::Sender::new(Fault::Cut));
        let (record, announcer) = (passed.clone(), faults.clone());
        let server = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (decide, record) = (decide.clone(), record.clone());
                let decide = move |head: &str| decide(head).inspect(|_| record.lock().push(head.to_owned()));
                tokio::spawn(pass(client, decide, announcer.subscribe()));
            }
        });
        Self { port, passed, faults, server }
    }

    /// It lets through a request whose head has all of `wanted`.
    pub(super) async fn before(chrome: &Chrome, wanted: &'static [&str]) -> Self {
        let port = chrome.port;
        Self::start(move |head| match wanted.iter().all(|words| head.contains(words)) {
            true => Ok((port, without_query(head))),
            false => Err("401 Unauthorized"),
        })
        .await
    }

    /// The first request of each connection that it has let through.
    pub(super) fn passed(&self) -> Vec<String> {
        self.passed.lock().clone()
    }

    /// For the connections that are open now.
    pub(super) fn fail(&self, fault: Fault) {
        self.faults.send_replace(fault);
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.server.abort();
    }
}

fn without_query(head: &str) -> String {
    regex::Regex::new(r"\A(\S+ [^?\s]*)\?\S*").unwrap().replace(head, "$1").into_owned()
}

async fn pass(client: TcpStream, decide: impl Fn(&str) -> Decision, mut faults: watch::Receiver<Fault>) -> Option<()> {
    client.set_nodelay(true).ok()?;
    let (mut client, mut head) = (BufReader::new(client), String::new());
    while !head.ends_with("\r\n\r\n") {
        client.read_line(&mut head).await.ok().filter(|read| *read > 0)?;
    }
    let (port, head) = match decide(&head) {
        Ok(onward) => onward,
        Err(refusal) => {
            let answer = format!("HTTP/1.1 {refusal}\r\ncontent-length: 0\r\nconnection: close\r\n\r\n");
            return client.write_all(answer.as_bytes()).await.ok();
        }
    };
    let mut server = TcpStream::connect(("127.0.0.1", port)).await.ok()?;
    server.set_nodelay(true).ok()?;
    server.write_all(head.as_bytes()).await.ok()?;
    tokio::select! {
        _ = copy_bidirectional(&mut client, &mut server) => return None,
        _ = faults.changed() => {}
    }
    drop(server);
    if *faults.borrow() == Fault::Silence {
        tokio::io::copy(&mut client, &mut tokio::io::sink()).await.ok()?;
    }
    None
}
