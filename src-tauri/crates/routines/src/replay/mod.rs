//! Runs a routine through the gate. It never guesses: a step that cannot be done as written stops.

mod act;
mod check;
mod each;
mod finding;
mod helping;
mod mandate;
mod saving;

use std::sync::Arc;

use errand_agent::{CallResult, Gate, Journal, Run, Surroundings};
use errand_browser::Context;
use errand_files::Workspace;
use errand_protocol::{Error, ErrorCode, Outcome, Reading, StepChange, Values};
use futures::future::{BoxFuture, FutureExt, Shared};
use jiff::civil::Date;
use serde_json::Value;

pub use self::mandate::Terms;
use self::mandate::{Scope, StepMandate};
use crate::rows::Listed;
use crate::template::{DOWNLOAD, Variables};
use crate::{Action, Routine, Step};

pub struct Replay {
    gate: Gate,
    pub journal: Journal,
    context: Context,
    workspace: Workspace,
    surroundings: Box<dyn Surroundings>,
    /// Not polled until a step needs it.
    model: Shared<BoxFuture<'static, Result<Arc<Run>, Error>>>,
    terms: Arc<Terms>,
    task: String,
    today: Date,
    variables: Variables,
    /// The row that `each` has come to.
    current: Option<Listed>,
    /// The addresses at which a cookie notice has been answered.
    notices_answered: Vec<String>,
    /// A repair ended on another page than its step used to, so no approval that was given beforehand holds.
    is_off_course: bool,
    pub outputs: Outputs,
}

/// What a run works with.
pub struct Stage {
    pub gate: Gate,
    pub journal: Journal,
    pub context: Context,
    pub workspace: Workspace,
    pub surroundings: Box<dyn Surroundings>,
    pub model: BoxFuture<'static, Result<Arc<Run>, Error>>,
    pub today: Date,
}

#[derive(Default)]
pub struct Outputs {
    /// Paths in the thread's folder, in the order made.
    pub files: Vec<String>,
    pub readings: Vec<Reading>,
    /// Sentences for the person.
    pub notes: Vec<String>,
    pub changes: Vec<StepChange>,
}

pub enum Ending {
    /// With the routine as the repairs have left it.
    Done(Routine),
    /// A dry run came to a consequential step.
    Rehearsed,
    Failed(Error),
}

