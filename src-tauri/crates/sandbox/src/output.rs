//! What a command has printed, and how much of that has been passed on.

use crate::OUTPUT_LIMIT;

#[derive(Default)]
pub(crate) struct Output {
    bytes: Vec<u8>,
    passed: usize,
}

impl Output {
    pub(crate) fn add(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
    }

    pub(crate) fn is_full(&self) -> bool {
        self.bytes.len() > OUTPUT_LIMIT
    }

    /// Whole lines only, so that neither a character nor a word that must be masked comes in two parts.
    pub(crate) fn pass_lines(&mut self, on_lines: &mut impl FnMut(&str)) {
        let new = &self.bytes[self.passed..];
        if let Some(end) = new.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')) {
            on_lines(&String::from_utf8_lossy(&new[..=end]));
            self.passed += end + 1;
        }
    }

    pub(crate) fn finish(self, on_lines: &mut impl FnMut(&str)) -> String {
        if self.passed < self.bytes.len() {
            on_lines(&String::from_utf8_lossy(&self.bytes[self.passed..]));
        }
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}
