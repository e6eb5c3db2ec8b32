//! What the person sees of a command's output while it runs.

use super::Setup;

/// In bytes, for one command.
const LIMIT: usize = 100_000;

pub(super) struct Live<'a> {
    setup: &'a Setup,
    /// `None` once the person has been told that there will be no more.
    room: Option<usize>,
}

impl<'a> Live<'a> {
    pub(super) fn new(setup: &'a Setup) -> Self {
        Self { setup, room: Some(LIMIT) }
    }

    pub(super) fn show(&mut self, lines: &str) {
        let Some(room) = self.room else { return };
        self.room = room.checked_sub(lines.len());
        let text = match self.room {
            Some(_) => self.setup.redactor.redact(lines),
            None => {
                let end = lines.as_bytes()[..room].iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
                self.setup.redactor.redact(&lines[..end]) + "[The rest is not shown while the command runs.]\n"
            }
        };
        (self.setup.on_output)(text);
    }
}
