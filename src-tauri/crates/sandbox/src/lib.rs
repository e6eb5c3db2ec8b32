//! Runs one shell command, confined by the operating system, and sees that all of it ends.

mod environment;
#[cfg(target_os = "linux")]
mod linux;
mod output;
mod process;
mod runtimes;
mod seatbelt;
mod view;

use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

use tokio::sync::OnceCell;

#[cfg(target_os = "linux")]
pub use crate::linux::landlock::landlock_scopes_signals;
use crate::runtimes::Runtimes;

/// In bytes. A command that prints more is ended.
pub const OUTPUT_LIMIT: usize = 16 << 20;
/// In bytes, for each file that a command writes.
pub const FILE_LIMIT: u64 = 2 << 30;
const PROBE_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, PartialEq)]
pub enum Backend {
    #[cfg(target_os = "linux")]
    Bubblewrap,
    /// Before Linux 6.12, Landlock cannot keep signals in, so a command may send none.
    #[cfg(target_os = "linux")]
    Landlock {
        signals: bool,
    },
    Seatbelt,
    /// `why` is a clause, such as "bubblewrap is not installed".
    Unconfined {
        why: String,
    },
}

pub struct Sandbox {
    backend: Backend,
    runtimes: Runtimes,
}

#[derive(Clone, Debug)]
pub struct Job {
    /// In Bash's syntax.
    pub command: String,
    /// Where it starts, and all that it can change.
    pub workspace: PathBuf,
    /// Shown read-only, beside the system's programs.
    pub readable: Vec<PathBuf>,
    /// Kept from view even within what is shown, as the person's home always is.
    pub hidden: Vec<PathBuf>,
    pub network: bool,
    pub time_limit: Duration,
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    /// Standard output and standard error, as they came.
    pub output: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// With 128 and its number for a signal, as in the shell.
    Exited(i32),
    OutOfTime,
    TooMuchOutput,
}

impl Sandbox {
    /// The best that starts on this computer. The first call tries them.
    pub async fn best() -> &'static Self {
        static BEST: OnceCell<Sandbox> = OnceCell::const_new();
        BEST.get_or_init(async || {
            let mut faults = Vec::new();
            for backend in candidates() {
                match Self::using(backend).await {
                    Ok(sandbox) => return sandbox,
                    Err(fault) => faults.push(fault),
                }
            }
            Self { backend: Backend::Unconfined { why: faults.join("; ") }, runtimes: Runtimes::find().await }
        })
        .await
    }

    /// Runs a command with `backend`, and says in a clause why that failed if it did.
    pub async fn using(backend: Backend) -> Result<Self, String> {
        let mut sandbox = Self { backend, runtimes: Runtimes::default() };
        let fault = match sandbox.probe().await {
            Ok(Finished { ending: Ending::Exited(0), .. }) => {
                sandbox.runtimes = Runtimes::find().await;
                return Ok(sandbox);
            }
            Ok(Finished { output, .. }) => output.lines().next().unwrap_or("it gave no reason").to_owned(),
            Err(error) => error.to_string(),
        };
        Err(format!("{} cannot start: {fault:.200}", sandbox.backend))
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// `on_lines` is given the output in batches of whole lines. Dropping the future ends the command.
    pub async fn run(&self, job: &Job, on_lines: impl FnMut(&str)) -> io::Result<Finished> {
        process::run(self, job, on_lines).await
    }

    async fn probe(&self) -> io::Result<Finished> {
        let folder = tempfile::tempdir()?;
        let job = Job {
            command: "true".to_owned(),
            workspace: folder.path().to_owned(),
            readable: Vec::new(),
            hidden: Vec::new(),
            network: false,
            time_limit: PROBE_LIMIT,
        };
        self.run(&job, |_| ()).await
    }
}

impl Backend {
    /// Whether `/tmp` is the command's own. Elsewhere only `TMPDIR` is.
    pub fn has_own_tmp(&self) -> bool {
        match self {
            #[cfg(target_os = "linux")]
            Self::Bubblewrap => true,
            _ => false,
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            #[cfg(target_os = "linux")]
            Self::Bubblewrap => "bubblewrap",
            #[cfg(target_os = "linux")]
            Self::Landlock { .. } => "Landlock",
            Self::Seatbelt => "Seatbelt",
            Self::Unconfined { .. } => "the shell",
        })
    }
}

#[cfg(target_os = "linux")]
fn candidates() -> Vec<Backend> {
    vec![Backend::Bubblewrap, Backend::Landlock { signals: landlock_scopes_signals() }]
}

#[cfg(not(target_os = "linux"))]
fn candidates() -> Vec<Backend> {
    vec![Backend::Seatbelt]
}
