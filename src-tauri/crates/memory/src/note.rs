//! What a note is, where it belongs, and what its text may be.

use serde::{Deserialize, Serialize};

use crate::{Error, secrets};

/// In characters. The smallest model has room for one.
const LONGEST: usize = 500;
pub(crate) const SITES: &str = "Sites";

/// One of the two files of notes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Book {
    Preferences,
    Lessons,
}

/// Where a new note goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Site(String),
    Tasks,
    Recovery,
    AboutMe,
    Preferences,
}

/// A note as it stands in its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub book: Book,
    /// Its site, its section, or a heading of the person's own. Above every heading it is empty.
    pub heading: String,
    pub site: Option<String>,
    pub text: String,
}

/// A note that is fit to be written: one line, of a limited length, with no secret in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub(crate) place: Place,
    pub(crate) text: String,
}

/// With both, it is a correction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub add: Option<Draft>,
    pub remove: Option<Note>,
}

impl Book {
    pub const ALL: [Self; 2] = [Self::Preferences, Self::Lessons];

    pub fn name(self) -> &'static str {
        match self {
            Self::Preferences => "USER_PREFERENCES.md",
            Self::Lessons => "AGENTS.md",
        }
    }

    pub(crate) fn sections(self) -> Vec<&'static str> {
        match self {
            Self::Preferences => vec![Place::AboutMe.section(), Place::Preferences.section()],
            Self::Lessons => vec![SITES, Place::Tasks.section(), Place::Recovery.section()],
        }
    }
}

impl Place {
    /// The site, or else the section.
    pub fn heading(&self) -> &str {
        if let Self::Site(site) = self { site } else { self.section() }
    }

    pub(crate) fn section(&self) -> &'static str {
        match self {
            Self::Site(_) => SITES,
            Self::Tasks => "Tasks",
            Self::Recovery => "Recovering from errors",
            Self::AboutMe => "About me",
            Self::Preferences => "Preferences",
        }
    }

    pub(crate) fn book(&self) -> Book {
        if matches!(self, Self::AboutMe | Self::Preferences) { Book::Preferences } else { Book::Lessons }
    }
}

impl Note {
    pub(crate) fn says(&self, text: &str) -> bool {
        words_of(&self.text) == words_of(text)
    }
}

impl Draft {
    pub fn new(place: Place, text: &str) -> Result<Self, Error> {
        let line = one_line(text);
        let is_marker = |word: &&str| word.chars().all(|c| "#>*+-=`~".contains(c));
        let line = line.split(' ').skip_while(is_marker).collect::<Vec<_>>().join(" ");
        let text = secrets::bare_addresses(&line);
        match text.chars().count() {
            length if length > LONGEST => Err(Error::TooLong { length, limit: LONGEST }),
            _ if secrets::finds_in(&text) => Err(Error::Secret),
            _ if words_of(&text).is_empty() => Err(Error::Empty),
            _ => Ok(Self { place, text }),
        }
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn repeats(&self, note: &Note) -> bool {
        let site = if let Place::Site(site) = &self.place { Some(site) } else { None };
        note.site.as_ref() == site && note.says(&self.text)
    }
}

/// Also drops the characters that a model reads but the person who approves the text does not see.
pub fn one_line(text: &str) -> String {
    let is_hidden = |c: char| {
        matches!(c, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
            || matches!(c, '\u{fe00}'..='\u{fe0e}' | '\u{e0000}'..='\u{e0fff}')
            || (c.is_control() && !c.is_whitespace())
    };
    text.replace(is_hidden, "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// In lower case and without punctuation, for comparing and searching.
pub fn words_of(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
