//! New documents, from Markdown.

mod csv;

pub use csv::to_csv;
