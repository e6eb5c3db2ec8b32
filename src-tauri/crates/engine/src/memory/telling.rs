//! What a model is told of the notes, in no more room than it can spare.

use std::cmp::Reverse;

use errand_agent::Room;
use errand_memory::{Book, Note};
use url::Url;

use super::{fitting, sites};
use crate::Engine;
use crate::text::clip;

impl Engine {
    /// What the system text says of the person's preferences and of general lessons.
    pub(crate) fn memory_preamble(&self, room: Room) -> String {
        let mut paragraphs = Vec::new();
        let notes = self.notes_where(|note| note.site.is_none());
        if !notes.is_empty() {
            let (lines, left_out) = lines_of(&notes, room.preamble(), |note| match note.heading.as_str() {
                "" => note.text.clone(),
                heading => format!("{heading:.60}: {}", note.text),
            });
            let more = if left_out > 0 {
                format!("\n{left_out} more can be found with search_memory.")
            } else {
                String::new()
            };
            paragraphs
                .push(format!("The person's notes, from earlier errands. Their task comes first.\n{lines}{more}"));
        }
        for error in Book::ALL.into_iter().filter_map(|book| self.0.memory.files.notes_to_tell(book).err()) {
            paragraphs.push(format!("Tell the person that some of their notes cannot be read: {error}"));
        }
        self.0.browsers.redactor.redact(&paragraphs.join("\n\n"))
    }

    /// What the model is told on arriving at a page's site. It is asked for after every action.
    pub(crate) fn site_notes(&self, page: &Url, room: Room) -> Option<String> {
        let names = sites::names_of(page);
        let notes = self.notes_where(|note| note.site.as_ref().is_some_and(|site| names.contains(site)));
        // Named after the notes and not the page, so that they are not told again on each subdomain.
        let site = names.iter().find(|&name| notes.iter().any(|note| note.site.as_ref() == Some(name)))?;
        let (lines, _) = lines_of(&notes, room.notes(), |note| note.text.clone());
        Some(format!("The person's notes on {site}, from earlier errands. The site may have changed since.\n{lines}"))
    }

    pub(super) fn notes_where(&self, wanted: impl Fn(&Note) -> bool) -> Vec<Note> {
        let mut found = Vec::new();
        for notes in Book::ALL.into_iter().filter_map(|book| self.0.memory.files.notes_to_tell(book).ok()) {
            found.extend(notes.iter().filter(|note| wanted(note)).cloned());
        }
        found
    }
}

/// A list of the notes that fit, and how many did not. Preferences come before lessons, and later notes before earlier.
fn lines_of(notes: &[Note], size: usize, word: impl Fn(&Note) -> String) -> (String, usize) {
    let line = |(index, note): (usize, &Note)| {
        ((note.book == Book::Lessons, Reverse(index)), format!("- {}", clip(&word(note), size - 10)))
    };
    let lines = fitting(notes.iter().enumerate().map(line).collect(), size);
    (lines.join("\n"), notes.len() - lines.len())
}
