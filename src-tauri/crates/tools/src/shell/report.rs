//! What the model is told of a command that has ended.

use errand_sandbox::{Backend, Ending, FILE_LIMIT, Finished, Job, OUTPUT_LIMIT};
use errand_vault::Redactor;

use super::MOST_SECONDS;

/// In bytes, of each end of a long output.
const KEPT: usize = 100_000;
/// Masked along with what is kept and then dropped, so that no secret is cut in two.
const MARGIN: usize = 4_000;
/// The gate shows only the start of a result much longer than this, and a command's verdict is at its end.
const LONG: usize = 15_000;
const CLOSING: usize = 1_500;
const FILE_TOO_LARGE: i32 = 128 + 25;

/// How Python, Node, curl, Git and the C library say that there is no network, in lower case.
const OFFLINE: &[&str] = &[
    "network is unreachable",
    "name resolution",
    "name or service not known",
    "nodename nor servname",
    "could not resolve",
    "connection refused",
    "failed to establish a new connection",
    "urlopen error",
    "fetch failed",
    "getaddrinfo",
    "eai_again",
    "enetunreach",
    "econnrefused",
    "connect eperm",
    "socket.py",
];
const REFUSED: &[&str] = &["permission denied", "operation not permitted", "read-only file system"];

pub(super) fn text(finished: &Finished, job: &Job, backend: &Backend, redactor: &Redactor) -> String {
    let output = kept(&finished.output, redactor);
    let mut text = match finished.ending {
        Ending::Exited(code) => format!("Exit code {code}."),
        Ending::OutOfTime => format!(
            "The command was ended after {} s. Do less at once, or give a longer timeout (up to {MOST_SECONDS}).",
            job.time_limit.as_secs_f64()
        ),
        Ending::TooMuchOutput => {
            format!("The command was ended for printing over {} MB. Print less, or to a file.", OUTPUT_LIMIT >> 20)
        }
    };
    if let Some(hint) = hint(finished.ending, &output.to_lowercase(), job, backend) {
        text += &format!(" {hint}");
    }
    match output.len() {
        0 => format!("{text} It printed nothing."),
        1..LONG => format!("{text}\n{output}"),
        _ => format!("{text} The output is long, and ends:\n{}\n\nFrom its start:\n{output}", end_of(&output, CLOSING)),
    }
}

fn hint(ending: Ending, output: &str, job: &Job, backend: &Backend) -> Option<String> {
    let says = |words: &[&str]| words.iter().any(|words| output.contains(words));
    let refusal = output.lines().rfind(|line| REFUSED.iter().any(|words| line.contains(words)));
    let hint = match ending {
        Ending::Exited(0) => return None,
        _ if ending == Ending::Exited(FILE_TOO_LARGE) || says(&["file too large", "file size limit exceeded"]) => {
            return Some(format!("A file can be at most {} GB.", FILE_LIMIT >> 30));
        }
        _ if matches!(backend, Backend::Unconfined { .. }) => return None,
        _ if !job.network && says(OFFLINE) => {
            "The sandbox has no network. If the command needs it, call again with network: true, which asks the person."
        }
        _ if !backend.has_own_tmp() && refusal.is_some_and(|line| line.contains("/tmp")) => {
            "Use $TMPDIR in place of /tmp."
        }
        _ if refusal.is_some() => {
            "The sandbox lets a command change only the workspace, and hides the person's other files."
        }
        _ => return None,
    };
    Some(hint.to_owned())
}

fn kept(output: &str, redactor: &Redactor) -> String {
    if output.len() <= 2 * (KEPT + MARGIN) {
        return redactor.redact(output.trim_end());
    }
    let (start, end) =
        (redactor.redact(start_of(output, KEPT + MARGIN)), redactor.redact(end_of(output, KEPT + MARGIN)));
    format!(
        "{}\n[About {} bytes are left out here.]\n{}",
        start_of(&start, start.len().saturating_sub(MARGIN)),
        output.len() - 2 * KEPT,
        end_of(&end, end.len().saturating_sub(MARGIN)).trim_end(),
    )
}

fn start_of(text: &str, bytes: usize) -> &str {
    (0..=bytes).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

fn end_of(text: &str, bytes: usize) -> &str {
    (text.len().saturating_sub(bytes)..text.len()).find_map(|start| text.get(start..)).unwrap_or_default()
}
