//! Finds where a thread did the same for one row after another.

use std::ops::Range;
use std::sync::LazyLock;

use errand_protocol::Row;
use regex::Regex;
use url::Url;

use super::conditions;
use super::taken::{Taken, path_of};
use super::vocabulary::Vocabulary;
use crate::format::{Each, Target};
use crate::rows::{self, Listed};
use crate::text::{pattern, same};
use crate::{Action, Step};

pub(super) struct Loop {
    /// Of the thread's steps, the returns to the list and the turns of its pages included.
    pub(super) span: Range<usize>,
    /// For each row, the steps that were done for it. The first is whole.
    pub(super) rounds: Vec<Range<usize>>,
    pub(super) rows: Vec<Row>,
    /// Without its steps.
    pub(super) each: Each,
}

pub(super) fn find(taken: &[Taken], vocabulary: &Vocabulary) -> Vec<Loop> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at < taken.len() {
        let looped = starting_at(taken, at, vocabulary);
        at = looped.as_ref().filter(|looped| looped.rounds.len() > 1).map_or(at + 1, |looped| looped.span.end);
        found.extend(looped);
    }
    // One round alone is a guess, and gives way to a repetition that it overlaps.
    let mut kept: Vec<Loop> = Vec::new();
    for looped in found {
        kept.pop_if(|last| last.span.end > looped.span.start && looped.rounds.len() > 1);
        if kept.last().is_none_or(|last| last.span.end <= looped.span.start) {
            kept.push(looped);
        }
    }
    kept
}

fn row_of(taken: &Taken) -> Option<&Row> {
    let element = taken.element.as_ref().filter(|element| !element.in_cookie_notice && !taken.turns_page())?;
    element.row.as_ref().filter(|_| element.list.len() > 1 || !element.column.is_empty())
}

fn starting_at(taken: &[Taken], start: usize, vocabulary: &Vocabulary) -> Option<Loop> {
    let mut rows = vec![row_of(&taken[start])?.clone()];
    let gist = |at: usize, row: &Row| gist(&taken[at], row, vocabulary);
    let list = &taken[start].from;
    let is_between = |taken: &Taken| taken.turns_page() || returns_to(list, taken);
    let next_row = |from: usize, rows: &[Row]| {
        (from..taken.len()).find_map(|at| {
            let row = Listed { row: row_of(&taken[at])?.clone(), destination: None };
            let is_new = !rows.iter().any(|done| row.continues(done));
            (is_new && gist(at, &row.row) == gist(start, &rows[0])).then_some((at, row.row))
        })
    };
    let length = match next_row(start + 1, &rows) {
        Some((second, _)) => {
            second - start - taken[start + 1..second].iter().rev().take_while(|taken| is_between(taken)).count()
        }
        None => lone_round(&taken[start..], list),
    };
    let mut rounds = Vec::from([start..start + length; 1]);
    let mut end = start + length;
    loop {
        end += taken[end..].iter().take_while(|taken| is_between(taken)).count();
        let Some((at, row)) = next_row(end, &rows).filter(|(at, _)| *at == end) else { break };
        let agrees =
            |offset: &usize| at + offset < taken.len() && gist(at + offset, &row) == gist(start + offset, &rows[0]);
        let done = (0..length).take_while(agrees).count();
        // The last round may lack the steps that only made ready for the next.
        if taken[start + done..start + length].iter().any(|step| step.downloads() || step.consequence.is_some()) {
            break;
        }
        rounds.push(at..at + done);
        rows.push(row);
        end = at + done;
    }
    if rounds.len() == 1 && length > lone_round(&taken[start..], list) {
        return None;
    }
    Some(Loop { span: start..end, rounds, rows, each: Each::default() })
}

/// With no second round to go by, the first lasts until its last deed before the list is back.
fn lone_round(taken: &[Taken], list: &str) -> usize {
    let is_away = |step: &&Taken| {
        step.tool() == Some("browser_handle_dialog")
            || !shows_list(list, &step.from) && !step.from.is_empty() && !returns_to(list, step)
    };
    let away: Vec<_> = taken[1..].iter().take_while(is_away).collect();
    let matters =
        |step: &&Taken| step.downloads() || step.consequence.is_some() || step.tool() == Some("browser_handle_dialog");
    let is_done = taken[0].downloads() || taken[0].consequence.is_some() && !taken[0].after.dialog;
    away.iter().position(matters).filter(|_| !is_done).map_or(1, |last| last + 2)
}

