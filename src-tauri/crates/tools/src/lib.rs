//! Thin adapters from Errand's abilities to `Tool`, a module for each family.

pub mod browser;
pub mod files;
pub mod memory;
pub mod search;
pub mod servers;
pub mod shell;
pub mod skills;
mod words;
