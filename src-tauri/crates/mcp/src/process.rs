//! A server's process: what it inherits, its last words, a limit on its output, and its end.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt, ReadBuf};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::{Notify, watch};

use crate::Error;

const INHERITED: &str = "PATH HOME USER LOGNAME SHELL LANG LC_ALL TZ TMPDIR SSL_CERT_FILE NODE_EXTRA_CA_CERTS";
/// It leads the server's process group, and ends the group once its input closes. The system closes that even when
/// Errand is killed, and the group takes in what a launcher such as npx has started.
const KEEPER: &str = "trap '' TERM; read _; kill -TERM 0; sleep 2; kill -KILL 0";
/// In bytes, of standard output from the start of one request to the next.
const ALLOWANCE: usize = 32 << 20;
/// A line costs this much more, as many short ones take longer to read than a long one.
const LINE_COST: usize = 1 << 10;
/// In bytes, of standard error.
const LAST_WORDS: usize = 1_000;
/// How long a process that is ending gets to finish its last words.
const PARTING: Duration = Duration::from_secs(1);

/// Dropping it ends the server.
pub(crate) struct Process {
    stop: Arc<Notify>,
    /// Set once it has ended.
    status: watch::Receiver<Option<String>>,
    errors: Arc<Mutex<Vec<u8>>>,
    allowance: Arc<AtomicUsize>,
}

pub(crate) struct Program<'a> {
    pub(crate) command: &'a str,
    pub(crate) args: &'a [String],
    pub(crate) env: &'a BTreeMap<String, String>,
    pub(crate) cwd: Option<&'a str>,
}

impl Process {
    /// `home` is where it starts, and what `~` stands for.
    pub(crate) fn start(program: &Program, home: &Path) -> Result<(Self, (Metered, ChildStdin)), Error> {
        let expand = |text: &str| Path::new(text).strip_prefix("~").map_or(PathBuf::from(text), |rest| home.join(rest));
        let folder = home.join(expand(program.cwd.unwrap_or_default()));
        if !folder.is_dir() {
            return Err(Error::new(format!("Its folder, {}, does not exist.", folder.display()), "Correct its cwd."));
        }
        let failed = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => Error::new(
                format!("The program {:.200} was not found.", program.command),
                "Install it, or give its full path as the command.",
            ),
            _ => Error::new(format!("It could not be started: {error}."), "Check its command."),
        };
        let mut keeper = bare("/bin/sh");
        keeper.args(["-c", KEEPER]).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        let mut keeper = keeper.spawn().map_err(failed)?;
        let mut server = bare(expand(program.command));
        server.args(program.args.iter().map(|argument| expand(argument))).env("HOME", home).envs(program.env);
        server.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut server = server.process_group(keeper.id().unwrap_or_default().cast_signed()).spawn().map_err(failed)?;
        let (Some(input), Some(output), Some(stderr)) =
            (server.stdin.take(), server.stdout.take(), server.stderr.take())
        else {
            return Err(failed(io::ErrorKind::BrokenPipe.into()));
        };

        let (ended, status) = watch::channel(None);
        let allowance = Arc::new(AtomicUsize::new(ALLOWANCE));
        let process = Self { stop: Arc::default(), status, errors: Arc::default(), allowance: allowance.clone() };
        let (stop, listening) = (process.stop.clone(), tokio::spawn(listen(stderr, process.errors.clone())));
        tokio::spawn(async move {
            tokio::select! {
                _ = server.wait() => (),
                () = stop.notified() => (),
            }
            drop(keeper.stdin.take());
            let status = server.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string());
            let _ = tokio::time::timeout(PARTING, listening).await;
            ended.send_replace(Some(status));
        });
        Ok((process, (Metered { output, allowance }, input)))
    }

    pub(crate) fn renew_allowance(&self) {
        self.allowance.store(ALLOWANCE, Ordering::Relaxed);
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.status.borrow().is_some()
    }

    pub(crate) async fn end(&self) {
        self.stop.notify_one();
        self.status_within(4 * PARTING).await;
    }

    /// Why it stopped answering, if the process itself shows that.
    pub(crate) async fn fate(&self) -> Option<String> {
        if self.allowance.load(Ordering::Relaxed) == 0 {
            return Some("It flooded Errand with output, and was stopped.".to_owned());
        }
        Some(format!("It ended ({}).", self.status_within(2 * PARTING).await?))
    }

    pub(crate) fn last_words(&self) -> Option<String> {
        let errors = self.errors.lock();
        let text = String::from_utf8_lossy(&errors);
        // A key that was cut in two would not be recognised, and so not masked.
        let whole = if errors.len() < LAST_WORDS { &text } else { text.split_once(char::is_whitespace)?.1 };
        let lines: Vec<_> = whole.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    async fn status_within(&self, patience: Duration) -> Option<String> {
        let mut status = self.status.clone();
        tokio::time::timeout(patience, status.wait_for(Option::is_some)).await.ok()?.ok()?.clone()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop.notify_one();
    }
}

fn bare(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(INHERITED.split(' ').filter_map(|name| Some((name, std::env::var_os(name)?))));
    command.stdin(Stdio::piped());
    command
}

async fn listen(mut stderr: ChildStderr, kept: Arc<Mutex<Vec<u8>>>) {
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = stderr.read(&mut buffer).await {
        {
            let mut kept = kept.lock();
            kept.extend(&buffer[..length]);
            let excess = kept.len().saturating_sub(LAST_WORDS);
            kept.drain(..excess);
        }
        // So that a flood holds up the server, and not Errand.
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
}

/// Standard output, which fails once the allowance is spent.
pub(crate) struct Metered {
    output: ChildStdout,
    allowance: Arc<AtomicUsize>,
}

impl AsyncRead for Metered {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        if self.allowance.load(Ordering::Relaxed) == 0 {
            return Poll::Ready(Err(io::ErrorKind::QuotaExceeded.into()));
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.output).poll_read(context, buffer))?;
        let cost = buffer.filled()[before..].iter().map(|byte| if *byte == b'\n' { LINE_COST } else { 1 }).sum();
        self.allowance.store(self.allowance.load(Ordering::Relaxed).saturating_sub(cost), Ordering::Relaxed);
        Poll::Ready(Ok(()))
    }
}
