//! New documents, from Markdown.

pub mod chart;
mod csv;
mod text;

pub use csv::to_csv;
