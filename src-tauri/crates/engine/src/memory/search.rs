//! The agent's search of the other threads, the diary and the general notes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use errand_agent::{History, Room, in_force};
use errand_memory::{DiaryEntry, Memory, one_line, scrub, words_of};
use errand_protocol::{Entry, EntryBody, Error, ErrorCode, ThreadId};
use errand_tools::memory::Found;

use super::{local_time, to_protocol};
use crate::text::clip;
use crate::{Engine, text};

const MOST_WORDS: usize = 8;
/// With few threads, counting them cannot tell that these words mean little.
const FILLERS: &str = "the and for from with that this what which when where how did was were about last earlier time";
/// The threads whose logs are read for one search.
const MOST_THREADS: usize = 12;
const MOST_PASSAGES: usize = 6;

struct Passage {
    /// The thread and the `seq` of its task.
    origin: Option<(String, u64)>,
    date: String,
    source: &'static str,
    lines: Vec<String>,
}

/// The words of a query, each with a weight that is higher the fewer threads hold it.
struct Terms(Vec<(String, usize)>);

impl Engine {
    pub(super) fn search_memory(
        &self,
        memory: &Memory,
        own: &ThreadId,
        query: &str,
        room: Room,
    ) -> Result<Found, Error> {
        let (terms, threads) = self.rank_threads(own, query)?;
        let notes = self.notes_where(|note| note.site.is_none()).into_iter();
        let mut passages = Vec::from_iter(notes.map(|note| Passage {
            origin: None,
            date: String::new(),
            source: "A note",
            lines: vec![note.text],
        }));
        passages.extend(memory.diary().map_err(to_protocol)?.map(Passage::from));
        for thread in threads {
            passages.extend(exchanges(&thread, &self.0.store.entries(&thread, 0)?));
        }
        let mut scored =
            Vec::from_iter(passages.into_iter().map(|passage| (terms.score(&passage.lines.join("\n")), passage)));
        scored.retain(|(score, passage)| {
            *score > 0 && passage.origin.as_ref().is_none_or(|(thread, _)| *thread != own.0)
        });
        // The sort is stable, so a task's diary entry stays ahead of its messages unless they match better.
        scored.sort_by_key(|(score, passage)| Reverse((*score, passage.date.clone())));
        let best = scored.first().map_or(0, |(score, _)| *score);

        let (mut found, mut shown, mut left) = (Found::default(), BTreeSet::new(), room.page());
        let mut read =
            BTreeSet::from_iter(History::new(&self.0.store.entries(own, 0)?).grants().private_sites().to_vec());
        for (_, passage) in scored.iter().take_while(|(score, _)| score * 2 > best) {
            if passage.origin.as_ref().is_some_and(|origin| !shown.insert(origin)) {
                continue;
            }
            let text = self.excerpt(passage, &terms, room.page() / 4);
            if text.chars().count() > left || found.passages.len() == MOST_PASSAGES {
                break;
            }
            if let Some((thread, _)) = &passage.origin {
                let log = self.0.store.entries(&ThreadId(thread.clone()), 0)?;
                // Without its log, there is no telling where the words came from.
                if log.is_empty() {
                    continue;
                }
                found.private_sites.extend(private_sites(&log).into_iter().filter(|site| read.insert(site.clone())));
            }
            left -= text.chars().count();
            found.passages.push(text);
        }
        Ok(found)
    }

    /// A model's query has words that no thread holds, so each is looked up by itself.
    fn rank_threads(&self, own: &ThreadId, query: &str) -> Result<(Terms, Vec<ThreadId>), Error> {
        let mut words = words_of(text::search(query)?);
        let is_slight = |word: &String| word.len() < 3 || FILLERS.split(' ').any(|filler| filler == word);
        if !words.iter().all(is_slight) {
            words.retain(|word| !is_slight(word));
        }
        if words.is_empty() {
            return Err(Error::new(ErrorCode::InvalidInput, "The query has no words.", "Give a few keywords."));
        }
        let (mut terms, mut scores) = (Vec::new(), BTreeMap::<String, (usize, i64)>::new());
        for word in BTreeSet::from_iter(words.into_iter().take(MOST_WORDS)) {
            let mut threads = self.0.store.threads(&word)?;
            threads.retain(|thread| thread.id != *own);
            let weight = 12_usize.saturating_sub(threads.len().max(1).ilog2() as usize * 2).max(1);
            for thread in threads {
                scores.entry(thread.id.0).or_insert((0, thread.updated_at)).0 += weight;
            }
            terms.push((word, weight));
        }
        let mut ranked = Vec::from_iter(scores);
        ranked.sort_by_key(|(_, rank)| Reverse(*rank));
        Ok((Terms(terms), ranked.into_iter().take(MOST_THREADS).map(|(id, _)| ThreadId(id)).collect()))
    }

    fn excerpt(&self, passage: &Passage, terms: &Terms, size: usize) -> String {
        let lines = passage.lines.iter().map(|line| one_line(&scrub(&self.0.browsers.redactor.redact(line))));
        let text = lines.map(|line| terms.best_part(&line, size / 2)).collect::<Vec<_>>().join("\n");
        let date = if passage.date.is_empty() { String::new() } else { format!(", {}", passage.date) };
        format!("{}{date}:\n{}", passage.source, clip(&text, size * 2))
    }
}

impl Terms {
    fn score(&self, text: &str) -> usize {
        let text = text.to_lowercase();
        self.0.iter().filter(|(word, _)| text.contains(word)).map(|(_, weight)| weight).sum()
    }

    /// The first stretch of `size` characters that matches as well as any.
    fn best_part(&self, text: &str, size: usize) -> String {
        let starts = text.char_indices().map(|(at, _)| at).step_by(size / 2);
        let start =
            starts.min_by_key(|at| Reverse(self.score(&format!("{:.size$}", &text[*at..])))).unwrap_or_default();
        format!("{}{}", if start > 0 { "…" } else { "" }, clip(&text[start..], size + size / 4))
    }
}

impl From<DiaryEntry> for Passage {
    fn from(DiaryEntry { origin, date, title, details, .. }: DiaryEntry) -> Self {
        let date = date.map(|date| date.to_string()).unwrap_or_default();
        let lines = [title].into_iter().chain(details).collect();
        Self { origin, date, source: "The diary", lines }
    }
}

/// Each of the person's messages, with the last thing that the agent said to it.
fn exchanges(thread: &ThreadId, log: &[Entry]) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    for entry in in_force(log) {
        match (&entry.body, passages.last_mut()) {
            (EntryBody::UserMessage { text, .. }, _) => {
                passages.push(Passage {
                    origin: Some((thread.0.clone(), entry.seq)),
                    date: local_time(entry.created_at).date().to_string(),
                    source: "A thread",
                    lines: vec![format!("Asked: {text}")],
                });
            }
            (EntryBody::ModelReplied(reply), Some(passage)) if !reply.text.trim().is_empty() => {
                passage.lines.truncate(1);
                passage.lines.push(format!("Answered: {}", reply.text));
            }
            _ => {}
        }
    }
    passages
}

/// Rewound entries count too, since the diary may quote them.
fn private_sites(log: &[Entry]) -> BTreeSet<String> {
    let site =
        |entry: &Entry| if let EntryBody::PrivateSiteRead { site } = &entry.body { Some(site.clone()) } else { None };
    log.iter().filter_map(site).collect()
}
