//! `errand run` and `errand resume`: set a run going, then follow it.

use std::io::IsTerminal;

use errand_engine::settings::{CDP, CDP_KEEP};
use errand_engine::{Engine, Environment, Overrides, automatic_answer};
use errand_protocol::{
    Attachment, Command, Entry, Error, MessageOptions, ModelChoice, Response, RunStatus, TaskMode, ThreadId,
};

use crate::report::{Format, Report, Standing};
use crate::{Approve, Exit, follow, internal, signals};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// What to do or, in a thread that waits, the answer to its question.
    task: String,
    /// Go on in this thread instead of starting a new one.
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
    /// Copy this file into the thread's folder, for the agent to read or upload. It can be repeated.
    #[arg(long, value_name = "FILE")]
    attach: Vec<String>,
    /// Browse in this persistent profile, which is created if it is new.
    #[arg(long, value_name = "NAME", conflicts_with_all = ["thread", "cdp"])]
    profile: Option<String>,
    /// Use this model of the service in Settings, from now on in this thread.
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Answer only from recorded findings, with checked citations and a report.
    #[arg(long)]
    research: bool,
    /// Have a plan approved before anything is done.
    #[arg(long)]
    plan_first: bool,
    /// Review each attempt, and try up to N times until one passes.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=20))]
    ralph: Option<u32>,
    #[command(flatten)]
    running: Running,
}

#[derive(clap::Args)]
pub(crate) struct Resumption {
    /// Its id, as `errand threads` lists it.
    thread: String,
    #[command(flatten)]
    running: Running,
}

#[derive(clap::Args)]
struct Running {
    /// Print one JSON event a line.
    #[arg(long)]
    json: bool,
    /// How to answer questions of approval. The default is the saved setting, at first `ask`.
    #[arg(long, value_name = "MODE")]
    approve: Option<Approve>,
    /// Stop after this many calls to the model. The default is the saved setting, at first 100.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    max_steps: Option<u32>,
    /// Stop once the run has cost this much. It needs the model's price in Settings.
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<f64>,
    #[command(flatten)]
    attaching: Attaching,
}

#[derive(clap::Args)]
pub(crate) struct Attaching {
    /// Work in the running browser at this HTTP or WebSocket address, or in `browserbase`. Repeat it to spread
    /// subagents over several.
    #[arg(long, value_name = "URL", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    cdp: Vec<String>,
    /// What to use of the running browser: its sign-ins, or those and its current tab. The default is the saved
    /// setting, at first `nothing`.
    #[arg(long, value_name = "WHAT", value_parser = ["nothing", "sign-ins", "tab"])]
    keep: Option<String>,
}

impl Attaching {
    /// The process's variables, with the options in place of theirs.
    pub(crate) fn environment(&self) -> Environment {
        let cdp = (!self.cdp.is_empty()).then(|| (CDP, self.cdp.join(" ")));
        let given = cdp.into_iter().chain(self.keep.clone().map(|keep| (CDP_KEEP, keep)));
        Environment::from_pairs(std::env::vars_os().chain(given.map(|(name, value)| (name.into(), value.into()))))
    }
}

fn dollars(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim().trim_start_matches('$').parse().ok();
    amount.filter(|amount| (0.0..=10_000.0).contains(amount)).ok_or("give an amount from 0 to 10000, such as 0.50")
}

impl Running {
    fn engine(&self) -> Result<Engine, Error> {
        let Self { approve, max_steps, max_cost, .. } = *self;
        Engine::open_with(
            self.attaching.environment(),
            Overrides { approve: approve.map(Into::into), max_steps, max_cost },
        )
    }

    fn format(&self) -> Format {
        if self.json { Format::Json } else { Format::Words }
    }
}

pub(crate) async fn run(arguments: Arguments) -> Result<Exit, Error> {
    let Arguments { task: text, thread, attach, profile, model, research, plan_first, ralph, running } = arguments;
    let (termination, engine, thread) = (signals::termination()?, running.engine()?, thread.map(ThreadId));
    let events = engine.subscribe();
    let earlier = match &thread {
        Some(thread) => read_log(&engine, thread).await?,
        None => Vec::new(),
    };
    let options = MessageOptions {
        attachments: attach.into_iter().map(|path| Attachment::Path { path }).collect(),
        mode: TaskMode { plan_first, attempts: ralph, research },
        model: model.map(|name| ModelChoice { base_url: String::new(), name }),
    };
    let command = match (thread.clone(), Standing::of(&earlier).pending, profile) {
        (Some(thread), Some(pending), _) if options.attachments.is_empty() => pending.answer_with(thread, &text),
        (.., Some(profile)) => Command::StartInProfile { profile, text, options },
        (thread, ..) => Command::SendMessage { thread, text, options },
    };
    let ((Response::SendMessage(thread) | Response::StartInProfile(thread), _) | (_, Some(thread))) =
        (engine.execute(command).await?, thread)
    else {
        return Err(internal(&"the engine named no thread"));
    };
    Ok(follow::to_end(&engine, events, Report::start(engine.clone(), thread, &earlier, running.format()), termination)
        .await)
}

/// A finished thread only gives its answer again, so resuming is always safe.
pub(crate) async fn resume(Resumption { thread, running }: Resumption) -> Result<Exit, Error> {
    let (termination, engine, thread) = (signals::termination()?, running.engine()?, ThreadId(thread));
    let events = engine.subscribe();
    let earlier = read_log(&engine, &thread).await?;
    let standing = Standing::of(&earlier);
    let report = || Report::start(engine.clone(), thread.clone(), &earlier, running.format());
    let command = match &standing.pending {
        None if standing.is_done() => return Ok(report().finish(RunStatus::Done, None)),
        None => Command::Continue { thread: thread.clone(), model: None },
        Some(pending) => match running.approve.and_then(|mode| automatic_answer(&pending.question, mode.into())) {
            Some(answer) => Command::AnswerQuestion { thread: thread.clone(), question: pending.seq, answer },
            None => {
                pending.show();
                match std::io::stdin().is_terminal().then(|| pending.ask(thread.clone())) {
                    Some(Ok(command)) => command,
                    _ => return Ok(report().finish(RunStatus::Waiting, None)),
                }
            }
        },
    };
    engine.execute(command).await?;
    Ok(follow::to_end(&engine, events, report(), termination).await)
}

async fn read_log(engine: &Engine, thread: &ThreadId) -> Result<Vec<Entry>, Error> {
    match engine.execute(Command::ReadThread { thread: thread.clone() }).await? {
        Response::ReadThread(entries) => Ok(entries),
        _ => Err(internal(&"the engine gave no log")),
    }
}
