//! The evaluation runner.
