//! What a person does to a thread. Each act is logged first; it then starts a run, or the live run finds it there.

use std::time::Duration;

use errand_agent::{Cutoff, History, check_plan, in_force};
use errand_files::Workspace;
use errand_protocol::{
    Answer, Entry, EntryBody, Error, ErrorCode, FileInfo, MessageOptions, ModelChoice, Permit, QuestionKind, RunStatus,
    TaskMode, ThreadId, Todo,
};
use errand_store::Writer;

use crate::recovery::take_over;
use crate::routines::{ROUTINE, has_acted};
use crate::runs::{Start, limits_of};
use crate::session::MCP_CLIENT;
use crate::settings::clean_choice;
use crate::{Engine, files, new_id, text};

/// A run stops in milliseconds, unless its process is suspended.
const STOP_LIMIT: Duration = Duration::from_secs(10);
const STOP_POLL: Duration = Duration::from_millis(20);
pub(crate) const MOST_ATTEMPTS: u32 = 20;
const WITH_ANSWER: &str = "These go with my answer.";

#[derive(Default)]
struct Input {
    /// An answer or a rewind, which settles what came before.
    settlement: Option<EntryBody>,
    message: Option<EntryBody>,
    /// What the answer allows for good.
    permits: Vec<Permit>,
    /// For a new thread.
    profile: Option<String>,
    model: Option<ModelChoice>,
}

struct Situation<'a> {
    entries: &'a [Entry],
    history: &'a History,
    /// A living process owns the thread.
    live: bool,
}

impl Engine {
    pub(crate) async fn send_message(
        &self,
        thread: Option<ThreadId>,
        text: &str,
        options: MessageOptions,
    ) -> Result<ThreadId, Error> {
        self.send(thread, text::message(text)?, options, None).await
    }

    /// The profile is created if it is new.
    pub(crate) async fn start_in_profile(
        &self,
        profile: &str,
        text: &str,
        options: MessageOptions,
    ) -> Result<ThreadId, Error> {
        self.send(None, text::message(text)?, options, Some(self.create_profile(profile)?)).await
    }

    /// A message that is refused leaves none of its files behind.
    async fn send(
        &self,
        thread: Option<ThreadId>,
        text: String,
        options: MessageOptions,
        profile: Option<String>,
    ) -> Result<ThreadId, Error> {
        let MessageOptions { attachments, mode, model } = options;
        if mode.attempts.is_some_and(|attempts| !(1..=MOST_ATTEMPTS).contains(&attempts)) {
            return Err(invalid("That is not a number of attempts.", &format!("Choose from 1 to {MOST_ATTEMPTS}.")));
        }
        let title = thread.is_none().then(|| text::title_of(&text));
        let (is_new, thread) = (thread.is_none(), thread.unwrap_or_else(|| ThreadId(new_id())));
        let workspace =
            if is_new { Workspace::new(self.0.store.create_folder(&thread)?) } else { self.workspace(&thread)? };
        let sent = async {
            let attachments = files::attach(workspace.clone(), attachments).await?;
            let decide = |situation: Situation| {
                Ok(Input { profile, model, ..input_for_message(&situation, text, attachments.clone(), mode)? })
            };
            self.submit(&thread, title, decide).await.inspect_err(|_| files::detach(&workspace, &attachments))
        };
        match sent.await {
            Ok(()) => Ok(thread),
            Err(error) if is_new => self.0.store.remove_folder(&thread).and(Err(error)),
            Err(error) => Err(error),
        }
    }

    pub(crate) async fn edit_message(
        &self,
        thread: &ThreadId,
        seq: u64,
        text: &str,
        model: Option<ModelChoice>,
    ) -> Result<(), Error> {
        let text = text::message(text)?;
        reworded(&self.0.store.entries(thread, 0)?, seq, &text)?;
        self.stop(thread).await?;
        self.submit(thread, None, |Situation { entries, live, .. }| {
            let message = Some(reworded(entries, seq, &text)?);
            if live {
                return Err(running_again());
            }
            Ok(Input { settlement: Some(EntryBody::Rewound { from: seq }), message, model, ..Input::default() })
        })
        .await
    }

