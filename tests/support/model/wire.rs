//! A server on loopback that stands in for any service, at any path, and keeps what it was sent.

use std::collections::VecDeque;
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::http::{HeaderMap, Uri};
use axum::serve::ListenerExt;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use super::{Reply, Request};

#[derive(Clone, Debug)]
pub struct Received {
    /// The path with its query.
    pub target: String,
    pub headers: HeaderMap,
    /// Null for a GET.
    pub body: Value,
}

pub struct WireServer {
    port: u16,
    received: Arc<Mutex<Vec<Received>>>,
    server: JoinHandle<()>,
}

impl WireServer {
    pub async fn start(answer: impl FnMut(&Received) -> Reply + Send + 'static) -> Self {
        let (received, answer) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(answer)));
        let log = received.clone();
        let router = Router::new().fallback(move |uri: Uri, headers: HeaderMap, body: Bytes| {
            let body: Value = serde_json::from_slice(&body).unwrap_or_default();
            let seen = Received { target: uri.to_string(), headers, body };
            log.lock().push(seen.clone());
            let (reply, serial): (Reply, usize) = ((*answer.lock())(&seen), log.lock().len());
            async move { reply.respond(&Request { headers: seen.headers, body: seen.body }, serial).await }
        });
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let listener = listener.tap_io(|socket| drop(socket.set_nodelay(true)));
        Self { port, received, server: tokio::spawn(async move { axum::serve(listener, router).await.unwrap() }) }
    }

    /// Answers the requests that stream with `replies`, in order, and any other with `facts` for its path or a 404.
    pub async fn play(facts: &[(&'static str, Value)], replies: impl IntoIterator<Item = Reply>) -> Self {
        let (facts, mut replies) = (facts.to_vec(), VecDeque::from_iter(replies));
        Self::start(move |seen| {
            if seen.body["stream"] == true {
                return replies.pop_front().unwrap_or_else(|| Reply::error(400, "the script ran out"));
            }
            let fact = facts.iter().find(|(path, _)| seen.target.split('?').next() == Some(*path));
            fact.map_or_else(|| Reply::error(404, "no such path"), |(_, fact)| Reply::json(200, fact.clone()))
        })
        .await
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().clone()
    }

    pub fn targets(&self) -> Vec<String> {
        self.received().into_iter().map(|seen| seen.target).collect()
    }

    /// The bodies of the requests for a reply.
    pub fn bodies(&self) -> Vec<Value> {
        self.received().into_iter().map(|seen| seen.body).filter(|body| body["stream"] == true).collect()
    }
}

impl Drop for WireServer {
    fn drop(&mut self) {
        self.server.abort();
    }
}
