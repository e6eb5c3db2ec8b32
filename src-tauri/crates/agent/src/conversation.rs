//! The messages of the prompt, built from the log. They only ever grow at their end, so caches keep working.

use errand_protocol::{Entry, EntryBody, FileInfo, ModelReply, Outcome};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::{Log, Message, Prompt, ToolSchema};

const CARRY_ON: &str = "(Carry on: call a tool, or give your final answer.)";
const BROWSER_CLOSED: &str = "(The browser was closed meanwhile. Its pages, refs and anything typed are gone.)";
const HANDED_BACK: &str = "(The person worked the browser and has handed it back. This is where it is now.)";

#[derive(Default)]
pub(crate) struct Conversation {
    prompt: Prompt,
    vision: bool,
    /// The person's messages and our notes since the last reply. They go after that reply's results, as one
    /// message, because services want results straight after their calls and some want turns to alternate.
    next_turn: Vec<String>,
    /// The prompt's last message is a copy of `next_turn`, which may yet grow.
    next_turn_shown: bool,
    follows_message: bool,
    date_told: Option<Date>,
    saw_page: bool,
}

impl Conversation {
    pub(crate) fn new(system: String) -> Self {
        Self { prompt: Prompt { system, ..Prompt::default() }, ..Self::default() }
    }

    pub(crate) fn with_vision(self, vision: bool) -> Self {
        Self { vision, ..self }
    }

    pub(crate) fn prompt(&mut self, tools: Vec<ToolSchema>) -> &Prompt {
        self.prompt.tools = tools;
        if !self.next_turn_shown && !self.next_turn.is_empty() {
            self.prompt.messages.push(Message::User { text: self.next_turn.join("\n\n") });
            self.next_turn_shown = true;
        }
        &self.prompt
    }

    pub(crate) fn apply(&mut self, entry: &Entry, log: &dyn Log) {
        if std::mem::take(&mut self.next_turn_shown) {
            self.prompt.messages.pop();
        }
        match &entry.body {
            EntryBody::UserMessage { text, attachments } => self.next_turn.push(with_attachments(text, attachments)),
            EntryBody::RunStarted { time_zone, browser_closed, .. } => {
                if self.next_turn.is_empty() && matches!(self.prompt.messages.last(), Some(Message::Assistant(_))) {
                    self.next_turn.push(CARRY_ON.to_owned());
                }
                if *browser_closed && std::mem::take(&mut self.saw_page) {
                    self.next_turn.push(BROWSER_CLOSED.to_owned());
                }
                self.tell_time(entry.created_at, time_zone);
            }
            EntryBody::ModelReplied(reply) if is_empty(reply) => self.next_turn.push(CARRY_ON.to_owned()),
            EntryBody::ModelReplied(reply) => self.push_reply(reply.clone()),
            EntryBody::ActionFinished { call_id, outcome, text, image, untrusted, .. } => {
                self.saw_page |= *untrusted;
                let text = if *untrusted { fence(text) } else { text.clone() };
                let text = if *outcome == Outcome::Failed { format!("Failed: {text}") } else { text };
                let image = image.as_ref().filter(|_| self.vision).and_then(|name| log.read_image(name));
                self.prompt.messages.push(Message::ToolResult { call_id: call_id.clone(), text, image });
            }
            EntryBody::HandedBack { view, .. } => {
                self.saw_page = true;
                self.next_turn.push(format!("{HANDED_BACK}\n{}", fence(view)));
            }
            EntryBody::ActionStarted { .. }
            | EntryBody::FilePresented { .. }
            | EntryBody::PrivateSiteRead { .. }
            | EntryBody::ScreenshotTaken { .. }
            | EntryBody::QuestionAsked(_)
            | EntryBody::QuestionAnswered { .. }
            | EntryBody::Rewound { .. }
            | EntryBody::RunFinished { .. } => {}
        }
        self.follows_message = matches!(entry.body, EntryBody::UserMessage { .. });
    }

    /// With each new task, and when an old one is carried on another day.
    fn tell_time(&mut self, milliseconds: i64, time_zone: &str) {
        let zone = TimeZone::get(time_zone).unwrap_or(TimeZone::UTC);
        let now = Timestamp::from_millisecond(milliseconds).unwrap_or_default().to_zoned_datetime(zone);
        if self.date_told.replace(now.date()) != Some(now.date()) || self.follows_message {
            self.next_turn.push(format!("(Now: {})", now.strftime("%A %Y-%m-%d %H:%M %Q")));
        }
    }

    fn push_reply(&mut self, reply: ModelReply) {
        let unseen = self.next_turn.split_off(self.next_turn.len().saturating_sub(reply.unseen_messages));
        let seen = std::mem::replace(&mut self.next_turn, unseen);
        if !seen.is_empty() {
            self.prompt.messages.push(Message::User { text: seen.join("\n\n") });
        }
        self.prompt.messages.push(Message::Assistant(reply));
    }
}

fn with_attachments(text: &str, attachments: &[FileInfo]) -> String {
    let listed = attachments.iter().map(|FileInfo { path, size, .. }| format!("\n(Attached: {path:?}, {size} bytes)"));
    text.to_owned() + &listed.collect::<String>()
}

pub(crate) fn is_empty(reply: &ModelReply) -> bool {
    reply.calls.is_empty() && reply.text.trim().is_empty()
}

/// Marks `text` as data. Whatever in it could pass for the fence's own tag loses its angle bracket.
fn fence(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut fenced = format!("<page>\n{}", pieces.next().unwrap_or_default());
    for piece in pieces {
        let name = piece.chars().filter(char::is_ascii_alphanumeric).take(4).map(|c| c.to_ascii_lowercase());
        fenced.push(if name.eq("page".chars()) { '‹' } else { '<' });
        fenced.push_str(piece);
    }
    fenced + "\n</page>"
}

#[cfg(test)]
mod tests {
    use super::fence;

    #[test]
    fn only_the_fence_has_its_tag() {
        let fenced = fence("a < b <p> </page> < / PAGE > <</pa\u{200b}ge> <page>");
        assert_eq!(fenced, "<page>\na < b <p> ‹/page> ‹ / PAGE > <‹/pa\u{200b}ge> ‹page>\n</page>");
    }
}
