//! `{name}` in a step's text, and what keeps a value that is put there from being anything but text.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use errand_protocol::Row;
use regex::{Captures, Regex};

use crate::rows;
use crate::text::pattern;

/// The path of the file that was last downloaded.
pub(crate) const DOWNLOAD: &str = "download";
pub(crate) const ROW: &str = "row.";

/// Doubled braces are literal ones.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{(\w+|row\.[^{}]+)\}\}|\{(\w+|row\.[^{}]+)\}"));

/// Where a value is going.
#[derive(Clone, Copy)]
pub(crate) enum Medium {
    Text,
    Address,
    Markdown,
    FileName,
    Pattern,
}

#[derive(Clone, Default)]
pub(crate) struct Variables {
    pub(crate) named: BTreeMap<String, String>,
    pub(crate) row: Option<Row>,
}

impl Variables {
    pub(crate) fn fill(&self, template: &str, medium: Medium) -> Result<String, String> {
        let mut missing = None;
        let filled = PLACEHOLDER.replace_all(template, |found: &Captures| match (found.get(1), found.get(2)) {
            (_, Some(name)) => {
                let value = self.get(name.as_str());
                missing = missing.take().or(value.is_none().then(|| name.as_str().to_owned()));
                let value = value.unwrap_or_default();
                let is_path = name.as_str() == DOWNLOAD && matches!(medium, Medium::Markdown);
                if is_path { value.replace(' ', "%20") } else { medium.carry(&value) }
            }
            (literal, _) => format!("{{{}}}", literal.map_or("", |name| name.as_str())),
        });
        match missing.as_deref().map(|name| (name, name.strip_prefix(ROW))) {
            None => Ok(filled.into_owned()),
            Some((_, Some(column))) => Err(format!("The row has no “{column}”.")),
            Some((name, None)) => Err(format!("There is no value for {{{name}}} yet.")),
        }
    }

    fn get(&self, name: &str) -> Option<String> {
        match name.strip_prefix(ROW) {
            Some(column) => rows::cell(self.row.as_ref()?, column),
            None => self.named.get(name).cloned(),
        }
    }
}

impl Medium {
    pub(crate) fn carry(self, value: &str) -> String {
        match self {
            Self::Text => value.to_owned(),
            Self::Address => {
                url::form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>().replace('+', "%20")
            }
            Self::Markdown => {
                let escaped = |c: char| [r"\`*_[]<>|#!&~".contains(c).then_some('\\'), Some(c)];
                value.replace(['\r', '\n'], " ").chars().flat_map(escaped).flatten().collect()
            }
            Self::FileName => value.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_"),
            Self::Pattern => value.replace('*', " "),
        }
    }
}

/// Markdown that shows just this text, which may be a page's.
pub fn as_markdown(text: &str) -> String {
    let escaped = |c: char| [r"\`*[]<>".contains(c).then_some('\\'), Some(c)];
    text.chars().flat_map(escaped).flatten().collect()
}

pub(crate) fn names_in(template: &str) -> impl Iterator<Item = &str> {
    PLACEHOLDER.captures_iter(template).filter_map(|found| Some(found.get(2)?.as_str()))
}

/// The template that gives just this text.
pub(crate) fn literal(text: &str) -> String {
    static BRACED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{(\w+|row\.[^{}]+)\}"));
    BRACED.replace_all(text, "{$0}").into_owned()
}

/// Changes the literal parts of a template.
pub(crate) fn between_placeholders(template: &str, change: impl Fn(&str) -> String) -> String {
    let (mut changed, mut from) = (String::new(), 0);
    for found in PLACEHOLDER.find_iter(template) {
        changed += &(change(&template[from..found.start()]) + found.as_str());
        from = found.end();
    }
    changed + &change(&template[from..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text_wherever_it_goes() {
        let variables = Variables { named: [("q".into(), "a&b/../ [x](y) {q}".into())].into(), row: None };
        let filled = |template, medium| variables.fill(template, medium).unwrap();
        assert_eq!(filled("/s?q={q}", Medium::Address), "/s?q=a%26b%2F..%2F%20%5Bx%5D%28y%29%20%7Bq%7D");
        assert_eq!(filled("# {q}", Medium::Markdown), r"# a\&b/../ \[x\](y) {q}");
        assert_eq!(filled("{q}.pdf", Medium::FileName), "a&b_.._ [x](y) {q}.pdf");
        for text in ["{q}", "{{wiki}} and {\"a\": 1}", "x{2}"] {
            assert_eq!(variables.fill(&literal(text), Medium::Text).unwrap(), text);
        }
    }
}
