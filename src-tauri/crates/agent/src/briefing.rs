//! What a fresh context opens with. Code writes it from the log, so the task and the plan never depend on a summary.

use crate::{History, Room, fence, plan, research};

/// Paragraphs, to which an empty list adds nothing.
#[derive(Default)]
pub(crate) struct Briefing(Vec<String>);

impl Briefing {
    /// Starts with all that the agent has been told, but for what `skip` says it is about to read anyway. Where
    /// that is too much, the first message and the latest ones are kept.
    pub(crate) fn of_task(history: &History, room: Room, skip: impl Fn(&str) -> bool) -> Self {
        let mut told = history.me().told.iter().filter(|words| !skip(words));
        let Some(first) = told.next() else { return Self::default() };
        let longest = room.prompt();
        let later = latest(told.map(|words| middle_out(words, longest)), longest);
        Self([middle_out(first, longest)].into_iter().chain(later).collect())
    }

    pub(crate) fn say(&mut self, words: impl Into<String>) {
        self.0.extend(Some(words.into()).filter(|words| !words.is_empty()));
    }

    /// For text that may quote a page.
    pub(crate) fn quote(&mut self, heading: &str, text: &str) {
        if !text.trim().is_empty() {
            self.0.push(format!("{heading}\n{}", fence(text.trim())));
        }
    }

    /// As many of the last lines as fit in `size` bytes.
    pub(crate) fn list<'a>(&mut self, heading: &str, lines: impl DoubleEndedIterator<Item = &'a String>, size: usize) {
        self.quote(heading, &latest(lines.map(|line| format!("{line:.200}")), size).join("\n"));
    }

    pub(crate) fn plan(&mut self, history: &History) {
        if history.own.is_none() && !history.task.plan.is_empty() {
            self.say(format!("The plan:\n{}", plan::plan_in_words(&history.task.plan)));
        }
        if history.task.awaits_plan() {
            self.say(plan::PLAN_FIRST);
        }
    }

    pub(crate) fn findings(&mut self, history: &History, room: Room) {
        self.quote("The findings that are recorded:", &research::listed(&history.findings, room.notes() * 2));
    }

    /// What must not be done twice.
    pub(crate) fn deeds(&mut self, history: &History, room: Room) {
        let task = &history.task;
        self.list("Done already, and not to be repeated:", task.deeds.iter().map(|(_, deed)| deed), room.notes());
        self.list("Check before you repeat these:", task.doubts.iter().map(|doubt| &doubt.reason), room.notes());
    }

    pub(crate) fn finish(self) -> String {
        self.0.join("\n\n")
    }
}

/// The last of `texts` that fit in `size` bytes, in their order.
pub(crate) fn latest(texts: impl DoubleEndedIterator<Item = String>, size: usize) -> Vec<String> {
    let mut used = 0;
    let fitting = texts.rev().take_while(|text| {
        used += text.len() + 1;
        used <= size + 100
    });
    Vec::from_iter(fitting).into_iter().rev().collect()
}

/// Keeps the start and the end of a text that is over `size` bytes.
pub(crate) fn middle_out(text: &str, size: usize) -> String {
    if text.len() <= size {
        return text.to_owned();
    }
    let boundary = |from: usize| (from..=text.len()).find(|at| text.is_char_boundary(*at)).unwrap_or(text.len());
    format!("{} […] {}", &text[..boundary(size * 3 / 4)], &text[boundary(text.len() - size / 4)..])
}
