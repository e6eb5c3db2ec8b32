//! Stays with a run until it ends or needs somebody who is not there.

use std::io::IsTerminal;
use std::pin::pin;

use errand_engine::{Engine, Events};
use errand_protocol::{Activity, Command, Error, Event, RunStatus};
use tokio::task::JoinSet;

use crate::report::Report;
use crate::{Exit, memory, output};

/// Shuts the engine down at the end.
pub(crate) async fn to_end(
    engine: &Engine,
    mut events: Events,
    mut report: Report,
    termination: impl Future<Output = ()>,
) -> Exit {
    let followed = follow(engine, &mut events, &mut report, termination).await;
    let thread = report.thread.clone();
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
            return report.finish(status, error);
        }
    };
    engine.shutdown().await;
    memory::mention(engine, &thread).await;
    exit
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
                    _ if summary.id != report.thread || !report.begun => {}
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
