//! Serving the practice shop, its login, and the sample routine.
//!
//! A home's shop keeps its port, so that routines recorded on it go on working. The process that serves it holds a
//! lock, which is how the others tell the shop from some other program on that port.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use errand_protocol::{Error, ErrorCode, Launch, Login, Permit, RoutinesRequest, ThreadId, Trigger, Values};
use errand_shop::{Design, PASSWORD, Shop, USERNAME};
use errand_vault::LoginSecrets;
use jiff::ZonedDateTime;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use crate::{Engine, new_id};

const SAMPLE_NAME: &str = "Practice shop orders";
const SAMPLE: &str = include_str!("sample.json");
pub(crate) const LOGIN_ID: &str = "practice-shop";
/// Every port that the shop has had, one a line, the present one last.
const PORTS: &str = "practice-shop.ports";
const SERVING: &str = "practice-shop.lock";
/// A process that is ending may give up its lock a moment before its port.
const PORT_RELEASE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct Practice {
    serving: Mutex<Option<AbortOnDropHandle<()>>>,
}

/// Where the shop is, and its public account.
#[derive(Clone, Debug, PartialEq)]
pub struct PracticeShop {
    pub origin: String,
    pub username: &'static str,
    pub password: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum IfTaken {
    Move,
    Fail,
}

impl Engine {
    /// Serves it until shutdown, unless a process on this home already does. It moves if its port has been taken.
    pub async fn serve_practice_shop(&self) -> Result<PracticeShop, Error> {
        let origin = origin(self.ensure_shop(IfTaken::Move).await?);
        Ok(PracticeShop { origin, username: USERNAME, password: PASSWORD })
    }

    pub(crate) async fn run_sample(&self) -> Result<ThreadId, Error> {
        let port = self.ensure_shop(IfTaken::Move).await?;
        let routines = self.routines(RoutinesRequest::Read).await?.routines;
        let saved = routines.into_iter().find(|routine| routine.name.eq_ignore_ascii_case(SAMPLE_NAME));
        let saved = saved.map(|routine| routine.text);
        let text = saved.clone().unwrap_or_else(|| SAMPLE.replace("ORIGIN", &origin(port)).replace("USER", USERNAME));
        let text =
            ports(self.0.store.home())?.into_iter().fold(text, |text, old| text.replace(&site(old), &site(port)));
        if saved.as_ref() != Some(&text) {
            let permits = vec![Permit::Site { site: site(port) }, Permit::Login { login: LOGIN_ID.to_owned() }];
            self.install_routine(SAMPLE_NAME, &text, permits)?;
        }
        let (name, values) = (SAMPLE_NAME.to_owned(), Values::new());
        let launch = Launch { name, values, dry_run: false, trigger: Trigger::Person, approved: false };
        self.start_routine(ThreadId(new_id()), launch).await
    }

    /// Before a routine that works on these sites runs.
    pub(crate) async fn serve_practice_shop_for(&self, sites: &[String]) -> Result<(), Error> {
        // A file that cannot be read must not stop the routines that have nothing to do with the shop.
        let ports = ports(self.0.store.home()).unwrap_or_default();
        match (ports.iter().rfind(|port| sites.contains(&site(**port))), ports.last()) {
            (Some(used), Some(present)) if used == present => self.ensure_shop(IfTaken::Fail).await.map(drop),
            (Some(&used), Some(&present)) => Err(Error::new(
                ErrorCode::NotFound,
                format!("The practice shop has moved from {} to {}.", site(used), site(present)),
                "Record the routine again, or change the address in its file.",
            )),
            _ => Ok(()),
        }
    }

    /// Returns its port.
    async fn ensure_shop(&self, if_taken: IfTaken) -> Result<u16, Error> {
        let home = self.0.store.home();
        let failed = |error: io::Error| cannot_serve(home, &error);
        // One process at a time decides who serves, and where.
        let setup = open(&home.join(PORTS)).map_err(failed)?;
        let _setup = tokio::task::spawn_blocking(move || setup.lock().map(|()| setup))
            .await
            .unwrap_or_else(|error| Err(error.into()))
            .map_err(failed)?;
        let remembered = ports(home)?.pop();
        if let Some(port) = remembered.filter(|_| is_served(home)) {
            return Ok(port);
        }
        let shop = match (start_at(remembered.unwrap_or(0)).await, remembered) {
            (Err(_), Some(_)) if if_taken == IfTaken::Move => start_at(0).await,
            (Err(error), Some(port)) if error.kind() == ErrorKind::AddrInUse => return Err(taken(port)),
            (started, _) => started,
        };
        let shop = shop.map_err(failed)?;
        let port = shop.port();
        if remembered != Some(port) {
            open(&home.join(PORTS)).and_then(|mut file| writeln!(file, "{port}")).map_err(failed)?;
        }
        // Only a passing `is_served` can be in the way.
        let lock = open(&home.join(SERVING)).and_then(|file| file.lock().map(|()| file)).map_err(failed)?;
        let closing = self.0.closing.clone();
        let serving = tokio::spawn(async move {
            closing.cancelled().await;
            drop((lock, shop));
        });
        *self.0.practice.serving.lock() = Some(AbortOnDropHandle::new(serving));
        Ok(port)
    }
}

/// It is offered only on the shop's own pages, and only while it is Errand that serves them.
pub(crate) fn login(home: &Path, page: &str) -> Option<Login> {
    let origin = origin(ports(home).ok()?.pop()?);
    let is_there = Url::parse(page).is_ok_and(|page| page.origin().ascii_serialization() == origin);
    (is_there && is_served(home)).then(|| Login {
        id: LOGIN_ID.to_owned(),
        origins: vec![origin],
        username: USERNAME.to_owned(),
        has_totp: false,
        stay_signed_in: false,
    })
}

pub(crate) fn secrets() -> LoginSecrets {
    LoginSecrets { password: PASSWORD.into(), seed: None }
}

async fn start_at(port: u16) -> io::Result<Shop> {
    let start = || Shop::start(port, Design::default(), ZonedDateTime::now().date());
    match start().await {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            tokio::time::sleep(PORT_RELEASE).await;
            start().await
        }
        started => started,
    }
}

fn is_served(home: &Path) -> bool {
    File::open(home.join(SERVING)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn ports(home: &Path) -> Result<Vec<u16>, Error> {
    match fs::read_to_string(home.join(PORTS)) {
        Ok(text) => Ok(text.lines().filter_map(|line| line.trim().parse().ok()).collect()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(cannot_serve(home, &error)),
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)
}

fn site(port: u16) -> String {
    format!("127.0.0.1:{port}")
}

fn origin(port: u16) -> String {
    format!("http://{}", site(port))
}

fn taken(port: u16) -> Error {
    Error::new(
        ErrorCode::NotConfigured,
        format!("Another program has taken port {port}, where the practice shop is served."),
        "Close that program and try again, or run the sample routine, which moves the shop to another port.",
    )
}

fn cannot_serve(home: &Path, error: &io::Error) -> Error {
    Error::new(
        ErrorCode::Storage,
        format!("The practice shop could not be started: {error}."),
        format!("Check that Errand may listen on 127.0.0.1 and write to {}.", home.display()),
    )
}
