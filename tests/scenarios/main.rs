//! Every scenario, in one binary so that it is linked once.

mod browser;
mod engine;
mod harness;
mod model;
mod project;
mod trust;
mod window;
