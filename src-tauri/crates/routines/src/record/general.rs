//! Turns a step as it was taken into one that fits other values: its target, and what must be true after it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use errand_policy::site_of;
use errand_protocol::{Element, Row};
use regex::Regex;
use url::Url;

use super::judgement;
use super::taken::{Taken, path_of};
use super::vocabulary::Vocabulary;
use crate::format::{Check, Target};
use crate::locate::frame_of;
use crate::place::{headings_in, lines_in};
use crate::rows::{self, Listed};
use crate::template::{DOWNLOAD, Medium, ROW, between_placeholders, literal, names_in};
use crate::text::{ANYTHING, amounts, has_digit, mentions, pattern, plain_words, same, without_numbers, words};
use crate::{Action, Step};

/// In an address, these say what is done and not what it is done to.
pub(super) const VERB_KEYS: [&str; 9] = ["do", "action", "op", "cmd", "mode", "type", "view", "format", "sort"];
const CONFIRMATIONS: [&str; 21] = [
    "thank",
    "thanks",
    "success",
    "successful",
    "successfully",
    "saved",
    "placed",
    "sent",
    "confirmed",
    "received",
    "paid",
    "deleted",
    "removed",
    "updated",
    "submitted",
    "booked",
    "posted",
    "created",
    "cancelled",
    "ordered",
    "uploaded",
];

impl Vocabulary {
    /// The step, and those that read and save what it brought up. `row` is the one that a repetition has come to.
    pub(super) fn steps_of(&mut self, taken: &Taken, earlier: &[Taken], row: Option<&Row>) -> Vec<Step> {
        let own = self
            .step_of(taken, earlier, row)
            .filter(|_| !taken.is_needless)
            .map(|step| judgement::review(step, taken, earlier, self));
        let readings = taken.readings.iter().map(|(place, _)| Step {
            // The task did not ask for it, so the errand is not undone without it.
            optional: !plain_words(&place.name).iter().any(|word| mentions(&self.task, word)) && row.is_none(),
            ..Step::new(Action::Read(place.clone()))
        });
        let tables = taken.tables.iter().map(|table| Step::new(Action::Table(table.clone())));
        own.into_iter().chain(readings).chain(tables).collect()
    }

