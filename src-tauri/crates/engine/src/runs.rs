//! Putting a run together from the settings, and seeing it through in a task of its own.

use std::path::PathBuf;

use errand_agent::{AnyTool, Gate, Observer, Progress, Run, Sight, Toolbox, question_tools};
use errand_browser::Context;
use errand_protocol::{Entry, EntryBody, Error, ErrorCode, Event, Settings, ThreadId, ToolInfo};
use errand_store::Claim;
use errand_tools::browser::Setup;
use jiff::tz::TimeZone;
use tokio::sync::watch;

use crate::log::OwnedLog;
use crate::{Engine, screenshots};

struct Announcer {
    engine: Engine,
    thread: ThreadId,
    steps: watch::Sender<String>,
}

impl Engine {
    pub(crate) fn settings_for_run(&self) -> Result<Settings, Error> {
        if self.0.closing.is_cancelled() {
            return Err(Error::new(ErrorCode::Interrupted, "Errand is closing.", "Open it again to carry on."));
        }
        let mut settings = self.0.configuration.settings()?;
        settings.approve = self.0.overrides.approve.unwrap_or(settings.approve);
        settings.max_steps = self.0.overrides.max_steps.unwrap_or(settings.max_steps);
        Ok(settings)
    }

    pub(crate) fn run_started(&self, thread: &ThreadId, model: &str) -> EntryBody {
        EntryBody::RunStarted {
            model: model.to_owned(),
            time_zone: TimeZone::system().iana_name().unwrap_or("UTC").to_owned(),
            browser_closed: self.0.browsers.state(thread).tabs.is_empty(),
        }
    }

    /// `entries` is the whole log, in which the run has been started.
    pub(crate) fn spawn_run(&self, thread: &ThreadId, claim: Claim, entries: Vec<Entry>, settings: Settings) {
        self.0.browsers.prepare(&settings.browser);
        let folder = self.0.store.folder(thread);
        let context = self.0.browsers.context(thread, folder.clone());
        let (steps, latest_step) = watch::channel(String::new());
        self.0.screenshots.spawn(screenshots::follow(self.clone(), thread.clone(), context.clone(), latest_step));

        let log = OwnedLog::new(self, thread, claim);
        let announcer = Announcer { engine: self.clone(), thread: thread.clone(), steps };
        self.0.runs.spawn(async move {
            let sight = sight_of(&settings);
            let tools = Toolbox::new(agent_tools(context, folder, sight), &settings.disabled_tools).with_loader();
            let gate = Gate { tools, approve: settings.approve, unattended: None };
            let run = Run { gate, sight, max_steps: settings.max_steps, observer: &announcer };
            let shared = &announcer.engine.0;
            if let Err(error) = run.to_end(log.clone(), entries, shared.configuration.model(), log.interruption()).await
            {
                shared.lost_run.send_replace(Some(error));
            }
        });
    }

    /// The tools that Settings can turn off.
    pub(crate) fn tool_list(&self) -> Result<Vec<ToolInfo>, Error> {
        let sight = sight_of(&self.0.configuration.settings()?);
        Ok(agent_tools(self.0.browsers.idle_context(), PathBuf::new(), sight).iter().map(AnyTool::info).collect())
    }
}

/// Visual mode is no use to a model that cannot see.
fn sight_of(settings: &Settings) -> Sight {
    match (settings.model.vision, settings.browser.visual_mode) {
        (false, _) => Sight::Text,
        (true, false) => Sight::TextAndImages,
        (true, true) => Sight::Images,
    }
}

fn agent_tools(context: Context, folder: PathBuf, sight: Sight) -> Vec<AnyTool> {
    let (vision, visual_mode) = (sight != Sight::Text, sight == Sight::Images);
    let mut tools =
        errand_tools::browser::tools(Setup { context, folder, upload_roots: Vec::new(), vision, visual_mode });
    tools.extend(question_tools());
    tools
}

impl Observer for Announcer {
    fn progress(&self, progress: Progress) {
        let thread = self.thread.clone();
        self.engine.0.feed.send(&match progress {
            Progress::Delta { kind, text } => Event::Delta { thread, kind, text },
            Progress::Retrying { error, attempt, delay } => {
                Event::Retrying { thread, error, attempt, delay_ms: delay.as_millis().try_into().unwrap_or(u64::MAX) }
            }
        });
    }

    fn page_touched(&self, call_id: &str) {
        self.steps.send_replace(call_id.to_owned());
    }
}
