//! Tells the steps that took the model's judgement, which a replay would only get wrong, and leaves them to a model.

use std::sync::LazyLock;

use errand_files::write::is_row_of_sums;
use regex::Regex;
use serde_json::Value;

use super::taken::Taken;
use super::vocabulary::Vocabulary;
use crate::place::lines_in;
use crate::template::{between_placeholders, literal, names_in};
use crate::text::{NUMBER, amounts, has_digit, mentions, pattern, plain_words};
use crate::{Action, Step};

/// In words that the task did not give. More is composition.
const LONGEST_PHRASE: usize = 12;
const EXCERPT: usize = 600;

pub(super) fn review(step: Step, taken: &Taken, earlier: &[Taken], vocabulary: &Vocabulary) -> Step {
    static SUPERLATIVE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)\b(cheapest|dearest|latest|newest|oldest|best|worst|(most|least) \w+|lowest|highest|largest|smallest|biggest|earliest|nearest|closest|fastest)\b",
        )
    });
    let seen = || earlier.iter().flat_map(|taken| &taken.seen);
    let is_from_page = |figure: &str| !vocabulary.is_from_task(figure) && seen().any(|text| text.contains(figure));
    let has_page_figure = |text: &str| {
        let is_telling = |figure: &&str| figure.chars().filter(char::is_ascii_digit).count() >= 3;
        NUMBER.find_iter(text).map(|found| found.as_str()).filter(is_telling).any(is_from_page)
    };
    let element = taken.element.as_ref();
    let field = element.map_or("the field", |element| &element.name);
    let task = match (&step.action, step.action.target()) {
        _ if vocabulary.is_closed => return step,
        (_, Some(_)) if element.is_none() => {
            "Do the next thing on the page that the task calls for, and only that.".to_owned()
        }
        (Action::Type { text, submit, .. }, _) => {
            let own = fixed_part(text);
            let new_words = plain_words(&own).iter().filter(|word| !mentions(&vocabulary.task, word)).count();
            let builds_on_page = plain_words(&taken.held).len() > 1
                && mentions(
                    &own,
                    &format!("{:.60}", taken.held)
                        .rsplit_once(' ')
                        .map_or(String::new(), |(start, _)| start.to_owned()),
                );
            let is_worked_out = amounts(&own).any(|amount| !vocabulary.is_from_task(amount));
            if new_words <= LONGEST_PHRASE && !builds_on_page && !is_worked_out && !has_page_figure(&own) {
                return step;
            }
            let enter = if *submit { ", and press Enter" } else { "" };
            format!(
                "Type what the task calls for into “{}”{enter}.\nThe first time, that was: {}",
                literal(field),
                excerpt(text)
            )
        }
        (_, Some(target)) => {
            let is_given = |text: &String| text.contains('{') || vocabulary.is_from_task(text);
            let is_one_of_many =
                element.is_some_and(|element| element.list.len() > 1) && !target.in_row && !taken.turns_page();
            let is_named =
                if target.row.is_empty() { is_given(&target.name) } else { target.row.values().any(is_given) };
            let Some(superlative) = SUPERLATIVE.find(&vocabulary.task).filter(|_| is_one_of_many && !is_named) else {
                return step;
            };
            format!(
                "Choose the {} row, as the task asks, and act on it as was done the first time: {}.",
                superlative.as_str(),
                step.sentence()
            )
        }
        (Action::Document { path, content, .. }, _) if is_composed(content, vocabulary, earlier) => {
            format!(
                "Make {path} from what this run has found, and present it.\nThe first time, it began:\n{}",
                excerpt(content)
            )
        }
        (Action::Tool { name, arguments }, _) => {
            static BY_PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r#""e[0-9]+"|"(start|end)?[xXyY]":"#));
            let written = Value::from(arguments.clone()).to_string();
            let names_download = earlier
                .iter()
                .flat_map(|taken| &taken.after.downloads)
                .any(|path| written.contains(path.rsplit('/').next().unwrap_or(path)));
            let has_term = !name.starts_with("browser_")
                && vocabulary.terms.iter().any(|term| term.value.len() > 2 && mentions(&written, &term.value));
            let is_prose = name == "write_file"
                && arguments.get("path").and_then(Value::as_str).is_some_and(|path| {
                    [".md", ".txt", ".csv", ".json", ".html"].iter().any(|kind| path.ends_with(kind))
                });
            // The next run's file has other rows, on which the same cells would be written.
            let sets_fresh_cells =
                name == "set_cells" && taken.file().is_some_and(|path| earlier.iter().any(|taken| taken.gives(path)));
            let is_by_place = BY_PLACE.is_match(&written) || sets_fresh_cells;
            if name == "request_takeover"
                || !(is_by_place || names_download || has_term || is_prose || has_page_figure(&written))
            {
                return step;
            }
            format!(
                "Use {name} as the task calls for, with what this run has found.\nThe first time, that was: {}",
                literal(&format!("{written:.EXCERPT$}"))
            )
        }
        _ => return step,
    };
    Step::new(Action::Model { task })
}

