//! `errand routine`: its subcommands, and what they share.
#![allow(dead_code)]

mod batch;
mod practice;
mod schedule;

use errand_protocol::Error;

use crate::Exit;

#[derive(clap::Subcommand)]
pub(crate) enum Action {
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
        Action::Schedule(arguments) => schedule::set(arguments).await,
        Action::Serve => schedule::serve().await,
        Action::Batch(arguments) => batch::run(arguments).await,
        Action::Sample(arguments) => practice::sample(arguments).await,
        Action::Shop => practice::serve().await,
    }
}

/// For `--set KEY=VALUE`.
fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}
