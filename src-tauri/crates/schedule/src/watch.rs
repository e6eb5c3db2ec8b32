//! Comparing what a run read with what the run before it read.

use errand_protocol::{Error, Reading, Watch, WatchCondition};
use serde::{Deserialize, Serialize};

use crate::invalid;

/// In characters.
const LONGEST_TEXT: usize = 1_000;

/// All that a watch remembers between runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    text: String,
    met: bool,
}

/// `values` are the names of those that the routine reads.
pub fn clean_watch(Watch { value, condition }: Watch, values: &[String]) -> Result<Watch, Error> {
    let Some(value) = values.iter().find(|name| name.to_lowercase() == value.trim().to_lowercase()).cloned() else {
        let next_step = match values {
            [] => "Give it a step that reads one.".to_owned(),
            _ => format!("Watch one of: {}.", values.join(", ")),
        };
        return Err(invalid(format!("The routine reads no value called \"{value:.60}\"."), next_step));
    };
    match &condition {
        WatchCondition::Below { number } | WatchCondition::Above { number } if !number.is_finite() => {
            Err(invalid("The watch has no number to compare with.", "Give one such as 19.99."))
        }
        WatchCondition::Contains { text } if !(1..=LONGEST_TEXT).contains(&text.trim().chars().count()) => {
            Err(invalid("The watch needs words to look for.", format!("Give from 1 to {LONGEST_TEXT} characters.")))
        }
        _ => Ok(Watch { value, condition }),
    }
}

/// Updates `seen`, and gives a sentence if there is news. An error says why the watch could not judge. Of a value that
/// is read for several rows, any one meets a condition.
pub fn observe(watch: &Watch, readings: &[Reading], seen: &mut Option<Seen>) -> Result<Option<String>, String> {
    let name = &watch.value;
    let readings: Vec<_> = readings.iter().filter(|reading| reading.name == *name).collect();
    if readings.is_empty() {
        return Err(format!("The run did not read {name}."));
    }
    let text = Vec::from_iter(readings.iter().map(|reading| tidy(&reading.text))).join(", ");
    let numbers: Vec<_> = readings.iter().filter_map(|reading| reading.number).collect();
    let (met, how) = match &watch.condition {
        WatchCondition::Changes => (false, String::new()),
        WatchCondition::Below { number } => (numbers.iter().any(|read| read < number), format!("is below {number}")),
        WatchCondition::Above { number } => (numbers.iter().any(|read| read > number), format!("is above {number}")),
        WatchCondition::Contains { text: words } => {
            (text.to_lowercase().contains(&tidy(words).to_lowercase()), format!("contains “{}”", tidy(words)))
        }
    };
    let before = seen.replace(Seen { text: text.clone(), met });
    match (&watch.condition, before) {
        (WatchCondition::Changes, Some(before)) if before.text != text => {
            Ok(Some(format!("{name} changed from “{:.200}” to “{text:.200}”.", before.text)))
        }
        (WatchCondition::Below { .. } | WatchCondition::Above { .. }, _) if numbers.is_empty() => {
            Err(format!("{name} is “{text:.200}”, which is not a number."))
        }
        (_, None | Some(Seen { met: false, .. })) if met => Ok(Some(format!("{name} is “{text:.200}”, which {how}."))),
        _ => Ok(None),
    }
}

fn tidy(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
