//! Saving, replaying, repairing and scheduling routines.

mod approvals;
mod batches;
mod errands;
mod file;
mod recording;
mod redesigns;
mod repair;
mod schedules;
mod shop;
mod window;
mod world;
