//! Putting a question into words, and turning what is typed at the terminal into its answer.

use std::io::{self, ErrorKind};

use errand_protocol::{
    Answer, CardValue, Command, Credentials, Question, QuestionKind, Secret, SignInRequest, ThreadId,
};

use crate::output;

#[derive(Clone)]
pub(crate) struct Pending {
    pub(crate) seq: u64,
    pub(crate) question: Question,
}

/// The question with all that its card shows. A page chooses the values, so each of their lines is marked as one.
pub(crate) fn in_words(question: &Question) -> String {
    let Some(card) = &question.card else { return question.text.clone() };
    let value = |CardValue { label, value }: &CardValue| format!("\n  {label}: {}", value.replace('\n', "\n    | "));
    let site = if card.site.is_empty() { String::new() } else { format!("\n  Site: {}", card.site) };
    format!("{}{site}{}", question.text, card.values.iter().map(value).collect::<String>())
}

impl Pending {
    pub(crate) fn show(&self) {
        let asker = self.question.asker.as_ref().map(|asker| format!("[{}] ", asker.title)).unwrap_or_default();
        output::progress(&format!("\n{asker}{}", in_words(&self.question)));
        for (number, option) in (1..).zip(&self.question.options) {
            let bullet = if self.is_numbered() { format!("{number}.") } else { "-".to_owned() };
            output::progress(&format!("  {bullet} {option}"));
        }
    }

    /// Blocks until the person has answered at the terminal. The end of input is an error.
    pub(crate) fn ask(&self, thread: ThreadId) -> io::Result<Command> {
        let prompt = match (self.question.kind, &self.question.sign_in, &self.question.always) {
            (_, Some(request), _) => return self.ask_credentials(thread, request),
            (QuestionKind::Text, ..) => "Your answer: ".to_owned(),
            (QuestionKind::Takeover, ..) => {
                "Open the page in a window, and go on when you close it? (yes or no): ".to_owned()
            }
            (.., Some(always)) => {
                format!("Approve? (yes, no, what to do instead, or \"always\" to {}): ", always.to_lowercase())
            }
            _ => "Approve? (yes, no, or what to do instead): ".to_owned(),
        };
        Ok(match self.answer_with(thread, &read_line(&prompt)?) {
            Command::AnswerQuestion { thread, answer: Answer::Approved, .. }
                if self.question.kind == QuestionKind::Takeover =>
            {
                Command::OpenRealWindow { thread: self.question.browser(&thread) }
            }
            command => command,
        })
    }

    fn ask_credentials(&self, thread: ThreadId, request: &SignInRequest) -> io::Result<Command> {
        let (question, agrees) =
            (self.seq, |prompt| read_line(prompt).map(|typed| typed.trim().to_lowercase().starts_with('y')));
        if request.saved_username.is_some() && agrees("Try the saved login again? (yes or no): ")? {
            return Ok(Command::AnswerQuestion { thread, question, answer: Answer::Approved });
        }
        let username = if request.code_only { String::new() } else { read_line("Username: ")? };
        let secret = rpassword::prompt_password(format!(
            "{} (nothing to cancel): ",
            if request.code_only { "Code" } else { "Password" }
        ))?;
        if secret.is_empty() {
            return Ok(Command::AnswerQuestion { thread, question, answer: Answer::Denied });
        }
        let save = !request.code_only && agrees("Save it for this site, and stay signed in? (yes or no): ")?;
        let credentials = Credentials { username, secret: Secret(secret), save, stay_signed_in: save };
        Ok(Command::ProvideCredentials { thread, question, credentials })
    }

    /// How to answer once this command has ended.
    pub(crate) fn advice(&self, thread: &ThreadId) -> String {
        let reply = match &self.question.sign_in {
            Some(SignInRequest { origin, .. }) => format!("yes, after: errand login add {origin} --username NAME"),
            None if self.question.kind == QuestionKind::Text => "\"ANSWER\"".to_owned(),
            None => "yes (or no)".to_owned(),
        };
        format!("Waiting for you. Answer in the Errand window, or with: errand run --thread {thread} {reply}")
    }

    /// Words other than a yes or no decline an approval and go to the model as a message.
    pub(crate) fn answer_with(&self, thread: ThreadId, typed: &str) -> Command {
        let typed = typed.trim();
        let answer = match typed.trim_end_matches(['.', '!']).to_lowercase().as_str() {
            _ if self.question.kind == QuestionKind::Text => {
                Answer::Text { text: self.option_numbered(typed).unwrap_or(typed).to_owned() }
            }
            "y" | "yes" | "approve" => Answer::Approved,
            "always" => Answer::Always,
            "n" | "no" | "deny" => Answer::Denied,
            _ => {
                return Command::SendMessage {
                    thread: Some(thread),
                    text: typed.to_owned(),
                    options: Default::default(),
                };
            }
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

fn read_line(prompt: &str) -> io::Result<String> {
    output::prompt(prompt);
    io::stdin().lines().next().unwrap_or_else(|| Err(ErrorKind::UnexpectedEof.into()))
}