    pub(super) fn step_of(&mut self, taken: &Taken, earlier: &[Taken], row: Option<&Row>) -> Option<Step> {
        static SIGN_IN: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i)\b(sign|log) ?(in|on)\b|anmelden|connexion|iniciar sesión|accedi"));
        let mut action = taken.action.clone();
        let element = taken.element.as_ref();
        // A control's own words are among its row's cells, and are no value.
        let is_own = |text: &String| element.is_some_and(|element| same(text, &element.name));
        let cells: Option<Row> = row.map(|row| {
            row.iter()
                .map(|(title, text)| (title.clone(), if is_own(text) { String::new() } else { text.clone() }))
                .collect()
        });
        let cells = cells.as_ref();
        if let Some((target, element)) = action.target_mut().zip(element) {
            *target = self.target_of(element, row, cells);
        }
        let download = earlier.iter().rev().find_map(|taken| taken.after.downloads.last());
        let text = |text: &str| if self.is_closed { literal(text) } else { text.to_owned() };
        match &mut action {
            Action::Open { url, .. } => *url = self.address(url, cells),
            Action::Type { text: typed, .. } => *typed = self.generalise(&text(typed), Medium::Text, cells),
            Action::Choose { options, .. } => {
                options.iter_mut().for_each(|option| *option = self.generalise(&text(option), Medium::Text, cells));
            }
            Action::Upload { files, .. } => {
                let fresh = files.iter_mut().filter(|file| download.is_some_and(|path| file.ends_with(path)));
                fresh.for_each(|file| *file = format!("{{{DOWNLOAD}}}"));
            }
            Action::Document { path, content, .. } => {
                *path = self.in_prose(path, Medium::FileName);
                *content = self.document(content, download);
            }
            Action::Tool { name, arguments } if name == "present_file" => {
                let path = arguments.get("path")?.as_str()?;
                if earlier.iter().any(|taken| taken.gives(path)) {
                    return None;
                }
            }
            _ => {}
        }
        let leads_to_sign_in = taken.before_sign_in && element.is_some_and(|element| SIGN_IN.is_match(&element.name));
        let in_notice = element.is_some_and(|element| element.in_cookie_notice);
        let optional = matches!(action, Action::SignIn { .. }) || leads_to_sign_in || in_notice;
        let varies =
            action.target().is_some_and(|target| target.in_row || !target.row.is_empty() || target.name.contains('{'));
        let then = if optional || taken.before_sign_in {
            Check::default()
        } else {
            self.check_of(taken, earlier, cells, varies)
        };
        Some(Step { optional, consequence: taken.consequence, then, ..Step::new(action) })
    }

    fn target_of(&mut self, element: &Element, current: Option<&Row>, cells: Option<&Row>) -> Target {
        let own_row = element.row.as_ref();
        let listed = own_row.map(|row| Listed { row: row.clone(), destination: None });
        let in_row = listed.zip(current).is_some_and(|(listed, current)| listed.continues(current));
        let name_varies = !element.has_namesake && (in_row && !is_shared(element) || has_digit(&element.name));
        let row = match own_row.filter(|row| !in_row && rows::texts(row).any(|text| !same(text, &element.name))) {
            Some(row) if element.has_namesake || name_varies && element.list.len() > 1 => self.key_of(row, element),
            Some(row) if !element.column.is_empty() => self.cells_with_terms(row),
            _ => BTreeMap::new(),
        };
        let by_row = in_row || !row.is_empty();
        let name = match by_row && name_varies {
            true => shared_part(&element.name, own_row),
            false => self.name_of(element, cells.filter(|_| !in_row)),
        };
        let mut attributes = element.attributes.clone();
        attributes.retain(|key, value| match key.as_str() {
            // What the name stands for differs from run to run, and these would find the old one.
            _ if name.contains('{') && !by_row => key == "type",
            "id" => !has_digit(value) && !by_row,
            _ => true,
        });
        for (key, value) in &mut attributes {
            *value = match key.as_str() {
                "href" if by_row => shape_of(value),
                "href" => self.generalise(&literal(value), Medium::Address, cells),
                "submits" => self.segments(value, cells),
                _ if by_row => literal(&without_numbers(value)),
                _ => literal(value),
            };
        }
        Target {
            role: element.role.clone(),
            label: if by_row { String::new() } else { self.loosely(&element.label, cells) },
            section: self.loosely(&element.section, cells.filter(|_| !in_row)),
            column: if by_row { literal(&element.column) } else { String::new() },
            site: Url::parse(&element.page).ok().and_then(|page| site_of(&page)),
            frame: frame_of(element).map(|path| literal(&path)),
            has_namesake: element.has_namesake && !by_row && !name.contains('{'),
            name,
            row,
            in_row,
            attributes,
        }
    }

    fn name_of(&self, element: &Element, cells: Option<&Row>) -> String {
        static COUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\([0-9]+\)"));
        let name = literal(element.name.trim_matches([' ', '*']));
        let is_field = element.role.ends_with("box") && element.checked.is_none() || element.role == "spinbutton";
        let general = if is_field { name.clone() } else { self.generalise(&name, Medium::Pattern, cells) };
        let term = names_in(&general).next().map(str::to_owned);
        match term {
            // A link that a search has found says more than was searched for. One that says no more is still preferred.
            Some(term) if general == format!("{{{term}}}") && (element.role != "link" || term.starts_with(ROW)) => {
                general
            }
            Some(term) => {
                let verb = general.split(' ').next().filter(|word| element.role == "button" && !word.contains('{'));
                format!("{} *{{{term}}}*", verb.unwrap_or_default()).trim().to_owned()
            }
            None => amounts(&name)
                .fold(COUNT.replace_all(&name, "(*)").into_owned(), |name, amount| name.replace(amount, ANYTHING)),
        }
    }

    /// A heading or the like, which may say what a value stands for in words of its own.
    fn loosely(&self, text: &str, cells: Option<&Row>) -> String {
        let general = self.generalise(&literal(text), Medium::Pattern, cells);
        names_in(&general).next().map_or_else(|| without_numbers(&general), |term| format!("*{{{term}}}*"))
    }

    fn cells_with_terms(&self, row: &Row) -> BTreeMap<String, String> {
        let with_term = |at: usize| {
            let general = self.generalise(&literal(&row[at].1), Medium::Pattern, None);
            let term = names_in(&general).find(|name| {
                self.is_closed || self.terms.iter().any(|term| term.name == *name && term.parameter.is_some())
            })?;
            let pattern = if general == format!("{{{term}}}") { general.clone() } else { format!("*{{{term}}}*") };
            Some((rows::column_name(row, at), pattern))
        };
        (0..row.len()).filter_map(with_term).collect()
    }

    /// What tells the row from the others of its list. What the task said of it becomes a parameter.
    fn key_of(&mut self, row: &Row, element: &Element) -> BTreeMap<String, String> {
        let is_alone_in = |said: &str| {
            element.list.iter().filter(|other| rows::texts(other).any(|text| mentions(text, said))).count() <= 1
        };
        let said_of = |(title, text): &(String, String)| {
            let code = plain_words(text).into_iter().find(|word| rows::is_code(text) && rows::is_code(word));
            let said = [text.clone()]
                .into_iter()
                .chain(code)
                .find(|said| said.len() > 2 && self.is_from_task(said) && is_alone_in(said))?;
            Some((if title.is_empty() { "row".to_owned() } else { title.clone() }, said))
        };
        let known = self
            .terms
            .iter()
            .any(|term| rows::texts(row).any(|text| mentions(text, &term.value)) && is_alone_in(&term.value));
        match row.iter().find_map(said_of) {
            _ if known && !self.cells_with_terms(row).is_empty() => {}
            Some((title, said)) => drop(self.add(&title, &said)),
            None => {
                let identity = rows::identity(row);
                let fixed = (0..row.len()).filter(|at| {
                    identity.contains(&row[*at].1) && !rows::is_date(&row[*at].1)
                        || identity.len() == 1 && identity[0] == row[*at].1
                });
                return fixed.map(|at| (rows::column_name(row, at), literal(&row[at].1))).collect();
            }
        }
        self.cells_with_terms(row)
    }

    fn address(&self, address: &str, cells: Option<&Row>) -> String {
        let host_end = address.match_indices('/').nth(2).map_or(address.len(), |(at, _)| at);
        // A word of a path is more often a part of the site than a value.
        let (path, query) =
            address[host_end..].split_at(address[host_end..].find('?').unwrap_or(address.len() - host_end));
        let (folders, last) = path.rsplit_once('/').unwrap_or(("", path));
        let general = |text: &str| self.generalise(&literal(text), Medium::Address, cells);
        let folders: Vec<_> = folders
            .split('/')
            .map(|folder| if has_digit(folder) { general(folder) } else { literal(folder) })
            .collect();
        format!("{}{}/{}", &address[..host_end], folders.join("/"), general(&format!("{last}{query}")))
    }

    /// With `*` for each segment that holds a number or a value.
    fn segments(&self, path: &str, cells: Option<&Row>) -> String {
        let segment = |segment: &str| {
            let general = self.generalise(&literal(&segment.replace(['-', '_'], " ")), Medium::Pattern, cells);
            if has_digit(segment) || names_in(&general).next().is_some() {
                ANYTHING.to_owned()
            } else {
                literal(segment)
            }
        };
        path.split('/').map(segment).collect::<Vec<_>>().join("/")
    }

    /// With `varies`, the step's target is another on each run, and so is the page that it leads to.
    fn check_of(&self, taken: &Taken, earlier: &[Taken], cells: Option<&Row>, varies: bool) -> Check {
        let mut check = Check { download: taken.downloads(), dialog: taken.after.dialog, ..Check::default() };
        let result = taken.seen.first().map_or("", String::as_str);
        let is_on_page = taken.action.target().is_some()
            || matches!(taken.action, Action::Open { .. })
            || taken.tool().is_some_and(|tool| tool.ends_with("_key") || tool.ends_with("_dialog"));
        if check.download || check.dialog || !is_on_page {
            return check;
        }
        let before: Vec<_> = earlier
            .iter()
            .rev()
            .find(|taken| taken.after.new_page)
            .iter()
            .flat_map(|taken| &taken.seen)
            .cloned()
            .collect();
        let before = before.join("\n");
        if !taken.after.address.is_empty()
            && (taken.after.address != taken.from || matches!(taken.action, Action::Open { .. }))
        {
            let path = self.segments(&path_of(&taken.after.address), cells);
            let has_slug = varies && !path.contains(ANYTHING) && path.trim_matches('/').contains('/');
            check.path = Some(
                path.rsplit_once('/').filter(|_| has_slug).map_or(path.clone(), |(start, _)| format!("{start}/*")),
            );
            let heading = headings_in(result).find(|heading| !headings_in(&before).any(|old| old == *heading));
            let name = taken.element.as_ref().map_or("", |element| &element.name);
            let is_its_own = |heading: &String| varies && !name.is_empty() && mentions(heading, name);
            check.heading = heading
                .map(|heading| self.loosely(heading, cells))
                .filter(|heading| heading.contains('{') || !is_its_own(heading))
                .filter(|heading| words(heading).iter().any(|word| word != ANYTHING));
        }
        if taken.consequence.is_some() {
            let old = lines_in(&before);
            let news = lines_in(result)
                .into_iter()
                .filter(|line| !old.contains(line) && !line.contains(" | ") && line.len() < 200);
            check.shows = news
                .filter(|line| !line.starts_with("Clicked ") && !line.starts_with("Typed "))
                .find_map(|line| self.confirmation_in(&line, cells));
        }
        let presses = matches!(taken.action, Action::Click { .. } | Action::Type { submit: true, .. });
        check.change = presses && taken.after.changed && check == Check::default();
        check
    }

    /// The word that says that it went through, and the plain words that lead up to it.
    fn confirmation_in(&self, line: &str, cells: Option<&Row>) -> Option<String> {
        let general = self.generalise(&literal(line), Medium::Pattern, cells);
        let own = names_in(&general).fold(between_placeholders(&general, without_numbers), |line, name| {
            line.replace(&format!("{{{name}}}"), ANYTHING)
        });
        let all = words(&own);
        let at = all.iter().position(|word| CONFIRMATIONS.contains(&word.as_str()))?;
        let is_plain = |word: &&String| {
            ["is", "was", "been", "has", "have", "now", "order", "payment", "message", "changes"]
                .contains(&word.as_str())
        };
        let lead = all[..at].iter().rev().take_while(is_plain).count();
        Some(all[at - lead..=at].join(" "))
    }
}

