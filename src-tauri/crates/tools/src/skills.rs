//! The tools that load and propose skills.
