//! `errand run`: send one message, and stay with its run until that ends or needs somebody who is not there.

use std::io::IsTerminal;
use std::pin::pin;

use errand_engine::{Engine, Environment, Events, Overrides};
use errand_protocol::{Activity, Attachment, Command, Error, Event, MessageOptions, Response, RunStatus, ThreadId};
use tokio::task::JoinSet;

use crate::report::{Format, Report, Standing};
use crate::{Approve, Exit, internal, output, signals};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// What to do or, in a thread that waits, the answer to its question.
    task: String,
    /// Print one JSON event a line.
    #[arg(long)]
    json: bool,
    /// How to answer questions of approval. The default is the saved setting, at first `ask`.
    #[arg(long, value_name = "MODE")]
    approve: Option<Approve>,
    /// Go on in this thread instead of starting a new one.
    #[arg(long, value_name = "ID")]
    thread: Option<String>,
    /// Copy this file into the thread's folder, for the agent to read or upload. It can be repeated.
    #[arg(long, value_name = "FILE")]
    attach: Vec<String>,
    /// Browse in this persistent profile, which is created if it is new.
    #[arg(long, value_name = "NAME", conflicts_with = "thread")]
    profile: Option<String>,
    /// Stop after this many calls to the model. The default is the saved setting, at first 100.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    max_steps: Option<u32>,
    /// Stop once the run has cost this much. It needs the model's price in Settings.
    #[arg(long, value_name = "USD", value_parser = dollars)]
    max_cost: Option<f64>,
}

fn dollars(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim().trim_start_matches('$').parse().ok();
    amount.filter(|amount| (0.0..=10_000.0).contains(amount)).ok_or("give an amount from 0 to 10000, such as 0.50")
}

pub(crate) async fn run(arguments: Arguments) -> Result<Exit, Error> {
    let termination = signals::termination()?;
    let overrides = Overrides {
        approve: arguments.approve.map(Into::into),
        max_steps: arguments.max_steps,
        max_cost: arguments.max_cost,
    };
    let engine = Engine::open_with(Environment::from_process(), overrides)?;
    let mut events = engine.subscribe();
    let format = if arguments.json { Format::Json } else { Format::Words };
    let (thread, earlier) = send(&engine, arguments).await?;
    let mut report = Report::start(engine.clone(), thread, earlier, format);

    let followed = follow(&engine, &mut events, &mut report, termination).await;
    let exit = match (followed, report.standing.ending.take()) {
        (Err(error), _) => report.finish(RunStatus::Failed, Some(error)),
        (Ok(()), Some((status, error))) => report.finish(status, error),
        // Nobody here can answer. Shutting down leaves the question in the log for whoever can.
        (Ok(()), None) => {
            engine.shutdown().await;
            while let Some(event) = events.next().await {
                report.tell(&event);
            }
            let (status, error) = report.standing.ending.take().unwrap_or((RunStatus::Waiting, None));
            return Ok(report.finish(status, error));
        }
    };
    engine.shutdown().await;
    Ok(exit)
}

/// Returns the thread, and where it stood before.
async fn send(engine: &Engine, arguments: Arguments) -> Result<(ThreadId, Standing), Error> {
    let Arguments { task: text, thread, profile, attach, .. } = arguments;
    let thread = thread.map(ThreadId);
    let options = MessageOptions { attachments: attach.into_iter().map(|path| Attachment::Path { path }).collect() };
    let mut standing = Standing::default();
    if let Some(thread) = &thread
        && let Response::ReadThread(entries) = engine.execute(Command::ReadThread { thread: thread.clone() }).await?
    {
        entries.iter().for_each(|entry| standing.apply(entry));
    }
    let command = match (thread.clone(), standing.pending.take(), profile) {
        (Some(thread), Some(pending), _) if options.attachments.is_empty() => pending.answer_with(thread, &text),
        (.., Some(profile)) => Command::StartInProfile { profile, text, options },
        (thread, ..) => Command::SendMessage { thread, text, options },
    };
    match (engine.execute(command).await?, thread) {
        (Response::SendMessage(thread) | Response::StartInProfile(thread), _) | (_, Some(thread)) => {
            Ok((thread, standing))
        }
        (_, None) => Err(internal(&"the engine named no thread")),
    }
}

/// Returns when the run has ended, or at a question that cannot be answered here.
async fn follow(
    engine: &Engine,
    events: &mut Events,
    report: &mut Report,
    termination: impl Future<Output = ()>,
) -> Result<(), Error> {
    let mut termination = pin!(termination);
    let mut stopping = false;
    // A read of the terminal cannot be called off, so one whose question was answered elsewhere runs to its end.
    let mut keyboard = JoinSet::new();
    let (mut shown, mut answered) = (None, None);
    loop {
        if let Some(pending) = report.standing.pending.clone().filter(|pending| shown == Some(pending.seq))
            && keyboard.is_empty()
            && answered != shown
        {
            let thread = report.thread.clone();
            keyboard.spawn_blocking(move || (pending.seq, pending.ask(thread)));
        }
        tokio::select! {
            biased;
            Some(event) = events.next() => {
                report.tell(&event);
                // The thread's state follows all the entries of a write, so a question that the mode answers in
                // the same write is never put.
                let summary = match event {
                    Event::ThreadChanged { summary } => summary,
                    Event::ThreadDeleted { thread } if thread == report.thread => {
                        report.standing.ending = Some((RunStatus::Stopped, None));
                        return Ok(());
                    }
                    _ => continue,
                };
                match (summary.activity, &report.standing.pending) {
                    _ if summary.id != report.thread => {}
                    (Activity::Idle | Activity::Waiting, _) if report.standing.ending.is_some() => return Ok(()),
                    (Activity::Waiting, Some(pending)) if shown != Some(pending.seq) && !stopping => {
                        pending.show();
                        if !std::io::stdin().is_terminal() {
                            return Ok(());
                        }
                        shown = Some(pending.seq);
                    }
                    _ => {}
                }
            }
            () = &mut termination, if !stopping => {
                stopping = true;
                engine.execute(Command::Stop { thread: report.thread.clone() }).await?;
            }
            error = engine.lost_run() => return Err(error),
            Some(typed) = keyboard.join_next() => match typed {
                Ok((seq, _)) if report.standing.pending.as_ref().is_none_or(|pending| pending.seq != seq) => {}
                Ok((seq, Ok(command))) => match engine.execute(command).await {
                    Ok(_) => answered = Some(seq),
                    Err(error) => output::failure(&error),
                },
                _ => return Ok(()),
            },
        }
    }
}
