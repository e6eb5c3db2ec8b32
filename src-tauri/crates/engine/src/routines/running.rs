//! A routine's run: a thread of its own, with the same gate, log and live view as any other.

use std::path::Path;
use std::sync::Arc;

use errand_agent::{Audience, Cutoff, Gate, History, Journal, Room, Toolbox, question_tools};
use errand_files::Workspace;
use errand_protocol::{
    Answer, Attachment, Card, Entry, EntryBody, Error, ErrorCode, Event, Launch, Question, Repair, RoutineResult,
    RunStatus, Settings, ThreadId, Trigger, Values,
};
use errand_routines::{Ending, Outputs, Replay, Routine, Stage, Terms};
use errand_store::Claim;
use errand_tools::files::present;

use super::{Proposal, Standing, today};
use crate::desk::Desk;
use crate::guard::DeskGuard;
use crate::log::OwnedLog;
use crate::runs::Start;
use crate::sign_ins::Depth;
use crate::surroundings::Scene;
use crate::toolkit::Caller;
use crate::{Engine, files};

/// Stands for the model's name in the log.
pub(crate) const ROUTINE: &str = "Routine";

/// All that is read before a run's first step.
struct Plan {
    routine: Routine,
    text: String,
    standing: Standing,
    /// With each file's path in the thread's folder.
    values: Values,
}

impl Engine {
    /// `thread` is a new id. An unattended run's browser is released when it ends.
    pub(crate) async fn start_routine(&self, thread: ThreadId, launch: Launch) -> Result<ThreadId, Error> {
        let (settings, (name, routine)) = (self.settings_for_run()?, self.read_routine(&launch.name)?);
        let (values, Standing { permits, profile, .. }) =
            (routine.values(&launch.values, today())?, self.standing(&name)?);
        let started = Start { model: ROUTINE, browser_closed: true, profile, ..Start::default() }.entry();
        let begun = EntryBody::RoutineStarted {
            launch: Launch { name: name.clone(), values, ..launch },
            task: routine.task,
            permits,
        };
        let (claim, entries) = self.create(&thread, &name, |writer| {
            let busy = || Error::new(ErrorCode::Internal, "That thread is in use.", "Try again.");
            Ok((writer.claim()?.ok_or_else(busy)?, writer.append([begun, started])?))
        })?;
        self.spawn_routine(&thread, claim, entries, settings);
        Ok(thread)
    }

    /// `entries` is the whole log, in which the run has been started. One that is carried on begins again.
    pub(crate) fn spawn_routine(&self, thread: &ThreadId, claim: Claim, entries: Vec<Entry>, settings: Settings) {
        let history = History::new(&entries);
        let Some((launch, deeds)) = history.routine().map(|(launch, deeds)| (launch.clone(), deeds)) else { return };
        let desk = self.0.browsers.prepare(thread, history.profile(), &settings.browser);
        let (in_use, log) = (desk.use_for_run(), OwnedLog::new(self, thread, claim));
        let (engine, thread) = (self.clone(), thread.clone());
        self.0.runs.spawn(async move {
            let mut journal = Journal::new(log.clone(), &entries);
            let ended = match engine.plan(&thread, &launch, deeds, &entries, &desk, &mut journal).await {
                Ok(plan) => {
                    let late_approval = late_answer(&entries).and_then(|(question, _)| question.card.clone());
                    let run = RoutineRun { engine: &engine, thread: &thread, launch: &launch, desk: &desk };
                    run.replay(plan, journal, settings, late_approval, &log).await
                }
                Err(error) => journal.finish(RunStatus::Failed, Some(error)),
            };
            if let Err(error) = ended {
                engine.0.lost_run.send_replace(Some(error));
            }
            drop(in_use);
            match launch.trigger {
                Trigger::Person => desk.exchange(Depth::Everything).await,
                Trigger::Schedule | Trigger::Batch => engine.0.browsers.release(&thread).await,
            }
        });
    }

