//! Saving, replaying, repairing and scheduling routines.

mod batches;
mod schedules;
mod shop;
mod window;
