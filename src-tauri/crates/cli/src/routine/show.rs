//! `errand routine list` and `errand routine show`.

use errand_engine::{Engine, Environment};
use errand_protocol::{
    Command, Error, Repair, Response, RoutineInfo, RoutineRun, RoutinesRequest, RunStatus, ScheduleInfo,
    SchedulesRequest, StepInfo, StepKind,
};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

use super::{is_called, routines};
use crate::{Exit, internal, output};

const LATEST_RUNS: usize = 5;

pub(super) async fn list(json: bool) -> Result<Exit, Error> {
    let engine = Engine::open(Environment::from_process())?;
    let (routines, schedules) = (routines(&engine, RoutinesRequest::Read).await?, schedules(&engine).await?);
    let width = routines.iter().map(|routine| routine.name.chars().count()).max().unwrap_or_default();
    for routine in &routines {
        let schedule = schedules.iter().find(|schedule| schedule.name == routine.name);
        let RoutineInfo { name, path, outline, fault, folder, ceiling, repair, last_run, .. } = routine;
        if json {
            output::json(&json!({
                "name": name, "path": path, "outline": outline, "fault": fault, "folder": folder, "ceiling": ceiling,
                "repair": repair, "last_run": last_run, "schedule": schedule,
            }));
            continue;
        }
        let standing = [
            Some(fault.as_ref().map_or(format!("{} steps", outline.steps.len()), |fault| fault.cause.clone())),
            schedule.map(|schedule| schedule.in_words.clone()),
            last_run.as_ref().map(|run| format!("last run {} {}", time(run.started_at), ending(run))),
            repair.as_ref().map(|_| "a repair is waiting".to_owned()),
        ];
        output::result(&format!("{name:width$}  {}", standing.into_iter().flatten().collect::<Vec<_>>().join(" · ")));
    }
    if routines.is_empty() {
        output::progress("There are no routines. Try `errand routine sample`, or save one with `errand routine save`.");
    }
    Ok(Exit::Done)
}

pub(super) async fn show(name: &str, json: bool) -> Result<Exit, Error> {
    let engine = Engine::open(Environment::from_process())?;
    let Response::ListRoutineRuns(runs) = engine.execute(Command::ListRoutineRuns { name: name.to_owned() }).await?
    else {
        return Err(internal(&"the engine listed no runs"));
    };
    let routine = routines(&engine, RoutinesRequest::Read).await?.into_iter().find(|routine| is_called(routine, name));
    let routine = routine.ok_or_else(|| internal(&"the routine has just been removed"))?;
    if json {
        output::result(routine.text.trim_end());
        return Ok(Exit::Done);
    } else if let Some(fault) = routine.fault {
        return Err(Error { next_step: format!("Correct {}.", routine.path), ..fault });
    }
    let mut parts = vec![in_words(&routine)];
    let schedule = schedules(&engine).await?.into_iter().find(|schedule| schedule.name == routine.name);
    let next =
        |schedule: &ScheduleInfo| schedule.next_run_at.map_or("paused".to_owned(), |at| format!("next {}", time(at)));
    parts.extend(schedule.map(|schedule| format!("Schedule: {} ({})", schedule.in_words, next(&schedule))));
    parts.extend(routine.repair.as_ref().map(repair_in_words));
    let line = |run: &RoutineRun| {
        let readings =
            run.result.readings.iter().take(3).map(|reading| format!("  {}: {}", reading.name, reading.text));
        let told = run.error.as_ref().map_or_else(|| readings.collect(), |error| format!("  {}", error.cause));
        format!("\n  {}  {}  {}{told}", time(run.started_at), run.thread, ending(run))
    };
    parts.extend(
        (!runs.is_empty())
            .then(|| format!("Latest runs:{}", runs.iter().take(LATEST_RUNS).map(line).collect::<String>())),
    );
    output::result(&parts.join("\n\n"));
    Ok(Exit::Done)
}

pub(super) fn in_words(RoutineInfo { name, path, outline, folder, ceiling, .. }: &RoutineInfo) -> String {
    let mut lines = vec![format!("{name} ({path})")];
    lines.extend(outline.parameters.iter().map(|parameter| {
        let today =
            if parameter.today == parameter.default { String::new() } else { format!(" (today: {})", parameter.today) };
        format!("  --set {}={:?}{today}", parameter.name, format!("{:.200}", parameter.default))
    }));
    lines.push(String::new());
    lines.extend(outline.steps.iter().map(step_in_words));
    lines.extend(folder.as_ref().map(|folder| format!("\nIts files go to {folder}.")));
    lines.extend(ceiling.map(|ceiling| format!("\nIt asks about any amount over {ceiling}.")));
    lines.join("\n")
}

fn step_in_words(StepInfo { number, kind, sentence, check, optional, consequence, allowed }: &StepInfo) -> String {
    let marks = [
        (*kind == StepKind::Model).then(|| "needs a model".to_owned()),
        optional.then(|| "optional".to_owned()),
        consequence
            .map(|consequence| format!("{}: {}", consequence.gerund(), if *allowed { "allowed" } else { "asks" })),
    ];
    let marks: String = marks.into_iter().flatten().map(|mark| format!(" [{mark}]")).collect();
    let indent = if number.contains('.') { "    " } else { "" };
    format!(
        "{indent}{number:>2}. {sentence}{marks}{}",
        check.as_ref().map(|check| format!("  → {check}")).unwrap_or_default()
    )
}

pub(super) fn repair_in_words(repair: &Repair) -> String {
    let changes = repair.changes.iter().map(|change| {
        let after: String = change.after.iter().map(|sentence| format!("\n  + {sentence}")).collect();
        format!("The model repaired step {}. {}\n  - {}{after}", change.number, change.cause, change.before)
    });
    changes.collect::<Vec<_>>().join("\n")
}

async fn schedules(engine: &Engine) -> Result<Vec<ScheduleInfo>, Error> {
    match engine.execute(Command::Schedules { request: SchedulesRequest::Read }).await? {
        Response::Schedules(view) => Ok(view.schedules),
        _ => Err(internal(&"the engine listed no schedules")),
    }
}

fn ending(run: &RoutineRun) -> &'static str {
    match run.status {
        None => "running",
        Some(RunStatus::Done) if run.launch.dry_run => "dry run",
        Some(RunStatus::Done) => "done",
        Some(RunStatus::Failed) => "failed",
        Some(RunStatus::Stopped | RunStatus::Limited) => "stopped",
        Some(RunStatus::Waiting) => "waiting for you",
    }
}

fn time(milliseconds: i64) -> String {
    let time = Timestamp::from_millisecond(milliseconds).unwrap_or_default().to_zoned_datetime(TimeZone::system());
    time.strftime("%Y-%m-%d %H:%M").to_string()
}
