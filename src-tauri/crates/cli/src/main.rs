//! The `errand` command: its arguments, and the exit code of each outcome.

mod completions;
mod doctor;
mod export;
mod follow;
mod login;
mod mcp;
mod memory;
mod output;
mod questions;
mod report;
mod routine;
mod run;
mod signals;
mod threads;

use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use errand_engine::{Environment, logbook};
use errand_protocol::{ApproveMode, Error, ErrorCode};
use tokio::runtime::Builder;

/// An agent that does your web errands.
#[derive(Parser)]
#[command(name = "errand", version, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "Exit codes: 0 done, 1 failed, 2 wrong usage, 3 stopped or waiting for a person.";

#[derive(Subcommand)]
enum Command {
    /// Do a task. The answer goes to standard output and progress to standard error.
    #[command(after_help = EXIT_CODES)]
    Run(run::Arguments),
    /// Carry on a thread that was cut off, stopped or paused by a limit.
    #[command(after_help = EXIT_CODES)]
    Resume(run::Resumption),
    /// Write a thread as JSON Lines, or as one HTML page with its screenshots.
    Export(export::Arguments),
    /// List the threads, newest first.
    Threads {
        /// Print one JSON object a line.
        #[arg(long)]
        json: bool,
    },
    /// Add, change, list, import and remove saved logins.
    #[command(subcommand)]
    Login(login::Action),
    /// Save an errand, and rerun it with no model: now, on a schedule or for each row of a file.
    #[command(subcommand, after_help = EXIT_CODES)]
    Routine(routine::Action),
    /// Show, approve and reject what Errand would like to remember.
    Memory(memory::Arguments),
    /// Try the data folder, the database, the browser, the sandbox, the model and the keyring.
    Doctor,
    /// Serve the browser, file, shell and search tools to an MCP client, over standard input and output.
    Mcp {
        /// How to answer questions of approval. The default is the saved setting, at first `ask`.
        #[arg(long, value_name = "MODE")]
        approve: Option<Approve>,
        #[command(flatten)]
        attaching: run::Attaching,
    },
    /// Print the script with which a shell completes these commands.
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
enum Approve {
    /// Ask before consequential actions.
    Ask,
    /// Ask before every action that is more than a look.
    Every,
    /// Say yes to every question of approval.
    All,
    /// Say no, tell the model, and carry on.
    None,
}

impl From<Approve> for ApproveMode {
    fn from(approve: Approve) -> Self {
        match approve {
            Approve::Ask => Self::Ask,
            Approve::Every => Self::Every,
            Approve::All => Self::All,
            Approve::None => Self::None,
        }
    }
}

#[derive(Clone, Copy)]
enum Exit {
    Done = 0,
    Failed = 1,
    Usage = 2,
    Unfinished = 3,
}

fn main() -> ExitCode {
    logbook::keep("errand", &Environment::from_process());
    let exit = execute(Arguments::parse().command).unwrap_or_else(|error| {
        logbook::failure(&error);
        output::failure(&error);
        match error.code {
            ErrorCode::InvalidInput | ErrorCode::NotFound => Exit::Usage,
            _ => Exit::Failed,
        }
    });
    ExitCode::from(exit as u8)
}

fn execute(command: Command) -> Result<Exit, Error> {
    // On one thread, requests that a client sends without waiting reach the gate in the order sent.
    let mut builder = match command {
        Command::Mcp { .. } => Builder::new_current_thread(),
        _ => Builder::new_multi_thread(),
    };
    let runtime = builder.enable_all().build().map_err(|error| internal(&error))?;
    let exit = runtime.block_on(async {
        match command {
            Command::Run(arguments) => run::run(arguments).await,
            Command::Resume(arguments) => run::resume(arguments).await,
            Command::Export(arguments) => export::export(arguments).await,
            Command::Threads { json } => threads::list(if json { threads::as_json } else { threads::as_row }).await,
            Command::Login(action) => login::perform(action).await,
            Command::Routine(action) => routine::perform(action).await,
            Command::Memory(arguments) => memory::perform(arguments).await,
            Command::Completions { shell } => Ok(completions::print(shell)),
            Command::Doctor => Ok(doctor::examine().await),
            Command::Mcp { approve, attaching } => mcp::serve(approve.map(Into::into), &attaching).await,
        }
    });
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    exit
}

fn internal(error: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorCode::Internal, format!("Errand cannot go on: {error}."), "Try again, or run `errand doctor`.")
}
