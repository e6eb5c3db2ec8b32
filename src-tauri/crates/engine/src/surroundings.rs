//! The world around one agent's loop: the shells that follow it, its browser and the thread's files.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{Progress, Surroundings};
use errand_browser::{Outcome, Sight};
use errand_protocol::{EntryBody, Event, ThreadId};
use errand_tools::files::present;
use tokio::sync::watch;

use crate::desk::Desk;
use crate::files::blocking;
use crate::{Engine, screenshots};

pub(crate) struct Scene {
    engine: Engine,
    thread: ThreadId,
    subagent: Option<u32>,
    desk: Arc<Desk>,
    /// The model is shown pages as text.
    reads_views: bool,
    steps: watch::Sender<String>,
    _in_use: Arc<()>,
}

impl Scene {
    pub(crate) fn new(
        engine: &Engine,
        thread: &ThreadId,
        subagent: Option<u32>,
        desk: &Arc<Desk>,
        reads_views: bool,
    ) -> Self {
        let (steps, latest_step) = watch::channel(String::new());
        let (engine, thread, desk) = (engine.clone(), thread.clone(), desk.clone());
        let follower = screenshots::follow(engine.clone(), thread.clone(), subagent, desk.context.clone(), latest_step);
        engine.0.screenshots.spawn(follower);
        Self { _in_use: desk.use_for_run(), engine, thread, subagent, desk, reads_views, steps }
    }
}

/// A thread's own browser stays open for the person, and a subagent's does not.
impl Drop for Scene {
    fn drop(&mut self) {
        if self.subagent.is_some() {
            self.engine.0.runs.spawn(self.engine.0.browsers.release(&self.thread.of_agent(self.subagent)));
        }
    }
}

#[async_trait]
impl Surroundings for Scene {
    fn progress(&self, progress: Progress) {
        let thread = self.thread.clone();
        self.engine.0.feed.send(&match progress {
            _ if self.subagent.is_some() => return,
            Progress::Delta { kind, text } => Event::Delta { thread, kind, text },
            Progress::Working { silence } => Event::Working { thread, seconds: silence.as_secs() },
            Progress::Retrying { error, attempt, delay } => {
                Event::Retrying { thread, error, attempt, delay_ms: delay.as_millis().try_into().unwrap_or(u64::MAX) }
            }
        });
    }

    fn page_touched(&self, call_id: &str) {
        self.steps.send_replace(call_id.to_owned());
    }

    async fn view(&self) -> Option<String> {
        let context = &self.desk.context;
        context.url().filter(|_| self.reads_views && !context.was_taken())?;
        Some(in_words(context.snapshot(None).await))
    }

    async fn retire_refs(&self, last: u64) {
        self.desk.context.retire_refs(last).await;
    }

    async fn reopen(&self, addresses: &[String]) -> String {
        let (mut lines, mut view) = (Vec::new(), None);
        for url in addresses.iter().filter_map(|address| address.parse().ok()) {
            match self.desk.context.open_tab(Some(&url)).await {
                Ok(outcome) => view = Some(in_words(Ok(outcome))),
                Err(error) => (lines, view) = ([lines, vec![error.to_string()]].concat(), None),
            }
        }
        let open = self.desk.context.status().borrow().tabs.len();
        lines.extend((open > 1).then(|| format!("{open} tabs are open, and the last is current.")));
        lines.extend(view.filter(|_| self.reads_views));
        lines.join("\n")
    }

    async fn list_files(&self) -> Vec<String> {
        let mut files = self.engine.list_files(&self.thread).await.unwrap_or_default();
        files.sort_by_key(|file| file.modified_at);
        files.into_iter().map(|file| file.path).collect()
    }

    async fn read_file(&self, path: &str) -> String {
        let read = async {
            let (workspace, path) = (self.engine.workspace(&self.thread)?, path.to_owned());
            blocking(move || errand_files::read::text(&path, &workspace.read(&path)?)).await
        };
        read.await.unwrap_or_else(|error| error.cause)
    }

    async fn present(&self, path: &str) -> Option<EntryBody> {
        let (workspace, path) = (self.engine.workspace(&self.thread).ok()?, path.to_owned());
        let output_folder = self.engine.0.configuration.settings().ok()?.output_folder.map(PathBuf::from);
        blocking(move || present(&workspace, output_folder.as_deref(), &path)).await.ok()?.records.pop()
    }
}

/// What a look at the whole page found.
pub(crate) fn in_words(look: errand_browser::Result<Outcome>) -> String {
    match look.map(|outcome| outcome.sight) {
        Ok(Sight::NewPage(view) | Sight::View(view)) => view,
        Ok(Sight::Dialog(dialog)) => format!("The page is waiting on {dialog}."),
        Ok(_) => "No tab is open.".to_owned(),
        Err(error) => error.to_string(),
    }
}
