//! Makes a routine from a thread's log, with no model.

mod conditions;
mod documents;
mod general;
mod judgement;
mod readings;
mod repetition;
mod taken;
mod vocabulary;

use errand_protocol::{Entry, Error, ErrorCode, Repetition, Row};
use jiff::civil::Date;

pub(crate) use self::documents::read_table;
use self::readings::Within;
use self::repetition::Loop;
use self::taken::{Errand, Taken};
use self::vocabulary::Vocabulary;
use crate::template::Variables;
use crate::{Action, Routine, Step, rows};

pub struct Recording {
    pub routine: Routine,
    pub repetitions: Vec<Repetition>,
    /// Sentences for the person.
    pub remarks: Vec<String>,
}

/// `repeat` says for each repetition whether it is wanted.
pub fn record(entries: &[Entry], repeat: &[bool], workspace: &errand_files::Workspace) -> Result<Recording, Error> {
    let Errand { task, answer, today, mut taken, mut remarks } = Errand::of(entries);
    let mut vocabulary = Vocabulary::new(task.clone(), today);
    taken.iter_mut().for_each(|taken| vocabulary.learn_from(taken, workspace));

    let (mut loops, mut repetitions) = (Vec::new(), Vec::new());
    for found in repetition::find(&taken, &vocabulary) {
        let mut trial = vocabulary.clone();
        let Some((looped, suggested)) = found.explained(&taken, &mut trial) else { continue };
        let chosen = repeat.get(repetitions.len()).copied().unwrap_or(suggested);
        let rows = looped.rows.iter().map(rows::title).collect();
        repetitions.push(Repetition { rule: looped.each.rule(), rows, chosen });
        if chosen {
            vocabulary = trial;
            loops.push(looped);
        }
    }
    // A table may hold what each round read. Once it is tied to its rows, its figures need no other source.
    readings::find(Within::Rounds, &mut taken, &loops, &answer, &mut vocabulary);
    documents::tie_to_tables(&mut taken, &mut loops, &mut vocabulary, workspace);
    readings::find(Within::OtherSteps, &mut taken, &loops, &answer, &mut vocabulary);

    let mut steps = assemble(&taken, loops, &mut vocabulary);
    steps.extend(judgement::final_answer(&steps, &task, &answer));
    if steps.is_empty() {
        let cause = "This thread did nothing that a routine could repeat.";
        return Err(Error::new(ErrorCode::InvalidInput, cause, "Save one in which Errand worked on a page."));
    }
    let routine = Routine::new(task, vocabulary.parameters_of(&steps), steps);
    let unfit = |cause| Error::new(ErrorCode::InvalidInput, format!("This thread gives no sound routine. {cause}"), "");
    routine.check().map_err(unfit)?;
    if routine.first_model_step().is_some() {
        remarks.push("Some steps took the model's judgement, so every run needs a model.".to_owned());
    }
    Ok(Recording { routine, repetitions, remarks })
}

fn assemble(taken: &[Taken], loops: Vec<Loop>, vocabulary: &mut Vocabulary) -> Vec<Step> {
    let (mut steps, mut loops, mut at) = (Vec::<Step>::new(), loops.into_iter().peekable(), 0);
    let mut pagers = 0;
    while let Some(next) = taken.get(at) {
        let (made, end) = match loops.next_if(|looped| looped.span.start == at) {
            Some(looped) => (vec![looped.to_step(taken, vocabulary)], looped.span.end),
            None => (vocabulary.steps_of(next, &taken[..at], None), at + 1),
        };
        // A step that looks for its rows turns the pages by itself, however many there are by then.
        let seeks_rows =
            |step: &Step| !step.inner().is_empty() || step.action.target().is_some_and(|target| !target.row.is_empty());
        if made.first().is_some_and(seeks_rows) {
            steps.truncate(steps.len() - pagers);
        }
        pagers = if next.turns_page() && made.len() == 1 { pagers + 1 } else { 0 };
        steps.extend(made);
        at = end;
    }
    steps
}

/// What a model did for one step, in the terms of the run that it was done in.
pub(crate) fn steps_in(entries: &[Entry], variables: &Variables, today: Date) -> Vec<Step> {
    let mut vocabulary = Vocabulary::of_run(variables, today);
    let taken = Errand::of(entries).taken;
    let row: Option<&Row> = variables.row.as_ref();
    let steps = taken.iter().enumerate().flat_map(|(at, next)| vocabulary.steps_of(next, &taken[..at], row));
    steps.filter(|step| !matches!(step.action, Action::Model { .. })).collect()
}
