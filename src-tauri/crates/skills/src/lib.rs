//! Skills in the Agent Skills format: finding, checking and saving them.
