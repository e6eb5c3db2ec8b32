//! Every scenario, in one binary so that it is linked once.

mod browser;
mod engine;
mod faults;
mod files;
mod harness;
mod install;
mod long;
mod memory;
mod model;
mod project;
mod properties;
mod remote;
mod research;
mod routines;
mod search;
mod servers;
mod shell;
mod skills;
mod trust;
mod window;
