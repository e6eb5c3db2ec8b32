//! Lends one step to a model: one that takes judgement, or one that has stopped and is to be repaired.

use std::sync::Arc;

use errand_agent::{Run, fence};
use errand_protocol::{Aftereffect, Entry, EntryBody, ErrorCode, Outcome, StepChange};

use super::mandate::{Scope, StepMandate};
use super::{Halt, Replay};
use crate::format::{Check, Place};
use crate::record::steps_in;
use crate::template::Medium;
use crate::{Action, Step};

const REPAIR_TURNS: usize = 10;
const MODEL_STEP_TURNS: usize = 40;
const GIVING_UP: &str = "CANNOT";
const LABEL: &str = "LABEL:";

/// What a model did with a step.
#[derive(Default)]
struct Work {
    entries: Vec<Entry>,
    /// Its last reply, unless it was cut short because the step was seen to be done.
    words: Option<String>,
}

impl Replay {
    pub(super) async fn leave_to_model(&mut self, step: &Step) -> Result<(), Halt> {
        let Action::Model { task } = &step.action else { return Ok(()) };
        let ask = format!(
            "This step is yours:\n{}\nDo only this step. Then reply with its result in a sentence or two.",
            fence(&self.fill(task, Medium::Text)?)
        );
        let Work { words, .. } = self.hand_over(step, None, &ask).await?;
        self.journal.note(vec![EntryBody::StepReturned { done: true }])?;
        self.outputs.notes.extend(words.map(|words| format!("The model, at step {}: {}", step.number, words.trim())));
        Ok(())
    }

    /// Returns the steps that take this one's place. The only errors are `Rehearsed` and `Fatal`.
    pub(super) async fn repair(&mut self, step: &Step, cause: String) -> Result<Vec<Step>, Halt> {
        if let Err(error) = self.model.clone().await {
            let next_step = match error.code {
                ErrorCode::NotConfigured => {
                    "Edit the routine, or set up a model so that Errand can repair the step.".to_owned()
                }
                _ => format!("The model could not be asked to repair it. {error}"),
            };
            return Err(self.ended_by(step, Halt::Broken(cause), &next_step));
        }
        let failed = |why: &str| Halt::Broken(format!("{cause} The model could not repair it. {why}"));
        let mut steps = match self.mend(step, &cause).await {
            Ok(steps) => steps,
            Err(halt) => {
                let halt = match halt {
                    Halt::Absent(why) | Halt::Broken(why) | Halt::Final(why) => failed(&why),
                    Halt::Fatal(error) => failed(&error.cause),
                    Halt::Rehearsed => halt,
                };
                return Err(self.ended_by(step, halt, "Edit the routine, or do the errand again and save that."));
            }
        };
        steps.iter_mut().for_each(|new| new.number.clone_from(&step.number));
        let (number, after) = (step.number.clone(), steps.iter().map(Step::sentence).collect());
        self.outputs.changes.push(StepChange { number, cause, before: step.sentence(), after });
        Ok(steps)
    }

    async fn mend(&mut self, step: &Step, cause: &str) -> Result<Vec<Step>, Halt> {
        let goal = match &step.action {
            Action::Each(_) => {
                "Bring that list onto the screen, without acting on any of its rows. Then reply DONE.".to_owned()
            }
            Action::Table(_) => "Bring that table onto the screen and collect it with browser_extract.".to_owned(),
            Action::Read(_) => format!(
                "Bring that value onto the screen. Then reply with {LABEL} and the exact words that stand beside it now."
            ),
            _ => {
                let check = step.check_in_words().and_then(|check| self.fill(&check, Medium::Text).ok());
                let check = check.map(|check| format!(" Afterwards this must be so: {check}.")).unwrap_or_default();
                let text = if let Action::Type { text, .. } = &step.action {
                    format!("\nThe whole text is:\n{}", fence(&self.fill(text, Medium::Text)?))
                } else {
                    String::new()
                };
                format!(
                    "Do what that step was meant to do, on the page as it is now, and nothing that comes after it.{check} Then reply DONE.{text}"
                )
            }
        };
        let ask = format!("This step has stopped:\n{}\n{goal}", fence(&format!("{}\n{cause}", self.in_words(step))));
        let work = self.hand_over(step, Some(cause), &ask).await?;
        let replacement = self.replacement(step, &work).await;
        self.journal.note(vec![EntryBody::StepReturned { done: replacement.is_ok() }])?;
        let (mut steps, mut again) = replacement?;
        if let Some(again) = &mut again {
            Box::pin(self.attempt(again)).await?;
        }
        steps.extend(again);
        Ok(steps)
    }

    /// The steps that the model took, and one that is still to be taken after them.
    async fn replacement(&mut self, step: &Step, work: &Work) -> Result<(Vec<Step>, Option<Step>), Halt> {
        let mut steps = steps_in(&work.entries, &self.variables, self.today);
        let again = match &step.action {
            Action::Each(_) => step.clone(),
            Action::Table(table) => {
                // The model's own collecting may have turned the pages, so its file is the one that counts.
                let file = afters(&work.entries).filter_map(|after| after.file.clone()).last();
                let file = file.ok_or_else(|| Halt::Broken("It collected no table.".to_owned()))?;
                let table = self.adopt_table(table, &file)?;
                steps.retain(|taken| !matches!(taken.action, Action::Table(_)));
                steps.push(Step { action: Action::Table(table), ..step.clone() });
                return Ok((steps, None));
            }
            Action::Read(place) => {
                let label = work
                    .words
                    .as_deref()
                    .and_then(|words| words.split_once(LABEL))
                    .map(|(_, label)| label.lines().next().unwrap_or_default());
                let label = label.map_or(place.label.clone(), |label| {
                    crate::template::literal(label.trim_matches(|c: char| !c.is_alphanumeric()))
                });
                Step { action: Action::Read(Place { label, ..place.clone() }), ..step.clone() }
            }
            _ => {
                let has_download = afters(&work.entries).any(|after| !after.downloads.is_empty());
                if steps.is_empty() || step.then.download && !has_download {
                    return Err(Halt::Broken("What it did is not what the step is for.".to_owned()));
                }
                let page =
                    Check { path: step.then.path.clone(), heading: step.then.heading.clone(), ..Check::default() };
                let view = self.surroundings.view().await.unwrap_or_default();
                if let Some(cause) = self.unmet(&page, &Aftereffect::default(), &view).await? {
                    self.outputs.notes.push(format!("Check the repair of step {}. {cause}", step.number));
                    self.is_off_course = true;
                }
                return Ok((steps, None));
            }
        };
        Ok((steps, Some(again)))
    }

