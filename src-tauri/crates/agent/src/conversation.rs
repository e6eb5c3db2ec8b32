//! The messages of the prompt, built from the log. They only ever grow at their end, so caches keep working.

use errand_protocol::{EntryBody, FileInfo, ModelReply, Outcome, TaskMode};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::room::BYTES_A_TOKEN;
use crate::{Log, Message, Prompt, ToolSchema, plan};

const CARRY_ON: &str = "(Carry on: call a tool, or give your final answer.)";
const BROWSER_CLOSED: &str = "(The browser was closed meanwhile. Its pages, refs and anything typed are gone.)";
const REOPENED: &str = "(Its tabs were then loaded afresh.)";
const HANDED_BACK: &str = "(The person worked the browser and has handed it back. This is where it is now.)";
const ANSWERED: &str = "(The person was given this answer, written from your findings.)";
const ROUTINE: &str = "(The calls that follow were made by a saved routine, with this purpose and these values.)";
const STEP_RETURNED: &str = "(The routine went on by itself.)";
const ROUTINE_FINISHED: &str = "(The routine has ended, with this result.)";
const OVERHEARD: &str = "The person wrote this to the agent that you work for. Heed what bears on your part.";
/// In bytes of text that would cost as much.
const IMAGE_WEIGHT: usize = 4_500;
const MESSAGE_WEIGHT: usize = 60;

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
    /// The last words about the date.
    pub(crate) now: String,
    saw_page: bool,
    delegated: bool,
    /// The advice that is in the prompt.
    advice: Vec<String>,
    /// The service's own count of the tokens up to its last reply, and the prompt's weight at that point.
    measured: Option<(usize, usize)>,
}

impl Conversation {
    pub(crate) fn new(system: String, vision: bool) -> Self {
        Self { prompt: Prompt { system, ..Prompt::default() }, vision, ..Self::default() }
    }

    pub(crate) fn prompt(&mut self, tools: Vec<ToolSchema>) -> &Prompt {
        self.prompt.tools = tools;
        if !self.next_turn_shown && !self.next_turn.is_empty() {
            self.prompt.messages.push(Message::User { text: self.next_turn.join("\n\n") });
            self.next_turn_shown = true;
        }
        &self.prompt
    }

    pub(crate) fn messages(&self) -> &[Message] {
        &self.prompt.messages
    }

    /// The last reply and its results, if it made calls.
    pub(crate) fn last_step(&self) -> &[Message] {
        let messages = &self.prompt.messages[..self.prompt.messages.len() - usize::from(self.next_turn_shown)];
        match messages.iter().rposition(|message| matches!(message, Message::Assistant(_))) {
            Some(start) if matches!(messages.last(), Some(Message::ToolResult { .. })) => &messages[start..],
            _ => &[],
        }
    }

    /// Whether the model is about to read these words anyway.
    pub(crate) fn is_next(&self, words: &str) -> bool {
        self.next_turn.iter().any(|next| next.ends_with(words))
    }

    pub(crate) fn has_advice(&self, advice: &String) -> bool {
        self.advice.contains(advice)
    }

    /// The tokens of the prompt that was last built. It errs high, and never trusts a count that is implausibly low.
    pub(crate) fn tokens(&self) -> usize {
        let weight = self.weight();
        let (counted, then) = self.measured.unwrap_or_default();
        (counted + weight.saturating_sub(then) / BYTES_A_TOKEN).max(weight * 2 / 7)
    }

    /// In bytes, of the system text and the tools.
    pub(crate) fn standing_weight(&self) -> usize {
        let tool = |tool: &ToolSchema| tool.description.len() + tool.parameters.to_string().len() + MESSAGE_WEIGHT;
        self.prompt.system.len() + self.prompt.tools.iter().map(tool).sum::<usize>()
    }

    fn weight(&self) -> usize {
        self.standing_weight() + weight_of(&self.prompt.messages)
    }

