//! Describes elements so that they can be found again.
