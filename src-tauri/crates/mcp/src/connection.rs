//! One session with a server, and its failures in words.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, CancelledNotificationParam, ClientConfig, Implementation, RequestId,
    ServerResult, Tool,
};
use rmcp::service::{ClientInitializeError, PeerRequestOptions, RunningService};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError};
use rmcp::{Peer, RoleClient, ServiceError, ServiceExt};
use serde_json::{Map, Value};
use tokio::time::timeout;
use url::{Host, Url};

use crate::process::{Process, Program};
use crate::{Error, Reply, Transport};

/// A launcher such as npx may have to download the server first.
const START_LIMIT: Duration = Duration::from_secs(120);
const CONNECT_LIMIT: Duration = Duration::from_secs(15);
const MOST_PAGES: usize = 50;
const CHECK: &str = "Check its configuration against its instructions.";

pub(crate) struct Connection {
    service: RunningService<RoleClient, ClientConfig>,
    process: Option<Process>,
}

impl Connection {
    pub(crate) async fn open(transport: &Transport, home: &Path) -> Result<Self, Error> {
        let errand = ClientConfig::new(Default::default(), Implementation::new("Errand", env!("CARGO_PKG_VERSION")));
        let (started, process) = match transport {
            Transport::Stdio { command, args, env, cwd } => {
                let (process, pipes) = Process::start(&Program { command, args, env, cwd: cwd.as_deref() }, home)?;
                (timeout(START_LIMIT, errand.serve(pipes)).await, Some(process))
            }
            Transport::Http { url, headers } => (timeout(START_LIMIT, errand.serve(http(url, headers)?)).await, None),
        };
        let error = match started {
            Ok(Ok(service)) => return Ok(Self { service, process }),
            Ok(Err(ClientInitializeError::TransportError { error, .. })) => unreachable(&*error.error),
            Ok(Err(error)) => {
                Error::new(format!("It did not answer as an MCP server does: {:.300}.", error.to_string()), CHECK)
            }
            Err(_) => late(START_LIMIT),
        };
        Err(match transport {
            Transport::Http { url, .. } if Url::parse(url).is_ok_and(|url| url.path().ends_with("/sse")) => Error {
                next_step: "An address that ends in /sse is for the old SSE transport. Try the one that ends in /mcp.",
                ..error
            },
            _ => explained(error, process.as_ref()).await,
        })
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.service.is_transport_closed() && !self.process.as_ref().is_some_and(Process::has_ended)
    }

    pub(crate) async fn tools(&self) -> Result<Vec<Tool>, Error> {
        let offers_tools = self.service.peer_info().is_none_or(|info| info.capabilities.tools.is_some());
        if !offers_tools {
            return Ok(Vec::new());
        }
        Ok(self.within(START_LIMIT, self.service.list_all_tools_with_max_pages(MOST_PAGES)).await?.items)
    }

    /// Dropping this future tells the server to stop. After an error, the connection is of no further use.
    pub(crate) async fn call(
        &self,
        tool: &str,
        arguments: Map<String, Value>,
        limit: Duration,
    ) -> Result<Reply, Error> {
        let request = CallToolRequest::new(CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments));
        let calling = async {
            let sent = self.service.send_cancellable_request(request.into(), PeerRequestOptions::no_options()).await?;
            let mut pending = Pending { peer: sent.peer.clone(), request: Some(sent.id.clone()) };
            let response = sent.await_response().await;
            pending.request = None;
            match response {
                Ok(ServerResult::CallToolResult(result)) => Ok(Reply::of(result)),
                Ok(_) => Err(ServiceError::UnexpectedResponse),
                Err(ServiceError::McpError(error)) => {
                    Ok(Reply { text: error.message.into(), image: None, is_error: true })
                }
                Err(error) => Err(error),
            }
        };
        self.within(limit, calling).await
    }

    pub(crate) async fn close(&self) {
        self.service.cancellation_token().cancel();
        if let Some(process) = &self.process {
            process.end().await;
        }
    }

    async fn within<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = Result<T, ServiceError>>,
    ) -> Result<T, Error> {
        self.process.iter().for_each(Process::renew_allowance);
        let error = match timeout(limit, work).await {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(ServiceError::TransportSend(error))) => unreachable(&*error.error),
            Ok(Err(ServiceError::TransportClosed)) => Error::new("It closed the connection.", CHECK),
            Ok(Err(ServiceError::ResponseTooLarge { .. })) => {
                Error::new("Its answer is over the limit of 16 MB.", "Ask for less.")
            }
            Ok(Err(error)) => Error::new(format!("Its answer cannot be used: {:.300}.", error.to_string()), CHECK),
            Err(_) => late(limit),
        };
        Err(explained(error, self.process.as_ref()).await)
    }
}