    pub(crate) fn edit_plan(&self, thread: &ThreadId, todos: Vec<Todo>) -> Result<(), Error> {
        let todos = check_plan(todos).map_err(|fault| invalid(&fault, "Change it and save again."))?;
        self.write(thread, |writer| writer.append([EntryBody::PlanWritten { todos, by_person: true }]).map(drop))
    }

    pub(crate) async fn carry_on(&self, thread: &ThreadId, model: Option<ModelChoice>) -> Result<(), Error> {
        self.submit(thread, None, |Situation { history, .. }| match history.status() {
            _ if history.model() == MCP_CLIENT => {
                Err(invalid("An MCP client made this thread, so it has no task.", "Send a message to give it one."))
            }
            Some(RunStatus::Waiting) => Err(invalid("A question is waiting.", "Answer it to carry on.")),
            Some(RunStatus::Done) => Err(invalid("This errand is finished.", "Send a message to ask for more.")),
            _ if history.routine().is_some_and(|(_, deeds)| deeds > 0) => Err(has_acted()),
            Some(RunStatus::Failed | RunStatus::Stopped | RunStatus::Limited) | None => {
                Ok(Input { model, ..Input::default() })
            }
        })
        .await
    }

    pub(crate) async fn answer(&self, thread: &ThreadId, question: u64, answer: Answer) -> Result<(), Error> {
        self.submit(thread, None, |Situation { history, .. }| {
            let Some((_, asked)) = history.pending_question().filter(|(seq, _)| *seq == question) else {
                let cause = "That question is no longer waiting for an answer.";
                return Err(Error::new(ErrorCode::NotFound, cause, "Send a message instead."));
            };
            let answer = match (asked.kind, answer) {
                (QuestionKind::Text, Answer::Text { text }) => Answer::Text { text: text::message(&text)? },
                (QuestionKind::Text, Answer::Approved | Answer::Always) => {
                    return Err(invalid("This question asks for words, not approval.", "Write an answer."));
                }
                (_, Answer::Text { .. }) => {
                    return Err(invalid("This question asks for a yes or no.", "Approve or deny it."));
                }
                (_, Answer::Always) if asked.always.is_none() => {
                    return Err(invalid("This is asked every time.", "Approve or deny it."));
                }
                (_, answer) => answer,
            };
            let lasts = |permit: &&Permit| match answer {
                Answer::Always => true,
                Answer::Approved => matches!(permit, Permit::LoginAt { .. }),
                Answer::Text { .. } | Answer::Denied => false,
            };
            let permits = asked.permits.iter().filter(lasts).cloned().collect();
            Ok(Input {
                settlement: Some(EntryBody::QuestionAnswered { question, answer }),
                permits,
                ..Input::default()
            })
        })
        .await
    }

    /// Returns once the run has ended, in whichever process it was. A waiting question is dropped.
    pub(crate) async fn stop(&self, thread: &ThreadId) -> Result<(), Error> {
        self.write(thread, |writer| writer.request_stop())?;
        self.wait_out_stop(thread).await?;
        self.write(thread, |writer| {
            let claim = take_over(writer)?;
            let history = History::new(&writer.entries(0)?);
            if claim.is_some() && history.pending_question().is_some() {
                writer.append(history.close_calls(Cutoff::Stopped))?;
                writer.append([EntryBody::RunFinished { status: RunStatus::Stopped, error: None }])?;
            }
            Ok(())
        })
    }

    pub(crate) async fn delete(&self, thread: &ThreadId) -> Result<(), Error> {
        // A thread that cannot be read cannot be stopped. It can still be deleted, if nobody is running it.
        let refusal = self.stop(thread).await.err().unwrap_or_else(running_again);
        self.0.browsers.close(thread).await;
        self.write(thread, |writer| writer.delete(writer.claim()?.ok_or(refusal)?))?;
        self.0.store.remove_folder(thread).and(self.forget_thread(thread).await)
    }

