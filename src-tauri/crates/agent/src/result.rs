//! How a call ended, in words for its caller and for the person.

use errand_protocol::{EntryBody, Error, Outcome};

use crate::{Log, ToolError, ToolOutput};

/// In characters. It leaves room for a whole view and the notes that go with it.
const RESULT_LIMIT: usize = 16_000;
/// How much of a longer result its caller is shown.
const RESULT_START: usize = 4_000;

pub struct CallResult {
    pub outcome: Outcome,
    pub output: ToolOutput,
    /// A failure that only the person can mend.
    pub fatal: Option<Error>,
}

/// Why the calls that are still open will get no result of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cutoff {
    PageChanged,
    EarlierCall,
    NewMessage,
    TakenOver,
    Stopped,
    /// The run's process died, or the run ended in some other way.
    RunEnded,
}

impl CallResult {
    pub fn new(outcome: Outcome, summary: impl Into<String>, text: impl Into<String>) -> Self {
        let output = ToolOutput { summary: summary.into(), text: text.into(), ..ToolOutput::default() };
        Self { outcome, output, fatal: None }
    }

    /// `step` is the subject of a sentence, such as "Clicking Checkout".
    pub(crate) fn failed(step: &str, error: ToolError) -> Self {
        let summary = format!("{step} failed");
        match error {
            ToolError::Recoverable(text) => {
                let output = ToolOutput { summary, text, untrusted: true, ..ToolOutput::default() };
                Self { outcome: Outcome::Failed, output, fatal: None }
            }
            ToolError::Fatal(error) => {
                let result = Self::new(Outcome::Failed, summary, error.to_string());
                Self { fatal: Some(error), ..result }
            }
        }
    }

    pub(crate) fn skipped(tool: &str, cutoff: Cutoff) -> Self {
        let reason = match cutoff {
            Cutoff::PageChanged => "an earlier call changed the page",
            Cutoff::EarlierCall => "an earlier call did not succeed",
            Cutoff::NewMessage => "the person sent a new message",
            Cutoff::TakenOver => "the person took over the browser",
            Cutoff::Stopped => "the run was stopped",
            Cutoff::RunEnded => "the run ended first",
        };
        Self::new(Outcome::Skipped, format!("Skipped the {} step", plain_name(tool)), format!("Not run: {reason}."))
    }

    /// For an action that had started. `doing` is a sentence such as "Clicking Checkout".
    pub(crate) fn interrupted(doing: &str, cutoff: Cutoff) -> Self {
        let (outcome, ending) = match cutoff {
            Cutoff::Stopped => (Outcome::Stopped, "was stopped"),
            _ => (Outcome::Unknown, "was interrupted"),
        };
        let text =
            format!("This {ending} while it ran, so it may or may not have happened. Check before repeating it.");
        Self::new(outcome, format!("{doing} {ending}"), text)
    }

    /// Moves a long result to a file, leaving its start and that file's path.
    pub(crate) fn spill(&mut self, log: &dyn Log) {
        let (length, text) = (self.output.text.chars().count(), &mut self.output.text);
        if length > RESULT_LIMIT {
            let rest = match log.save_text(text) {
                Ok(path) => format!("All of it is in {path}, for read_file or search_files."),
                Err(error) => format!("The rest is lost. {}", error.cause),
            };
            *text = format!("{text:.RESULT_START$}\n[This is the start of {length} characters. {rest}]");
        }
    }

    pub(crate) fn to_entry(&self, call_id: &str, image: Option<String>) -> EntryBody {
        EntryBody::ActionFinished {
            call_id: call_id.to_owned(),
            outcome: self.outcome,
            summary: self.output.summary.clone(),
            text: self.output.text.clone(),
            image,
            untrusted: self.output.untrusted,
        }
    }
}

/// "press key" for `browser_press_key`.
pub(crate) fn plain_name(tool: &str) -> String {
    format!("{:.40}", tool.trim_start_matches("browser_").replace('_', " "))
}
