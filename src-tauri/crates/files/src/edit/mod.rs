//! Changes to existing documents that keep the rest as it was.