/// A question that no value answers is the model's to answer each time.
pub(super) fn final_answer(steps: &[Step], task: &str, answer: &str) -> Option<Step> {
    static QUESTION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\?(\s|$)|\b(summari[sz]e|tell me|find out|explain|compare|recommend)\b"));
    let gives = |step: &Step| {
        let is_output =
            matches!(step.action, Action::Read(_) | Action::Table(_) | Action::Document { .. } | Action::Each(_));
        is_output || step.then.download || step.consequence.is_some()
    };
    let task_of = || "Answer the person's question from the page that is open.".to_owned();
    let is_open = !steps.is_empty() && !steps.iter().any(gives) && QUESTION.is_match(task) && !answer.trim().is_empty();
    is_open.then(|| Step::new(Action::Model { task: task_of() }))
}

/// Whether a document says anything that would be out of date on the next run.
fn is_composed(content: &str, vocabulary: &Vocabulary, earlier: &[Taken]) -> bool {
    let seen: Vec<_> = earlier.iter().flat_map(|taken| &taken.seen).flat_map(|text| lines_in(text)).collect();
    let lines: Vec<_> = content.lines().map(str::trim).collect();
    lines.iter().enumerate().any(|(at, line)| {
        let own = fixed_part(line);
        let is_header = lines.get(at + 1).is_some_and(|next| super::documents::is_rule(next));
        let is_frame =
            line.starts_with(['#', '`']) || line.starts_with("type:") || line.starts_with("title:") || is_header;
        let is_item = line.starts_with(['|', '-', '*']) && !line.starts_with("**");
        let is_copied = || is_item || seen.iter().any(|text| plain_words(&own).len() > 2 && mentions(text, &own));
        match () {
            () if line.starts_with("![") => line.contains("downloads/"),
            () if is_row_of_sums(line) => false,
            () if plain_words(&own).iter().all(|word| !word.contains(char::is_alphanumeric))
                || vocabulary.is_from_task(&own) =>
            {
                false
            }
            () if plain_words(&own).iter().any(|word| has_digit(word) && !vocabulary.is_from_task(word)) => true,
            () => {
                !is_frame
                    && (plain_words(&own).len() > LONGEST_PHRASE || names_in(line).next().is_none() && is_copied())
            }
        }
    })
}

fn fixed_part(template: &str) -> String {
    let placeholders: Vec<_> = names_in(template).map(|name| format!("{{{name}}}")).collect();
    placeholders.iter().fold(template.to_owned(), |text, placeholder| text.replace(placeholder, " "))
}

fn excerpt(template: &str) -> String {
    between_placeholders(&format!("{template:.EXCERPT$}"), |text| text.replace(['{', '}'], ""))
}
