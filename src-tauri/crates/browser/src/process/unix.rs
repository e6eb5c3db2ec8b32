//! All that starting and ending Chromium needs of a Unix system.

use std::io;
use std::os::unix::fs::PermissionsExt;

use command_fds::{CommandFdExt, FdMapping};
use futures::{StreamExt, sink, stream};
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};

use crate::cdp::Wire;

pub(super) fn make_private(folder: &mut tempfile::Builder) {
    folder.permissions(PermissionsExt::from_mode(0o700));
}

/// Starts it on a pair of pipes, on which each message ends in a zero byte.
pub(super) fn start(mut command: Command) -> io::Result<(Child, Wire)> {
    if geteuid().is_root() {
        command.arg("--no-sandbox");
    }
    let (their_input, our_output) = io::pipe()?;
    let (our_input, their_output) = io::pipe()?;
    let pipes = [(their_input.into(), 3), (their_output.into(), 4)];
    command
        .arg("--remote-debugging-pipe")
        .fd_mappings(pipes.map(|(parent_fd, child_fd)| FdMapping { parent_fd, child_fd }).into())
        .map_err(io::Error::other)?
        // Its own group keeps a terminal's Ctrl+C from reaching it before the run has been wound up.
        .process_group(0);
    let outgoing = sink::unfold(pipe::Sender::from_owned_fd(our_output.into())?, |mut pipe, message: String| async {
        pipe.write_all((message + "\0").as_bytes()).await.map(|()| pipe).map_err(drop)
    });
    let messages = BufReader::with_capacity(1 << 16, pipe::Receiver::from_owned_fd(our_input.into())?).split(0);
    let incoming =
        stream::unfold(messages, |mut messages| async { Some((messages.next_segment().await.ok()??, messages)) });
    Ok((command.spawn()?, Wire { outgoing: Box::pin(outgoing), incoming: incoming.boxed() }))
}

pub(super) fn kill(child: &mut Child) {
    if let Some(group) = child.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}
