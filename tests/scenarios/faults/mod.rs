//! What goes wrong around Errand.
