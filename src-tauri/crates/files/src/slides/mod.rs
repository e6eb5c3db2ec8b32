//! A presentation as its slides look.
