//! Long errands in the window.
