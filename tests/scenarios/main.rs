//! Every scenario, in one binary so that it is linked once.

mod browser;
mod engine;
mod files;
mod harness;
mod model;
mod project;
mod shell;
mod trust;
mod window;
