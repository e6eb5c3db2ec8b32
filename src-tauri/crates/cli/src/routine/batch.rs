//! `errand routine batch`: show the rows, ask once, and stay with them.

mod words;

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::time::Duration;

use errand_engine::{Engine, Environment, Events, Overrides, automatic_answer};
use errand_protocol::{
    ApproveMode, Batch, BatchRequest, BatchRow, Command, Error, Event, Response, RowState, ThreadId,
};
use serde_json::json;
use tokio::task::JoinSet;

use crate::questions::Pending;
use crate::report::Standing;
use crate::{Approve, Exit, internal, output, signals};

/// A long batch is read no more often than this, however quickly its rows change.
const REDRAW: Duration = Duration::from_millis(150);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The routine.
    name: String,
    /// A header that names the parameters, then a row for each run. Give the same file again to resume.
    file: String,
    /// How many rows run side by side.
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=8))]
    at_once: u32,
    /// How to answer questions of approval. `all` also approves the table.
    #[arg(long, value_name = "MODE")]
    approve: Option<Approve>,
    /// Forget an unfinished batch of this file, and run every row.
    #[arg(long)]
    afresh: bool,
    /// Print one JSON event a line.
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(Arguments { name, file, at_once, approve, afresh, json }: Arguments) -> Result<Exit, Error> {
    let mode = approve.map(ApproveMode::from);
    let engine = Engine::open_with(Environment::from_process(), Overrides { approve: mode, ..Overrides::default() })?;
    let prepare = BatchRequest::Prepare { name, path: file };
    let mut batch = request(&engine, prepare.clone()).await?;
    if afresh {
        request(&engine, BatchRequest::Discard { id: batch.id }).await?;
        batch = request(&engine, prepare).await?;
    }
    if json {
        output::json(&json!({"type": "prepared", "batch": batch}));
    } else {
        output::progress(&words::table(&batch));
    }
    if let Response::ListBatches(all) = engine.execute(Command::ListBatches { name: batch.routine.clone() }).await? {
        words::preface(&batch, &all).iter().for_each(|line| output::progress(line));
    }
    // Starting one that runs elsewhere is refused, which needs no question first.
    if batch.running || is_approved(&batch, mode) {
        let (id, rows) = (batch.id.clone(), batch.rows.iter().map(|row| row.number).collect());
        let (events, termination) = (engine.subscribe(), signals::termination()?);
        let shown = request(&engine, BatchRequest::Start { id: id.clone(), rows, at_once }).await?;
        let follower = Follower { engine: &engine, shown, mode, json, put: HashSet::new(), leaving: false };
        let followed = follower.follow(events, termination).await;
        engine.shutdown().await;
        followed?;
        batch = request(&engine, BatchRequest::Read { id }).await?;
    }
    Ok(finish(&batch, json))
}

fn is_approved(batch: &Batch, mode: Option<ApproveMode>) -> bool {
    let (rows, is_terminal) = (words::count(batch, RowState::Waiting), io::stdin().is_terminal());
    if rows == 0 || mode == Some(ApproveMode::All) || (batch.approves.is_empty() && !is_terminal) {
        return true;
    } else if !batch.approves.is_empty() && (!is_terminal || mode == Some(ApproveMode::None)) {
        output::progress("Nothing was run. Approve these steps at a terminal, or with --approve all.");
        return false;
    }
    let verb = if batch.approves.is_empty() { "Run" } else { "Approve and run" };
    output::prompt(&format!("{verb} {}? (yes or no): ", words::rows(rows)));
    let typed = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    ["y", "yes", "approve"].contains(&typed.trim().to_lowercase().as_str())
}

fn finish(batch: &Batch, json: bool) -> Exit {
    let has = |states: &[RowState]| batch.rows.iter().any(|row| states.contains(&row.state));
    let (exit, status) = if has(&[RowState::Waiting, RowState::Running, RowState::NeedsPerson]) {
        (Exit::Unfinished, "waiting")
    } else if has(&[RowState::Failed, RowState::Unknown]) {
        (Exit::Failed, "failed")
    } else {
        (Exit::Done, "done")
    };
    if json {
        let Batch { id, results, rows, .. } = batch;
        output::json(&json!({"type": "finished", "batch": id, "status": status, "results": results, "rows": rows}));
    } else if let Some(results) = &batch.results {
        output::result(&format!("{}.\nResults: {results}", words::tally(batch)));
    }
    if matches!(exit, Exit::Unfinished) && batch.results.is_some() {
        output::progress("Run the same command again to resume.");
    }
    exit
}

