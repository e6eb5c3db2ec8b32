//! Batches and the state of their rows.
