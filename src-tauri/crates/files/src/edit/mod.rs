//! Changes to existing documents that keep the rest as it was.

mod cells;
mod pdf;
mod replace;
mod splice;

pub use cells::{CellsSet, Content, set_cells};
pub use pdf::{Piece, Split, merge_pdfs, split_pdf};
pub use replace::{Replaced, replace_text};

use crate::Error;

fn refuse<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::Refused(message.into()))
}
