//! What Errand remembers from thread to thread, as plain Markdown.
