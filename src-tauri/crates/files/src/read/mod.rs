//! What a file says: its text, its sheets or its picture.

mod pdf;

pub use pdf::pdf_text;
