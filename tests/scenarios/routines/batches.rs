//! A routine for each row of a file.
