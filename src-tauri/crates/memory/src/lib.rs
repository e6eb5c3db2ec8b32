//! What Errand remembers from thread to thread, as plain Markdown that people may edit by hand.
//!
//! Any number of processes may use one folder. Each change is made under a lock, to the file as it is then.

mod diary;
mod disk;
mod document;
mod error;
mod note;
mod proposals;
mod secrets;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

pub use diary::{DiaryEntry, Report};
pub use disk::Stamp;
use document::Document;
pub use error::Error;
pub use note::{Book, Change, Draft, Note, Place, one_line, words_of};
pub use proposals::{Proposal, Source};
pub use secrets::scrub;

/// Gives the one spelling of a site's name, or `None` if the word names no site.
pub type SiteReader = fn(&str) -> Option<String>;

pub struct Memory {
    folder: PathBuf,
    site_in: SiteReader,
    /// For each of `Book::ALL`.
    cache: [Mutex<Option<Cached>>; 2],
}

struct Cached {
    stamp: Stamp,
    notes: Result<Arc<[Note]>, Error>,
}

impl Memory {
    /// The folder is created by the first write.
    pub fn new(folder: PathBuf, site_in: SiteReader) -> Self {
        Self { folder, site_in, cache: Default::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// It differs after any change but an edit inside a diary entry.
    pub fn stamp(&self) -> [Stamp; 4] {
        [Book::Lessons.name(), Book::Preferences.name(), proposals::FILE, diary::FOLDER]
            .map(|name| Stamp::of(&self.folder.join(name)))
    }

    /// The notes as a model may see them, with any secret that was typed in masked. While the file is unchanged,
    /// this costs one `stat`.
    pub fn notes_to_tell(&self, book: Book) -> Result<Arc<[Note]>, Error> {
        let (stamp, mut cache) = (Stamp::of(&self.path_of(book)), self.cache[book as usize].lock());
        if let Some(cached) = cache.as_ref().filter(|cached| cached.stamp == stamp) {
            return cached.notes.clone();
        }
        let masked = |note: Note| Note { text: secrets::mask(&note.text), ..note };
        let notes = self.read(book).map(|(_, notes)| notes.into_iter().map(masked).collect());
        *cache = Some(Cached { stamp, notes: notes.clone() });
        notes
    }

    /// The file's text for editing, and the notes in it.
    pub fn read(&self, book: Book) -> Result<(String, Vec<Note>), Error> {
        let document = self.open(book)?;
        Ok((document.text().to_owned(), document.notes()))
    }

    /// Replaces the file's text, provided that it is still `base`.
    pub fn save(&self, book: Book, base: &str, text: &str) -> Result<(), Error> {
        let _lock = disk::lock(&self.folder)?;
        let mut document = self.open(book)?;
        if document.text() != base {
            return Err(Error::ChangedMeanwhile(book.name()));
        }
        document.replace(text)?;
        let is_new = |line: &str| !base.lines().any(|old| old == line);
        if let Some(index) = text.lines().position(|line| secrets::finds_in(line) && is_new(line)) {
            return Err(Error::SecretOnLine(index + 1));
        }
        disk::write(&self.path_of(book), &document.to_file()?)
    }

    pub fn apply(&self, change: &Change) -> Result<(), Error> {
        let _lock = disk::lock(&self.folder)?;
        self.apply_locked(change)
    }

    /// The one note that has these words, or else the one that holds them.
    pub fn find(&self, words: &str) -> Result<Note, Error> {
        let wanted = words_of(words).join(" ");
        let mut found = [self.read(Book::Preferences)?.1, self.read(Book::Lessons)?.1].concat();
        found.retain(|note| !wanted.is_empty() && words_of(&note.text).join(" ").contains(&wanted));
        if found.iter().any(|note| note.says(words)) {
            found.retain(|note| note.says(words));
        }
        match found.len() {
            0 | 1 => found.pop().ok_or(Error::NoSuchNote),
            count => Err(Error::SeveralNotes(count)),
        }
    }

    /// Nothing is written unless the whole change can be made.
    fn apply_locked(&self, Change { add, remove }: &Change) -> Result<(), Error> {
        let mut books = Vec::from_iter(add.iter().map(|draft| draft.place.book()));
        books.extend(remove.iter().map(|note| note.book));
        books.dedup();
        let edit = |book: Book| -> Result<(Book, String), Error> {
            let mut document = self.open(book)?;
            remove.iter().for_each(|note| document.remove(note));
            add.iter().filter(|draft| draft.place.book() == book).try_for_each(|draft| document.add(draft))?;
            Ok((book, document.to_file()?))
        };
        let files: Vec<_> = books.into_iter().map(edit).collect::<Result<_, Error>>()?;
        files.iter().try_for_each(|(book, file)| disk::write(&self.path_of(*book), file))
    }

    fn open(&self, book: Book) -> Result<Document, Error> {
        Ok(Document::new(book, &disk::read(&self.path_of(book), document::LARGEST)?, self.site_in))
    }

    fn path_of(&self, book: Book) -> PathBuf {
        self.folder.join(book.name())
    }
}
