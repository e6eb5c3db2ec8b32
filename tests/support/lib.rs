//! What the scenarios run against: local sites, a scripted model, a private keyring and the built binaries.

pub mod binaries;
pub mod cli;
pub mod keyring;
pub mod mcp;
pub mod model;
pub mod office;
pub mod portal;
pub mod shop;
pub mod site;
pub mod wiki;
pub mod window;
