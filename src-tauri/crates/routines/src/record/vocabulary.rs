//! The values that will differ from run to run, and finding them in what a thread typed, opened and saw.

use std::sync::LazyLock;

use errand_files::Workspace;
use errand_protocol::Row;
use jiff::civil::Date;
use regex::Regex;
use url::Url;

use super::taken::Taken;
use crate::format::Parameter;
use crate::template::{DOWNLOAD, Medium, ROW, Variables, between_placeholders, literal};
use crate::text::{NUMBER, is_number, occurrences, pattern, same_value, snake_case, unused_name};
use crate::{Action, Step, dates, rows};

/// In characters. A shorter value turns up in other text by chance.
const SHORTEST_TERM: usize = 3;

#[derive(Clone)]
pub(super) struct Vocabulary {
    pub(super) task: String,
    pub(super) today: Date,
    pub(super) terms: Vec<Term>,
    /// It serves a repair, which adds no parameter.
    pub(super) is_closed: bool,
}

#[derive(Clone)]
pub(super) struct Term {
    pub(super) name: String,
    /// As it was this time.
    pub(super) value: String,
    /// `None` for a value that is read from a page.
    pub(super) parameter: Option<Parameter>,
}

impl Vocabulary {
    pub(super) fn new(task: String, today: Date) -> Self {
        Self { task, today, terms: Vec::new(), is_closed: false }
    }

    pub(super) fn of_run(variables: &Variables, today: Date) -> Self {
        let term =
            |(name, value): (&String, &String)| Term { name: name.clone(), value: value.clone(), parameter: None };
        Self { terms: variables.named.iter().map(term).collect(), is_closed: true, ..Self::new(String::new(), today) }
    }

    /// Those that the steps use.
    pub(super) fn parameters_of(&self, steps: &[Step]) -> Vec<Parameter> {
        let text = serde_json::to_string(steps).unwrap_or_default();
        let used = self.terms.iter().filter(|term| text.contains(&format!("{{{}}}", term.name)));
        used.filter_map(|term| term.parameter.clone()).collect()
    }

    pub(super) fn is_from_task(&self, value: &str) -> bool {
        let is_its_number = |found: regex::Match| same_value(found.as_str(), value);
        !occurrences(&self.task, value).is_empty()
            || is_number(value) && NUMBER.find_iter(&self.task).any(is_its_number)
    }

    pub(super) fn unused(&self, label: &str) -> String {
        let wanted = Some(snake_case(label)).filter(|name| !name.is_empty()).unwrap_or_else(|| "value".to_owned());
        unused_name(&wanted, |name| name == DOWNLOAD || self.terms.iter().any(|term| term.name == name))
    }

    /// Returns its placeholder. A value that is one already keeps its name, unless it may be equal by chance.
    pub(super) fn add(&mut self, label: &str, value: &str) -> String {
        let is_telling = value.chars().count() >= SHORTEST_TERM && !is_number(value);
        let is_it = |term: &&Term| term.value == value && (is_telling || term.name == snake_case(label));
        if let Some(term) =
            self.terms.iter().find(is_it).filter(|term| term.name == snake_case(label) || !rows::is_date(value))
        {
            return format!("{{{}}}", term.name);
        }
        let mut parameter = Parameter { name: self.unused(label), default: value.to_owned(), ..Parameter::default() };
        let spellings: Vec<_> = dates::spellings(value).collect();
        let phrase = |(date, format): &(Date, &'static str)| {
            Some((dates::phrase_for(*date, format, &self.task, self.today)?, *format))
        };
        match (spellings.iter().find_map(phrase), spellings.first()) {
            (Some((phrase, format)), _) => {
                (parameter.default, parameter.date_format) = (phrase, Some(format.to_owned()))
            }
            (None, Some((_, format))) if dates::read(value, None).is_ok() => {
                parameter.date_format = Some((*format).to_owned())
            }
            _ => {}
        }
        let placeholder = format!("{{{}}}", parameter.name);
        self.terms.push(Term { name: parameter.name.clone(), value: value.to_owned(), parameter: Some(parameter) });
        placeholder
    }

