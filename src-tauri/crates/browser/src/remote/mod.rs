//! Browsers that Errand did not start. A context has a connection of its own to one, for as long as it is open.

mod browserbase;
mod carry;
mod guest;
mod socket;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::GetVersionParams;
use chromiumoxide::cdp::browser_protocol::target::SetDiscoverTargetsParams;
use tokio::time::timeout;

use self::browserbase::Lease;
pub(crate) use self::guest::Guest;
use crate::browser::{Host, Running, attach_paused, route, targets_of};
use crate::cdp::{Peer, Session};
use crate::context::Inner;
use crate::events::Event;
use crate::{Context, Error, Options, Result, Sealed, intercept};

/// Long enough for a grid to start a browser, or for the person to answer Chrome's question whether to allow this.
const ATTACH_PATIENCE: Duration = Duration::from_secs(60);
const FAREWELL_PATIENCE: Duration = Duration::from_secs(3);
const SHORTEST_SILENCE: Duration = Duration::from_secs(3);
/// This computer's own temporary folder may not exist on the browser's, and its path may name the person.
const STAGING_PARENT: &str = "/tmp";

#[derive(Clone, Debug, PartialEq)]
pub enum Remote {
    /// One that is running, and that others may be using.
    Running { address: Sealed, keep: Keep },
    /// A session that is created for one context, and released when that closes.
    Browserbase { api: Sealed, project: Option<String> },
}

/// What a context uses of what is in a running browser already.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    Nothing,
    SignIns,
    /// The tab that is in front, and the sign-ins.
    Tab,
}

impl Remote {
    pub fn name(&self) -> &str {
        let (Self::Running { address, .. } | Self::Browserbase { api: address, .. }) = self;
        &address.name
    }

    pub fn keep(&self) -> Keep {
        match self {
            Self::Running { keep, .. } => *keep,
            Self::Browserbase { .. } => Keep::Nothing,
        }
    }

    fn unreachable(&self, reason: &str) -> Error {
        Error::Unreachable(format!("Errand could not connect to {}: {reason}.", self.name()))
    }
}

/// What a connection holds on to. Dropping it hangs up.
pub(crate) struct Attachment {
    pub(crate) remote: Remote,
    /// `None` in a browser that is this context's alone.
    pub(crate) guest: Option<Arc<Guest>>,
    /// Where downloads are to go, on the browser's computer.
    pub(crate) staging: PathBuf,
    root: Session,
    lease: Option<Lease>,
}

impl Attachment {
    pub(crate) async fn end(&self) {
        // Once this is answered, the orders to close Errand's tabs have arrived.
        let _ = timeout(FAREWELL_PATIENCE, self.root.send(GetVersionParams {})).await;
        self.root.hang_up();
        if let Some(lease) = &self.lease {
            lease.release().await;
        }
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        self.root.hang_up();
        // It is there if the browser is on this computer.
        let _ = std::fs::remove_dir_all(&self.staging);
    }
}

impl Context {
    /// Where it opens from now on. `None` is Errand's own browser. While it is open, it stays where it is.
    pub fn set_remote(&self, remote: Option<Remote>) {
        self.0.update(|state| state.wanted = remote);
    }

    /// The remote browser in which it is open, or in which it would open.
    pub fn remote(&self) -> Option<Remote> {
        self.0.read(|state| state.remote().cloned())
    }

    /// Whether its cookies are those of a browser that is not Errand's, and so are not Errand's to copy or erase.
    pub fn shares_sign_ins(&self) -> bool {
        self.remote().is_some_and(|remote| remote.keep() != Keep::Nothing)
    }
}

impl Remote {
    /// Connects, asks for the browser's name and version, and leaves.
    pub async fn version(&self, options: Options) -> Result<String> {
        let (running, version) = self.attach(Weak::new(), options).await?;
        running.end().await;
        Ok(version)
    }

    pub(crate) async fn attach(&self, context: Weak<Inner>, options: Options) -> Result<(Running, String)> {
        let (Self::Running { address, .. } | Self::Browserbase { api: address, .. }) = self;
        let access = (address.open)().await.map_err(Error::Unreachable)?;
        let (access, lease) = match self {
            Self::Running { .. } => (access, None),
            Self::Browserbase { project, .. } => {
                // A task of its own, so that a session is released even if nobody waits for it any more.
                let created = tokio::spawn(browserbase::create(access, project.clone(), options.viewport)).await;
                let created = created.map_err(|error| error.to_string()).and_then(|created| created);
                created.map(|(access, lease)| (access, Some(lease))).map_err(|reason| self.unreachable(&reason))?
            }
        };
        let guest = lease.is_none().then(Arc::<Guest>::default);
        let connected = timeout(ATTACH_PATIENCE, socket::connect(access)).await;
        let wire = match connected.unwrap_or_else(|_| Err("it gave no answer".to_owned())) {
            Ok(wire) => wire,
            Err(reason) => {
                if let Some(lease) = lease {
                    lease.release().await;
                }
                return Err(self.unreachable(&reason));
            }
        };
        let silence = (options.navigation_timeout / 3).max(SHORTEST_SILENCE);
        let (peer, doorman) = (Peer::Remote { name: self.name().to_owned(), silence }, guest.clone());
        let root =
            Session::connect(wire, peer, move |session, event| hear(&context, doorman.as_deref(), session, event));
        let staging = Path::new(STAGING_PARENT).join(format!("errand-downloads-{}", uuid::Uuid::new_v4().simple()));
        let attachment = Attachment { remote: self.clone(), guest, staging, root: root.clone(), lease };
        let running = Running { root, host: Host::Attached(attachment), started_with: options };
        match timeout(ATTACH_PATIENCE, begin(&running.root)).await {
            Ok(Ok(version)) => Ok((running, version)),
            _ => {
                running.end().await;
                Err(self.unreachable("it does not answer as a whole Chrome does, with control of its requests"))
            }
        }
    }
}

/// Each answer is awaited, since a browser whose requests cannot be held is not to be used.
async fn begin(root: &Session) -> Result<String> {
    let filter = Some(targets_of(&["page", "service_worker", "shared_worker"]));
    let (version, ..) = tokio::try_join!(
        root.send(GetVersionParams {}),
        root.send(intercept::begin()),
        root.send(SetDiscoverTargetsParams { discover: true, filter }),
        root.send(attach_paused(&["page"])),
    )?;
    Ok(version.product)
}

fn hear(context: &Weak<Inner>, guest: Option<&Guest>, session: &Session, event: &Event) {
    if guest.is_some_and(|guest| guest.lets_pass(session, event)) {
        return;
    }
    let is_linked_here = |context: &Arc<Inner>| context.link().is_ok_and(|(root, _)| root.shares_wire_with(session));
    route(context.upgrade().filter(is_linked_here).as_slice(), session, event);
}
