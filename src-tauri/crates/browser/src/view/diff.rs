//! What differs between two views of one page.

use std::collections::HashSet;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Line, Part, View, shorten};
use crate::Sight;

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
        let ticks_only = removed.iter().all(|line| line.ticking) && added.iter().all(|at| new[*at].ticking);
        if ticks_only && !moved_on {
            return None;
        }

        let old_keys: HashSet<_> = removed.iter().filter_map(|line| line.key).collect();
        let new_keys: HashSet<_> = added.iter().filter_map(|at| new[*at].key).collect();
        let mut report: Vec<String> = moved_on.then(|| self.header()).into_iter().collect();
        let mut last_listed = None;
        for at in added {
            let line = new[at];
            // A control in a row means little without the row.
            let parent = new[..at].iter().rposition(|other| other.depth < line.depth);
            if let Some(parent) = parent.filter(|parent| last_listed < Some(*parent)) {
                report.push(format!("  {}", shorten(&new[parent].label(), 100)));
            }
            let altered = line.key.is_some_and(|key| old_keys.contains(&key));
            report.push(format!("{} {line}", if altered { '~' } else { '+' }));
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

fn on_screen(view: &View) -> Vec<&Line> {
    view.lines.iter().filter(|line| line.part != Part::Map && line.key.is_some()).collect()
}
