//! Works out the conditions that pick the rows that a thread picked, and no others.

use errand_protocol::Row;
use jiff::civil::Date;

use super::vocabulary::Vocabulary;
use crate::format::{Condition, Test};
use crate::template::literal;
use crate::text::{is_number, mentions, plain_words, same};
use crate::{dates, rows};

const MONTH: &str = "%Y-%m";

/// A condition that holds for every picked row. Its value is as it was this time.
struct Guess {
    condition: Condition,
    ground: Ground,
}

#[derive(PartialEq)]
enum Ground {
    /// The task says it, so it counts even if the list had no row that it keeps out.
    Task,
    /// It is this parameter's value, which the page may have filtered by already.
    Parameter(String),
    /// The task has the word.
    Word,
    Chance,
}

/// Also returns whether the task bears them all out. `is_own` tells the text of the control that was used.
pub(super) fn infer(
    picked: &[Row],
    all: &[Row],
    vocabulary: &mut Vocabulary,
    is_own: &dyn Fn(&str) -> bool,
) -> Option<(Vec<Condition>, bool)> {
    let today = vocabulary.today;
    let holds = |guess: &Guess, row: &Row| guess.condition.holds(row, &guess.condition.value, today) == Ok(true);
    let first = picked.first()?;
    let cells = first.iter().filter(|(_, text)| !text.is_empty() && !is_own(text));
    let mut guesses: Vec<_> = cells.flat_map(|(column, text)| guesses_from(column, text, vocabulary)).collect();
    guesses.retain(|guess| {
        picked.iter().all(|row| holds(guess, row)) && (picked.len() > 1 || guess.ground != Ground::Chance)
    });
    // Of two columns of dates, the first is the one that a person means.
    let mut tests = Vec::new();
    let is_first_of_kind = |guess: &Guess| {
        let kind = (guess.condition.test, guess.condition.value.clone());
        let is_first = guess.ground == Ground::Task && !tests.contains(&kind);
        tests.push(kind);
        is_first
    };
    let (given, mut others): (Vec<_>, Vec<_>) = guesses.into_iter().partition(is_first_of_kind);
    others.sort_by_key(|guess| guess.ground == Ground::Chance);
    let singles = (0..others.len()).map(|one| vec![one]);
    let pairs = (0..others.len()).flat_map(|one| (0..one).map(move |other| vec![other, one]));
    let chosen = [Vec::new()].into_iter().chain(singles).chain(pairs).find_map(|added| {
        let chosen: Vec<_> = given.iter().chain(added.iter().map(|at| &others[*at])).collect();
        (all.iter().filter(|row| chosen.iter().all(|guess| holds(guess, row))).count() == picked.len())
            .then_some(chosen)
    })?;
    let is_from_task = chosen.iter().all(|guess| guess.ground != Ground::Chance);
    let condition = |Guess { condition, ground }: &Guess| {
        let Condition { column, test, value, .. } = condition;
        let value = match ground {
            Ground::Parameter(name) => format!("{{{name}}}"),
            _ if *test == Test::InMonth => vocabulary.add("month", value),
            Ground::Task => vocabulary.add(if column.is_empty() { "text" } else { column }, value),
            Ground::Word | Ground::Chance => literal(value),
        };
        Condition { value, column: literal(column), ..condition.clone() }
    };
    Some((chosen.into_iter().map(condition).collect(), is_from_task))
}

fn guesses_from(column: &str, text: &str, vocabulary: &Vocabulary) -> Vec<Guess> {
    let guess = |test, value: &str, ground, format: Option<&str>| Guess {
        condition: Condition {
            column: column.to_owned(),
            test,
            value: value.to_owned(),
            date_format: format.map(str::to_owned),
        },
        ground,
    };
    let parameters = || vocabulary.terms.iter().filter_map(|term| Some((term, term.parameter.as_ref()?)));
    let mut guesses = Vec::new();
    if rows::is_date(text) {
        let formats = if text.contains('/') && text.len() > 7 {
            vec![Some(dates::TWO_WAYS[0]), Some(dates::TWO_WAYS[1])]
        } else {
            vec![None]
        };
        for format in formats {
            let Ok(Some(date)) = dates::read(text, format) else { continue };
            let mut is_typed = false;
            for (term, its_format) in
                parameters().filter_map(|(term, parameter)| Some((term, parameter.date_format.as_ref()?)))
            {
                let tests: &[_] =
                    if dates::has_day(its_format) { &[Test::From, Test::Until] } else { &[Test::InMonth] };
                guesses.extend(
                    tests.iter().map(|test| guess(*test, &term.value, Ground::Parameter(term.name.clone()), format)),
                );
                is_typed = true;
            }
            let ground = if !is_typed && names_month(vocabulary, date) { Ground::Task } else { Ground::Chance };
            guesses.push(guess(Test::InMonth, &dates::write(date, MONTH).unwrap_or_default(), ground, format));
        }
    } else if !is_number(text) {
        let mut is_typed = false;
        for (term, _) in parameters().filter(|(term, _)| mentions(text, &term.value)) {
            let test = if same(text, &term.value) { Test::Is } else { Test::Contains };
            guesses.push(guess(test, &term.value, Ground::Parameter(term.name.clone()), None));
            is_typed = true;
        }
        let ground = if !is_typed && vocabulary.is_from_task(text) { Ground::Task } else { Ground::Chance };
        guesses.push(guess(Test::Is, text, ground, None));
        let said = plain_words(text).into_iter().filter(|word| word.len() > 3 && vocabulary.is_from_task(word));
        guesses.extend(said.map(|word| guess(Test::Contains, &word, Ground::Word, None)));
    }
    guesses
}

fn names_month(vocabulary: &Vocabulary, date: Date) -> bool {
    let is_said = |format| dates::write(date, format).is_some_and(|month| vocabulary.is_from_task(&month));
    dates::phrase_for(date.first_of_month(), MONTH, &vocabulary.task, vocabulary.today).is_some()
        || ["%B", "%b", MONTH].into_iter().any(is_said)
}
