//! The tools with which the agent remembers and recalls.