fn returns_to(list: &str, taken: &Taken) -> bool {
    let arrives = match taken.tool() {
        Some("browser_navigate_back") => path_of(&taken.after.address) == path_of(list),
        _ => {
            matches!(taken.action, Action::Open { .. } | Action::Click { .. }) && shows_list(list, &taken.after.address)
        }
    };
    let is_plain = taken.consequence.is_none() && !taken.downloads() && row_of(taken).is_none();
    arrives && is_plain && taken.from != taken.after.address
}

/// Whether an address is that of some page of the list. On many sites only the query tells one screen from another.
pub(super) fn shows_list(list: &str, address: &str) -> bool {
    static PAGING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)page|^(p|pg|offset|start|skip|first|cursor|after|before|sort|order|dir)$"));
    let (Ok(list), Ok(address)) = (Url::parse(list), Url::parse(address)) else { return false };
    let is_the_lists = |pair| list.query_pairs().any(|own| own == pair);
    list.path() == address.path() && address.query_pairs().all(|pair| PAGING.is_match(&pair.0) || is_the_lists(pair))
}

/// What a step does, without the descriptions that differ from row to row by chance.
fn gist(taken: &Taken, row: &Row, vocabulary: &Vocabulary) -> Option<Action> {
    let mut action = vocabulary.clone().step_of(taken, &[], Some(row))?.action;
    if let Some(target) = action.target_mut() {
        let Target { role, name, in_row, column, .. } = std::mem::take(target);
        *target = Target { role, name, in_row, column, ..Target::default() };
    }
    Some(action)
}

impl Loop {
    /// With the conditions that pick just its rows, and whether the task speaks for repeating it.
    pub(super) fn explained(mut self, taken: &[Taken], vocabulary: &mut Vocabulary) -> Option<(Self, bool)> {
        static ALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(all|every|each|any)\b|s'? \w+s\b"));
        let elements: Vec<_> = self.rounds.iter().filter_map(|round| taken[round.start].element.as_ref()).collect();
        let mut all: Vec<Row> = self.rows.clone();
        for row in elements.iter().flat_map(|element| &element.list) {
            let listed = Listed { row: row.clone(), destination: None };
            all.extend((!all.iter().any(|known| listed.continues(known))).then_some(listed.row));
        }
        let is_named = |row: &Row| vocabulary.is_from_task(&rows::title(row));
        let speaks_of_all = ALL.is_match(&vocabulary.task);
        if self.rows.iter().all(is_named) || self.rounds.len() == 1 && !speaks_of_all {
            return None;
        }
        let first = elements.first()?;
        let own = |text: &str| {
            same(text, &first.name) && first.has_namesake
                || !first.column.is_empty() && rows::cell(&self.rows[0], &first.column).as_deref() == Some(text)
        };
        let (conditions, is_from_task) = conditions::infer(&self.rows, &all, vocabulary, &own)?;
        let columns = self.rows[0]
            .iter()
            .map(|(title, _)| title.clone())
            .filter(|title| !title.is_empty() && *title != first.column);
        let is_sure = self.rounds.len() > 1 || !conditions.is_empty() || taken[self.span.start].downloads();
        let sparse = conditions.is_empty() && elements.iter().any(|element| element.is_in_some_rows);
        self.each = Each {
            conditions,
            all_pages: true,
            sparse,
            columns: columns.map(|title| crate::template::literal(&title)).collect(),
            ..Each::default()
        };
        Some((self, is_from_task && is_sure))
    }

    pub(super) fn to_step(&self, taken: &[Taken], vocabulary: &mut Vocabulary) -> Step {
        let mut steps = Vec::new();
        for (offset, at) in self.rounds[0].clone().enumerate() {
            let headings = self.rounds.iter().zip(&self.rows).filter_map(|(round, row)| {
                let at = round.clone().nth(offset)?;
                Some(vocabulary.clone().step_of(&taken[at], &taken[..at], Some(row))?.then.heading)
            });
            let headings: Vec<_> = headings.collect();
            for mut step in vocabulary.steps_of(&taken[at], &taken[..at], Some(&self.rows[0])) {
                // What differed from row to row is not what must be true of the next.
                step.then.heading.take_if(|own| headings.iter().any(|other| other.as_ref() != Some(own)));
                steps.push(step);
            }
        }
        let each = Each { steps, ..self.each.clone() };
        match each.row_target() {
            Some(_) => Step::new(Action::Each(each)),
            None => {
                let steps = Vec::from_iter(each.steps.iter().map(Step::sentence)).join("; ").replace(['{', '}'], "");
                Step::new(Action::Model { task: format!("For {}: {steps}", each.rule()) })
            }
        }
    }
}
