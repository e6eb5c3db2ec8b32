//! Opens the WebSocket to a browser, asking for its address first where an HTTP one is given.
//!
//! The handshake is made by reqwest, so it has the system's certificates and proxy. Errors are clauses, and quote
//! neither the address nor the answer, as either may hold a token.

use async_tungstenite::WebSocketStream;
use async_tungstenite::tokio::TokioAdapter;
use async_tungstenite::tungstenite::Message;
use async_tungstenite::tungstenite::handshake::client::generate_key;
use async_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use futures::{SinkExt, StreamExt, future};
use reqwest::header::{self, HeaderMap, HeaderValue};
use reqwest::{Client, Response, StatusCode};
use serde_json::Value;
use url::Url;

use crate::Access;
use crate::access::{cause_of, client_for};
use crate::cdp::Wire;

/// In bytes. A printed page is the largest that is sent.
const LARGEST_MESSAGE: usize = 256 << 20;
const LARGEST_DISCOVERY: usize = 64 << 10;

pub(super) async fn connect(Access { mut url, headers }: Access) -> Result<Wire, String> {
    let mut server = Server { client: client_for(&url).http1_only().build().map_err(cause_of)?, headers };
    match url.scheme() {
        "ws" => drop(url.set_scheme("http")),
        "wss" => drop(url.set_scheme("https")),
        _ => url = server.discover(&url).await?,
    }
    let upgrade = [
        (header::CONNECTION, HeaderValue::from_static("Upgrade")),
        (header::UPGRADE, HeaderValue::from_static("websocket")),
        (header::SEC_WEBSOCKET_VERSION, HeaderValue::from_static("13")),
    ];
    server.headers.extend(upgrade.map(|(name, value)| (Some(name), value)));
    server.headers.extend(generate_key().parse().ok().map(|key| (Some(header::SEC_WEBSOCKET_KEY), key)));
    let response = server.get(&url).await?;
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        return Err(refusal(response.status()));
    }
    let stream = TokioAdapter::new(response.upgrade().await.map_err(cause_of)?);
    let limits = WebSocketConfig::default().max_message_size(Some(LARGEST_MESSAGE)).max_frame_size(None);
    let (outgoing, incoming) = WebSocketStream::from_raw_socket(stream, Role::Client, Some(limits)).await.split();
    let outgoing = outgoing.sink_map_err(drop).with(|message: String| future::ok(Message::text(message)));
    let incoming = incoming.scan((), |(), message| future::ready(message.ok().filter(|message| !message.is_close())));
    Ok(Wire { outgoing: Box::pin(outgoing), incoming: incoming.map(|message| message.into_data().into()).boxed() })
}

struct Server {
    client: Client,
    headers: HeaderMap,
}

impl Server {
    /// Chrome answers 500 to any name but `localhost`, such as a container's.
    async fn get(&mut self, url: &Url) -> Result<Response, String> {
        loop {
            let response = self.client.get(url.clone()).headers(self.headers.clone()).send().await.map_err(cause_of)?;
            let status = response.status();
            if status != StatusCode::INTERNAL_SERVER_ERROR || self.headers.contains_key(header::HOST) {
                return Ok(response);
            }
            if !String::from_utf8_lossy(&body_of(response).await?).contains("Host header") {
                return Err(refusal(status));
            }
            self.headers.insert(header::HOST, HeaderValue::from_static("localhost"));
        }
    }

    async fn discover(&mut self, given: &Url) -> Result<Url, String> {
        let root = given.path().trim_end_matches('/').trim_end_matches("/json/version");
        let mut url = given.clone();
        url.set_path(&format!("{root}/json/version"));
        let response = self.get(&url).await?;
        // A Chrome whose debugging was switched on in its own settings has no such page, and needs no id.
        if response.status() == StatusCode::NOT_FOUND {
            url.set_path(&format!("{root}/devtools/browser"));
            return Ok(url);
        }
        if !response.status().is_success() {
            return Err(refusal(response.status()));
        }
        let version: Value = serde_json::from_slice(&body_of(response).await?).unwrap_or_default();
        let named = version["webSocketDebuggerUrl"].as_str().and_then(|named| Url::parse(named).ok());
        let named = named.ok_or("what answers there is not a browser's debugging port")?;
        // Behind a tunnel or in a container the browser names a host that is not ours to reach. And the headers are
        // for the given host alone.
        url.set_path(&format!("{root}{}", named.path().strip_prefix(root).unwrap_or(named.path())));
        for (name, value) in named.query_pairs().filter(|(name, _)| given.query_pairs().all(|(own, _)| own != *name)) {
            url.query_pairs_mut().append_pair(&name, &value);
        }
        Ok(url)
    }
}

pub(super) async fn body_of(mut response: Response) -> Result<Vec<u8>, String> {
    let mut body = Vec::new();
    while let Some(piece) = response.chunk().await.map_err(cause_of)?.filter(|_| body.len() < LARGEST_DISCOVERY) {
        body.extend(piece);
    }
    Ok(body)
}

fn refusal(status: StatusCode) -> String {
    match status.as_u16() {
        401 | 403 => format!("it refused the token or headers ({status})"),
        200..=299 | 404 => format!("no browser is at that address ({status})"),
        _ => format!("it answered {status}"),
    }
}
