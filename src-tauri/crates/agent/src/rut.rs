//! Notices an agent that gets nowhere: the same calls with the same results, or actions that change nothing.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use errand_protocol::{Question, QuestionKind, ToolCall};

use crate::CallResult;
use crate::any_tool::parse_object;

/// How far back a step counts as a repeat.
const WINDOW: usize = 20;
const IDLE_STEPS_BEFORE_ADVICE: usize = 2;
const IDLE_STEPS_BEFORE_ASKING: usize = 7;

#[derive(Default)]
pub(crate) struct Rut {
    /// A hash of each call, and of that call with its result.
    recent: VecDeque<(u64, u64)>,
    /// How many steps in a row have brought nothing new.
    idle_steps: usize,
    last_summary: String,
}

impl Rut {
    /// Returns what to tell the model, if anything.
    pub(crate) fn note(&mut self, call: &ToolCall, result: &CallResult) -> Option<String> {
        let output = &result.output;
        // A page that is loaded again has new refs, and is the same page.
        let text: Vec<_> = output.text.split("[e").map(|rest| rest.trim_start_matches(char::is_numeric)).collect();
        let step = (hash_of(call), hash((hash_of(call), text, &output.image)));
        let repeated = self.recent.contains(&step);
        self.recent.push_front(step);
        self.recent.truncate(WINDOW);
        self.last_summary.clone_from(&output.summary);
        self.idle_steps = if repeated || output.fruitless { self.idle_steps + 1 } else { 0 };
        let what = if repeated { "You have done this before, with the same result" } else { "The page is unchanged" };
        let steps = self.idle_steps;
        (steps >= IDLE_STEPS_BEFORE_ADVICE).then(|| {
            format!("{what}: {steps} steps in a row have brought nothing new. Try another way, or say what stops you.")
        })
    }

    /// What to ask the person in place of `call`. A call that is new gets a few more chances.
    pub(crate) fn question(&mut self, call: &ToolCall) -> Option<Question> {
        let is_new = !self.recent.iter().any(|(earlier, _)| *earlier == hash_of(call));
        if self.idle_steps < IDLE_STEPS_BEFORE_ASKING + if is_new { 3 } else { 0 } {
            return None;
        }
        let Self { idle_steps, last_summary, .. } = std::mem::take(self);
        Some(Question {
            call_id: call.id.clone(),
            kind: QuestionKind::Text,
            text: format!(
                "Errand seems to be stuck: its last {idle_steps} steps brought nothing new. The last was \
                “{last_summary}”. What should it do?"
            ),
            options: ["Try another way", "Keep trying", "Stop and tell me what you have"].map(str::to_owned).into(),
            ..Question::default()
        })
    }
}

fn hash_of(call: &ToolCall) -> u64 {
    let fields = parse_object(&call.arguments).map(|fields| serde_json::Value::from(fields).to_string());
    hash((&call.name, fields))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
