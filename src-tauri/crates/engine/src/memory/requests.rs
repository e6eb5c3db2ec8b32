//! The person's side of memory: seeing it all, and changing it.

use errand_memory::{Book, Change, Memory, Note, Proposal};
use errand_protocol::{
    DiaryEntry, Error, ErrorCode, MemoryFile, MemoryNote, MemoryProposal, MemoryRequest, MemoryView, ThreadId,
};

use super::to_protocol;
use crate::{Engine, text};

impl Engine {
    pub(crate) async fn memory(&self, request: MemoryRequest) -> Result<MemoryView, Error> {
        self.with_memory(|engine, memory| engine.carry_out(memory, request)).await
    }

    fn carry_out(&self, memory: &Memory, request: MemoryRequest) -> Result<MemoryView, Error> {
        let changed = match request {
            MemoryRequest::Read => Ok(()),
            MemoryRequest::ReadDiary { search, count } => {
                return Ok(MemoryView { diary: diary(memory, text::search(&search)?, count)?, ..view(memory) });
            }
            MemoryRequest::Approve { id, text } => {
                memory.approve(&id, text.as_deref().map(|text| self.without_known_secret(text)).transpose()?)
            }
            MemoryRequest::Reject { id } => memory.reject(&id),
            MemoryRequest::Save { file, base, text } => {
                let is_leak = |line: &str| self.without_known_secret(line).is_err() && !base.contains(line);
                match text.lines().position(is_leak) {
                    Some(index) => Err(errand_memory::Error::SecretOnLine(index + 1)),
                    None => memory.save(book_named(&file)?, &base, &text),
                }
            }
            MemoryRequest::Forget { file, note } => memory.read(book_named(&file)?).and_then(|(_, notes)| {
                let remove = notes.into_iter().find(|found| shown(found) == note);
                memory.apply(&Change { add: None, remove })
            }),
            MemoryRequest::DeleteDiaryEntry { id } => memory.erase_diary_entry(&id),
        };
        changed.map(|()| view(memory)).map_err(to_protocol)
    }
}

/// A file that cannot be read is reported in its place, and the rest still shows.
fn view(memory: &Memory) -> MemoryView {
    let file = |book: Book| {
        let ((text, notes), problem) = or_problem(memory.read(book));
        MemoryFile { name: book.name().to_owned(), text, notes: notes.iter().map(shown).collect(), problem }
    };
    let proposal = |Proposal { id, thread, created_at, change }| MemoryProposal {
        id,
        thread: ThreadId(thread),
        created_at,
        add: change
            .add
            .map(|add| MemoryNote { heading: add.place().heading().to_owned(), text: add.text().to_owned() }),
        remove: change.remove.as_ref().map(shown),
    };
    let (proposals, problem) = or_problem(memory.proposals());
    MemoryView {
        folder: memory.folder().to_string_lossy().into_owned(),
        proposals: proposals.into_iter().map(proposal).collect(),
        problem,
        files: Book::ALL.map(file).into(),
        diary: Vec::new(),
    }
}

fn diary(memory: &Memory, search: &str, count: u32) -> Result<Vec<DiaryEntry>, Error> {
    let search = search.to_lowercase();
    let entries = memory.diary().map_err(to_protocol)?.filter(|entry| {
        let text =
            format!("{} {}", entry.date.map(|date| date.to_string()).unwrap_or_default(), entry.text()).to_lowercase();
        search.split_whitespace().all(|word| text.contains(word))
    });
    let entries = entries.take(count as usize).map(|entry| DiaryEntry {
        id: entry.id,
        date: entry.date.map(|date| date.to_string()),
        thread: entry.origin.map(|(thread, _)| ThreadId(thread)),
        title: entry.title,
        details: entry.details,
    });
    Ok(entries.collect())
}

fn or_problem<T: Default>(read: Result<T, errand_memory::Error>) -> (T, Option<Error>) {
    read.map_or_else(|error| (T::default(), Some(to_protocol(error))), |value| (value, None))
}

fn shown(note: &Note) -> MemoryNote {
    MemoryNote { heading: note.heading.clone(), text: note.text.clone() }
}

fn book_named(name: &str) -> Result<Book, Error> {
    Book::ALL.into_iter().find(|book| book.name() == name).ok_or_else(|| {
        let next_step = format!("Choose {}.", Book::ALL.map(Book::name).join(" or "));
        Error::new(ErrorCode::NotFound, format!("Memory has no file named {name:.100}."), next_step)
    })
}
