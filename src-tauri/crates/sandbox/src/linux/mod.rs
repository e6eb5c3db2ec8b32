//! Confinement on Linux.

pub(crate) mod bubblewrap;
pub(crate) mod landlock;
mod seccomp;
