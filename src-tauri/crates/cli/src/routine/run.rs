//! `errand routine run`.

use std::io::IsTerminal;

use errand_engine::{Engine, Environment, Overrides};
use errand_protocol::{Command, Error, Response, RoutinesRequest};

use super::{agrees, is_called, routines, setting, show};
use crate::report::{Format, Report};
use crate::{Approve, Exit, follow, internal, output, signals};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    name: String,
    /// A value for a parameter. It can be repeated. A date may be in words, such as "first day of last month".
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Stop before the first consequential step.
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON event a line.
    #[arg(long)]
    json: bool,
    /// How to answer questions of approval. The default is the saved setting, at first `ask`.
    #[arg(long, value_name = "MODE")]
    approve: Option<Approve>,
}

pub(super) async fn run(Arguments { name, set, dry_run, json, approve }: Arguments) -> Result<Exit, Error> {
    let (termination, overrides) =
        (signals::termination()?, Overrides { approve: approve.map(Into::into), ..Overrides::default() });
    let engine = Engine::open_with(Environment::from_process(), overrides)?;
    let events = engine.subscribe();
    let command = Command::RunRoutine { name: name.clone(), values: set.into_iter().collect(), dry_run };
    let Response::RunRoutine(thread) = engine.execute(command).await? else {
        return Err(internal(&"the engine named no thread"));
    };
    let report = Report::start(engine.clone(), thread.clone(), &[], if json { Format::Json } else { Format::Words });
    let exit = follow::to_end(&engine, events, report, termination).await;

    let routine = routines(&engine, RoutinesRequest::Read).await?.into_iter().find(|routine| is_called(routine, &name));
    if let Some(repair) = routine.and_then(|routine| routine.repair).filter(|repair| repair.thread == thread) {
        output::progress(&show::repair_in_words(&repair));
        if std::io::stdin().is_terminal() && !json {
            let accept = agrees("Keep this change?", false);
            routines(&engine, RoutinesRequest::SettleRepair { name, accept }).await?;
        } else {
            output::progress(&format!("To keep the change: errand routine accept {name:?}"));
        }
    }
    Ok(exit)
}
