//! Failures of storage, put in a person's terms.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::Path;

use errand_protocol::{Error, ErrorCode, ThreadId};
use rusqlite::{ErrorCode as Sqlite, ffi};

use crate::backup;

const CHECK_THE_DISK: &str =
    "Check that the disk has room and that you may write there, or set ERRAND_HOME to another folder.";

pub(crate) fn database(path: &Path, error: &rusqlite::Error) -> Error {
    let next_step = match (error, error.sqlite_error().map(|error| (error.code, error.extended_code))) {
        (rusqlite::Error::FromSqlConversionFailure(.., reason), _) => {
            let Error { cause, next_step, .. } = damaged(path, &format!("one record cannot be read ({reason})"));
            return storage(cause, &format!("If it is a thread's, delete that thread. Otherwise: {next_step}"));
        }
        (rusqlite::Error::InvalidColumnType(..) | rusqlite::Error::Utf8Error(..), _)
        | (_, Some((Sqlite::DatabaseCorrupt | Sqlite::NotADatabase, _))) => return damaged(path, &finding(error)),
        // The second is what opening it comes to, when the index of its write-ahead log cannot be made.
        (_, Some((Sqlite::DiskFull, _) | (_, ffi::SQLITE_IOERR_SHMSIZE))) => return full(path),
        (_, Some((Sqlite::ReadOnly, _))) => return read_only(path),
        (_, Some((Sqlite::DatabaseBusy, _))) => "Close any other program that has it open, then try again.",
        _ => CHECK_THE_DISK,
    };
    storage(format!("The database {} cannot be used: {}.", path.display(), finding(error)), next_step)
}

/// SQLite's own words, without the statement that met them.
pub(crate) fn finding(error: &rusqlite::Error) -> String {
    match error {
        rusqlite::Error::SqlInputError { msg, .. } => msg.clone(),
        other => other.to_string(),
    }
}

/// As opposed to the file or the disk.
pub(crate) fn is_about_the_statement(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), None | Some(Sqlite::Unknown | Sqlite::ConstraintViolation))
}

pub(crate) fn damaged(path: &Path, finding: &dyn Display) -> Error {
    let example = backup::newest(path).map(|backup| format!(", such as {}", backup.display())).unwrap_or_default();
    storage(
        format!("The database {} is damaged: {finding}.", path.display()),
        &format!(
            "Close Errand and move it to a safe place, with any errand.db-wal beside it. Then copy a backup to where \
             it was{example}, or start afresh. Your files, memory, skills and routines are not in it."
        ),
    )
}

pub(crate) fn too_new(path: &Path) -> Error {
    storage(
        format!("The database {} was written by a newer version of Errand.", path.display()),
        "Update Errand and start it again, or set ERRAND_HOME to another folder.",
    )
}

pub(crate) fn not_migrated(path: &Path, finding: &dyn Display) -> Error {
    storage(
        format!("The database {} could not be brought up to date: {finding}.", path.display()),
        "It is as it was, so the version of Errand that you had before still opens it.",
    )
}

pub(crate) fn read_only(path: &Path) -> Error {
    storage(
        format!("Errand cannot write to {}, which is read-only.", path.display()),
        "Give yourself the right to write to Errand's folder and all that is in it, or copy the folder and set \
         ERRAND_HOME to the copy.",
    )
}

fn full(path: &Path) -> Error {
    storage(
        format!("The disk is full, so Errand cannot write to {}.", path.display()),
        "Free some room on it, then try again. All that was saved before is kept.",
    )
}

pub(crate) fn file(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => full(path),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => read_only(path),
        _ => storage(format!("{} cannot be written: {error}.", path.display()), CHECK_THE_DISK),
    }
}

pub(crate) fn no_thread(thread: &ThreadId) -> Error {
    Error::new(
        ErrorCode::NotFound,
        format!("There is no thread {:.40}.", thread.0),
        "It may have been deleted. Pick one from the list of threads.",
    )
}

fn storage(cause: String, next_step: &str) -> Error {
    Error::new(ErrorCode::Storage, cause, next_step)
}
