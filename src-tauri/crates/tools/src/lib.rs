//! Thin adapters from Errand's abilities to `Tool`, a module for each family.

pub mod browser;
pub mod files;
pub mod shell;
mod words;
