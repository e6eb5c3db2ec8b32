//! A command's life: starting it, reading it, and ending all that it started.

use std::io::{self, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe::Receiver;
use tokio::sync::oneshot;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use crate::environment::{self, BASH};
#[cfg(target_os = "linux")]
use crate::linux::{bubblewrap, landlock};
use crate::output::Output;
use crate::view::View;
use crate::{Backend, Ending, Finished, Job, Sandbox, seatbelt};

const BATCH: Duration = Duration::from_millis(100);
/// Only a process that got away, where nothing prevents that, keeps the pipe open for so long after the end.
const LAST_OUTPUT: Duration = Duration::from_secs(3);

type Spawn = Box<dyn FnOnce(Command) -> io::Result<Child> + Send>;

/// The process group that a command runs in. Its leader kills it when Errand's end of a pipe closes, which happens
/// however Errand ends.
struct Group {
    id: Pid,
    /// While it is not waited for, no other process can take its id.
    _leader: tokio::process::Child,
}

impl Group {
    fn start() -> io::Result<Self> {
        let mut leader = tokio::process::Command::new("/bin/sh");
        leader.args(["-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]).env_clear().process_group(0);
        let leader = leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let id = leader.id().and_then(|id| Pid::from_raw(id.cast_signed())).ok_or(io::ErrorKind::NotFound)?;
        Ok(Self { id, _leader: leader })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(self.id, Signal::KILL);
    }
}

pub(crate) async fn run(sandbox: &Sandbox, job: &Job, mut on_lines: impl FnMut(&str)) -> io::Result<Finished> {
    let group = Group::start()?;
    let (mut pipe, mut exit) = start(sandbox, job, group.id).await?;
    let (mut output, mut buffer, mut is_open) = (Output::default(), vec![0; 1 << 16], true);
    let (mut batches, mut deadline) = (interval(BATCH), std::pin::pin!(sleep(job.time_limit)));
    batches.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let ending = loop {
        tokio::select! {
            status = &mut exit => {
                let status = status.map_err(io::Error::other)??;
                break Ending::Exited(status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default()));
            }
            () = &mut deadline => break Ending::OutOfTime,
            _ = batches.tick() => output.pass_lines(&mut on_lines),
            length = pipe.read(&mut buffer), if is_open => {
                let read = &buffer[..length?];
                is_open = !read.is_empty();
                output.add(read);
                if output.is_full() {
                    break Ending::TooMuchOutput;
                }
            }
        }
    };
    drop(group);
    let drain = async {
        while let (false, Ok(length @ 1..)) = (output.is_full(), pipe.read(&mut buffer).await) {
            output.add(&buffer[..length]);
        }
    };
    let _ = timeout(LAST_OUTPUT, drain).await;
    Ok(Finished { ending, output: output.finish(&mut on_lines) })
}

/// Gives what the command prints, and how it ends.
async fn start(
    sandbox: &Sandbox,
    job: &Job,
    group: Pid,
) -> io::Result<(Receiver, oneshot::Receiver<io::Result<ExitStatus>>)> {
    let (mut command, spawn) = confined_bash(sandbox, job, group)?;
    let ((printed, printing), (waiting, mut go_ahead)) = (io::pipe()?, io::pipe()?);
    command.args(environment::arguments(sandbox, job)?).env_clear().envs(environment::variables(sandbox, job)?);
    command.current_dir(&job.workspace).process_group(group.as_raw_pid());
    command.stdin(waiting).stdout(printing.try_clone()?).stderr(printing);

    let ((report_start, started), (report_exit, exit)) = (oneshot::channel(), oneshot::channel());
    // Bubblewrap dies with the thread that started it, so that thread must be one that lasts.
    std::thread::Builder::new().name("command".to_owned()).spawn(move || match spawn(command) {
        Ok(mut child) => {
            let _ = report_start.send(Ok(()));
            let _ = report_exit.send(child.wait());
        }
        Err(error) => drop(report_start.send(Err(error))),
    })?;
    started.await.map_err(io::Error::other)??;
    // If it has failed already, its output says why.
    let _ = go_ahead.write_all(b"\n");
    Ok((Receiver::from_owned_fd(printed.into())?, exit))
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn confined_bash(sandbox: &Sandbox, job: &Job, group: Pid) -> io::Result<(Command, Spawn)> {
    let view = View::of(job, &sandbox.runtimes.folders)?;
    let plainly: Spawn = Box::new(|mut command| command.spawn());
    Ok(match sandbox.backend {
        #[cfg(target_os = "linux")]
        Backend::Bubblewrap => (bubblewrap::bash(&view, job)?, plainly),
        #[cfg(target_os = "linux")]
        Backend::Landlock { signals } => {
            let confinement = landlock::Confinement::new(&view, job, group, signals)?;
            (Command::new(BASH), Box::new(|command| confinement.spawn(command)))
        }
        Backend::Seatbelt => (seatbelt::bash(&view, job), plainly),
        Backend::Unconfined { .. } => (Command::new(BASH), plainly),
    })
}
