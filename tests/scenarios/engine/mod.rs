//! The engine and the `errand` command, against real Chromium and SQLite and a scripted model.

mod bad_input;
mod calls;
mod cli;
mod interruptions;
mod mcp;
mod processes;
mod prompt;
mod questions;
mod storage;
mod threads;
