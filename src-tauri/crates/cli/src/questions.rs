//! Putting a question on the terminal, and turning typed words into its answer.

use errand_protocol::{Answer, Command, Question, QuestionKind, ThreadId};

use crate::output;

#[derive(Clone)]
pub(crate) struct Pending {
    pub(crate) seq: u64,
    pub(crate) question: Question,
}

impl Pending {
    pub(crate) fn show(&self) {
        output::progress(&format!("\n{}", self.question.text));
        for (number, option) in (1..).zip(&self.question.options) {
            let bullet = if self.is_numbered() { format!("{number}.") } else { "-".to_owned() };
            output::progress(&format!("  {bullet} {option}"));
        }
    }

    pub(crate) fn prompt(&self) {
        output::prompt(if self.wants_words() {
            "Your answer: "
        } else {
            "Approve? (yes, no, or what to do instead): "
        });
    }

    pub(crate) fn wants_words(&self) -> bool {
        self.question.kind == QuestionKind::Text
    }

    /// Words other than a yes or no decline an approval and go to the model as a message.
    pub(crate) fn answer_with(&self, thread: ThreadId, typed: &str) -> Command {
        let typed = typed.trim();
        let answer = match typed.trim_end_matches(['.', '!']).to_lowercase().as_str() {
            _ if self.wants_words() => Answer::Text { text: self.option_numbered(typed).unwrap_or(typed).to_owned() },
            "y" | "yes" | "approve" => Answer::Approved,
            "n" | "no" | "deny" => Answer::Denied,
            _ => return Command::SendMessage { thread: Some(thread), text: typed.to_owned() },
        };
        Command::AnswerQuestion { thread, question: self.seq, answer }
    }

    fn option_numbered(&self, typed: &str) -> Option<&str> {
        let index = typed.parse::<usize>().ok().filter(|_| self.is_numbered())?.checked_sub(1)?;
        self.question.options.get(index).map(String::as_str)
    }

    /// Where the options are quantities, "2" has to mean two and not the second.
    fn is_numbered(&self) -> bool {
        !self.question.options.iter().any(|option| option.starts_with(|c: char| c.is_ascii_digit()))
    }
}
