//! Runs one confined process.