struct Follower<'a> {
    engine: &'a Engine,
    shown: Batch,
    mode: Option<ApproveMode>,
    json: bool,
    /// The questions that have been dealt with.
    put: HashSet<(ThreadId, u64)>,
    /// The batch is paused, and is left once no row runs.
    leaving: bool,
}

impl Follower<'_> {
    async fn follow(mut self, mut events: Events, termination: impl Future<Output = ()>) -> Result<(), Error> {
        let (mut termination, mut interrupted) = (Box::pin(termination), None);
        let (mut keyboard, mut ticks) = (JoinSet::new(), tokio::time::interval(REDRAW));
        loop {
            tokio::select! {
                biased;
                () = &mut termination, if interrupted.is_none() => {
                    interrupted = Some(Box::pin(signals::termination()?));
                    self.say("Finishing the rows under way. Press Ctrl+C again to cut them off.");
                    self.leave().await?;
                }
                Some(()) = async { interrupted.as_mut()?.await; Some(()) } => break,
                Some(event) = events.next() => {
                    if let Event::Notice { text, .. } = event
                        && words::count(&self.read().await?, RowState::Waiting) > 0
                    {
                        self.say(&text);
                    }
                }
                Some(typed) = keyboard.join_next() => match typed {
                    Ok(Ok(command)) => if let Err(error) = self.engine.execute(command).await {
                        output::failure(&error);
                        self.put.clear();
                    },
                    _ => self.leave().await?,
                },
                // Nothing is printed over a question.
                _ = ticks.tick(), if keyboard.is_empty() || self.leaving => {
                    self.show(self.read().await?);
                    if let Some((thread, pending)) = self.question().await? {
                        keyboard.spawn_blocking(move || pending.ask(thread));
                    }
                    if !self.shown.running || (self.leaving && words::count(&self.shown, RowState::Running) == 0) {
                        break;
                    }
                }
            }
        }
        self.draw("");
        Ok(())
    }

    fn show(&mut self, batch: Batch) {
        for (_, row) in self.shown.rows.iter().zip(&batch.rows).filter(|(old, new)| old.state != new.state) {
            if self.json {
                output::json(&json!({"type": "row", "row": row}));
            } else if !matches!(row.state, RowState::Running | RowState::NeedsPerson) {
                self.say(&words::ending(row));
            }
        }
        self.draw(&words::bar(&batch));
        self.shown = batch;
    }

    /// Deals with the rows' new questions, up to the first that is to be answered at the terminal.
    async fn question(&mut self) -> Result<Option<(ThreadId, Pending)>, Error> {
        let asking = self.shown.rows.iter().filter(|row| row.state == RowState::NeedsPerson);
        for BatchRow { number, thread, .. } in asking.cloned().collect::<Vec<_>>() {
            let Some(thread) = thread else { continue };
            let Ok(Response::ReadThread(log)) =
                self.engine.execute(Command::ReadThread { thread: thread.clone() }).await
            else {
                continue;
            };
            let pending = Standing::of(&log).pending.filter(|pending| self.put.insert((thread.clone(), pending.seq)));
            let Some(pending) = pending else { continue };
            // An earlier command, with another mode, may have left it.
            if let Some(answer) = self.mode.and_then(|mode| automatic_answer(&pending.question, mode)) {
                self.engine.execute(Command::AnswerQuestion { thread, question: pending.seq, answer }).await?;
                continue;
            }
            self.say(&format!("Row {number} asks:"));
            pending.show();
            if io::stdin().is_terminal() && !self.leaving {
                return Ok(Some((thread, pending)));
            }
            output::progress(&pending.advice(&thread));
            self.leave().await?;
        }
        Ok(None)
    }

    async fn leave(&mut self) -> Result<(), Error> {
        self.leaving = true;
        request(self.engine, BatchRequest::Pause { id: self.shown.id.clone() }).await.map(drop)
    }

    async fn read(&self) -> Result<Batch, Error> {
        request(self.engine, BatchRequest::Read { id: self.shown.id.clone() }).await
    }

    fn say(&self, text: &str) {
        self.draw("");
        output::progress(text);
    }

    fn draw(&self, bar: &str) {
        if !self.json && io::stderr().is_terminal() {
            output::status(bar);
        }
    }
}

async fn request(engine: &Engine, request: BatchRequest) -> Result<Batch, Error> {
    match engine.execute(Command::Batch { request }).await? {
        Response::Batch(batch) => Ok(batch),
        _ => Err(internal(&"the engine gave no batch")),
    }
}