/// Why a step did not end well. Each text is a whole sentence.
enum Halt {
    /// What it needs is not there, and nothing was done.
    Absent(String),
    /// It could not be done safely, or did not have its effect. A model may repair it.
    Broken(String),
    /// No repair is in order: the person said no, or something consequential may have happened.
    Final(String),
    Rehearsed,
    /// The error is whole, and names its step if it has one.
    Fatal(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl Replay {
    /// `values` has one for every parameter.
    pub fn new(stage: Stage, terms: Terms, values: Values) -> Self {
        let Stage { gate, journal, context, workspace, surroundings, model, today } = stage;
        Self {
            gate,
            journal,
            context,
            workspace,
            surroundings,
            model: model.shared(),
            terms: Arc::new(terms),
            task: String::new(),
            today,
            variables: Variables { named: values, row: None },
            current: None,
            notices_answered: Vec::new(),
            is_off_course: false,
            outputs: Outputs::default(),
        }
    }

    /// If this future is dropped, `outputs` still holds what was done.
    pub async fn run(&mut self, mut routine: Routine) -> Ending {
        self.task.clone_from(&routine.task);
        // Better not begun than left half done.
        if let Some(number) = routine.first_model_step().filter(|_| !self.terms.dry_run)
            && let Err(Error { code, cause, next_step }) = self.model.clone().await
        {
            return Ending::Failed(Error::new(code, format!("Step {number} needs a model. {cause}"), next_step));
        }
        match self.take_all(&mut routine.steps).await {
            Err(Halt::Fatal(error)) => Ending::Failed(error),
            Err(_) => Ending::Rehearsed,
            Ok(()) => Ending::Done(Routine::new(routine.task, routine.parameters, routine.steps)),
        }
    }

    /// A step that is repaired is replaced. The only errors are `Rehearsed` and `Fatal`.
    fn take_all<'a>(&'a mut self, steps: &'a mut Vec<Step>) -> BoxFuture<'a, Result<(), Halt>> {
        Box::pin(async move {
            let mut at = 0;
            while let Some(step) = steps.get_mut(at) {
                let cause = match self.take(step).await {
                    Ok(()) => None,
                    Err(Halt::Absent(_)) if step.optional => None,
                    Err(Halt::Absent(cause) | Halt::Broken(cause)) => Some(cause),
                    Err(halt) => return Err(self.ended_by(step, halt, "Check the page, then run it again.")),
                };
                let replacement = match cause {
                    Some(cause) => self.repair(step, cause).await?,
                    None => vec![step.clone()],
                };
                let length = replacement.len();
                steps.splice(at..=at, replacement);
                at += length;
            }
            Ok(())
        })
    }

    fn ended_by(&mut self, step: &Step, halt: Halt, next_step: &str) -> Halt {
        let named = format!("{} ({})", step.number, self.in_words(step));
        match halt {
            Halt::Absent(cause) | Halt::Broken(cause) | Halt::Final(cause) => {
                Halt::Fatal(Error::new(ErrorCode::RoutineStopped, format!("Step {named} stopped. {cause}"), next_step))
            }
            Halt::Rehearsed if !self.outputs.notes.iter().any(|note| note.starts_with("The dry run")) => {
                self.outputs.notes.push(format!("The dry run stopped before step {named}."));
                halt
            }
            halt => halt,
        }
    }

    /// With this run's values in it.
    fn in_words(&self, step: &Step) -> String {
        let sentence = step.sentence();
        let filled = self.variables.fill(&sentence, crate::template::Medium::Text).unwrap_or(sentence);
        let row = self.current.as_ref().map(|current| format!("the row “{}”", crate::rows::title(&current.row)));
        format!("{:.300}", row.map_or(filled.clone(), |row| filled.replace("that row", &row)))
    }

    /// A site may have signed the person out since the routine was saved, or have had them signed in then.
    async fn take(&mut self, step: &mut Step) -> Result<(), Halt> {
        self.gate.await_hand_back(&mut self.journal).await?;
        let halt = match self.attempt(step).await {
            Err(halt @ (Halt::Absent(_) | Halt::Broken(_))) if !step.optional => halt,
            ended => return ended,
        };
        if matches!(step.action, Action::SignIn { .. }) || !self.is_asked_to_sign_in().await {
            return Err(halt);
        }
        match self.call(Scope::Aside, "browser_login", serde_json::json!({})).await {
            Ok(result)
                if matches!(halt, Halt::Broken(_))
                    && step.then.names_a_page()
                    && self.verify(step, &result).await.is_ok() =>
            {
                Ok(())
            }
            Ok(_) => self.attempt(step).await,
            Err(Halt::Broken(_)) => Err(halt),
            Err(other) => Err(other),
        }
    }

    async fn call(&mut self, scope: Scope, tool: &str, arguments: Value) -> Result<CallResult, Halt> {
        let mandate = Arc::new(StepMandate::new(self.terms.clone(), scope));
        let deeds = self.deeds();
        let (id, result) =
            self.gate.pass_under(mandate.clone(), &mut self.journal, tool, arguments.to_string()).await?;
        if result.output.visible {
            self.surroundings.page_touched(&id);
        }
        self.keep_files(result.output.trace.iter().flat_map(|trace| &trace.after.downloads));
        let cause = result.output.text.lines().next().unwrap_or_default().to_owned();
        match (result.fatal.clone(), mandate.take_halt(), result.outcome) {
            (Some(error), ..) => Err(error.into()),
            (_, Some(halt), _) => Err(halt),
            (.., Outcome::Done) => Ok(result),
            (.., Outcome::Denied) if cause.starts_with("Refused") => Err(Halt::Final(cause)),
            (.., Outcome::Denied) => Err(Halt::Final("It was not approved.".to_owned())),
            (.., Outcome::Unknown) => Err(Halt::Final(cause)),
            // The browser sends nothing to a control that is covered or cannot be reached.
            _ if self.deeds() > deeds && !finding::is_obstructed(&cause) => {
                Err(Halt::Final(format!("{cause} It may have gone through all the same.")))
            }
            _ => Err(Halt::Broken(cause)),
        }
    }

    fn deeds(&self) -> u32 {
        self.journal.history().routine().map_or(0, |(_, deeds)| deeds)
    }

    fn keep_files<'a>(&mut self, downloads: impl Iterator<Item = &'a String>) {
        for path in downloads {
            self.variables.named.insert(DOWNLOAD.to_owned(), path.clone());
            self.keep_file(path);
        }
    }

    fn keep_file(&mut self, path: &str) {
        self.outputs.files.retain(|kept| kept != path);
        self.outputs.files.push(path.to_owned());
    }
}
