//! `errand threads`.

use errand_engine::{Engine, Environment};
use errand_protocol::{Activity, Command, Error, Response, ThreadSummary};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::{Exit, output};

pub(crate) async fn list(print: fn(&ThreadSummary)) -> Result<Exit, Error> {
    let engine = Engine::open(Environment::from_process())?;
    if let Response::ListThreads(threads) = engine.execute(Command::ListThreads { search: None }).await? {
        if threads.is_empty() {
            output::progress("There are no threads yet. Start one with: errand run \"TASK\"");
        }
        threads.iter().for_each(print);
    }
    Ok(Exit::Done)
}

pub(crate) fn as_json(thread: &ThreadSummary) {
    output::json(&serde_json::json!(thread));
}

pub(crate) fn as_row(thread: &ThreadSummary) {
    let updated = TimeZone::system().to_datetime(Timestamp::from_millisecond(thread.updated_at).unwrap_or_default());
    let activity = match thread.activity {
        Activity::Idle => "idle",
        Activity::Running => "running",
        Activity::Waiting => "waiting",
    };
    output::result(&format!("{}  {}  {activity:7}  {}", thread.id, updated.strftime("%Y-%m-%d %H:%M"), thread.title));
}
