//! `errand routine`: its subcommands, and what they share.

mod batch;
mod practice;
mod run;
mod save;
mod schedule;
mod show;

use errand_engine::{Engine, Environment};
use errand_protocol::{Command, Error, Response, RoutineInfo, RoutinesRequest};

use crate::{Exit, internal, output};

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Make a routine from a finished thread.
    Save(save::Arguments),
    /// Run a routine. The result goes to standard output and progress to standard error.
    Run(run::Arguments),
    /// List the routines.
    List {
        /// Print one JSON object a line.
        #[arg(long)]
        json: bool,
    },
    /// Show a routine's parameters, steps, schedule and latest runs.
    Show {
        name: String,
        /// Print the routine's file instead.
        #[arg(long)]
        json: bool,
    },
    /// Let a routine's consequential steps run without asking.
    Allow {
        name: String,
        /// Still ask when a step is about more than this amount.
        #[arg(long, value_name = "AMOUNT")]
        up_to: Option<f64>,
    },
    /// Have its consequential steps ask again.
    Disallow { name: String },
    /// Keep the change with which the model repaired a routine.
    Accept { name: String },
    /// Drop that change.
    Reject { name: String },
    /// Choose the folder that a routine's files go to. Without one, it is the output folder in Settings.
    Folder { name: String, folder: Option<String> },
    /// Write a routine to a file, with none of its grants.
    Export { name: String, file: String },
    /// Add a routine from a file. It is granted nothing.
    Import {
        file: String,
        /// The default is the file's name.
        #[arg(long)]
        name: Option<String>,
        /// Replace a routine of the same name.
        #[arg(long)]
        replace: bool,
    },
    /// Remove a routine, with its schedule, approvals and history.
    Remove { name: String },
    /// Run a routine by itself at set times, or watch a value that it reads.
    Schedule(schedule::Arguments),
    /// Fire the schedules until stopped, as the window does from the tray.
    Serve,
    /// Run a routine for each row of a CSV or XLSX file.
    Batch(batch::Arguments),
    /// Run the sample routine on the practice shop.
    Sample(practice::Arguments),
    /// Serve the practice shop until stopped.
    Shop,
}

pub(crate) async fn perform(action: Action) -> Result<Exit, Error> {
    match action {
        Action::Save(arguments) => save::save(arguments).await,
        Action::Run(arguments) => run::run(arguments).await,
        Action::List { json } => show::list(json).await,
        Action::Show { name, json } => show::show(&name, json).await,
        Action::Allow { name, up_to } => {
            change(RoutinesRequest::Allow { name, ceiling: up_to }, "Its consequential steps will run without asking.")
                .await
        }
        Action::Disallow { name } => {
            change(RoutinesRequest::Disallow { name }, "Its consequential steps will ask.").await
        }
        Action::Accept { name } => {
            change(RoutinesRequest::SettleRepair { name, accept: true }, "The change is kept.").await
        }
        Action::Reject { name } => {
            change(RoutinesRequest::SettleRepair { name, accept: false }, "The change is dropped.").await
        }
        Action::Folder { name, folder } => {
            change(RoutinesRequest::SetFolder { name, folder }, "The folder is set.").await
        }
        Action::Export { name, file } => change(RoutinesRequest::Export { name, path: file }, "Exported.").await,
        Action::Import { file, name, replace } => {
            change(
                RoutinesRequest::Import { path: file, name, replace },
                "Imported. Read its steps with `errand routine show` before you run it.",
            )
            .await
        }
        Action::Remove { name } => change(RoutinesRequest::Remove { name }, "Removed.").await,
        Action::Schedule(arguments) => schedule::set(arguments).await,
        Action::Serve => schedule::serve().await,
        Action::Batch(arguments) => batch::run(arguments).await,
        Action::Sample(arguments) => practice::sample(arguments).await,
        Action::Shop => practice::serve().await,
    }
}

async fn change(request: RoutinesRequest, done: &str) -> Result<Exit, Error> {
    routines(&Engine::open(Environment::from_process())?, request).await?;
    output::progress(done);
    Ok(Exit::Done)
}

async fn routines(engine: &Engine, request: RoutinesRequest) -> Result<Vec<RoutineInfo>, Error> {
    match engine.execute(Command::Routines { request }).await? {
        Response::Routines(view) => Ok(view.routines),
        _ => Err(internal(&"the engine listed no routines")),
    }
}

fn is_called(routine: &RoutineInfo, name: &str) -> bool {
    routine.name.to_lowercase() == name.trim().to_lowercase()
}

/// An empty line, or the end of input, is `default`.
fn agrees(question: &str, default: bool) -> bool {
    output::prompt(&format!("{question} {}: ", if default { "[Y/n]" } else { "[y/N]" }));
    let typed = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    typed.trim().chars().next().map_or(default, |first| first.eq_ignore_ascii_case(&'y'))
}

/// For `--set KEY=VALUE`.
fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}
