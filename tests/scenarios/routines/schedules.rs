//! Schedules and watches, on an injected clock.
