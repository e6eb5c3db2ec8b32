//! Putting a run together from the settings, and seeing it through in a task of its own.

use std::sync::Arc;
use std::time::Duration;

use errand_agent::{AnyTool, Audience, Budget, Gate, History, Observer, Progress, Run, Sight, Toolbox, question_tools};
use errand_protocol::{Entry, EntryBody, Error, ErrorCode, Event, Settings, ThreadId, ToolInfo};
use errand_store::Claim;
use jiff::tz::TimeZone;
use tokio::sync::watch;

use crate::desk::Desk;
use crate::guard::DeskGuard;
use crate::log::OwnedLog;
use crate::sign_ins::Depth;
use crate::toolkit::Caller;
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
        settings.max_steps = self.0.overrides.max_steps.unwrap_or(settings.max_steps);
        settings.max_cost = self.0.overrides.max_cost.or(settings.max_cost);
        Ok(settings)
    }

    /// `entries` is the whole log, in which the run has been started.
    pub(crate) fn spawn_run(&self, thread: &ThreadId, claim: Claim, entries: Vec<Entry>, settings: Settings) {
        let desk = self.0.browsers.prepare(thread, History::new(&entries).profile(), &settings.browser);
        let in_use = desk.use_for_run();
        let (steps, latest_step) = watch::channel(String::new());
        self.0.screenshots.spawn(screenshots::follow(self.clone(), thread.clone(), desk.context.clone(), latest_step));

        let log = OwnedLog::new(self, thread, claim);
        let announcer = Announcer { engine: self.clone(), thread: thread.clone(), steps };
        self.0.runs.spawn(async move {
            let (engine, sight) = (&announcer.engine, sight_of(&settings));
            let tools = Toolbox::new(engine.agent_tools(&announcer.thread, &desk, &settings), &settings.disabled_tools)
                .with_loader();
            let gate = Gate { tools, guard: DeskGuard::new(engine, &desk), audience: Audience::Log };
            let run = Run { gate, sight, budget: budget_of(&settings), observer: &announcer };
            let model = async {
                desk.holdings.lock().await.retry_failed();
                if let Some(profile) = &desk.profile {
                    engine.prepare_profile(profile).await?;
                }
                engine.0.configuration.model().await
            };
            if let Err(error) = run.to_end(log.clone(), entries, model, log.interruption()).await {
                engine.0.lost_run.send_replace(Some(error));
            }
            drop(in_use);
            desk.exchange(Depth::Everything).await;
        });
    }

    /// The tools that Settings can turn off.
    pub(crate) fn tool_list(&self) -> Result<Vec<ToolInfo>, Error> {
        let (nobody, desk) = (ThreadId(String::new()), self.0.browsers.idle_desk());
        Ok(self.agent_tools(&nobody, &desk, &self.0.configuration.settings()?).iter().map(AnyTool::info).collect())
    }

    fn agent_tools(&self, thread: &ThreadId, desk: &Arc<Desk>, settings: &Settings) -> Vec<AnyTool> {
        let mut tools = self.toolkit(thread, desk, settings, Caller::Model(sight_of(settings)));
        tools.extend(question_tools());
        tools
    }
}

pub(crate) fn run_started(model: &str, browser_closed: bool, profile: Option<String>) -> EntryBody {
    let time_zone = TimeZone::system().iana_name().unwrap_or("UTC").to_owned();
    EntryBody::RunStarted { model: model.to_owned(), time_zone, browser_closed, profile }
}

fn budget_of(settings: &Settings) -> Budget {
    Budget {
        steps: settings.max_steps,
        time: Duration::try_from_secs_f64(settings.max_minutes * 60.0).unwrap_or_default(),
        cost: settings.max_cost,
        price: settings.model.prices.get(&settings.model.name).copied().unwrap_or_default(),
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
