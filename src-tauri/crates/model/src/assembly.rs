//! A reply as it is put together from a stream, whatever the dialect.

use std::collections::HashSet;

use errand_agent::{Message, Progress, Prompt};
use errand_protocol::{DeltaKind, ModelReply, ToolCall};

use crate::failure::{Failure, REPLY_LIMIT};
use crate::prose::{Markup, Prose};
use crate::request::AUTHOR;
use crate::{constrained, written_calls};

const CUT_SHORT: &str = "(The reply stops here, at the model's output limit.)";
/// Counted for each call and block, so that the limit on a reply also bounds their number.
pub(crate) const PART_SIZE: usize = 1_024;

pub(crate) type Report<'a> = &'a (dyn Fn(Progress) + Send + Sync);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Whole,
    AtLimit,
    Filtered,
    Broken,
}

pub(crate) struct Assembly<'a> {
    /// Its text is set at the end.
    pub(crate) reply: ModelReply,
    /// Once the service has said why it finished, only the usage can still be lost.
    pub(crate) ending: Option<Ending>,
    /// In bytes, of all that is kept.
    pub(crate) size: usize,
    pub(crate) has_begun: bool,
    prose: Prose,
    report: Report<'a>,
}

impl<'a> Assembly<'a> {
    pub(crate) fn new(markup: Markup, report: Report<'a>) -> Self {
        Self {
            reply: ModelReply::default(),
            ending: None,
            size: 0,
            has_begun: false,
            prose: Prose::new(markup),
            report,
        }
    }

    pub(crate) fn add(&mut self, kind: DeltaKind, piece: &str) {
        self.size += piece.len();
        if piece.is_empty() || self.size > REPLY_LIMIT {
            return;
        }
        let deltas = match kind {
            DeltaKind::Text => self.prose.push(piece),
            DeltaKind::Reasoning => vec![(kind, piece.to_owned())],
        };
        for (kind, text) in deltas {
            if kind == DeltaKind::Reasoning {
                self.reply.reasoning.push_str(&text);
            }
            (self.report)(Progress::Delta { kind, text });
        }
    }

    /// Sets a further block of text or reasoning apart from the one before it.
    pub(crate) fn start_paragraph(&mut self, kind: DeltaKind) {
        let so_far = if kind == DeltaKind::Text { self.prose.text() } else { &self.reply.reasoning };
        if !so_far.is_empty() && !so_far.ends_with('\n') {
            self.add(kind, "\n\n");
        }
    }

    pub(crate) fn add_call(&mut self, id: &str, name: &str, arguments: String) {
        self.size += PART_SIZE + name.len() + arguments.len();
        self.reply.calls.push(ToolCall { id: id.to_owned(), name: name.to_owned(), arguments, ..ToolCall::default() });
    }

    /// After each event. An error ends the stream.
    pub(crate) fn check(&mut self) -> Result<(), Failure> {
        self.has_begun = true;
        if self.prose.markup == Markup::Json && constrained::is_padded(self.prose.text()) {
            self.ending = Some(Ending::Whole);
            return Err(Failure::Cut);
        }
        if self.size > REPLY_LIMIT { Err(Failure::TooLarge) } else { Ok(()) }
    }

    pub(crate) fn finish(self, prompt: &Prompt, author: &str) -> Result<ModelReply, Failure> {
        let (mut reply, markup) = (self.reply, self.prose.markup);
        let (thought, text) = self.prose.finish();
        reply.reasoning.push_str(&thought);
        reply.calls.retain(|call| !call.name.is_empty() || !call.arguments.is_empty());
        (reply.text, reply.calls) =
            if reply.calls.is_empty() { read(text, markup, prompt) } else { (text, reply.calls) };
        match self.ending {
            None if !self.has_begun => return Err(Failure::Empty),
            None | Some(Ending::Broken) => return Err(Failure::Cut),
            Some(Ending::Filtered) => return Err(Failure::Filtered),
            Some(Ending::AtLimit) => {
                // A call cut off before its arguments would pass for one that has none.
                let dropped = reply.calls.pop_if(|call| call.arguments.is_empty());
                if reply.calls.is_empty() && (dropped.is_some() || reply.text.trim().is_empty()) {
                    return Err(Failure::OutOfRoom);
                }
                reply.text = format!("{}\n\n{CUT_SHORT}", reply.text).trim_start().to_owned();
            }
            Some(Ending::Whole) => {}
        }
        let mut used = call_ids(prompt);
        for call in &mut reply.calls {
            if call.id.is_empty() || !used.insert(call.id.clone()) {
                call.id = format!("call_{}", uuid::Uuid::new_v4().simple());
            }
            if call.arguments.trim().is_empty() {
                call.arguments = "{}".to_owned();
            }
        }
        if !reply.opaque.is_empty() || reply.calls.iter().any(|call| !call.opaque.is_empty()) {
            reply.opaque.insert(AUTHOR.to_owned(), author.into());
        }
        Ok(reply)
    }
}

/// The words and the calls in a text.
fn read(text: String, markup: Markup, prompt: &Prompt) -> (String, Vec<ToolCall>) {
    if markup == Markup::Json {
        if let Some(answer) = constrained::answer_start(&text) {
            return (constrained::read_answer(answer), Vec::new());
        } else if let Some(calls) = written_calls::demanded(&text) {
            return (String::new(), calls);
        } else if text.trim() == "{" {
            return Default::default();
        }
    }
    match matches!(markup, Markup::Calls | Markup::Json).then(|| written_calls::find(&text, prompt)).flatten() {
        Some((lead, mut calls)) => {
            calls.iter_mut().for_each(|call| written_calls::retype(call, prompt));
            (lead.to_owned(), calls)
        }
        None => (text, Vec::new()),
    }
}

fn call_ids(prompt: &Prompt) -> HashSet<String> {
    let ids = prompt.messages.iter().filter_map(|message| match message {
        Message::ToolResult { call_id, .. } => Some(call_id.clone()),
        _ => None,
    });
    ids.collect()
}
