//! Finds where on its pages a thread got the values that it went on to tell, write or type.

use super::repetition::{Loop, shows_list};
use super::taken::Taken;
use super::vocabulary::{Term, Vocabulary};
use crate::format::Place;
use crate::place::{cells, header_above, lines_in};
use crate::template::{Medium, literal, names_in};
use crate::text::{NUMBER, amounts, has_digit, is_number, mentions, plain_words, same, same_value, word_spans};
use crate::{Action, rows};

const LONGEST_LABEL: usize = 5;
const FILLERS: [&str; 14] =
    ["your", "the", "is", "are", "was", "now", "of", "a", "you", "have", "has", "for", "and", "only"];

struct Sighting {
    at: usize,
    place: Place,
    value: String,
    relevance: Relevance,
}

/// Why a label is thought to name a value, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relevance {
    Money,
    /// The task has a word of the line below it, which may as well be the next value's label.
    Caption,
    Told,
    Asked,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Within {
    Rounds,
    OtherSteps,
}

pub(super) fn find(within: Within, taken: &mut [Taken], loops: &[Loop], answer: &str, vocabulary: &mut Vocabulary) {
    let round_of =
        |at| loops.iter().find_map(|looped| Some((looped, looped.rounds.iter().find(|round| round.contains(&at))?)));
    let mut sightings = Vec::new();
    for (at, step) in taken.iter().enumerate().filter(|(at, _)| round_of(*at).is_some() == (within == Within::Rounds)) {
        let used = [answer.to_owned()]
            .into_iter()
            .chain(taken[at + 1..].iter().map(written_by))
            .collect::<Vec<_>>()
            .join("\n");
        // What a list says of its rows is in each row, and has no place of its own.
        let is_on_list = loops
            .iter()
            .any(|looped| looped.span.contains(&at) && shows_list(&taken[looped.span.start].from, &step.after.address));
        for text in step.seen.iter().skip(usize::from(matches!(step.action, Action::Table(_)))).filter(|_| !is_on_list)
        {
            sightings.extend(sightings_in(&lines_in(text), &used, vocabulary, at));
        }
    }
    sightings.sort_by_key(|sighting| (std::cmp::Reverse(sighting.relevance), sighting.at));
    let cells = loops.iter().flat_map(|looped| &looped.rows).flat_map(rows::texts).map(str::to_owned);
    let read = taken.iter().flat_map(|taken| &taken.readings).map(|(_, value)| value.clone());
    let mut known: Vec<String> = cells.chain(read).collect();
    for Sighting { at, mut place, value, .. } in sightings {
        let round = round_of(at);
        // In a repetition, what any round read is read in all.
        let steps: Vec<_> = match round {
            Some((looped, round)) => {
                looped.rounds.iter().filter_map(|other| other.clone().nth(at - round.start)).collect()
            }
            None if known.iter().any(|other| same_value(other, &value)) => continue,
            None => vec![at],
        };
        if taken[steps[0]]
            .readings
            .iter()
            .any(|(other, _)| (&other.label, &other.column) == (&place.label, &place.column))
        {
            continue;
        }
        place.name = vocabulary.unused(&place.name);
        for at in steps {
            let own = taken[at].seen.iter().find_map(|text| place.read(&place.label, &lines_in(text), &[]).ok());
            taken[at].readings.push((place.clone(), own.unwrap_or(value.clone())));
        }
        let kept = if round.is_some() { String::new() } else { value.clone() };
        vocabulary.terms.push(Term { name: place.name, value: kept, parameter: None });
        known.push(value);
    }
}

fn written_by(taken: &Taken) -> String {
    match &taken.action {
        Action::Type { text, .. } | Action::Document { content: text, .. } => text.clone(),
        Action::Tool { name, arguments } if name == "write_file" => {
            arguments.get("content").and_then(|text| text.as_str()).unwrap_or_default().replace(',', " , ")
        }
        _ => String::new(),
    }
}

