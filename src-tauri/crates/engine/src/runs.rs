//! Putting a run and its subagents together from the settings, and seeing it through in a task of its own.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{Audience, Crew, Gate, History, Meter, RESEARCH, Run, Sight, Toolbox, run_to_end};
use errand_protocol::{Entry, EntryBody, Error, ErrorCode, Limits, ModelChoice, Settings, ThreadId};
use errand_store::Claim;
use jiff::tz::TimeZone;

use crate::desk::Desk;
use crate::guard::DeskGuard;
use crate::log::OwnedLog;
use crate::settings::Connected;
use crate::sign_ins::Depth;
use crate::surroundings::Scene;
use crate::toolkit::{room_of, sight_of};
use crate::{Engine, Shared};

/// What the agents of one run have in common.
struct Team {
    engine: Engine,
    thread: ThreadId,
    settings: Settings,
    connected: Connected,
    meter: Arc<Meter>,
    research: bool,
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

    /// The model in Settings with no subagents, for a step of a routine.
    pub(crate) async fn lone_run(&self, thread: &ThreadId, desk: &Arc<Desk>, settings: Settings) -> Result<Run, Error> {
        let (connected, meter) =
            (self.0.configuration.connect(None).await?, Arc::new(Meter::new(limits_of(&settings))));
        let team = Team { engine: self.clone(), thread: thread.clone(), settings, connected, meter, research: false };
        Ok(team.run(None, desk, &team.connected))
    }

    /// `entries` is the whole log, in which the run has been started.
    pub(crate) fn spawn_run(&self, thread: &ThreadId, claim: Claim, entries: Vec<Entry>, settings: Settings) {
        let history = History::new(&entries);
        let (choice, research) = (history.choice().cloned(), history.mode().research);
        let desk = self.0.browsers.prepare(thread, history.profile(), &settings.browser);
        let (in_use, log) = (desk.use_for_run(), OwnedLog::new(self, thread, claim));
        let (engine, thread) = (self.clone(), thread.clone());
        self.0.runs.spawn(async move {
            let run = async {
                desk.holdings.lock().await.retry_failed();
                if let Some(profile) = &desk.profile {
                    engine.prepare_profile(profile).await?;
                }
                let connected = engine.0.configuration.connect(choice.as_ref()).await?;
                let meter = Arc::new(Meter::new(limits_of(&settings)));
                let team =
                    Team { engine: engine.clone(), thread: thread.clone(), settings, connected, meter, research };
                let run = team.run(None, &desk, &team.connected);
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
    fn run(&self, subagent: Option<u32>, desk: &Arc<Desk>, Connected { model, settings }: &Connected) -> Run {
        let Self { engine, thread, research, .. } = self;
        let settings = Settings { model: settings.clone(), ..self.settings.clone() };
        let (sight, room) = (sight_of(&settings), room_of(&settings));
        let tools = [engine.agent_tools(&thread.of_agent(subagent), desk, &settings), engine.server_tools()].concat();
        let tools = Toolbox::new(tools, &settings.disabled_tools);
        let tools = if room.is_compact() { tools.compact() } else { tools };
        let tools = if *research { tools.offering(RESEARCH) } else { tools };
        let guard = DeskGuard::new(engine, desk, room, Some(model.clone()));
        let preamble = [engine.skills_preamble(room), engine.memory_preamble(room)];
        Run {
            gate: Gate { tools: tools.with_loader(), guard, audience: Audience::Log, room },
            model: model.clone(),
            price: settings.model.prices.get(&settings.model.name).copied().unwrap_or_default(),
            sight,
            room,
            research: *research,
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
        let own = self.settings.model.subagent.as_ref().map(|choice| &choice.name);
        Start { model: own.unwrap_or(&self.connected.settings.name), browser_closed: true, ..Start::default() }.entry()
    }

    /// Even in a persistent profile a subagent gets a context of its own, with only the kept sign-ins.
    async fn enlist(&self, agent: u32) -> Result<Run, Error> {
        let Shared { configuration, browsers, .. } = &*self.engine.0;
        let connected = match &self.settings.model.subagent {
            Some(choice) => configuration.connect(Some(choice)).await?,
            None => self.connected.clone(),
        };
        let desk = browsers.prepare(&self.thread.of_agent(Some(agent)), None, &self.settings.browser);
        Ok(self.run(Some(agent), &desk, &connected))
    }
}

/// What a run's first entry says.
#[derive(Default)]
pub(crate) struct Start<'a> {
    pub(crate) model: &'a str,
    pub(crate) choice: Option<ModelChoice>,
    pub(crate) browser_closed: bool,
    pub(crate) profile: Option<String>,
    pub(crate) limits: Option<Limits>,
}

impl Start<'_> {
    pub(crate) fn entry(self) -> EntryBody {
        let Self { model, choice, browser_closed, profile, limits } = self;
        let model = choice.as_ref().map_or(model, |choice| &choice.name).to_owned();
        let time_zone = TimeZone::system().iana_name().unwrap_or("UTC").to_owned();
        EntryBody::RunStarted { model, time_zone, browser_closed, profile, limits, choice }
    }
}

pub(crate) fn limits_of(settings: &Settings) -> Limits {
    Limits { steps: settings.max_steps, minutes: settings.max_minutes, cost: settings.max_cost }
}
