//! Routines: saving, showing and changing them.

mod running;
mod shelf;

use std::path::Path;

use errand_agent::History;
use errand_protocol::{
    Error, ErrorCode, Event, Permit, Repair, RoutineChoices, RoutineDraft, RoutineInfo, RoutineRun, RoutinesRequest,
    RoutinesView, RunStatus, ThreadId, Values,
};
use errand_routines::{Recording, Routine, record};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub(crate) use self::running::{ROUTINE, has_acted};
use self::shelf::Shelf;
use crate::Engine;

const MOST_RUNS: u32 = 1_000;

/// What belongs to a routine on this computer, and is neither in its file nor exported.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Standing {
    /// The sites and logins that its thread was granted.
    permits: Vec<Permit>,
    profile: Option<String>,
    folder: Option<String>,
    ceiling: Option<f64>,
    repair: Option<Proposal>,
}

#[derive(Serialize, Deserialize)]
struct Proposal {
    repair: Repair,
    /// The file as it was, and as it would be.
    before: String,
    after: String,
}

impl Engine {
    pub(crate) async fn routines(&self, request: RoutinesRequest) -> Result<RoutinesView, Error> {
        if request != RoutinesRequest::Read {
            self.change_routines(request)?;
            self.0.feed.send(&Event::RoutinesChanged);
        }
        let routines = self.shelf().names()?.iter().map(|name| self.routine_info(name)).collect::<Result<_, _>>()?;
        Ok(RoutinesView { routines })
    }

    fn change_routines(&self, request: RoutinesRequest) -> Result<(), Error> {
        let shelf = self.shelf();
        match request {
            RoutinesRequest::Read => Ok(()),
            RoutinesRequest::Save { thread, name, choices, replace } => {
                let (Recording { routine, .. }, history) = self.recording(&thread, &choices)?;
                let is_kept = |permit: &&Permit| !matches!(permit, Permit::Action { .. } | Permit::Step { .. });
                let permits = history.grants().permits().filter(is_kept).cloned().collect();
                let (folder, profile) = (folder_of(choices.folder)?, history.profile().map(str::to_owned));
                self.add_routine(
                    &shelf.free_name(&name, replace)?,
                    &routine,
                    Standing { permits, folder, profile, ..Standing::default() },
                )
            }
            RoutinesRequest::Edit { name, text } => {
                Routine::parse(&text).and_then(|_| shelf.write(&shelf.find(&name)?, &text))
            }
            RoutinesRequest::Import { path, name, replace } => {
                let mut routine = Routine::parse(&shelf::read(Path::new(&path))?)?;
                routine.forget_default_files();
                let stem = Path::new(&path).file_name().unwrap_or_default().to_string_lossy();
                let name =
                    name.unwrap_or_else(|| stem.trim_end_matches(".json").trim_end_matches(".routine").to_owned());
                self.add_routine(&shelf.free_name(&name, replace)?, &routine, Standing::default())
            }
            RoutinesRequest::Export { name, path } => shelf::write(Path::new(&path), &shelf.read(&shelf.find(&name)?)?),
            RoutinesRequest::Remove { name } => {
                let name = shelf.find(&name)?;
                self.forget_batches(&name)?;
                self.forget_schedule(&name)?;
                self.revoke_steps(&name)?;
                self.0.store.remove_routine(&name).and_then(|()| shelf.remove(&name))
            }
            RoutinesRequest::SetFolder { name, folder } => {
                let folder = folder_of(folder)?;
                self.change_standing(&shelf.find(&name)?, |standing| standing.folder = folder)
            }
            RoutinesRequest::Allow { name, ceiling } => {
                if ceiling.is_some_and(|ceiling| !(0.0..=1e12).contains(&ceiling)) {
                    return Err(invalid("That is not an amount.", "Give a ceiling such as 50, or none."));
                }
                let (name, routine) = self.read_routine(&name)?;
                self.change_standing(&name, |standing| standing.ceiling = ceiling)?;
                routine.permits(&name).iter().try_for_each(|permit| self.0.store.permit(permit))
            }
            RoutinesRequest::Disallow { name } => {
                let name = shelf.find(&name)?;
                self.revoke_steps(&name).and_then(|()| self.change_standing(&name, |standing| standing.ceiling = None))
            }
            RoutinesRequest::SettleRepair { name, accept } => {
                let name = shelf.find(&name)?;
                let proposal =
                    self.standing(&name)?.repair.filter(|proposal| shelf.read(&name).as_ref() == Ok(&proposal.before));
                let proposal = proposal
                    .ok_or_else(|| Error::new(ErrorCode::NotFound, "No repair of that routine is waiting.", ""))?;
                accept.then(|| shelf.write(&name, &proposal.after)).transpose()?;
                self.change_standing(&name, |standing| standing.repair = None)
            }
        }
    }

    pub(crate) fn draft_routine(&self, thread: &ThreadId, choices: &RoutineChoices) -> Result<RoutineDraft, Error> {
        let Recording { routine, repetitions, remarks } = self.recording(thread, choices)?.0;
        Ok(RoutineDraft { outline: routine.outline("", &[], today()), repetitions, remarks })
    }

