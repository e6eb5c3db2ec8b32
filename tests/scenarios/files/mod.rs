//! The workspace, and the documents that are read, made and changed in it.

mod editing;
mod reading;
mod workspace;
mod writing;