    /// With a title, the thread is new.
    async fn submit(
        &self,
        thread: &ThreadId,
        title: Option<String>,
        decide: impl FnOnce(Situation) -> Result<Input, Error>,
    ) -> Result<(), Error> {
        // A run that is on its way out would never read this.
        self.wait_out_stop(thread).await?;
        let settings = self.settings_for_run()?;
        let browser_closed = self.0.browsers.state(thread).tabs.is_empty();
        let record = |writer: &Writer| {
            let claim = take_over(writer)?;
            let mut entries = writer.entries(0)?;
            let history = History::new(&entries);
            let input = decide(Situation { entries: &entries, history: &history, live: claim.is_none() })?;
            input.permits.iter().try_for_each(|permit| writer.permit(permit))?;
            let profile = input.profile.or(history.profile().map(str::to_owned));
            let (choice, limits) =
                (input.model.map(clean_choice).transpose()?.or(history.choice().cloned()), Some(limits_of(&settings)));
            let is_routine = history.routine().is_some() && input.message.is_none();
            let started = match is_routine {
                true => Start { model: ROUTINE, browser_closed, profile, ..Start::default() },
                false => Start { model: &settings.model.name, choice, browser_closed, profile, limits },
            };
            let message = input.message;
            entries.extend(writer.append(input.settlement)?);
            let Some(claim) = claim else { return writer.append(message).map(|_| None) };
            let results = History::new(&entries).close_calls(Cutoff::RunEnded);
            entries.extend(writer.append(results.into_iter().chain(message).chain([started.entry()]))?);
            Ok(Some((claim, entries, is_routine)))
        };
        let claimed = match title {
            Some(title) => self.create(thread, &title, record)?,
            None => self.write(thread, record)?,
        };
        match claimed {
            Some((claim, entries, true)) => self.spawn_routine(thread, claim, entries, settings),
            Some((claim, entries, false)) => self.spawn_run(thread, claim, entries, settings),
            None => {}
        }
        Ok(())
    }

    async fn wait_out_stop(&self, thread: &ThreadId) -> Result<(), Error> {
        let ended = async {
            while self.0.store.stop_requested(thread)? {
                tokio::time::sleep(STOP_POLL).await;
                self.write(thread, |writer| take_over(writer).map(drop))?;
            }
            Ok(())
        };
        tokio::time::timeout(STOP_LIMIT, ended).await.unwrap_or_else(|_| {
            let cause = "The Errand process that runs this thread does not respond.";
            Err(Error::new(ErrorCode::Internal, cause, "Resume or close that process, then try again."))
        })
    }
}

/// While a question waits, a message answers it if it asks for words, and otherwise declines it.
fn input_for_message(
    situation: &Situation,
    text: String,
    attachments: Vec<FileInfo>,
    mode: TaskMode,
) -> Result<Input, Error> {
    let Situation { history, live, .. } = situation;
    if *live && history.model() == MCP_CLIENT {
        return Err(invalid("An MCP client is driving this thread.", "Start a new thread for your task."));
    }
    let asks_for_words = history.pending_question().is_some_and(|(_, asked)| asked.kind == QuestionKind::Text);
    if *live && history.routine().is_some() && !asks_for_words {
        return Err(invalid("A routine is running in this thread.", "Stop it, or wait until it has ended."));
    }
    let answered = |question, answer| Some(EntryBody::QuestionAnswered { question, answer });
    let (settlement, text) = match history.pending_question() {
        None => (None, Some(text)),
        Some((question, asked)) if asked.kind == QuestionKind::Text => {
            (answered(question, Answer::Text { text }), (!attachments.is_empty()).then(|| WITH_ANSWER.to_owned()))
        }
        Some((question, _)) => (answered(question, Answer::Denied), Some(text)),
    };
    Ok(Input {
        settlement,
        message: text.map(|text| EntryBody::UserMessage { text, attachments, mode }),
        ..Input::default()
    })
}

/// The person's message `seq` with other words.
fn reworded(entries: &[Entry], seq: u64, text: &str) -> Result<EntryBody, Error> {
    match in_force(entries).iter().find(|entry| entry.seq == seq).map(|entry| &entry.body) {
        Some(EntryBody::UserMessage { attachments, mode, .. }) => {
            Ok(EntryBody::UserMessage { text: text.to_owned(), attachments: attachments.clone(), mode: *mode })
        }
        _ => Err(Error::new(
            ErrorCode::NotFound,
            "That message is not in the thread.",
            "Pick one of your own messages to edit.",
        )),
    }
}

fn running_again() -> Error {
    invalid("The thread has just been started again.", "Stop it, then try once more.")
}

fn invalid(cause: &str, next_step: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, cause, next_step)
}
