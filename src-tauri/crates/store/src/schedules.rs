//! Schedules, and which process fires one.
