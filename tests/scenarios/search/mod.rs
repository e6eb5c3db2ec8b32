//! Searching the web.
