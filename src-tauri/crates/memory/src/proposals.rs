//! The changes that wait for the person. They are kept apart from the notes, so no prompt can draw on them.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::{Change, Draft, Error, Memory, disk, words_of};

pub(crate) const FILE: &str = "proposals.json";
const MOST_WAITING: usize = 100;
const MOST_REJECTED: usize = 500;
/// In bytes.
const LARGEST: usize = 32_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: String,
    pub thread: String,
    /// Milliseconds since the Unix epoch.
    pub created_at: i64,
    pub change: Change,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The agent was told to remember it.
    Request,
    /// Nobody asked for it, so it is not offered again once it has been rejected.
    Reflection,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Ledger {
    waiting: Vec<Proposal>,
    /// Fingerprints, so that the words themselves are gone.
    rejected: Vec<String>,
}

impl Memory {
    /// Oldest first.
    pub fn proposals(&self) -> Result<Vec<Proposal>, Error> {
        Ok(self.ledger()?.waiting)
    }

    /// Returns false if the change would add only what is known.
    pub fn propose(&self, thread: &str, change: Change, source: Source) -> Result<bool, Error> {
        self.change_ledger(|ledger| {
            let print = fingerprint(&change);
            if let Change { add: Some(draft), remove: None } = &change {
                let known = self.read(draft.place.book())?.1.iter().any(|note| draft.repeats(note));
                if known || (source == Source::Reflection && ledger.rejected.contains(&print)) {
                    return Ok(false);
                }
            }
            let earlier = ledger.waiting.iter().position(|waiting| fingerprint(&waiting.change) == print);
            match earlier {
                Some(_) if source == Source::Reflection => return Ok(true),
                // It moves to the thread in which the person will look for it.
                Some(index) => drop(ledger.waiting.remove(index)),
                None if ledger.waiting.len() >= MOST_WAITING => return Err(Error::TooManyProposals(MOST_WAITING)),
                None => {}
            }
            let id = format!("{:.8}", uuid::Uuid::new_v4().simple().to_string());
            let created_at = jiff::Timestamp::now().as_millisecond();
            ledger.waiting.push(Proposal { id, thread: thread.to_owned(), created_at, change });
            Ok(true)
        })
    }

    /// `edited` takes the place of the proposed words.
    pub fn approve(&self, id: &str, edited: Option<&str>) -> Result<(), Error> {
        self.change_ledger(|ledger| {
            let Change { add, remove } = ledger.take(id)?;
            let add = add.map(|draft| Draft::new(draft.place, edited.unwrap_or(&draft.text))).transpose()?;
            self.apply_locked(&Change { add, remove })
        })
    }

    pub fn reject(&self, id: &str) -> Result<(), Error> {
        self.change_ledger(|ledger| {
            let rejected = fingerprint(&ledger.take(id)?);
            ledger.rejected.insert(0, rejected);
            ledger.rejected.truncate(MOST_REJECTED);
            Ok(())
        })
    }

    /// Removes what a thread has left without the person's approval: its diary entries and its proposals.
    pub fn forget_thread(&self, thread: &str) -> Result<(), Error> {
        self.erase_diary_of(thread)?;
        // A damaged list is reported where it is shown, and must not stand in the way of deleting a thread.
        if !self.proposals().is_ok_and(|all| all.iter().any(|proposal| proposal.thread == thread)) {
            return Ok(());
        }
        self.change_ledger(|ledger| {
            ledger.waiting.retain(|proposal| proposal.thread != thread);
            Ok(())
        })
    }

    fn ledger(&self) -> Result<Ledger, Error> {
        let path = self.folder.join(FILE);
        match disk::read(&path, LARGEST)?.trim() {
            "" => Ok(Ledger::default()),
            json => serde_json::from_str(json).map_err(|error| Error::Damaged { path, reason: error.to_string() }),
        }
    }

    fn change_ledger<T>(&self, change: impl FnOnce(&mut Ledger) -> Result<T, Error>) -> Result<T, Error> {
        let _lock = disk::lock(&self.folder)?;
        let before = self.ledger()?;
        let mut ledger = before.clone();
        let result = change(&mut ledger)?;
        if ledger != before {
            disk::write(&self.folder.join(FILE), &format!("{:#}\n", serde_json::json!(ledger)))?;
        }
        Ok(result)
    }
}

impl Ledger {
    fn take(&mut self, id: &str) -> Result<Change, Error> {
        let index = self.waiting.iter().position(|proposal| proposal.id == id).ok_or(Error::NoSuchProposal)?;
        Ok(self.waiting.remove(index).change)
    }
}

fn fingerprint(Change { add, remove }: &Change) -> String {
    let mut hasher = DefaultHasher::new();
    add.as_ref().map(|draft| (draft.place.heading(), words_of(&draft.text))).hash(&mut hasher);
    remove.as_ref().map(|note| (&note.heading, &note.text)).hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
