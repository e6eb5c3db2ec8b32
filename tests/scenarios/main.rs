//! Every scenario, in one binary so that it is linked once.

mod browser;
mod engine;
mod files;
mod harness;
mod long;
mod memory;
mod model;
mod project;
mod research;
mod search;
mod servers;
mod shell;
mod skills;
mod trust;
mod window;