    async fn plan(
        &self,
        thread: &ThreadId,
        launch: &Launch,
        deeds: u32,
        entries: &[Entry],
        desk: &Desk,
        journal: &mut Journal,
    ) -> Result<Plan, Error> {
        if deeds > 0 {
            return Err(has_acted());
        } else if let Some((question, Answer::Denied)) = late_answer(entries) {
            return Err(Error::new(ErrorCode::RoutineStopped, format!("This was not approved: {}", question.text), ""));
        }
        let (text, standing) = (self.shelf().read(&self.shelf().find(&launch.name)?)?, self.standing(&launch.name)?);
        let routine = Routine::parse(&text)?;
        let mut values = routine.values(&launch.values, today())?;
        if entries.iter().any(|entry| matches!(entry.body, EntryBody::RunFinished { .. })) {
            let (launch, task, permits) = (launch.clone(), routine.task.clone(), standing.permits.clone());
            journal.note(vec![EntryBody::RoutineStarted { launch, task, permits }])?;
        }
        for name in routine.file_parameters() {
            let path = values.remove(name).unwrap_or_default();
            let attached = files::attach(self.workspace(thread)?, vec![Attachment::Path { path }]).await?;
            values.extend(attached.into_iter().map(|file| (name.to_owned(), file.path)));
        }
        self.serve_practice_shop_for(&routine.sites()).await?;
        desk.holdings.lock().await.retry_failed();
        if let Some(profile) = &desk.profile {
            self.prepare_profile(profile).await?;
        }
        Ok(Plan { routine, text, standing, values })
    }
}

pub(crate) fn has_acted() -> Error {
    let cause =
        "This run has done something consequential already, and a routine can only start again from its first step.";
    Error::new(ErrorCode::RoutineStopped, cause, "Check what was done, then start a new run if you want one.")
}

/// The answer that has started this run, to a question of the one before.
fn late_answer(entries: &[Entry]) -> Option<(&Question, &Answer)> {
    let mut since_last_run =
        entries.iter().rev().take_while(|entry| !matches!(entry.body, EntryBody::RunFinished { .. }));
    let (seq, answer) = since_last_run.find_map(|entry| match &entry.body {
        EntryBody::QuestionAnswered { question, answer } => Some((*question, answer)),
        _ => None,
    })?;
    let EntryBody::QuestionAsked(question) = &entries.iter().find(|entry| entry.seq == seq)?.body else { return None };
    Some((question, answer))
}

struct RoutineRun<'a> {
    engine: &'a Engine,
    thread: &'a ThreadId,
    launch: &'a Launch,
    desk: &'a Arc<Desk>,
}

