//! What differs between two views of one page.

use std::collections::{HashMap, HashSet};

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Line, Part, View, shorten};
use crate::Sight;

const STATES: [&str; 6] = ["checked", "disabled", "selected", "pressed", "invalid", "covered"];
const MOST_GONE: usize = 8;
/// Below this size, changes are always clearer than a whole view.
const SMALL_CHANGES: usize = 400;

impl View {
    /// `None` when nothing differs but what changes by itself.
    pub(crate) fn since(&self, earlier: &Self) -> Option<Sight> {
        let (old, new) = (on_screen(earlier), on_screen(self));
        let texts = |lines: &[&Line]| lines.iter().map(|line| line.text()).collect::<Vec<_>>();
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for change in capture_diff_slices(Algorithm::Myers, &texts(&old), &texts(&new)) {
            if change.tag() != DiffTag::Equal {
                removed.extend(&old[change.old_range()]);
                added.extend(change.new_range());
            }
        }
        removed.retain(|line: &&Line| !line.key.is_some_and(|key| self.displaced.contains(&key)));
        let moved_on = self.header() != earlier.header();
        added.retain(|at| take_last_tick(new[*at], &mut removed).is_none());
        if added.is_empty() && removed.is_empty() && !moved_on {
            return None;
        }

        let before: HashMap<_, _> = removed.iter().map(|line| (line.key, *line)).collect();
        let new_keys: HashSet<_> = added.iter().filter_map(|at| new[*at].key).collect();
        let mut report: Vec<String> = moved_on.then(|| self.header()).into_iter().collect();
        let mut last_listed = None;
        for at in added {
            let line = new[at];
            // A control in a row means little without the row.
            let parent = new[..at].iter().rposition(|other| other.depth < line.depth);
            if let Some(parent) = parent.filter(|parent| last_listed < Some(*parent)) {
                let context = Line { reference: None, ..new[parent].clone() };
                report.push(format!("  {}", shorten(&context.text(), 100)));
            }
            report.push(match before.get(&line.key) {
                Some(was) => format!("~ {line}{}", unspoken_change(was, line, new[..at].last().copied())),
                None => format!("+ {line}"),
            });
            last_listed = Some(at);
        }
        // These carry no refs, since theirs are no longer of use.
        removed.retain(|line| !line.key.is_some_and(|key| new_keys.contains(&key)));
        report.extend(removed.iter().take(MOST_GONE).map(|line| format!("- {}", shorten(&line.label(), 80))));
        if removed.len() > MOST_GONE {
            report.push(format!("- and {} more lines", removed.len() - MOST_GONE));
        }

        let (changes, whole) = (report.join("\n"), self.to_string());
        let mostly_new = changes.len() > SMALL_CHANGES && changes.len() * 10 > whole.len() * 6;
        Some(if mostly_new { Sight::View(whole) } else { Sight::Changes(changes) })
    }
}

/// A clock or a counter that was already running is no news. This takes what it read before out of `removed`, and
/// leaves any other line that differs from it only in its digits.
fn take_last_tick<'a>(line: &Line, removed: &mut Vec<&'a Line>) -> Option<&'a Line> {
    let shape = (line.ticking && line.reference.is_none()).then(|| without_digits(line))?;
    let own = removed.iter().position(|was| was.key == line.key && without_digits(was) == shape);
    // A page may write each tick into a new node.
    let at = own.or_else(|| removed.iter().position(|was| without_digits(was) == shape))?;
    Some(removed.remove(at))
}

/// What an altered line does not show by itself: a new place, or a state that it has lost.
fn unspoken_change(was: &Line, line: &Line, previous: Option<&Line>) -> String {
    if was.text() == line.text() {
        return previous.map_or(" (moved to the top)".to_owned(), |previous| {
            format!(" (moved after {})", shorten(&previous.label(), 50))
        });
    }
    let has = |line: &Line, state: &str| {
        line.detail.rsplit('"').next().is_some_and(|states| states.split(' ').any(|word| word == state))
    };
    let lost: Vec<_> = STATES.iter().copied().filter(|state| has(was, state) && !has(line, state)).collect();
    if lost.is_empty() { String::new() } else { format!(" (no longer {})", lost.join(" or ")) }
}

fn on_screen(view: &View) -> Vec<&Line> {
    view.lines.iter().filter(|line| line.part != Part::Map && line.key.is_some()).collect()
}

fn without_digits(line: &Line) -> String {
    line.text().replace(|c: char| c.is_ascii_digit(), "")
}

#[cfg(test)]
mod tests;
