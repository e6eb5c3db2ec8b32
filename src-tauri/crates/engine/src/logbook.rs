//! The rotating log.
