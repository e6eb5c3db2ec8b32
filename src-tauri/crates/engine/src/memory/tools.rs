//! What the agent's memory tools may do. Only the person's own words are saved without their approval.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::AnyTool;
use errand_memory::{Change, Draft, Memory, Place, Source, words_of};
use errand_protocol::{Error, ErrorCode, ThreadId};
use errand_tools::memory::{self, Found, Kept, Kind, NewNote, Recollection};

use super::task::Task;
use super::{sites, to_protocol};
use crate::Engine;

/// The longest first.
const REQUESTS: [&str; 4] = ["please remember that", "please remember", "remember that", "remember"];

struct ThreadMemory {
    engine: Engine,
    thread: ThreadId,
}

impl Engine {
    pub(crate) fn memory_tools(&self, thread: &ThreadId) -> Vec<AnyTool> {
        memory::tools(Arc::new(ThreadMemory { engine: self.clone(), thread: thread.clone() }))
    }

    fn remember(&self, memory: &Memory, thread: &ThreadId, note: &NewNote) -> Result<Kept, Error> {
        let draft = Draft::new(place_of(note)?, self.without_known_secret(&note.text)?).map_err(to_protocol)?;
        let remove = given(&note.replaces).map(|words| memory.find(words)).transpose().map_err(to_protocol)?;
        let task = Task::latest(&self.0.store.entries(thread, 0)?);
        let dictated = task.messages.iter().find_map(|message| dictation(message, &note.text));
        let kept = match dictated.filter(|_| remove.is_none()) {
            Some(words) => Draft::new(draft.place().clone(), self.without_known_secret(words)?)
                .and_then(|draft| memory.apply(&Change { add: Some(draft), remove: None }))
                .map(|()| Kept::Saved),
            None => memory
                .propose(&thread.0, Change { add: Some(draft), remove }, Source::Request)
                .map(|waits| if waits { Kept::Proposed } else { Kept::Known }),
        };
        kept.map_err(to_protocol)
    }
}

#[async_trait]
impl Recollection for ThreadMemory {
    async fn remember(&self, note: NewNote) -> Result<Kept, Error> {
        let thread = self.thread.clone();
        self.engine.with_memory(move |engine, memory| engine.remember(memory, &thread, &note)).await
    }

    async fn forget(&self, words: String) -> Result<(), Error> {
        let thread = self.thread.clone();
        let propose = move |memory: &Memory| {
            memory.propose(&thread.0, Change { add: None, remove: Some(memory.find(&words)?) }, Source::Request)
        };
        self.engine.with_memory(move |_, memory| propose(memory).map(drop).map_err(to_protocol)).await
    }

    async fn search(&self, query: String) -> Result<Found, Error> {
        let (thread, room) = (self.thread.clone(), crate::toolkit::room_of(&self.engine.0.configuration.settings()?));
        self.engine.with_memory(move |engine, memory| engine.search_memory(memory, &thread, &query, room)).await
    }
}

fn place_of(note: &NewNote) -> Result<Place, Error> {
    Ok(match (given(&note.site), &note.kind) {
        (Some(site), _) => Place::Site(sites::site_in(site).ok_or_else(|| {
            let cause = format!("“{site:.100}” is not a site's address.");
            Error::new(ErrorCode::InvalidInput, cause, "Give one such as shop.example, or leave `site` out.")
        })?),
        (None, Some(Kind::AboutPerson)) => Place::AboutMe,
        (None, Some(Kind::Preference) | None) => Place::Preferences,
        (None, Some(Kind::Task)) => Place::Tasks,
        (None, Some(Kind::Recovery)) => Place::Recovery,
    })
}

/// Models fill optional arguments with empty text.
fn given(argument: &Option<String>) -> Option<&str> {
    argument.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// The person's own spelling of `text`, if their message is "Remember …" and `text` is all the rest of it. A part
/// would not do, for it can mean the opposite of the whole. Nor would a later sentence, which may have been pasted in.
fn dictation<'a>(message: &'a str, text: &str) -> Option<&'a str> {
    let dictated = after_request(message).filter(|words| !words.ends_with('?'))?;
    (words_of(dictated) == words_of(after_request(text).unwrap_or(text))).then_some(dictated)
}

fn after_request(text: &str) -> Option<&str> {
    REQUESTS.iter().find_map(|request| {
        let (start, rest) = text.trim().split_at_checked(request.len())?;
        let separators = [' ', ':', ',', '\n'];
        (start.eq_ignore_ascii_case(request) && rest.starts_with(separators))
            .then(|| rest.trim_start_matches(separators))
    })
}
