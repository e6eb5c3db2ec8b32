//! How a model's context is shared out between the prompt, one result and a summary.

/// For a model whose context is unknown. A smaller one is found out by its first overflow.
const ASSUMED_TOKENS: usize = 128_000;
/// About what the system text and the everyday tools take.
const STANDING_TOKENS: usize = 3_000;
/// In tokens.
const LARGEST_COMPACT: usize = 16_384;
const SMALLEST_PAGE: usize = 2_500;
const LARGEST_PAGE: usize = 11_000;

/// Pages are full of refs, numbers and addresses, which take more tokens than prose does.
pub(crate) const BYTES_A_TOKEN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    tokens: usize,
    compact: bool,
}

impl Default for Room {
    fn default() -> Self {
        Self::new(None, None)
    }
}

impl Room {
    /// Unless `compact` says so, the size of the context decides on the compact profile.
    pub fn new(context_tokens: Option<u32>, compact: Option<bool>) -> Self {
        let tokens = context_tokens.map_or(ASSUMED_TOKENS, |tokens| tokens as usize);
        Self { tokens, compact: compact.unwrap_or(tokens <= LARGEST_COMPACT) }
    }

    /// A short system text, few tools and small pages: for a small model, which may read slowly too.
    pub fn is_compact(self) -> bool {
        self.compact
    }

    /// The room that is left once a prompt of about this size has proved too large.
    pub(crate) fn below(self, refused_tokens: usize) -> Self {
        Self { tokens: self.tokens.min(refused_tokens * 9 / 10), ..self }
    }

    /// In tokens. The rest is for the reply.
    pub(crate) fn prompt(self) -> usize {
        self.tokens.saturating_sub((self.tokens / 8).clamp(400, 16_000))
    }

    /// In characters, of a view or of one part of a text.
    pub fn page(self) -> usize {
        if self.compact { SMALLEST_PAGE } else { (self.for_steps() / 5).clamp(SMALLEST_PAGE, LARGEST_PAGE) }
    }

    /// In characters. It holds a whole view and the notes that go with it.
    pub(crate) fn result(self) -> usize {
        self.page() * 16 / 11
    }

    /// In characters, of the model's notes and of each list that outlasts a compaction.
    pub fn notes(self) -> usize {
        (self.for_steps() / 10).clamp(600, 8_000)
    }

    /// In characters, of what the person's memory adds to the system text.
    pub fn preamble(self) -> usize {
        if self.compact { 600 } else { self.notes() }
    }

    /// In characters.
    fn for_steps(self) -> usize {
        self.prompt().saturating_sub(STANDING_TOKENS) * BYTES_A_TOKEN
    }
}