    pub(crate) fn apply(&mut self, created_at: i64, body: &EntryBody, log: &dyn Log) {
        if std::mem::take(&mut self.next_turn_shown) {
            self.prompt.messages.pop();
        }
        match body {
            EntryBody::UserMessage { text, attachments, mode } => self.hear(with_attachments(text, attachments), *mode),
            EntryBody::Delegated { description, .. } => {
                self.delegated = true;
                self.next_turn.push(description.clone());
            }
            EntryBody::RunStarted { time_zone, browser_closed, .. } => {
                if self.next_turn.is_empty() && matches!(self.prompt.messages.last(), Some(Message::Assistant(_))) {
                    self.next_turn.push(CARRY_ON.to_owned());
                }
                if *browser_closed && std::mem::take(&mut self.saw_page) {
                    self.next_turn.push(BROWSER_CLOSED.to_owned());
                }
                self.tell_time(created_at, time_zone);
                self.measured = None;
            }
            EntryBody::ModelReplied(reply) if is_empty(reply) => self.next_turn.push(CARRY_ON.to_owned()),
            EntryBody::ModelReplied(reply) => self.push_reply(reply.clone()),
            EntryBody::ActionFinished { call_id, outcome, text, image, untrusted, advice, .. } => {
                self.saw_page |= *untrusted;
                let text = if *untrusted { fence(text) } else { text.clone() };
                let mut text = if *outcome == Outcome::Failed { format!("Failed: {text}") } else { text };
                text.extend(advice.iter().map(|advice| format!("\n({advice})")));
                self.advice.extend(advice.iter().cloned());
                let image = image.as_ref().filter(|_| self.vision).and_then(|name| log.read_image(name));
                self.prompt.messages.push(Message::ToolResult { call_id: call_id.clone(), text, image });
            }
            EntryBody::HandedBack { view, .. } => self.show(HANDED_BACK, view),
            EntryBody::Reopened { view } => self.show(REOPENED, view),
            EntryBody::PlanWritten { todos, by_person: true } => self.next_turn.push(plan::changed_by_person(todos)),
            EntryBody::SentBack { text, .. } => self.next_turn.push(text.clone()),
            EntryBody::Answered(answer) => self.next_turn.push(format!("{ANSWERED}\n{}", fence(&answer.text))),
            EntryBody::Compacted { opening, keeps_last, .. } => self.start_afresh(opening.clone(), *keeps_last),
            EntryBody::RoutineStarted { launch, task, .. } => {
                let values = serde_json::json!(launch.values);
                self.next_turn.push(format!("{ROUTINE}\n{}", fence(&format!("{task}\n{values}"))));
            }
            EntryBody::StepHandedOver { brief, .. } => {
                self.next_turn = vec![self.now.clone()];
                self.start_afresh(brief.clone(), false);
            }
            EntryBody::StepReturned { .. } => self.next_turn.push(STEP_RETURNED.to_owned()),
            EntryBody::RoutineFinished(result) => self.show(ROUTINE_FINISHED, &result.answer),
            EntryBody::ActionStarted { .. }
            | EntryBody::FilePresented { .. }
            | EntryBody::PlanWritten { .. }
            | EntryBody::PrivateSiteRead { .. }
            | EntryBody::ScreenshotTaken { .. }
            | EntryBody::QuestionAsked(_)
            | EntryBody::QuestionAnswered { .. }
            | EntryBody::Reviewed(_)
            | EntryBody::FindingRecorded(_)
            | EntryBody::Rewound { .. }
            | EntryBody::Subagent { .. }
            | EntryBody::RunFinished { .. } => {}
        }
        self.follows_message = matches!(body, EntryBody::UserMessage { .. } | EntryBody::Delegated { .. });
    }

    fn hear(&mut self, message: String, mode: TaskMode) {
        let asides = [(self.delegated, OVERHEARD), (mode.plan_first, plan::PLAN_FIRST)];
        let asides = asides.iter().filter(|(applies, _)| *applies).map(|(_, aside)| format!("({aside})\n"));
        self.next_turn.push(asides.collect::<String>() + &message);
    }

    fn show(&mut self, lead: &str, view: &str) {
        self.saw_page = true;
        self.next_turn.push(format!("{lead}\n{}", fence(view)));
    }

    fn start_afresh(&mut self, opening: String, keeps_last: bool) {
        let kept = if keeps_last { self.last_step().to_vec() } else { Vec::new() };
        (self.prompt.messages, self.advice, self.measured) = (Vec::new(), Vec::new(), None);
        if kept.is_empty() {
            self.next_turn.insert(0, opening);
        } else {
            self.prompt.messages.extend([Message::User { text: opening }].into_iter().chain(kept));
        }
    }

    /// With each new task, and when an old one is carried on another day.
    fn tell_time(&mut self, milliseconds: i64, time_zone: &str) {
        let zone = TimeZone::get(time_zone).unwrap_or(TimeZone::UTC);
        let now = Timestamp::from_millisecond(milliseconds).unwrap_or_default().to_zoned_datetime(zone);
        if self.date_told.replace(now.date()) != Some(now.date()) || self.follows_message {
            self.now = format!("(Now: {})", now.strftime("%A %Y-%m-%d %H:%M %Q"));
            self.next_turn.push(self.now.clone());
        }
    }

    fn push_reply(&mut self, reply: ModelReply) {
        let unseen = self.next_turn.split_off(self.next_turn.len().saturating_sub(reply.unseen_messages));
        let seen = std::mem::replace(&mut self.next_turn, unseen);
        if !seen.is_empty() {
            self.prompt.messages.push(Message::User { text: seen.join("\n\n") });
        }
        let counted = reply.usage.map(|usage| usage.input_tokens as usize);
        self.measured = counted.map(|counted| (counted, self.weight()));
        self.prompt.messages.push(Message::Assistant(reply));
    }
}

/// In bytes.
pub(crate) fn weight_of(messages: &[Message]) -> usize {
    let weight = |message: &Message| match message {
        Message::User { text } => text.len(),
        Message::Assistant(ModelReply { text, reasoning, calls, opaque, .. }) => {
            let calls = calls.iter().map(|call| call.name.len() + call.arguments.len() + MESSAGE_WEIGHT);
            text.len() + calls.sum::<usize>() + if opaque.is_empty() { 0 } else { reasoning.len() }
        }
        Message::ToolResult { text, image, .. } => text.len() + image.as_ref().map_or(0, |_| IMAGE_WEIGHT),
    };
    messages.iter().map(|message| weight(message) + MESSAGE_WEIGHT).sum()
}

pub(crate) fn with_attachments(text: &str, attachments: &[FileInfo]) -> String {
    let listed = attachments.iter().map(|FileInfo { path, size, .. }| format!("\n(Attached: {path:?}, {size} bytes)"));
    text.to_owned() + &listed.collect::<String>()
}

pub(crate) fn is_empty(reply: &ModelReply) -> bool {
    reply.calls.is_empty() && reply.text.trim().is_empty()
}

/// Marks `text` as data. Whatever in it could pass for the fence's own tag loses its angle bracket.
pub fn fence(text: &str) -> String {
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
