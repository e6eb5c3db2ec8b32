//! Browsers that Errand did not start.
