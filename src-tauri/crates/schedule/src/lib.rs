//! When a schedule is next due, and whether a watch has something to tell.