/// A request that is cancelled at the server if this is dropped first.
struct Pending {
    peer: Peer<RoleClient>,
    request: Option<RequestId>,
}

impl Drop for Pending {
    fn drop(&mut self) {
        if let (Some(request), Ok(runtime)) = (self.request.take(), tokio::runtime::Handle::try_current()) {
            let peer = self.peer.clone();
            runtime.spawn(
                async move { peer.notify_cancelled(CancelledNotificationParam::new(Some(request), None)).await },
            );
        }
    }
}

fn http(
    url: &str,
    headers: &BTreeMap<String, String>,
) -> Result<StreamableHttpClientTransport<reqwest::Client>, Error> {
    // A redirect would take the headers, and so the keys, to an address that the person did not choose.
    let mut client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    let is_local = |url: Url| match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        _ => url.domain().is_some_and(|name| name.rsplit('.').next() == Some("localhost")),
    };
    if Url::parse(url).is_ok_and(is_local) {
        client = client.no_proxy();
    }
    let client = client.connect_timeout(CONNECT_LIMIT).user_agent(concat!("Errand/", env!("CARGO_PKG_VERSION")));
    let header = |(name, value): (&String, &String)| {
        Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
    };
    let config =
        StreamableHttpClientTransportConfig::with_uri(url).custom_headers(headers.iter().filter_map(header).collect());
    Ok(StreamableHttpClientTransport::with_client(client.build().map_err(|error| unreachable(&error))?, config))
}

fn late(limit: Duration) -> Error {
    Error::new(format!("It did not answer within {} s.", limit.as_secs()), "Try again later.")
}

fn unreachable(error: &(dyn std::error::Error + 'static)) -> Error {
    use StreamableHttpError::{AuthRequired, Client, HttpStatus, InsufficientScope, UnexpectedServerResponse};
    let status = match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(Client(error)) => return unreachable(error),
        Some(AuthRequired(_)) => Some(401),
        Some(InsufficientScope(_)) => Some(403),
        Some(HttpStatus(error)) => Some(error.status),
        Some(UnexpectedServerResponse(text)) => text.strip_prefix("HTTP ").and_then(|rest| rest.get(..3)?.parse().ok()),
        _ => None,
    };
    match (status, error.source()) {
        (Some(status @ (401 | 403)), _) => Error::new(
            format!("It refused to let Errand in (HTTP {status})."),
            r#"Give it a valid key under "headers". Errand cannot sign in to a server through OAuth."#,
        ),
        (Some(300..=399), _) => Error::new(
            "It redirects to another address, which Errand does not follow.",
            "Give its exact address, with or without a last slash.",
        ),
        (Some(status), _) => Error::new(format!("It answered with HTTP {status}."), "Check its address."),
        (None, Some(source)) => unreachable(source),
        (None, None) => Error::new(
            format!("It could not be reached: {:.300}.", error.to_string()),
            "Check its address, and that it is running.",
        ),
    }
}

/// A process that has ended explains a failure better than the broken connection does.
async fn explained(mut error: Error, process: Option<&Process>) -> Error {
    let Some(process) = process else { return error };
    if let Some(fate) = process.fate().await {
        error = Error::new(fate, CHECK);
    }
    error.cause.extend(process.last_words().map(|words| format!(" Its last words were: “{words}”")));
    error
}
