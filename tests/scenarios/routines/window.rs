//! Routines in the window.
