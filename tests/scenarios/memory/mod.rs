//! What is remembered from thread to thread.
