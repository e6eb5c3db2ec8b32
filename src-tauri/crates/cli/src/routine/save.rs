//! `errand routine save`.

use std::io::IsTerminal;

use errand_engine::{Engine, Environment};
use errand_protocol::{Command, Error, Response, RoutineChoices, RoutinesRequest, ThreadId};

use super::{agrees, is_called, routines, show};
use crate::{Exit, internal, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Its id, as `errand threads` lists it.
    thread: String,
    name: String,
    /// Put the routine's files here.
    #[arg(long)]
    folder: Option<String>,
    /// Replace a routine of the same name.
    #[arg(long)]
    replace: bool,
    /// Repeat for every matching row wherever a repetition is found, without asking.
    #[arg(long, conflicts_with = "no_repeat")]
    repeat: bool,
    /// Act on just the rows that the thread acted on, without asking.
    #[arg(long)]
    no_repeat: bool,
}

/// Without a terminal, a repetition is taken as Errand suggests.
pub(super) async fn save(
    Arguments { thread, name, folder, replace, repeat, no_repeat }: Arguments,
) -> Result<Exit, Error> {
    let (engine, thread) = (Engine::open(Environment::from_process())?, ThreadId(thread));
    let mut choices = RoutineChoices { repeat: Vec::new(), folder };
    let draft = async |choices: &RoutineChoices| match engine
        .execute(Command::DraftRoutine { thread: thread.clone(), choices: choices.clone() })
        .await?
    {
        Response::DraftRoutine(draft) => Ok(draft),
        _ => Err(internal(&"the engine gave no draft")),
    };
    for repetition in draft(&choices).await?.repetitions {
        output::progress(&format!("The thread worked through these rows: {}.", repetition.rows.join(", ")));
        let question = format!("Repeat that for {}?", repetition.rule);
        let is_asked = !repeat && !no_repeat && std::io::stdin().is_terminal();
        let chosen =
            if is_asked { agrees(&question, repetition.chosen) } else { repeat || !no_repeat && repetition.chosen };
        if !is_asked {
            output::progress(&format!(
                "{question} {}",
                if chosen { "Yes; --no-repeat would keep just those rows." } else { "No; --repeat would." }
            ));
        }
        choices.repeat.push(chosen);
    }
    let remarks = draft(&choices).await?.remarks;
    let saved = routines(&engine, RoutinesRequest::Save { thread, name: name.clone(), choices, replace }).await?;
    saved
        .iter()
        .filter(|routine| is_called(routine, &name))
        .for_each(|routine| output::result(&show::in_words(routine)));
    remarks.iter().for_each(|remark| output::progress(remark));
    Ok(Exit::Done)
}
