//! Failures of storage, put in a person's terms.

use std::fmt::Display;
use std::io;
use std::path::Path;

use errand_protocol::{Error, ErrorCode, ThreadId};
use rusqlite::ErrorCode as Sqlite;

const CHECK_THE_DISK: &str =
    "Check that the disk has room and that you may write there, or set ERRAND_HOME to another folder.";

pub(crate) fn database(path: &Path, error: &rusqlite::Error) -> Error {
    let next_step = match (error, error.sqlite_error_code()) {
        (rusqlite::Error::FromSqlConversionFailure(..), _)
        | (_, Some(Sqlite::DatabaseCorrupt | Sqlite::NotADatabase)) => return damaged(path, error),
        (_, Some(Sqlite::DatabaseBusy)) => "Close any other program that has it open, then try again.",
        _ => CHECK_THE_DISK,
    };
    Error::new(ErrorCode::Storage, format!("The database {} cannot be used: {error}.", path.display()), next_step)
}

pub(crate) fn damaged(path: &Path, finding: &dyn Display) -> Error {
    Error::new(
        ErrorCode::Storage,
        format!("The database {} is damaged: {finding}.", path.display()),
        "Restore it from a backup, or move it away to start afresh.",
    )
}

pub(crate) fn too_new(path: &Path) -> Error {
    Error::new(
        ErrorCode::Storage,
        format!("The database {} was written by a newer version of Errand.", path.display()),
        "Update Errand, or set ERRAND_HOME to another folder.",
    )
}

pub(crate) fn file(path: &Path, error: &io::Error) -> Error {
    Error::new(ErrorCode::Storage, format!("{} cannot be written: {error}.", path.display()), CHECK_THE_DISK)
}

pub(crate) fn no_thread(thread: &ThreadId) -> Error {
    Error::new(
        ErrorCode::NotFound,
        format!("There is no thread {:.40}.", thread.0),
        "It may have been deleted. Pick one from the list of threads.",
    )
}
