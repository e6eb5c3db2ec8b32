//! Putting a run and its subagents together from the settings, and seeing it through in a task of its own.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{Audience, Crew, Gate, History, Meter, Model, Room, Run, Sight, Toolbox, run_to_end};
use errand_protocol::{Entry, EntryBody, Error, ErrorCode, Limits, Settings, ThreadId};
use errand_store::Claim;
use jiff::tz::TimeZone;

use crate::Engine;
use crate::desk::Desk;
use crate::guard::DeskGuard;
use crate::log::OwnedLog;
use crate::sign_ins::Depth;
use crate::surroundings::Scene;
use crate::toolkit::sight_of;

/// What the agents of one run have in common.
#[derive(Clone)]
struct Team {
    engine: Engine,
    thread: ThreadId,
    settings: Settings,
    model: Arc<dyn Model>,
    meter: Arc<Meter>,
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
        let (in_use, log) = (desk.use_for_run(), OwnedLog::new(self, thread, claim));
        let (engine, thread) = (self.clone(), thread.clone());
        self.0.runs.spawn(async move {
            let run = async {
                desk.holdings.lock().await.retry_failed();
                if let Some(profile) = &desk.profile {
                    engine.prepare_profile(profile).await?;
                }
                let (model, meter) =
                    (engine.0.configuration.model().await?, Arc::new(Meter::new(limits_of(&settings))));
                let team = Team { engine: engine.clone(), thread: thread.clone(), settings, model, meter };
                let run = team.run(None, &desk);
                Ok(Run { crew: Some(Box::new(team)), ..run })
            };
            if let Err(error) = run_to_end(log.clone(), entries, run, log.interruption()).await {
                engine.0.lost_run.send_replace(Some(error));
            }
            drop(in_use);
            tokio::join!(desk.exchange(Depth::Everything), engine.after_run(&thread));
        });
    }
}

impl Team {
    fn run(&self, subagent: Option<u32>, desk: &Arc<Desk>) -> Run {
        let Self { engine, thread, settings, .. } = self;
        let (sight, room) = (sight_of(settings), Room::new(settings.model.context_tokens));
        let mut tools = engine.agent_tools(&thread.of_agent(subagent), desk, settings);
        tools.extend(engine.server_tools());
        let tools = Toolbox::new(tools, &settings.disabled_tools).with_loader();
        let preamble = [engine.skills_preamble(room), engine.memory_preamble(room)];
        Run {
            gate: Gate { tools, guard: DeskGuard::new(engine, desk, room), audience: Audience::Log, room },
            model: self.model.clone(),
            price: settings.model.prices.get(&settings.model.name).copied().unwrap_or_default(),
            sight,
            room,
            preamble: preamble.join("\n\n").trim().to_owned(),
            meter: self.meter.clone(),
            surroundings: Box::new(Scene::new(engine, thread, subagent, desk, sight != Sight::Images)),
            crew: None,
        }
    }
}

#[async_trait]
impl Crew for Team {
    fn most_at_once(&self) -> usize {
        self.settings.max_subagents as usize
    }

    fn run_started(&self) -> EntryBody {
        run_started(&self.settings.model.name, true, None, None)
    }

    /// Even in a persistent profile a subagent gets a context of its own, with only the kept sign-ins.
    async fn enlist(&self, agent: u32) -> Result<Run, Error> {
        let desk = self.engine.0.browsers.prepare(&self.thread.of_agent(Some(agent)), None, &self.settings.browser);
        Ok(self.run(Some(agent), &desk))
    }
}

pub(crate) fn run_started(
    model: &str,
    browser_closed: bool,
    profile: Option<String>,
    limits: Option<Limits>,
) -> EntryBody {
    let time_zone = TimeZone::system().iana_name().unwrap_or("UTC").to_owned();
    EntryBody::RunStarted { model: model.to_owned(), time_zone, browser_closed, profile, limits }
}

pub(crate) fn limits_of(settings: &Settings) -> Limits {
    Limits { steps: settings.max_steps, minutes: settings.max_minutes, cost: settings.max_cost }
}
