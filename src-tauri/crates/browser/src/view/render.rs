//! Writes a view as text, within its budget, saying what was left out.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use super::{Line, MORE_HEADINGS, Part, View};

/// What lies behind a modal is context, and gets little room.
const BLOCKED_BUDGET: usize = 900;
/// Long passages give way before any control does.
const PASSAGE_LIMITS: [usize; 3] = [1200, 500, 200];

pub(crate) fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Keeps a page's own words from passing for a ref.
fn defuse(text: &str) -> String {
    #[expect(clippy::expect_used, reason = "the pattern is constant")]
    static REF: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[e([0-9])").expect("valid"));
    if text.contains("[e") { REF.replace_all(text, "[e $1").into_owned() } else { text.to_owned() }
}

impl Line {
    pub(super) fn remark(depth: usize, text: String, part: Part) -> Self {
        Self { depth, name: text, part, ..Self::default() }
    }

    pub(super) fn label(&self) -> String {
        match (self.role.as_str(), defuse(&self.name)) {
            ("", text) => text,
            (role, name) if name.is_empty() => role.to_owned(),
            (role, name) => format!("{role} \"{name}\""),
        }
    }

    /// The line without its indent.
    pub(super) fn text(&self) -> String {
        let reference = self.reference.map(|number| format!(" [e{number}]")).unwrap_or_default();
        let place = if self.placed { format!(" {}", self.bounds) } else { String::new() };
        format!("{}{reference}{place} {}", self.label(), defuse(&self.detail)).trim_end().to_owned()
    }

    fn size(&self) -> usize {
        self.depth * 2 + self.text().chars().count() + 1
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:indent$}{}", "", self.text(), indent = self.depth * 2)
    }
}

fn size(lines: &[Line]) -> usize {
    lines.iter().map(Line::size).sum()
}

/// Drops the last lines of one part until that part fits, and puts a remark in their place.
fn cut(lines: &mut Vec<Line>, part: Part, budget: usize, remark: impl Fn(usize) -> String) {
    let mut used = 0;
    let Some(first) = lines.iter().position(|line| {
        used += if line.part == part { line.size() } else { 0 };
        used > budget
    }) else {
        return;
    };
    let dropped = lines.extract_if(first.., |line| line.part == part).count();
    lines.insert(first, Line::remark(usize::from(part == Part::Blocked), remark(dropped), part));
}

/// Fits lines into `budget` characters.
pub(super) fn fit(lines: &mut Vec<Line>, budget: usize) {
    cut(lines, Part::Blocked, BLOCKED_BUDGET.min(budget / 8), |dropped| format!("({dropped} more lines)"));
    cut(lines, Part::Map, budget / 5, |_| MORE_HEADINGS.to_owned());
    for limit in PASSAGE_LIMITS {
        if size(lines) <= budget {
            return;
        }
        for line in lines.iter_mut().filter(|line| line.name.chars().count() > limit + 40) {
            line.name = shorten(&line.name, limit);
            "(cut: read the page for the rest)".clone_into(&mut line.detail);
        }
    }
    let others: usize = lines.iter().filter(|line| line.part != Part::Screen).map(Line::size).sum();
    cut(lines, Part::Screen, budget.saturating_sub(others + 120), |dropped| {
        format!("({dropped} more lines do not fit: scroll half a screen, or search or read the page)")
    });
}

impl View {
    pub(super) fn fit(&mut self, budget: usize) {
        let budget = budget.saturating_sub(self.header().chars().count());
        fit(&mut self.lines, budget);
    }

    pub(crate) fn header(&self) -> String {
        let parts = [shorten(&self.title, 120), shorten(&self.url, 300), self.position.clone()];
        defuse(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · "))
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.header())?;
        if self.lines.is_empty() {
            f.write_str("\n(no text or controls)")?;
        }
        self.lines.iter().try_for_each(|line| write!(f, "\n{line}"))
    }
}
