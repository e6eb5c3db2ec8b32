//! Evidence, and the answer that is checked against it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Usage;

/// A claim with the words that bear it out. Its entry has the time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Finding {
    /// What an answer cites it by. It is counted from 1 through the whole thread.
    pub number: u32,
    pub claim: String,
    /// As the source has it, which may differ from the model's quote in spacing, quote marks and case.
    pub quote: String,
    /// The source's words on each side of the quote. With it, they are the passage.
    pub before: String,
    pub after: String,
    /// A page's address, or a file's path in the thread's folder.
    pub address: String,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CheckedAnswer {
    /// Markdown that cites findings as `[1]`, without the flags and sources that `whole` adds.
    pub text: String,
    pub flags: Vec<Flag>,
    /// The answer as it is printed and reported.
    pub whole: String,
    pub usage: Option<Usage>,
}

/// Something in an answer that its sources do not bear out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Flag {
    /// A number, or a citation such as `[9]`, as the answer has it.
    pub item: String,
    pub sentence: String,
    /// Such as "is not in the quotes that its sentence cites".
    pub reason: String,
}
