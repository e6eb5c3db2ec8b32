//! The tool that runs a command in the sandbox.

mod live;
mod report;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{AnyTool, Intent, Tool, ToolError, ToolOutput};
use errand_policy::{Effect, ShellCommand, Tier};
use errand_sandbox::{Backend, Ending, Job, Sandbox};
use errand_vault::Redactor;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::words::quoted;
use live::Live;

const DEFAULT_SECONDS: f64 = 120.0;
const MOST_SECONDS: f64 = 1800.0;
/// In bytes. Linux passes a program no argument over 128 KiB.
const COMMAND_LIMIT: usize = 100_000;

pub struct Setup {
    pub folder: PathBuf,
    /// Errand's own folder, of which a command sees only `folder` and `readable`.
    pub home: PathBuf,
    /// Further folders that a command may read and run from, such as those of skills.
    pub readable: Vec<PathBuf>,
    /// For the live output. The gate sees to the result.
    pub redactor: Redactor,
    /// Hears what the command prints, as it does. It must not block.
    pub on_output: Arc<dyn Fn(String) + Send + Sync>,
}

pub fn tools(setup: Setup) -> Vec<AnyTool> {
    vec![AnyTool::new(Shell(setup))]
}

struct Shell(Setup);

/// Run a Bash command in the workspace, sandboxed and offline. Python and Node work if installed. pip, npm, curl and
/// the like ask the person. Only files outlast a call.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    command: String,
    /// Seconds, 120 by default.
    timeout: Option<f64>,
    /// Ask for the network, for a script that needs it.
    network: Option<bool>,
}

impl Shell {
    fn command(&self, arguments: &Arguments, sandbox: &Sandbox) -> ShellCommand {
        ShellCommand {
            line: arguments.command.clone(),
            workspace: self.0.folder.to_string_lossy().into_owned(),
            wants_network: arguments.network.unwrap_or_default(),
            unconfined: if let Backend::Unconfined { why } = sandbox.backend() { Some(why.clone()) } else { None },
        }
    }

    /// Masked before it is cut short, which could leave part of a secret.
    fn name_of(&self, arguments: &Arguments) -> String {
        quoted(&self.0.redactor.redact(&arguments.command))
    }
}

#[async_trait]
impl Tool for Shell {
    type Arguments = Arguments;
    const NAME: &'static str = "shell";
    const GROUP: &'static str = "shell";

    async fn describe(&self, arguments: &Arguments) -> Result<Intent, ToolError> {
        if let Some(fault) = fault_in(arguments) {
            return Err(ToolError::Recoverable(fault));
        }
        let effect = Effect::Command(self.command(arguments, Sandbox::best().await));
        Ok(Intent::new(effect, format!("Running {}", self.name_of(arguments))).showing("Command", &arguments.command))
    }

    async fn run(&self, arguments: Arguments) -> Result<ToolOutput, ToolError> {
        let (Self(setup), sandbox) = (self, Sandbox::best().await);
        let job = Job {
            command: arguments.command.clone(),
            workspace: setup.folder.clone(),
            readable: setup.readable.clone(),
            hidden: vec![setup.home.clone()],
            network: self.command(&arguments, sandbox).tier() == Tier::Network,
            time_limit: Duration::from_secs_f64(arguments.timeout.unwrap_or(DEFAULT_SECONDS).min(MOST_SECONDS)),
        };
        let mut live = Live::new(setup);
        let finished = sandbox.run(&job, |lines| live.show(lines)).await;
        let finished = finished.map_err(|error| {
            ToolError::Recoverable(format!("The command could not be started: {error}. Do the task with other tools."))
        })?;
        let text = report::text(&finished, &job, sandbox.backend(), &setup.redactor);
        if finished.ending != Ending::Exited(0) {
            return Err(ToolError::Recoverable(text));
        }
        Ok(ToolOutput {
            text,
            summary: format!("Ran {}", self.name_of(&arguments)),
            untrusted: true,
            ..ToolOutput::default()
        })
    }
}

fn fault_in(Arguments { command, timeout, .. }: &Arguments) -> Option<String> {
    Some(if command.trim().is_empty() {
        "The command is empty. Give the one to run.".to_owned()
    } else if command.len() > COMMAND_LIMIT {
        format!("The command is longer than {COMMAND_LIMIT} bytes. Put it in a file with write_file, and run that.")
    } else if command.contains('\0') {
        "The command holds a NUL character, which no shell takes. Write it as an escape.".to_owned()
    } else if timeout.is_some_and(|seconds| seconds <= 0.0) {
        format!("The timeout must be more than 0 seconds, and counts up to {MOST_SECONDS}.")
    } else {
        return None;
    })
}