    fn recording(&self, thread: &ThreadId, choices: &RoutineChoices) -> Result<(Recording, History), Error> {
        let (summary, entries) = (self.0.store.summary(thread)?, self.0.store.entries(thread, 0)?);
        let history = History::new(&entries);
        if let Some(routine) = summary.routine {
            return Err(invalid(
                &format!("This thread is a run of the routine {routine}."),
                "Edit or export that one.",
            ));
        } else if history.status() != Some(RunStatus::Done) {
            return Err(invalid("This thread's errand is not finished.", "Let it finish, then save it."));
        }
        Ok((record(&entries, &choices.repeat, &self.workspace(thread)?)?, history))
    }

    /// Its `name` is as saved, whatever letter case it was asked for in. A file with a fault is an error.
    pub(crate) fn routine(&self, name: &str) -> Result<RoutineInfo, Error> {
        let info = self.routine_info(&self.shelf().find(name)?)?;
        info.fault.clone().map_or(Ok(info), Err)
    }

    /// A value for every parameter, as a run on that day would use it. It names an unknown parameter or a bad date.
    pub(crate) fn routine_values(&self, name: &str, values: &Values, today: Date) -> Result<Values, Error> {
        self.read_routine(name)?.1.values(values, today)
    }

    /// Adds or replaces a routine that Errand ships, with these grants.
    pub(crate) fn install_routine(&self, name: &str, text: &str, permits: Vec<Permit>) -> Result<(), Error> {
        let name = self.shelf().free_name(name, true)?;
        let standing = Standing { permits, folder: self.standing(&name)?.folder, ..Standing::default() };
        self.add_routine(&name, &Routine::parse(text)?, standing)?;
        self.0.feed.send(&Event::RoutinesChanged);
        Ok(())
    }

    pub(crate) fn routine_runs(&self, name: &str) -> Result<Vec<RoutineRun>, Error> {
        self.0.store.routine_runs(&self.shelf().find(name)?, MOST_RUNS)
    }

    /// No grant or approval of an earlier routine of this name is left for it.
    fn add_routine(&self, name: &str, routine: &Routine, standing: Standing) -> Result<(), Error> {
        self.revoke_steps(name)?;
        self.0.store.write_routine_standing(name, &Standing::default())?;
        self.shelf().write(name, &routine.to_text())?;
        self.0.store.write_routine_standing(name, &standing)
    }

    fn routine_info(&self, name: &str) -> Result<RoutineInfo, Error> {
        let (shelf, standing) = (self.shelf(), self.standing(name)?);
        let text = shelf.read(name);
        let routine = text.clone().and_then(|text| Routine::parse(&text));
        let (text, permits) = (text.unwrap_or_default(), self.lasting_permits()?);
        Ok(RoutineInfo {
            name: name.to_owned(),
            path: shelf.path(name).to_string_lossy().into_owned(),
            outline: routine.as_ref().map(|routine| routine.outline(name, &permits, today())).unwrap_or_default(),
            fault: routine.err(),
            folder: standing.folder,
            ceiling: standing.ceiling,
            repair: standing.repair.filter(|proposal| proposal.before == text).map(|proposal| proposal.repair),
            last_run: self.0.store.routine_runs(name, 1)?.pop(),
            text,
        })
    }

    fn read_routine(&self, name: &str) -> Result<(String, Routine), Error> {
        let name = self.shelf().find(name)?;
        Routine::parse(&self.shelf().read(&name)?).map(|routine| (name, routine))
    }

    fn shelf(&self) -> Shelf {
        Shelf::new(self.0.store.home())
    }

    fn standing(&self, name: &str) -> Result<Standing, Error> {
        self.0.store.routine_standing(name)
    }

    fn change_standing(&self, name: &str, change: impl FnOnce(&mut Standing)) -> Result<(), Error> {
        let mut standing = self.standing(name)?;
        change(&mut standing);
        self.0.store.write_routine_standing(name, &standing)
    }

    fn lasting_permits(&self) -> Result<Vec<Permit>, Error> {
        Ok(self.0.store.permissions()?.into_iter().map(|(permit, _)| permit).collect())
    }

    fn revoke_steps(&self, name: &str) -> Result<(), Error> {
        let is_its = |permit: &&Permit| matches!(permit, Permit::Step { routine, .. } if routine == name);
        self.lasting_permits()?.iter().filter(is_its).try_for_each(|permit| self.0.store.revoke(permit))
    }
}

fn folder_of(chosen: Option<String>) -> Result<Option<String>, Error> {
    let Some(folder) = chosen.filter(|folder| !folder.trim().is_empty()) else { return Ok(None) };
    let made = std::path::absolute(&folder).and_then(|path| std::fs::create_dir_all(&path).map(|()| path));
    let path =
        made.map_err(|error| invalid(&format!("{folder} cannot be used as a folder: {error}."), "Choose another."))?;
    Ok(Some(path.to_string_lossy().into_owned()))
}

fn today() -> Date {
    jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system()).date()
}

fn invalid(cause: &str, next_step: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, cause, next_step)
}
