//! Research in the window.
