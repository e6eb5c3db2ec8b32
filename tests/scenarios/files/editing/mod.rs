//! Changing existing documents, and showing slides.
