//! The log in `logs/`, for finding out what went wrong: a file a day, which every process of a home appends to.
//!
//! It tells what kind of thing happened and never what was said, shown or typed. Libraries cannot write to it, since
//! they would log requests whole.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use errand_protocol::{Entry, EntryBody, Error, ErrorCode, ThreadId};
use jiff::Timestamp;
use parking_lot::Mutex;
use tracing_appender::rolling::{RollingFileAppender, Rotation};

use crate::Environment;

const FILES_KEPT: usize = 14;
const LONGEST_TOOL_NAME: usize = 64;

static LOGBOOK: OnceLock<Logbook> = OnceLock::new();

struct Logbook {
    program: &'static str,
    folder: PathBuf,
    file: Mutex<Option<RollingFileAppender>>,
}

/// Starts this process's log. Nothing is created until there is a line to write and the home exists.
pub fn keep(program: &'static str, environment: &Environment) {
    let Ok(home) = environment.home() else { return };
    LOGBOOK.get_or_init(|| Logbook { program, folder: home.join("logs"), file: Mutex::default() });
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // Its message may quote the text that was being worked on.
        if let Some(place) = panic.location() {
            write(&format!("panic at {place}"));
        }
        report(panic);
    }));
}

pub fn folder() -> Option<&'static Path> {
    LOGBOOK.get().map(|logbook| logbook.folder.as_path())
}

/// It takes only fixed words, so that nothing from outside can get in by this way.
pub fn note(words: &'static str) {
    write(words);
}

pub fn failure(error: &Error) {
    write(&format!("failed: {}", describe(error)));
}

pub(crate) fn run_began(thread: &ThreadId) {
    write(&format!("thread {thread}: run began"));
}

pub(crate) fn retrying(thread: &ThreadId, error: &Error) {
    write(&format!("thread {thread}: asking the model again after {}", describe(error)));
}

/// `entries` are those that this process has just written. Their numbers lead to the rest, in `errand export`.
pub(crate) fn entries(thread: &ThreadId, entries: &[Entry]) {
    for Entry { seq, body, .. } in entries {
        let (agent, body) = body.unwrapped();
        if let Some(line) = line_for(body) {
            write(&format!("thread {} #{seq}: {line}", thread.of_agent(agent)));
        }
    }
}

fn line_for(body: &EntryBody) -> Option<String> {
    Some(match body {
        EntryBody::ModelReplied(reply) => {
            let calls = Vec::from_iter(reply.calls.iter().map(|call| tool_name(&call.name))).join(", ");
            let tokens =
                reply.usage.map(|used| format!(" ({} tokens in, {} out)", used.input_tokens, used.output_tokens));
            let deed = if calls.is_empty() { "answered" } else { "called " };
            format!("{deed}{calls}{}", tokens.unwrap_or_default())
        }
        EntryBody::ActionFinished { outcome, .. } => format!("action {outcome:?}"),
        EntryBody::QuestionAsked(question) => format!("question {:?}", question.kind),
        EntryBody::Compacted { .. } => "context compacted".to_owned(),
        EntryBody::StepHandedOver { .. } => "step handed to the model".to_owned(),
        EntryBody::RunFinished { status, error: None } => format!("run {status:?}"),
        EntryBody::RunFinished { status, error: Some(error) } => format!("run {status:?}: {}", describe(error)),
        _ => return None,
    })
}

/// A model can write anything in a name's place.
fn tool_name(name: &str) -> &str {
    let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    if is_name && name.len() <= LONGEST_TOOL_NAME { name } else { "another tool" }
}

/// The code and, where Errand words the cause without a page or the person's input, that cause up to any quotation.
fn describe(Error { code, cause, .. }: &Error) -> String {
    use ErrorCode::*;
    let own_words = match code {
        ModelAuth | ModelUnreachable | ModelTimeout | ModelRateLimited | ModelRejected | ModelStreamCut
        | ContextOverflow | Keyring | Storage => cause.split(['"', '“', '`', '\n']).next().unwrap_or_default(),
        _ => "",
    };
    format!("{code:?}. {}", own_words.trim_end_matches("It said: ")).trim_end().to_owned()
}

/// A log that cannot be written stops nothing.
fn write(text: &str) {
    let Some(Logbook { program, folder, file }) = LOGBOOK.get() else { return };
    let line = |text: &str| format!("{:.3} {program}[{}] {text}\n", Timestamp::now(), std::process::id());
    // A panic while the lock is held comes here too.
    let Some(mut file) = file.try_lock_for(std::time::Duration::from_secs(1)) else { return };
    let mut lines = String::new();
    // The home is the store's to create, with its own permissions.
    if file.is_none() && std::fs::create_dir(folder).or_else(|_| folder.read_dir().map(drop)).is_ok() {
        let daily = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(FILES_KEPT);
        *file = daily.filename_prefix("errand").filename_suffix("log").build(folder).ok();
        let system = [std::env::consts::OS, std::env::consts::ARCH].join(" ");
        lines = line(&format!("version {} on {system}", env!("CARGO_PKG_VERSION")));
    }
    if let Some(file) = &mut *file {
        let _ = file.write_all((lines + &line(text)).as_bytes());
    }
}
