//! A reply's text as it streams: `<think>` is reasoning, and what may turn out to be a call is not shown.

use errand_protocol::DeltaKind;

use crate::{constrained, written_calls};

const THINK: &str = "<think>";
const THOUGHT: &str = "</think>";

/// What the text may hold besides words.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Markup {
    /// The service has taken out reasoning and calls itself.
    None,
    Thinking,
    /// Also calls that the server failed to parse.
    Calls,
    /// The whole of it is a call or an answer, as JSON.
    Json,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Opening,
    /// In the white space after the opening tag.
    BeforeThought,
    Thinking,
    Words,
    Held,
    /// In the string of a JSON answer.
    Answer,
    Answered,
}

pub(crate) struct Prose {
    pub(crate) markup: Markup,
    state: State,
    /// Without what has proved to be reasoning.
    text: String,
    /// The bytes of `text` that have been shown.
    shown: usize,
}

impl Prose {
    pub(crate) fn new(markup: Markup) -> Self {
        let state = if markup == Markup::None { State::Words } else { State::Opening };
        Self { markup, state, text: String::new(), shown: 0 }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Returns what can now be shown.
    pub(crate) fn push(&mut self, piece: &str) -> Vec<(DeltaKind, String)> {
        self.text.push_str(piece);
        let mut deltas = Vec::new();
        loop {
            let before = self.state;
            deltas.extend(self.advance().filter(|(_, text)| !text.is_empty()));
            if self.state == before {
                return deltas;
            }
        }
    }

    /// The reasoning that has not been shown as such, and the text.
    pub(crate) fn finish(self) -> (String, String) {
        match self.text.split_once(&format!("\n{THOUGHT}\n")) {
            _ if matches!(self.state, State::BeforeThought | State::Thinking) => (self.text, String::new()),
            // Some templates end the prompt with the opening tag, so the reply has only the closing one.
            Some((thought, text)) if self.markup != Markup::None && !thought.contains(THINK) => {
                (thought.trim().to_owned(), text.trim_start().to_owned())
            }
            _ => (String::new(), self.text),
        }
    }

    fn advance(&mut self) -> Option<(DeltaKind, String)> {
        match self.state {
            State::Opening => self.open(),
            State::BeforeThought => {
                self.text = self.text.trim_start().to_owned();
                if !self.text.is_empty() {
                    self.state = State::Thinking;
                }
            }
            State::Thinking => return Some((DeltaKind::Reasoning, self.think())),
            State::Words => {
                let start = std::mem::replace(&mut self.shown, self.text.len());
                return Some((DeltaKind::Text, self.text[start..].to_owned()));
            }
            State::Held if self.markup == Markup::Json => {
                self.shown = self.text.len() - constrained::answer_start(&self.text)?.len();
                self.state = State::Answer;
            }
            State::Answer => {
                let (words, length) = constrained::read_string(self.text.get(self.shown..)?);
                self.shown += length;
                if self.text.get(self.shown..).is_none_or(|rest| rest.starts_with('"')) {
                    self.state = State::Answered;
                }
                return Some((DeltaKind::Text, words));
            }
            State::Held | State::Answered => {}
        }
        None
    }

    fn open(&mut self) {
        let start = self.text.trim_start();
        let mut openers = written_calls::openers().filter(|_| self.markup != Markup::Thinking);
        if let Some(thought) = start.strip_prefix(THINK) {
            (self.text, self.state) = (thought.to_owned(), State::BeforeThought);
        } else if openers.clone().any(|opener| start.starts_with(opener)) {
            self.state = State::Held;
        } else if !THINK.starts_with(start) && !openers.any(|opener| opener.starts_with(start)) {
            (self.text, self.state) = (start.to_owned(), State::Words);
        }
    }

    fn think(&mut self) -> String {
        if let Some((thought, rest)) = self.text.split_once(THOUGHT) {
            let thought = thought.to_owned();
            (self.text, self.state) = (rest.to_owned(), State::Opening);
            return thought;
        }
        let tag_start = self.text.rfind('<').filter(|at| THOUGHT.starts_with(&self.text[*at..]));
        self.text.drain(..tag_start.unwrap_or(self.text.len())).collect()
    }
}