    /// After an error other than the log's own, the step has been taken back.
    async fn hand_over(&mut self, step: &Step, cause: Option<&str>, ask: &str) -> Result<Work, Halt> {
        let model = self.model.clone().await?;
        let brief = self.gate.guard.redact(&self.brief(ask).await);
        let (number, sentence) = (step.number.clone(), self.in_words(step));
        self.journal.note(vec![EntryBody::StepHandedOver {
            number,
            sentence,
            cause: cause.map(str::to_owned),
            brief,
        }])?;
        let mut work = Work::default();
        let worked = self.let_work(&model, step, cause.is_some(), &mut work).await;
        let downloads: Vec<_> = afters(&work.entries).flat_map(|after| after.downloads.clone()).collect();
        self.keep_files(downloads.iter());
        if worked.is_err() {
            self.journal.close_calls(errand_agent::Cutoff::RunEnded)?;
            self.journal.note(vec![EntryBody::StepReturned { done: false }])?;
        }
        worked.map(|()| work)
    }

    async fn let_work(&mut self, model: &Run, step: &Step, is_repair: bool, work: &mut Work) -> Result<(), Halt> {
        let mandate = Arc::new(StepMandate::new(self.terms.clone(), Scope::Model));
        let mut assistant = model.assist(mandate.clone(), &self.journal).await?;
        let turns = if is_repair { REPAIR_TURNS } else { MODEL_STEP_TURNS };
        for _ in 0..turns {
            let (entries, words) = assistant.take_turn().await?;
            let is_declined = entries
                .iter()
                .any(|entry| matches!(entry.body, EntryBody::ActionFinished { outcome: Outcome::Denied, .. }));
            work.entries.extend(entries);
            match (mandate.take_halt(), words) {
                (Some(halt), _) => return Err(halt),
                _ if is_declined => return Err(Halt::Final("What it would do was not approved.".to_owned())),
                (_, Some(words)) => {
                    let refusal = words
                        .trim()
                        .strip_prefix(GIVING_UP)
                        .map(|why| format!("{:.300}", why.trim_start_matches([':', ' '])));
                    work.words = Some(words);
                    return refusal.map_or(Ok(()), |why| Err(Halt::Final(why)));
                }
                // The rest of the errand is not the model's to do.
                _ if is_repair && self.is_mended(step, &work.entries).await? => return Ok(()),
                _ => {}
            }
        }
        Err(Halt::Final(format!("It had not finished after {turns} tries.")))
    }

    async fn is_mended(&self, step: &Step, entries: &[Entry]) -> Result<bool, Halt> {
        let Some(last) = steps_in(entries, &self.variables, self.today).pop() else { return Ok(false) };
        let Some(after) = afters(entries).last() else { return Ok(false) };
        let is_telling = step.then != Check { change: step.then.change, ..Check::default() };
        Ok(match (&step.action, &last.action) {
            (Action::Table(_), own) => matches!(own, Action::Table(_)),
            (Action::Each(_) | Action::Read(_), _) => false,
            _ if step.consequence.is_some() => last.consequence.is_some(),
            (Action::Type { text, submit: false, .. }, Action::Type { text: typed, .. }) => text == typed,
            _ => {
                is_telling
                    && self.unmet(&step.then, after, "").await?.is_none()
                    && (step.then.download || after.new_page)
            }
        })
    }

    async fn brief(&self, ask: &str) -> String {
        let values = self.variables.named.iter().map(|(name, value)| format!("\n{name} = {value:.2000}"));
        let row = self.current.iter().map(|current| {
            format!("\nThe row in hand: {}", Vec::from_iter(crate::rows::texts(&current.row)).join(" | "))
        });
        let files = self.outputs.files.iter().map(|file| format!("\nFile: {file}"));
        let standing = format!(
            "First saved from this task: {:.4000}\nThis run's values, which replace the task's own:{}",
            self.task,
            values.chain(row).chain(files).collect::<String>()
        );
        let view = self.surroundings.view().await.unwrap_or_else(|| "No page is open.".to_owned());
        format!(
            "A saved routine is running, and will go on by itself after you.\n{}\n{ask}\nIf it cannot be done, or you would have to guess, reply {GIVING_UP} and why.\n{}",
            fence(&standing),
            fence(&view)
        )
    }
}

fn afters(entries: &[Entry]) -> impl Iterator<Item = &Aftereffect> {
    entries.iter().filter_map(|entry| match &entry.body {
        EntryBody::ActionFinished { trace: Some(trace), outcome: Outcome::Done, .. }
            if !trace.after.address.is_empty() =>
        {
            Some(&trace.after)
        }
        _ => None,
    })
}
