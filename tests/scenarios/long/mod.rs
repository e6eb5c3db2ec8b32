//! Long errands: plans, subagents, reviews, compaction and resuming.