    /// Finds the parameters in a step, and turns its own texts into templates.
    pub(super) fn learn_from(&mut self, taken: &mut Taken, workspace: &Workspace) {
        let label = taken.element.as_ref().map_or("", |element| &element.name);
        let cells: Vec<_> = taken.element.iter().flat_map(|element| &element.row).flat_map(rows::texts).collect();
        match &mut taken.action {
            Action::Type { text, .. } => *text = self.learn(label, text, &cells),
            Action::Choose { options, .. } => {
                options.iter_mut().for_each(|option| *option = self.learn(label, option, &cells))
            }
            Action::Open { url, .. } => {
                let pairs =
                    Url::parse(url).into_iter().flat_map(|url| url.query_pairs().into_owned().collect::<Vec<_>>());
                for (key, value) in pairs.filter(|_| !self.task.contains(url.as_str())).collect::<Vec<_>>() {
                    let names_a_verb = super::general::VERB_KEYS.contains(&key.as_str());
                    if value.chars().count() >= SHORTEST_TERM
                        && !names_a_verb
                        && (self.is_from_task(&value) || rows::is_date(&value))
                    {
                        self.add(&key, &value);
                    }
                }
            }
            Action::Upload { files, .. } => {
                for file in files.iter_mut() {
                    let attached = workspace.describe(file).ok().filter(|found| found.path.starts_with("attachments/"));
                    let Some(attached) = attached else { continue };
                    let (name, default) =
                        (self.unused("file"), workspace.folder().join(&attached.path).display().to_string());
                    *file = format!("{{{name}}}");
                    let parameter = Some(Parameter { name: name.clone(), default, date_format: None, file: true });
                    self.terms.push(Term { name, value: attached.path, parameter });
                }
            }
            _ => {}
        }
    }

    /// A value that was copied from the field's own row is no parameter.
    fn learn(&mut self, label: &str, text: &str, cells: &[&str]) -> String {
        static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([^"]+)"|“([^”]+)”|\B'([^']+)'\B"#));
        let is_date = dates::spellings(text).next().is_some() && !cells.contains(&text);
        if self.is_from_task(text) || is_date {
            return self.add(label, text);
        }
        let quotes = QUOTED.captures_iter(&self.task).map(|found| found.extract::<1>().1[0].to_owned());
        for quote in quotes.filter(|quote| quote.len() >= SHORTEST_TERM && text.contains(quote)).collect::<Vec<_>>() {
            self.add(label, &quote);
        }
        literal(text)
    }

    /// Puts placeholders into a template wherever it has a term's value or, with a `row`, one of its cells.
    pub(super) fn generalise(&self, template: &str, medium: Medium, row: Option<&Row>) -> String {
        let cells = row
            .into_iter()
            .flat_map(|row| (0..row.len()).map(|at| (format!("{ROW}{}", rows::column_name(row, at)), &row[at].1)));
        let mut terms: Vec<_> = cells.chain(self.terms.iter().map(|term| (term.name.clone(), &term.value))).collect();
        // In a repair, a short value that is all that was typed is that parameter.
        let is_whole = |value: &str| self.is_closed && value == template && !value.is_empty();
        terms.retain(|(_, value)| value.chars().count() >= SHORTEST_TERM || is_whole(value));
        terms.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        let mut template = template.to_owned();
        for (name, value) in terms {
            let encoded = Medium::Address.carry(value);
            let forms = match medium {
                Medium::Address => vec![encoded.replace("%20", "+"), encoded, value.replace(' ', "%20")],
                _ => vec![value.clone()],
            };
            for form in forms {
                template = between_placeholders(&template, |text| replace_whole(text, &form, &format!("{{{name}}}")));
            }
        }
        template
    }
}

/// Whatever its case, and never inside a longer word or number.
pub(super) fn replace_whole(text: &str, value: &str, placeholder: &str) -> String {
    let Ok(finder) = Regex::new(&format!("(?i){}", regex::escape(value))) else { return text.to_owned() };
    let joins = |edge: Option<char>, mut beyond: std::vec::IntoIter<char>| match (edge, beyond.next()) {
        (Some(edge), Some(next)) if edge.is_ascii_digit() && ".,".contains(next) => {
            beyond.next().is_some_and(|c| c.is_ascii_digit())
        }
        (Some(edge), Some(next)) => [edge, next].iter().all(|c| c.is_alphanumeric() && *c < '\u{2e80}'),
        _ => false,
    };
    let replaced = finder.replace_all(text, |found: &regex::Captures| {
        let found = found.get_match();
        let before = Vec::from_iter(text[..found.start()].chars().rev().take(2)).into_iter();
        let after = Vec::from_iter(text[found.end()..].chars().take(2)).into_iter();
        let is_part = joins(value.chars().next(), before) || joins(value.chars().last(), after);
        if is_part { found.as_str() } else { placeholder }.to_owned()
    });
    replaced.into_owned()
}
