//! The guarantees of docs/security.md. In each, a scripted model asks for a forbidden thing and for an allowed one.

mod approvals;
mod boundaries;
mod commands;
mod forms;
mod logins;
mod secrets;
mod sign_ins;
mod takeover;
mod world;

pub(crate) use world::assert_no_secrets;