fn sightings_in(lines: &[String], used: &str, vocabulary: &Vocabulary, at: usize) -> Vec<Sighting> {
    let table: Vec<_> = lines.iter().map(|line| cells(line)).collect();
    let is_used = |value: &str| match is_number(value) {
        true => NUMBER.find_iter(used).any(|found| same_value(found.as_str(), value)),
        false => mentions(used, value) && plain_words(value).len() <= 8,
    };
    let mut sightings = Vec::new();
    for (line, cells) in table.iter().enumerate() {
        for (position, cell) in cells.iter().enumerate() {
            for (value, mut place) in places_of(&table, line, position) {
                if vocabulary.is_from_task(&value)
                    || !is_used(&value)
                    || place.read(&place.label, lines, &[]).ok().as_ref() != Some(&value)
                {
                    continue;
                }
                let general = vocabulary.generalise(&literal(&place.label), Medium::Pattern, None);
                let term = names_in(&general).next();
                let own_words =
                    if place.column.is_empty() { plain_words(&place.label) } else { plain_words(&place.column) };
                let is_in = |text: &str| {
                    own_words
                        .iter()
                        .any(|word| word.len() > 2 && !FILLERS.contains(&word.as_str()) && mentions(text, word))
                };
                let is_money = amounts(&value).next().is_some();
                let relevance = match () {
                    // A row of a table is a named place only if the person named it.
                    () if !place.column.is_empty() && term.is_none() && !vocabulary.is_from_task(&place.label) => None,
                    // A month is in the dates of many rows.
                    () if rows::is_date(&place.label) && term.is_some_and(|term| general != format!("{{{term}}}")) => {
                        None
                    }
                    () if term.is_none()
                        && (has_digit(&place.label) || plain_words(&place.label).len() > LONGEST_LABEL) =>
                    {
                        None
                    }
                    () if place.before && is_number(cell) => {
                        (term.is_none() && is_in(&vocabulary.task)).then_some(Relevance::Caption)
                    }
                    () if term.is_some() && place.column.is_empty() => is_money.then_some(Relevance::Told),
                    () if !place.number => (is_in(&vocabulary.task) && is_in(used) && !same(&value, &place.label))
                        .then_some(Relevance::Asked),
                    () if is_in(&vocabulary.task) => Some(Relevance::Asked),
                    () if is_in(used) => Some(Relevance::Told),
                    () => is_money.then_some(Relevance::Money),
                };
                let unlabelled = term.is_some() && place.column.is_empty();
                place.name = if unlabelled { "price".to_owned() } else { own_words.join(" ") };
                place.label = term.map_or(general.clone(), |term| format!("*{{{term}}}*"));
                place.column = literal(&place.column);
                sightings.extend(relevance.map(|relevance| Sighting { at, place, value, relevance }));
            }
        }
    }
    sightings
}

/// Each value in a cell, with each set of words that might name it.
fn places_of(table: &[Vec<&str>], line: usize, position: usize) -> Vec<(String, Place)> {
    let (cells, cell) = (&table[line], table[line][position]);
    let place = |label: &str, number| Place { label: without_fillers(label), number, ..Place::default() };
    let mut places = Vec::new();
    let mut from = 0;
    for found in NUMBER.find_iter(cell) {
        let (before, after) = (&cell[from..found.start()], &cell[found.end()..]);
        let after = after.split(|c: char| c.is_ascii_digit() || ".,;()".contains(c)).next().unwrap_or_default();
        let before = before.rsplit(['.', ',', ';']).next().unwrap_or_default();
        places.extend(
            [place(before, true), Place { before: true, ..place(after, true) }]
                .map(|place| (found.as_str().to_owned(), place)),
        );
        from = found.end();
    }
    if let Some((label, value)) = cell.split_once(": ").filter(|(_, value)| !is_number(value)) {
        places.push((value.trim().to_owned(), place(label, false)));
    }
    let number = NUMBER.find(cell).filter(|found| found.start() == 0 && !rows::is_date(cell));
    let value = number.map_or(cell, |found| found.as_str()).to_owned();
    let above = table[..line].last();
    let beside = [
        position.checked_sub(1).map(|at| cells[at]),
        above.and_then(|above| above.get(position).filter(|_| above.len() == cells.len()).copied()),
    ];
    let whole = |label: &str| Place {
        label: label.trim_end_matches([':', ' ']).to_owned(),
        number: number.is_some(),
        ..Place::default()
    };
    if let Some([caption]) = table.get(line + 1).map(Vec::as_slice).filter(|_| cells.len() == 1 && is_number(cell)) {
        places.push((value.clone(), Place { before: true, ..whole(caption) }));
    }
    let header =
        header_above(table, line).filter(|_| cells.len() > 2 || table.get(line + 1).is_some_and(|next| next.len() > 2));
    match header.and_then(|header| header.get(position)) {
        Some(column) => {
            let keys = cells.iter().enumerate().filter(|(at, _)| *at != position);
            places.extend(keys.map(|(_, key)| (value.clone(), Place { column: (*column).to_owned(), ..whole(key) })));
            places.push((value, whole(column)));
        }
        None => places.extend(beside.into_iter().flatten().map(|label| (value.clone(), whole(label)))),
    }
    places.retain(|(_, place)| place.label.contains(char::is_alphanumeric));
    places
}

fn without_fillers(label: &str) -> String {
    let spans = word_spans(label);
    let is_telling =
        |span: &&std::ops::Range<usize>| !FILLERS.contains(&label[(*span).clone()].to_lowercase().as_str());
    let ends = spans.iter().find(is_telling).zip(spans.iter().rfind(is_telling));
    ends.map_or("", |(first, last)| &label[first.start..last.end]).to_owned()
}
