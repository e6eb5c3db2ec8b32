//! What each browser tool promises, a topic to a file.

mod bad_input;
mod extract;
mod files;
mod forms;
mod navigation;
mod read;
mod scripts;
mod sdk;
mod settings;
mod sheets;
mod view;
mod vision;
mod visit;