/// Whether a control that is the only one of its name would share it if the list were longer.
fn is_shared(element: &Element) -> bool {
    let is_first_cell = element.row.iter().flat_map(rows::texts).next().is_some_and(|first| same(first, &element.name));
    element.list.len() <= 1 && !(is_first_cell && element.role == "link")
}

/// What a name that differs from row to row may have in common with the others. Empty for nothing.
fn shared_part(name: &str, row: Option<&Row>) -> String {
    let cells = row.into_iter().flat_map(rows::texts).filter(|text| text.len() > 2 && *text != name);
    let shared = without_numbers(&cells.fold(name.to_owned(), |name, text| name.replace(text, ANYTHING)));
    let has_words = words(&shared).iter().any(|word| word != ANYTHING);
    if shared == name || !has_words { String::new() } else { literal(&shared) }
}

/// What the addresses of a list's links have in common.
fn shape_of(address: &str) -> String {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let mut segments: Vec<_> =
        path.split('/').map(|segment| if has_digit(segment) { ANYTHING } else { segment }).collect();
    if let [_, _, .., last] = &mut segments[..]
        && query.is_empty()
        && !has_digit(path)
    {
        *last = ANYTHING;
    }
    let pair = |pair: &str| match pair.split_once('=') {
        Some((key, _)) if !VERB_KEYS.contains(&key) => format!("{key}=*"),
        _ => pair.to_owned(),
    };
    let query = if query.is_empty() {
        String::new()
    } else {
        format!("?{}", query.split('&').map(pair).collect::<Vec<_>>().join("&"))
    };
    literal(&(segments.join("/") + &query))
}
