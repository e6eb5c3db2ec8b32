//! The wiring behind every shell: commands in, events out, and the lifetimes of runs and browsers between.
//!
//! All that one process has to tell another goes through the store, and a process treats its own commands no
//! differently. So the window can steer, answer and stop a run that the CLI owns by the code that it uses for its own.

mod accounts;
mod batches;
mod browser_download;
mod browsers;
mod commands;
mod desk;
mod doctor;
mod export;
mod feed;
mod files;
mod guard;
mod idleness;
mod input;
mod keyring;
mod log;
pub mod logbook;
mod logins;
mod memory;
mod practice;
mod previews;
mod recovery;
mod routines;
mod runs;
mod schedules;
mod screenshots;
mod servers;
mod session;
pub mod settings;
mod sign_ins;
mod skills;
mod surroundings;
mod takeover;
mod text;
mod toolkit;

use std::sync::Arc;
use std::time::Duration;

use errand_protocol::{ApproveMode, Error, ThreadId};
use errand_store::{Store, Writer};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use browsers::Browsers;
pub use doctor::{Check, diagnose};
pub use errand_agent::{CallResult, ToolSchema, automatic_answer};
pub use errand_browser::Frames;
pub use errand_vault::{LARGEST_EXPORT, origin_of};
pub use feed::Events;
use feed::Feed;
pub use practice::PracticeShop;
pub use session::ToolSession;
use settings::Configuration;
pub use settings::Environment;

/// How long a shutdown waits for the screenshot of a run's last step.
const LAST_SCREENSHOT: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Engine(Arc<Shared>);

/// Values for this process's runs that take the place of the saved settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    pub approve: Option<ApproveMode>,
    pub max_steps: Option<u32>,
    pub max_cost: Option<f64>,
}

struct Shared {
    store: Store,
    configuration: Configuration,
    overrides: Overrides,
    feed: Arc<Feed>,
    browsers: Browsers,
    memory: memory::Keeper,
    previews: previews::Previews,
    servers: servers::Servers,
    practice: practice::Practice,
    clock: schedules::Clock,
    runs: TaskTracker,
    screenshots: TaskTracker,
    closing: CancellationToken,
    lost_run: watch::Sender<Option<Error>>,
}

impl Engine {
    /// Must be called inside a tokio runtime. Starts no browser.
    pub fn open(environment: Environment) -> Result<Self, Error> {
        Self::open_with(environment, Overrides::default())
    }

    pub fn open_with(environment: Environment, overrides: Overrides) -> Result<Self, Error> {
        let store = Store::open(&environment.home()?)?;
        let configuration = Configuration::new(environment, store.clone());
        let feed = Arc::new(Feed::new(store.cursor()?));
        let engine = Self(Arc::new(Shared {
            // Each run applies the settings in force, and reports what is wrong with them.
            browsers: Browsers::new(configuration.clone(), store.clone(), feed.clone()),
            memory: memory::Keeper::new(store.home()),
            store,
            configuration,
            overrides,
            feed,
            previews: previews::Previews::default(),
            servers: servers::Servers::default(),
            practice: practice::Practice::default(),
            clock: schedules::Clock::default(),
            runs: TaskTracker::new(),
            screenshots: TaskTracker::new(),
            closing: CancellationToken::new(),
            lost_run: watch::Sender::new(None),
        }));
        // One unreadable thread must not lock the person out of the others. Opening that one reports it.
        let _ = engine.recover();
        tokio::spawn(recovery::watch_other_processes(Arc::downgrade(&engine.0)));
        Ok(engine)
    }

    /// Whether shutting down would cut off work of this process's.
    pub fn has_runs(&self) -> bool {
        !self.0.runs.is_empty()
    }

    pub fn subscribe(&self) -> Events {
        self.0.feed.subscribe()
    }

    /// The thread's live view, as JPEGs. It streams only while the value is held.
    pub fn watch(&self, thread: &ThreadId) -> Result<Frames, Error> {
        Ok(self.desk_of(thread)?.0.context.watch())
    }

    /// Resolves if a run has ended without being able to log that, so that no `RunFinished` is coming.
    pub async fn lost_run(&self) -> Error {
        let mut lost = self.0.lost_run.subscribe();
        loop {
            if let Some(error) = lost.borrow_and_update().clone() {
                return error;
            }
            // The sender lives as long as `self`.
            let _ = lost.changed().await;
        }
    }

    /// Ends this process's runs and its Chromium. A pending question stays pending.
    pub async fn shutdown(&self) {
        let Shared { closing, runs, screenshots, browsers, servers, feed, .. } = &*self.0;
        closing.cancel();
        runs.close();
        runs.wait().await;
        screenshots.close();
        let _ = tokio::time::timeout(LAST_SCREENSHOT, screenshots.wait()).await;
        tokio::join!(browsers.shutdown(), servers.shutdown());
        feed.close();
    }

    fn write<T>(&self, thread: &ThreadId, write: impl FnOnce(&Writer) -> Result<T, Error>) -> Result<T, Error> {
        self.0.store.write(thread, write).inspect(|_| drop(self.announce()))
    }

    fn create<T>(
        &self,
        thread: &ThreadId,
        title: &str,
        write: impl FnOnce(&Writer) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.0.store.create(thread, title, write).inspect(|_| drop(self.announce()))
    }

    /// After a failure the same changes are announced by the next call.
    fn announce(&self) -> Result<(), Error> {
        self.0.feed.catch_up(&self.0.store)?.iter().for_each(|deleted| self.0.browsers.discard(deleted));
        Ok(())
    }
}

/// Twelve random hex digits: short enough to type, and safe as a file's name.
fn new_id() -> String {
    format!("{:.12}", uuid::Uuid::new_v4().simple().to_string())
}
