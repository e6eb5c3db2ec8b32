//! How a call ended, in words for its caller and for the person.

use errand_protocol::{EntryBody, Error, Outcome};

use crate::{Aftermath, Log, Room, ToolError, ToolOutput};

/// In characters: how much of a result that went to a file its caller is shown.
const RESULT_START: usize = 4_000;

pub struct CallResult {
    pub outcome: Outcome,
    pub output: ToolOutput,
    /// A failure that only the person can mend.
    pub fatal: Option<Error>,
    pub(crate) advice: Vec<String>,
    /// A rule of research kept the call from running.
    pub(crate) is_correction: bool,
    /// How things stood after the action, if one was tried.
    pub(crate) aftermath: Option<Aftermath>,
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

impl Cutoff {
    /// What became of a call that had started, and the end of a sentence that says so.
    pub(crate) fn of_started(self) -> (Outcome, &'static str) {
        if self == Self::Stopped { (Outcome::Stopped, "was stopped") } else { (Outcome::Unknown, "was interrupted") }
    }
}

impl CallResult {
    pub fn new(outcome: Outcome, summary: impl Into<String>, text: impl Into<String>) -> Self {
        let output = ToolOutput { summary: summary.into(), text: text.into(), ..ToolOutput::default() };
        Self::of(outcome, output)
    }

    pub(crate) fn of(outcome: Outcome, output: ToolOutput) -> Self {
        Self { outcome, output, fatal: None, advice: Vec::new(), is_correction: false, aftermath: None }
    }

    /// `step` is the subject of a sentence, such as "Clicking Checkout".
    pub(crate) fn failed(step: &str, error: ToolError) -> Self {
        let summary = format!("{step} failed");
        match error {
            ToolError::Recoverable(text) | ToolError::BrowserLost(text) => {
                let output = ToolOutput { summary, text, untrusted: true, ..ToolOutput::default() };
                Self::of(Outcome::Failed, output)
            }
            ToolError::Premature { cause, next_step } => {
                Self::new(Outcome::Failed, cause, format!("{cause}. {next_step}"))
            }
            ToolError::Fatal(error) => {
                let result = Self::new(Outcome::Failed, summary, error.to_string());
                Self { fatal: Some(error), ..result }
            }
        }
    }

    /// For a weighty action, which must not pass for one that failed and can be tried again.
    pub(crate) fn browser_lost(doing: &str, cause: &str) -> Self {
        let mut result = Self::interrupted(doing, Cutoff::RunEnded);
        result.output.summary += " when the browser failed";
        result.output.text = format!("{cause} {}", result.output.text);
        result.output.untrusted = true;
        result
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
        let (outcome, ending) = cutoff.of_started();
        let text = format!(
            "This {ending} while it ran, so its outcome is unknown: it may or may not have happened. Check before repeating it."
        );
        Self::new(outcome, format!("{doing} {ending}"), text)
    }

    /// Moves a long result to a file, leaving its start and that file's path.
    pub(crate) fn spill(&mut self, log: &dyn Log, room: Room, step: u64) {
        let (length, text) = (self.output.text.chars().count(), &mut self.output.text);
        if length > room.result() {
            let rest = match log.save_text("results", &format!("step-{step}.txt"), text) {
                Ok(path) => format!("All of it is in {path}, for read_file or search_files."),
                Err(error) => format!("The rest is lost. {}", error.cause),
            };
            let start = RESULT_START.min(room.page());
            *text = format!("{text:.start$}\n[This is the start of {length} characters. {rest}]");
        }
    }

    pub(crate) fn to_entry(&self, call_id: &str, image: Option<String>, tabs: Option<Vec<String>>) -> EntryBody {
        EntryBody::ActionFinished {
            call_id: call_id.to_owned(),
            outcome: self.outcome,
            summary: self.output.summary.clone(),
            text: self.output.text.clone(),
            image,
            untrusted: self.output.untrusted,
            advice: self.advice.clone(),
            tabs,
            trace: self.output.trace.clone().map(Box::new),
        }
    }
}

/// "press key" for `browser_press_key`.
pub(crate) fn plain_name(tool: &str) -> String {
    format!("{:.40}", tool.trim_start_matches("browser_").replace('_', " "))
}