impl RoutineRun<'_> {
    /// An error means that the end could not be logged.
    async fn replay(
        &self,
        plan: Plan,
        journal: Journal,
        mut settings: Settings,
        late_approval: Option<Card>,
        log: &OwnedLog,
    ) -> Result<(), Error> {
        let Self { engine, thread, launch, .. } = *self;
        let Plan { routine, text, standing, values } = plan;
        settings.output_folder = standing.folder.or(settings.output_folder);
        let permits = engine.clone();
        let terms = Terms {
            name: launch.name.clone(),
            sites: routine.sites(),
            dry_run: launch.dry_run,
            approved: launch.approved,
            ceiling: standing.ceiling,
            permits: Box::new(move || permits.lasting_permits()),
            late_approval: late_approval.into(),
        };
        let (workspace, steps) = (Workspace::new(engine.0.store.folder(thread)), routine.clone());
        let mut replay = Replay::new(self.stage(journal, &settings, workspace.clone()), terms, values);
        let ending = tokio::select! {
            biased;
            interruption = log.interruption() => Err(interruption),
            ending = replay.run(steps) => Ok(ending),
        };
        let mut outputs = std::mem::take(&mut replay.outputs);
        let repaired = matches!(ending, Ok(Ending::Done(_))) && !outputs.changes.is_empty();
        if let Ok(Ending::Done(mended)) = &ending
            && repaired
        {
            let repair = Repair { thread: thread.clone(), changes: std::mem::take(&mut outputs.changes) };
            let proposal = Proposal { repair, before: text, after: mended.to_text() };
            engine.change_standing(&launch.name, |standing| standing.repair = Some(proposal))?;
            engine.0.feed.send(&Event::RoutinesChanged);
        }
        // Catches up with what a model logged.
        replay.journal.note(Vec::new())?;
        let deeds = replay.journal.history().routine().map_or(0, |(_, deeds)| deeds);
        let folder = settings.output_folder.clone();
        let is_whole = matches!(ending, Ok(Ending::Done(_)));
        let result = RoutineResult { deeds, repaired, ..RoutineResult::default() };
        let closing = files::blocking(move || {
            Ok(closing_entries(outputs, result, is_whole, &workspace, folder.as_deref().map(Path::new)))
        })
        .await?;
        match ending {
            Err(interruption) => replay.journal.interrupt(interruption, closing),
            Ok(ending) => {
                let error = if let Ending::Failed(error) = ending { Some(error) } else { None };
                replay.journal.close_calls(Cutoff::RunEnded)?;
                replay.journal.note(closing)?;
                replay.journal.finish(if error.is_some() { RunStatus::Failed } else { RunStatus::Done }, error)
            }
        }
    }

    fn stage(&self, journal: Journal, settings: &Settings, workspace: Workspace) -> Stage {
        let Self { engine, thread, desk, .. } = *self;
        let tools =
            [engine.toolkit(thread, desk, settings, Caller::Routine), question_tools().into(), engine.server_tools()];
        let (tools, room) = (Toolbox::new(tools.concat(), &settings.disabled_tools), Room::default());
        let lender = (engine.clone(), thread.clone(), desk.clone(), settings.clone());
        Stage {
            gate: Gate { tools, guard: DeskGuard::new(engine, desk, room, None), audience: Audience::Log, room },
            journal,
            context: desk.context.clone(),
            workspace,
            surroundings: Box::new(Scene::new(engine, thread, None, desk, true)),
            model: Box::pin(async move { lender.0.lone_run(&lender.1, &lender.2, lender.3).await.map(Arc::new) }),
            today: today(),
        }
    }
}

/// Hands over the run's files, and says what it came to.
fn closing_entries(
    outputs: Outputs,
    mut result: RoutineResult,
    is_whole: bool,
    workspace: &Workspace,
    folder: Option<&Path>,
) -> Vec<EntryBody> {
    let Outputs { files, readings, mut notes, .. } = outputs;
    let mut entries = Vec::new();
    for path in &files {
        match present(workspace, folder, path).map(|mut output| output.records.pop()) {
            Ok(Some(EntryBody::FilePresented { file, copy })) => {
                let is_missed = folder.is_some() && copy.is_none();
                notes.extend(is_missed.then(|| format!("{} could not be copied to the routine's folder.", file.path)));
                result.files.push(
                    copy.clone().unwrap_or_else(|| workspace.folder().join(&file.path).to_string_lossy().into_owned()),
                );
                entries.push(EntryBody::FilePresented { file, copy });
            }
            _ => notes.push(format!("{path} is gone.")),
        }
    }
    let place = folder.map(|folder| format!(" in {}", folder.display())).unwrap_or_default();
    notes.extend(
        (!entries.is_empty())
            .then(|| format!("Saved {} file{}{place}.", entries.len(), if entries.len() == 1 { "" } else { "s" })),
    );
    notes.extend(result.repaired.then(|| "The model repaired the routine. Accept the change to keep it.".to_owned()));
    notes.extend((is_whole && notes.is_empty() && readings.is_empty()).then(|| "Every step was done.".to_owned()));
    let values = readings.iter().map(|reading| format!("{}: {}", reading.name.replace('_', " "), reading.text));
    let lines: Vec<_> = values.chain(notes).map(|line| errand_routines::as_markdown(&line)).collect();
    (result.answer, result.readings) = (lines.join("\n\n"), readings);
    entries.push(EntryBody::RoutineFinished(result));
    entries
}
